package review

import (
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sourcegraph/conc/iter"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// A Source is a file or a build's output, on one side of a comparison.
type Source struct {
	// Key is the same on both sides for the same file or build.
	Key string
	// Name is the one that the user knows. In an error, Suffix says which side it is on.
	Name, Suffix string
	File         *workspace.File
	// Build marks objects that meet only those of the same build.
	Build bool
	// Text marks a file whose bytes are what its reader gets, and Secret one that is not to be shown.
	Text, Secret bool
}

// Compare returns the changes from one side to the other, by file. A file that
// does not parse gives an error, and is left out on both sides.
func Compare(before, after []*Source, showSecrets bool) ([]Change, []error) {
	d := differ{showSecrets: showSecrets}
	old, now := d.read(before, after)
	// The same place comes first, as two environments have objects of the same names.
	old, now = d.pair(old, now, func(e entry) any { return [2]any{e.Key, e.id} })
	old, now = d.pair(old, now, func(e entry) any { return [2]any{strings.TrimSuffix(e.Key, filepath.Ext(e.Key)), e.id} })
	old, now = d.pair(old, now, func(e entry) any { return [2]any{e.scope(), e.canonical(e.node)} })
	old, now = d.pair(old, now, func(e entry) any {
		if e.id.name == "" {
			return nil
		}
		return [2]any{e.scope(), withoutHash(e)}
	})
	old, now = d.pairSimilar(old, now)
	for _, e := range old {
		d.changes = append(d.changes, e.change(Removed, syntax.Node{}))
	}
	for _, e := range now {
		d.changes = append(d.changes, e.change(Added, e.node))
	}
	slices.SortStableFunc(d.changes, func(a, b Change) int { return cmp.Compare(a.Path, b.Path) })
	return d.changes, d.failures
}

type differ struct {
	showSecrets bool
	changes     []Change
	failures    []error
}

// read returns the entries of the files that are not compared as text.
func (d *differ) read(before, after []*Source) (old, now []entry) {
	sides := map[string]*[2]*Source{}
	for side, sources := range [][]*Source{before, after} {
		for _, s := range sources {
			if sides[s.Key] == nil {
				sides[s.Key] = &[2]*Source{}
			}
			sides[s.Key][side] = s
		}
	}
	var goneTexts, newTexts []*Source
	for _, key := range slices.Sorted(maps.Keys(sides)) {
		switch a, b := sides[key][0], sides[key][1]; {
		case a != nil && b != nil && (a.Text || b.Text):
			d.texts(a, b)
		case a != nil && a.Text:
			goneTexts = append(goneTexts, a)
		case b != nil && b.Text:
			newTexts = append(newTexts, b)
		default:
			var errs [2]error
			var found [2][]entry
			iter.ForEachIdx(sides[key][:], func(side int, s **Source) {
				if *s != nil {
					found[side], errs[side] = (*s).entries()
				}
			})
			if err := cmp.Or(errs[1], errs[0]); err != nil {
				d.failures = append(d.failures, err)
			} else {
				old, now = append(old, found[0]...), append(now, found[1]...)
			}
		}
	}
	for _, s := range newTexts {
		if at := slices.IndexFunc(goneTexts, func(gone *Source) bool { return gone.File.Len() == s.File.Len() && gone.File.Text() == s.File.Text() }); at >= 0 {
			d.moved(goneTexts[at], s)
			goneTexts = slices.Delete(goneTexts, at, at+1)
		} else {
			d.changes = append(d.changes, entry{Source: s}.change(Added, syntax.Node{}))
		}
	}
	for _, s := range goneTexts {
		d.changes = append(d.changes, entry{Source: s}.change(Removed, syntax.Node{}))
	}
	return old, now
}

func (d *differ) moved(old, now *Source) {
	change := entry{Source: now}.change(Moved, syntax.Node{})
	change.Old, _ = json.Marshal(filepath.ToSlash(old.Name))
	change.New, _ = json.Marshal(change.Path)
	d.changes = append(d.changes, change)
}

func (d *differ) texts(old, now *Source) {
	if a, b := old.File.Text(), now.File.Text(); a != b {
		change := entry{Source: now}.change(Changed, syntax.Node{})
		change.Masked = (old.Secret || now.Secret) && !d.showSecrets
		change.setLineDiff(a, b, d.showSecrets)
		d.changes = append(d.changes, change)
	}
}

func (e entry) scope() string {
	if e.Build {
		return e.Key
	}
	return ""
}

// Kustomize spells its hash without vowels, so that no word such as `production` is one.
var generatedSuffix = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`-[bcdfghkmt24-9]{10}$`) })

// withoutHash lets a generated ConfigMap or Secret meet its successor.
func withoutHash(e entry) identity {
	if e.Build && (e.id.kind == "ConfigMap" || e.id.kind == "Secret") {
		e.id.name = generatedSuffix().ReplaceAllString(e.id.name, "")
	}
	return e.id
}

// pair compares the entries that have the same key, other than nil, and returns the rest.
func (d *differ) pair(old, now []entry, keyOf func(entry) any) (leftOld, leftNow []entry) {
	if len(old) == 0 || len(now) == 0 {
		return old, now
	}
	waiting := make(map[any][]int, len(old))
	for i, e := range old {
		if key := keyOf(e); key != nil {
			waiting[key] = append(waiting[key], i)
		}
	}
	var pairs []comparison
	for _, e := range now {
		key := keyOf(e)
		if found := waiting[key]; len(found) == 0 {
			leftNow = append(leftNow, e)
		} else {
			pairs, waiting[key] = append(pairs, comparison{old: old[found[0]], new: e}), found[1:]
			old[found[0]].Source = nil
		}
	}
	d.compare(pairs)
	return slices.DeleteFunc(old, func(e entry) bool { return e.Source == nil }), leftNow
}

func (d *differ) compare(pairs []comparison) {
	iter.ForEach(pairs, func(c *comparison) {
		c.showSecrets = d.showSecrets
		c.values(spot{}, c.old.node, c.new.node)
	})
	for _, c := range pairs {
		// A chart's values, a kustomization or a workflow counts by where it is.
		isPlaced := c.old.File.Kind != workspace.Generic || c.new.File.Kind != workspace.Generic
		inFolders := c.old.Key != "" && c.new.Key != ""
		if isPlaced && inFolders && c.old.Key != c.new.Key {
			d.moved(c.old.Source, c.new.Source)
		}
		d.changes = append(d.changes, c.changes...)
	}
}

// mostSimilarities bounds the search for files that were both renamed and changed.
const mostSimilarities = 100_000

// pairSimilar takes documents with no name, in different files, for one if most of their keys are the same.
func (d *differ) pairSimilar(old, now []entry) (leftOld, leftNow []entry) {
	if len(old)*len(now) > mostSimilarities {
		return old, now
	}
	for _, e := range now {
		best, most := -1, 0.5
		for i, other := range old {
			if e.id.name == "" && e.id == other.id && e.scope() == other.scope() {
				if shared := sharedKeys(e.node, other.node); shared > most {
					best, most = i, shared
				}
			}
		}
		if best < 0 {
			leftNow = append(leftNow, e)
			continue
		}
		d.compare([]comparison{{old: old[best], new: e}})
		old = slices.Delete(old, best, best+1)
	}
	return old, leftNow
}

// sharedKeys returns the share of two maps' keys that both have.
func sharedKeys(a, b syntax.Node) float64 {
	names, shared := map[string]bool{}, 0
	for key := range a.Entries() {
		names[key.Value()] = true
	}
	for key := range b.Entries() {
		if names[key.Value()] {
			shared++
		}
	}
	return float64(shared) / float64(max(a.Len(), b.Len(), 1))
}
