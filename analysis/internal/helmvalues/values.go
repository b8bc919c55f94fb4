// Package helmvalues tells editor features what a chart declares about the
// values that it is given: in a values file, by a parent, or in a release.
package helmvalues

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/decode"
	"github.com/kyaml/kyaml/analysis/helm"
	"github.com/kyaml/kyaml/analysis/internal/gotemplate"
	"github.com/kyaml/kyaml/analysis/internal/helmbuild"
	"github.com/kyaml/kyaml/analysis/internal/markdown"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// A Slot is a place in the values of a chart.
type Slot struct {
	Chart string // its folder
	Path  []any  // keys, and 0 for any item of a list

	file *workspace.File
}

// At returns the slot of a node. A key stands for its value.
func At(f *workspace.File, n syntax.Node) (Slot, bool) {
	if !n.Exists() || f.Path == "" || f.Kind != workspace.HelmValues && f.Kind != workspace.Generic {
		return Slot{}, false
	}
	if n.IsKey() {
		n = n.Parent().After(n)
	}
	root := n.Document().Root()
	tops := map[syntax.Node]string{}
	switch {
	case f.Kind == workspace.HelmValues:
		tops[root] = f.ChartDir
	case root.Get("apiVersion").Exists():
		for _, release := range helmbuild.ReleasesIn(f.Reads(), f.Path, root) {
			tops[release.Inline] = release.Chart
		}
	default:
		tops[root] = helmbuild.ChartNaming(f.Reads(), f.Path)
	}
	var path []any
	for ; n.Exists() && tops[n] == ""; n = n.Parent() {
		switch {
		case n.Key().IsMergeKey():
		case n.Key().Exists():
			path = append(path, n.Key().Value())
		default:
			path = append(path, 0)
		}
	}
	slices.Reverse(path)
	return Slot{tops[n], path, f}, n.Exists()
}

// InText returns the values that a release holds as a block of text around a
// node, as a file of their own, and where that starts in the node's document.
func InText(f *workspace.File, n syntax.Node) (*workspace.File, int, bool) {
	if n.Style() != syntax.Literal {
		return nil, 0, false
	}
	slot, found := At(f, n)
	if !found || len(slot.Path) > 0 || f.Kind == workspace.HelmValues {
		return nil, 0, false
	}
	text, offset := helmbuild.BodyOf(n)
	return f.Workspace.Open(filepath.Join(slot.Chart, "values-of-a-release.yaml"), "", text), offset, true
}

// Key returns the slot of one of the map's keys.
func (s Slot) Key(name string) Slot {
	s.Path = append(slices.Clip(s.Path), name)
	return s
}

func (s Slot) defaults() helmbuild.Defaults { return helmbuild.DefaultsOf(s.file.Reads(), s.Chart) }

// Declarations lists where other files than the slot's own give it a default, the strongest first.
func (s Slot) Declarations() []helmbuild.Declaration {
	return slices.DeleteFunc(s.defaults().Declarations(s.Path), func(d helmbuild.Declaration) bool { return d.File.Path == s.file.Path })
}

// Default returns the default, as decoded JSON, if another file gives one.
func (s Slot) Default() (any, bool) {
	if all := s.Declarations(); len(all) > 0 {
		value, err := decode.Decoder{}.Value(all[0].Value.Node)
		return value, err == nil
	}
	return map[string]any{}, s.defaults().IsSubchart(s.Path)
}

// Keys lists the keys that have a default in the slot's map: in the order in which they are written, then the subcharts.
func (s Slot) Keys() []string {
	value, _ := s.defaults().At(s.Path)
	entries, _ := value.(map[string]any)
	var keys []string
	for _, d := range slices.Backward(s.Declarations()) {
		for key := range d.Value.Resolve().MergedEntries() {
			keys = append(keys, key.Value())
		}
	}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if s.defaults().IsSubchart(s.Key(key).Path) {
			keys = append(keys, key)
		}
	}
	return keys
}

// Describe gives the slot's comment and default in Markdown, or "".
func (s Slot) Describe() string {
	all := slices.DeleteFunc(s.Declarations(), func(d helmbuild.Declaration) bool { return !d.Key.Exists() })
	if len(all) == 0 {
		return ""
	}
	comment := ""
	for i := 0; i < len(all) && comment == ""; i++ {
		comment = helm.Value{Node: all[i].Value.Node, Key: all[i].Key.Node}.Comment()
	}
	d, text := all[0], all[0].Key.Document().Text()
	written := syntax.Span{Start: d.Key.Span().Start, End: max(d.Value.Span().End, d.Key.Span().End+len(":"))}
	excerpt := markdown.ExcerptOfText(text[written.Start:min(written.End, len(text))], d.Key.Document().Column(written.Start))
	return markdown.Paragraphs(strings.ReplaceAll(markdown.Text(comment), "\n", "  \n"), "Default in "+markdown.Code(d.Chart)+":", excerpt)
}

// Summary says in a word what kind of value the default is.
func Summary(value any) string { return strings.TrimPrefix(gotemplate.TypeName(value), "a ") }
