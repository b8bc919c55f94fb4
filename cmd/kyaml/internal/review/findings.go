package review

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kyaml/kyaml/analysis/lint"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// Checked holds the findings of one file.
type Checked struct {
	// Name is the file's as the user knows it, and Root the top of its project.
	Name, Root string
	File       *workspace.File
	// Other is the file at the same path on the other side, or nil.
	Other    *workspace.File
	Findings []lint.Finding
}

// A fingerprint says what a finding is about, whatever its line or style.
type fingerprint struct {
	file, message, rule string
	severity            lint.Severity
	object              identity
	path                string
	// displaced says that the other side lacks the object in this file.
	displaced bool
}

var (
	// A message may name a line, an item's index, or the builds that have the fault.
	passingDetail = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`\b(?:line|column) \d+|\[\d+\]| \(when building .*\)$`)
	})
	itemIndex = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[\d+\]`) })
)

func (c Checked) fingerprints() []fingerprint {
	prints, others := make([]fingerprint, len(c.Findings)), objectsIn(c.Other)
	for i, f := range c.Findings {
		doc := c.File.DocumentAt(f.Start)
		n := doc.NodeAt(f.Start - doc.Offset)
		// A comment lies inside or outside the brackets, by the style.
		if !n.Exists() || n.IsCollection() && n.Content().Start != f.Start-doc.Offset {
			n = doc.Root()
		}
		// What a map lacks is marked on its first key, whichever that is.
		if f.Rule == "missing-field" && n.IsKey() && n == n.Parent().First() && !n.Parent().Key().Exists() {
			n = n.Parent()
		}
		object := objectAround(n)
		prints[i] = fingerprint{
			file: strings.TrimPrefix(c.File.Path, c.Root), rule: f.Rule, severity: f.Severity,
			message: passingDetail().ReplaceAllString(strings.ReplaceAll(f.Message, c.Root, ""), ""),
			object:  identify(object), path: pathWithin(object, n), displaced: !others[identify(object)],
		}
	}
	return prints
}

// looser holds the ways to match, each for what those before it have left: as it is,
// after items have shifted, and then for an object that has moved or been renamed.
var looser = []func(fingerprint) fingerprint{
	func(p fingerprint) fingerprint { return p },
	withoutIndexes,
	func(p fingerprint) fingerprint {
		if p.displaced {
			p.file = ""
		}
		return withoutIndexes(p)
	},
	func(p fingerprint) fingerprint {
		if p.displaced {
			p.file, p.object.name, p.object.namespace = "", "", ""
		}
		return withoutIndexes(p)
	},
}

// objectsIn lists those of a file, and has the zero identity if the file is there at all.
func objectsIn(f *workspace.File) map[identity]bool {
	if f == nil {
		return nil
	}
	found := map[identity]bool{{}: true}
	for doc := range f.Documents() {
		found[identify(doc.Root())] = true
		for item := range listedIn(doc.Root()).Items() {
			found[identify(item)] = true
		}
	}
	return found
}

func withoutIndexes(p fingerprint) fingerprint {
	p.path = itemIndex().ReplaceAllString(p.path, "[]")
	return p
}

// DropOld removes from now each finding that has a match of its own in before, and counts them.
func DropOld(before, now []Checked) (dropped int) {
	var old []fingerprint
	for _, checked := range before {
		old = append(old, checked.fingerprints()...)
	}
	prints := make([][]fingerprint, len(now))
	for i, checked := range now {
		prints[i] = checked.fingerprints()
	}
	for _, loosen := range looser {
		unmatched := map[fingerprint][]fingerprint{}
		for _, p := range old {
			unmatched[loosen(p)] = append(unmatched[loosen(p)], p)
		}
		for i := range now {
			kept := 0
			for j, p := range prints[i] {
				if key := loosen(p); len(unmatched[key]) > 0 {
					unmatched[key], dropped = unmatched[key][1:], dropped+1
				} else {
					prints[i][kept], now[i].Findings[kept], kept = p, now[i].Findings[j], kept+1
				}
			}
			prints[i], now[i].Findings = prints[i][:kept], now[i].Findings[:kept]
		}
		// What is left keeps its order, so that the result is the same on every run.
		old = slices.DeleteFunc(old, func(p fingerprint) bool {
			left := unmatched[loosen(p)]
			if len(left) == 0 || left[0] != p {
				return true
			}
			unmatched[loosen(p)] = left[1:]
			return false
		})
	}
	return dropped
}
