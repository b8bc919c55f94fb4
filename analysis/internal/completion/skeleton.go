package completion

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/fragment"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/schema"
)

// The bounds of a skeleton, which a recursive schema would make endless.
const (
	skeletonDepth  = 3
	skeletonFields = 8
)

// skeleton returns the least that a place asks for: its required fields, and
// one item of a list.
func skeleton(place *schema.Schema, depth int) fragment.Node {
	types := place.Types() &^ schema.Null
	switch {
	// No schema requires what these two are nearly always given.
	case place.TypeName() == "LabelSelector":
		return fragment.MapOf("matchLabels", fragment.Node{Kind: fragment.MapHole})
	case place.TypeName() == "PodTemplateSpec":
		return fragment.MapOf("metadata", fragment.MapOf("labels", fragment.Node{Kind: fragment.MapHole})).With("spec", skeleton(place.Field("spec"), skeletonDepth))
	case types == schema.Object:
		d := fragment.Node{Kind: fragment.MapHole}
		if depth > 0 {
			for _, field := range requiredFields(place) {
				d = d.With(field.Name, skeleton(field.Schema, depth-1))
			}
		}
		return d
	case types == schema.Array && depth > 0 && place.Item(0).Types() != schema.Any:
		return fragment.ListOf(skeleton(place.Item(0), depth-1))
	case types == schema.Array:
		return fragment.Node{Kind: fragment.ListHole}
	case types == schema.String, place.Format() == "quantity":
		return fragment.Node{Kind: fragment.StringHole}
	}
	return fragment.Node{Kind: fragment.AnyHole}
}

func requiredFields(place *schema.Schema) []schema.Field {
	fields := slices.DeleteFunc(place.Fields(), func(f schema.Field) bool {
		if !f.Required {
			return true
		}
		_, defaulted := f.Schema.Default()
		return defaulted
	})
	slices.SortStableFunc(fields, func(a, b schema.Field) int { return cmp.Compare(keyRank(a.Name), keyRank(b.Name)) })
	return fields[:min(len(fields), skeletonFields)]
}

// holeLike returns a hole for a node of n's kind.
func holeLike(n syntax.Node) fragment.Node {
	switch n = n.Resolve(); {
	case n.Kind() == syntax.Map:
		return fragment.Node{Kind: fragment.MapHole}
	case n.Kind() == syntax.Seq:
		return fragment.Node{Kind: fragment.ListHole}
	case n.IsQuoted():
		return fragment.Node{Kind: fragment.StringHole}
	}
	return fragment.Node{Kind: fragment.AnyHole}
}

// nodeOfJSON converts a decoded JSON value. Its strings become nodes of the given kind.
func nodeOfJSON(value any, texts fragment.Kind) fragment.Node {
	switch value := value.(type) {
	case string:
		if texts == fragment.Pattern && value != "" && value[0] == '^' {
			return fragment.Node{Kind: fragment.Verbatim, Text: value[1:]}
		}
		return fragment.Node{Kind: texts, Text: value}
	case bool:
		return fragment.Node{Kind: fragment.Verbatim, Text: strconv.FormatBool(value)}
	case float64:
		return fragment.Node{Kind: fragment.Verbatim, Text: strconv.FormatFloat(value, 'f', -1, 64)}
	case []any:
		d := fragment.Node{Kind: fragment.Sequence}
		for _, item := range value {
			d.Children = append(d.Children, nodeOfJSON(item, texts))
		}
		return d
	case map[string]any:
		return nodeOfJSONObject(value, texts)
	}
	return fragment.Node{Kind: fragment.Verbatim, Text: "null"}
}

// nodeOfJSONObject orders the entries by their tab stops, since decoding has
// lost the author's order.
func nodeOfJSONObject(object map[string]any, texts fragment.Kind) fragment.Node {
	var entries []fragment.Node // a map each
	for _, name := range slices.Sorted(maps.Keys(object)) {
		entries = append(entries, fragment.Node{Children: []fragment.Node{{Kind: texts, Text: name}, nodeOfJSON(object[name], texts)}})
	}
	rank := func(entry fragment.Node) int { return min(keyRank(entry.Children[0].Text), 0) }
	slices.SortStableFunc(entries, func(a, b fragment.Node) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(firstStop(a), firstStop(b))) })
	d := fragment.Node{Kind: fragment.Mapping}
	for _, entry := range entries {
		d.Children = append(d.Children, entry.Children...)
	}
	return d
}

// firstStop returns the lowest number of a tab stop that d's text opens with.
func firstStop(d fragment.Node) int {
	first := math.MaxInt
	if _, rest, found := strings.Cut(d.Text, "$"); found {
		var stop int
		if _, _ = fmt.Sscanf(strings.TrimPrefix(rest, "{"), "%d", &stop); stop > 0 {
			first = stop
		}
	}
	for _, child := range d.Children {
		first = min(first, firstStop(child))
	}
	return first
}

// nodeOfSnippet converts YAML whose scalars are in snippet syntax.
func nodeOfSnippet(n syntax.Node) fragment.Node {
	d := fragment.Node{Kind: fragment.Pattern, Text: n.Value()}
	if n.IsPlain() && !strings.Contains(d.Text, "$") && !scalar.IsString(d.Text) {
		d.Kind = fragment.Verbatim
	}
	for key, value := range n.Entries() {
		d.Kind, d.Children = fragment.Mapping, append(d.Children, nodeOfSnippet(key), nodeOfSnippet(value))
	}
	for item := range n.Items() {
		d.Kind, d.Children = fragment.Sequence, append(d.Children, nodeOfSnippet(item))
	}
	return d
}

// summary returns a node on one line, for a label or a tooltip.
func summary(n fragment.Node) string {
	p := fragment.Printer{Style: fragment.Style{Notation: fragment.Inline, OneLine: true}}
	p.StartSnippet(n)
	p.Node(n, "")
	return fragment.SnippetText(p.String())
}
