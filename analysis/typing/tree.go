package typing

import (
	"strconv"
	"strings"

	"github.com/kyaml/kyaml/analysis/decode"
	"github.com/kyaml/kyaml/analysis/internal/subtree"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/template"
	"github.com/kyaml/kyaml/schema"
)

// A tree shows a document to the validator as its reader gets it, without copying
// it. What another tool will fill in has no type yet.
type tree struct {
	release schema.Release
	doc     *syntax.Document
	decoder decode.Decoder
	// hidden holds the top-level keys that are not part of the value.
	hidden [2]syntax.Node
	// literal says that the text has no placeholder or action, which saves a look at each key.
	literal bool
	plan    *subtree.Plan
}

func newTree(d *syntax.Document, reader scalar.Reader) *tree {
	return &tree{doc: d, decoder: decode.Decoder{Reader: reader, Lenient: true}, literal: d.Dialect() != syntax.Helm && !d.Contains("$")}
}

func (t *tree) node(n schema.Node) syntax.Node {
	node := t.doc.Node(int(n))
	if node.Kind() == syntax.Alias {
		return node.Resolve()
	}
	return node
}

func idOf(n syntax.Node) schema.Node { return schema.Node(n.ID()) }

func (t *tree) Size() int { return t.doc.Root().Size() }

// IsPartial and the two methods after it tell [schema.Schema.Judge] what the plan skips.
func (t *tree) IsPartial() bool { return t.plan != nil }

func (t *tree) Skips(id schema.Node) bool { return t.plan.Skips(t.doc.Node(int(id))) }

func (t *tree) DigestOf(id schema.Node) uint64 { return t.plan.DigestOf(t.doc.Node(int(id))) }

func (t *tree) Type(id schema.Node) schema.Types {
	// Most nodes are maps or strings, with nothing about them to look into.
	if n := t.doc.Node(int(id)); t.literal && !n.HasProperties() {
		switch word := n.Word(); {
		case n.Kind() == syntax.Map:
			return schema.Object
		case word != "":
			return t.plainType(word)
		case n.Style() == syntax.Literal:
			return schema.String
		}
	}
	return t.typeOf(t.node(id))
}

func (t *tree) typeOf(n syntax.Node) schema.Types {
	if n.HasProperties() {
		switch strings.TrimPrefix(n.ResolvedTag(), "tag:yaml.org,2002:") {
		case "", "map", "seq":
		case "str":
			return schema.String
		default:
			return schema.Any
		}
	}
	switch kind := n.Kind(); {
	case !t.literal && (IsAdrift(n) || IsAdrift(n.First()) || n.IsEmpty() && mayBeFilled(n)):
		return schema.Any
	case !t.literal && template.Then(n).Exists():
		return schema.Any
	case kind == syntax.Map:
		return schema.Object
	case kind == syntax.Seq:
		return schema.Array
	case kind != syntax.Scalar || n.Templated():
		return schema.Any
	}
	switch text := n.Text(); n.Style() {
	case syntax.Plain:
		if text == "" && isFilledByYtt(n) {
			return schema.Any
		}
		return t.plainType(text)
	case syntax.SingleQuoted, syntax.DoubleQuoted:
		if isSubstituted(text[1:]) {
			return schema.Any
		}
	}
	return schema.String
}

func (t *tree) plainType(text string) schema.Types {
	reading := scalar.Reading{Type: t.decoder.Reader.TypeOf(text)}
	if reading.Type == scalar.Float { // only then does the value matter
		reading = t.decoder.Reader.Value(text)
	}
	if types := TypeOf(reading); types != schema.String || !isSubstituted(text) {
		return types
	}
	return schema.Any
}

// TypeOf returns the type that a schema sees in what a reader gets.
func TypeOf(r scalar.Reading) schema.Types {
	switch r.Type {
	case scalar.Null:
		return schema.Null
	case scalar.Bool:
		return schema.Boolean
	case scalar.Int:
		return schema.Integer
	case scalar.Float:
		return schema.TypeOf(r.Number())
	case scalar.Invalid:
		return schema.Any
	default:
		return schema.String
	}
}

func (t *tree) IsVague(id schema.Node) bool { return IsVague(t.node(id)) }

// nameOf gives a key's name as it is spelled, unless it is no field of the value.
func nameOf(key syntax.Node) (name string, known bool) {
	if key.Kind() == syntax.Alias {
		key = key.Resolve()
	}
	if key.Kind() != syntax.Scalar || key.Templated() {
		return "", false
	}
	name = key.Value()
	return name, strings.IndexByte(name, '$') < 0 || !hasPlaceholder(name) && !isPatchDirective(name) && !template.IsCondition(key)
}

func (t *tree) Text(id schema.Node) string { return t.node(id).Value() }

func (t *tree) Number(id schema.Node) float64 {
	text := t.Text(id)
	if text != "" && '1' <= text[0] && text[0] <= '9' && len(text) < len("9223372036854775807") {
		if number, err := strconv.Atoi(text); err == nil {
			return float64(number)
		}
	}
	return t.decoder.Scalar(t.node(id)).Number()
}

func (t *tree) Bool(id schema.Node) bool { return t.decoder.Scalar(t.node(id)).Text == "true" }

func (t *tree) AppendChildren(dst []schema.Child, id schema.Node) []schema.Child {
	n := t.node(id)
	if n.Kind() == syntax.Seq {
		for item := range n.Children() {
			dst = append(dst, schema.Child{Value: idOf(item)})
		}
		return dst
	}
	start := len(dst)
	for key, value := range n.Entries() {
		name, known := key.Word(), true
		if !t.literal || name == "" {
			name, known = nameOf(key)
			known = known && !IsAdrift(key)
		}
		if name == "<<" && key.IsMergeKey() {
			return t.appendMerged(dst[:start], n)
		}
		if known && key != t.hidden[0] && key != t.hidden[1] {
			dst = append(dst, schema.Child{Name: name, Key: idOf(key), Value: idOf(value)})
		}
	}
	return dst
}

func (t *tree) appendMerged(dst []schema.Child, n syntax.Node) []schema.Child {
	for _, e := range t.decoder.Entries(n) {
		if name, known := nameOf(e.Key); known && e.Key != t.hidden[0] && e.Key != t.hidden[1] {
			dst = append(dst, schema.Child{Name: name, Key: idOf(e.Key), Value: idOf(e.Value)})
		}
	}
	return dst
}
