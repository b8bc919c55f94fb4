package analysis

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/schema"
)

// A draft is a node that completion may write, in no notation yet.
type draft struct {
	kind     draftKind
	text     string
	keys     []draft // of a map, one for each child
	children []draft
}

type draftKind uint8

const (
	bareHole   draftKind = iota // for the user to fill with anything
	stringHole                  // with a string
	mapHole                     // with entries
	listHole                    // with items
	literal                     // a string
	pattern                     // a scalar in snippet syntax
	verbatim                    // snippet syntax that is never quoted
	mapDraft
	listDraft
)

func literalOf(text string) draft { return draft{kind: literal, text: text} }

func listOf(item draft) draft { return draft{kind: listDraft, children: []draft{item}} }

// with returns the map d with one more entry.
func (d draft) with(key string, value draft) draft {
	return draft{kind: mapDraft, keys: append(d.keys, literalOf(key)), children: append(d.children, value)}
}

func (d draft) isHole() bool { return d.kind <= listHole }

func (d draft) isCollection() bool {
	return d.kind == mapDraft || d.kind == listDraft || d.kind == mapHole || d.kind == listHole
}

func (d draft) holes() int {
	if d.isHole() {
		return 1
	}
	count := 0
	for _, child := range d.children {
		count += child.holes()
	}
	return count
}

// The bounds of a skeleton, which a recursive schema would make endless.
const (
	skeletonDepth  = 3
	skeletonFields = 8
)

// skeleton drafts the least that a place asks for: its required fields, and
// one item of a list.
func skeleton(place *schema.Schema, depth int) draft {
	types := place.Types() &^ schema.Null
	switch {
	// No schema requires what these two are nearly always given.
	case place.TypeName() == "LabelSelector":
		return draft{}.with("matchLabels", draft{kind: mapHole})
	case place.TypeName() == "PodTemplateSpec":
		return draft{}.with("metadata", draft{}.with("labels", draft{kind: mapHole})).with("spec", skeleton(place.Field("spec"), skeletonDepth))
	case types == schema.Object:
		d := draft{kind: mapHole}
		if depth > 0 {
			for _, field := range requiredFields(place) {
				d = d.with(field.Name, skeleton(field.Schema, depth-1))
			}
		}
		return d
	case types == schema.Array && depth > 0 && place.Item(0).Types() != schema.Any:
		return listOf(skeleton(place.Item(0), depth-1))
	case types == schema.Array:
		return draft{kind: listHole}
	case types == schema.String, place.Format() == "quantity":
		return draft{kind: stringHole}
	}
	return draft{kind: bareHole}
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
func holeLike(n syntax.Node) draft {
	switch n = n.Resolve(); {
	case n.Kind() == syntax.Map:
		return draft{kind: mapHole}
	case n.Kind() == syntax.Seq:
		return draft{kind: listHole}
	case isQuoted(n):
		return draft{kind: stringHole}
	}
	return draft{kind: bareHole}
}

// draftOfJSON drafts a decoded JSON value. Its strings become drafts of the given kind.
func draftOfJSON(value any, texts draftKind) draft {
	switch value := value.(type) {
	case string:
		if texts == pattern && value != "" && value[0] == '^' {
			return draft{kind: verbatim, text: value[1:]}
		}
		return draft{kind: texts, text: value}
	case bool:
		return draft{kind: verbatim, text: strconv.FormatBool(value)}
	case float64:
		return draft{kind: verbatim, text: strconv.FormatFloat(value, 'f', -1, 64)}
	case []any:
		d := draft{kind: listDraft}
		for _, item := range value {
			d.children = append(d.children, draftOfJSON(item, texts))
		}
		return d
	case map[string]any:
		return draftOfJSONObject(value, texts)
	}
	return draft{kind: verbatim, text: "null"}
}

// draftOfJSONObject orders the entries by their tab stops, since decoding has
// lost the author's order.
func draftOfJSONObject(object map[string]any, texts draftKind) draft {
	type entry struct {
		key, value draft
		stop       int
	}
	var entries []entry
	for _, name := range slices.Sorted(maps.Keys(object)) {
		key, value := draft{kind: texts, text: name}, draftOfJSON(object[name], texts)
		entries = append(entries, entry{key, value, min(key.firstStop(), value.firstStop())})
	}
	slices.SortStableFunc(entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(min(keyRank(a.key.text), 0), min(keyRank(b.key.text), 0)), cmp.Compare(a.stop, b.stop))
	})
	d := draft{kind: mapDraft}
	for _, e := range entries {
		d.keys, d.children = append(d.keys, e.key), append(d.children, e.value)
	}
	return d
}

// firstStop returns the lowest number of a tab stop that d's text opens with.
func (d draft) firstStop() int {
	first := math.MaxInt
	if _, rest, found := strings.Cut(d.text, "$"); found {
		rest = strings.TrimPrefix(rest, "{")
		if stop, _ := strconv.Atoi(rest[:digitsIn(rest)]); stop > 0 {
			first = stop
		}
	}
	for _, child := range d.children {
		first = min(first, child.firstStop())
	}
	return first
}

// draftOfNode drafts YAML whose scalars are in snippet syntax.
func draftOfNode(n syntax.Node) draft {
	d := draft{kind: pattern, text: n.Value()}
	if n.IsPlain() && !strings.Contains(d.text, "$") && !scalar.IsString(d.text) {
		d.kind = verbatim
	}
	for key, value := range n.Entries() {
		d.kind, d.keys, d.children = mapDraft, append(d.keys, draftOfNode(key)), append(d.children, draftOfNode(value))
	}
	for item := range n.Items() {
		d.kind, d.children = listDraft, append(d.children, draftOfNode(item))
	}
	return d
}
