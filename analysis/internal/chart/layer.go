package chart

import (
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/yaml"

	"github.com/kyaml/kyaml/analysis/decode"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// A Layer is the values that one file gives. Nobody changes them.
type Layer struct {
	File   File
	Values map[string]any
	// Roots holds the maps that the values are written in, the weakest first.
	Roots []Node
	// Prefix leads from Values to those maps, where they are for a subchart.
	Prefix []any
}

// A Node is one of a file.
type Node struct {
	syntax.Node
	// Offset turns the spans of its document into those of the file.
	Offset int
}

// ReadLayer reads a values file. Its later documents override the earlier ones.
func ReadLayer(f File) (Layer, []Fault) {
	layer := Layer{File: f}
	for doc := range syntax.Parse(f.Text, syntax.YAML).Documents() {
		root := Node{doc.Root(), doc.Offset}
		err := layer.Add(root)
		// Our parser reads more than Helm's, so that has the last word on anything unusual.
		if len(doc.Problems()) > 0 || doc.IsTemplateText() || root.Resolve().Kind() != syntax.Map && !root.IsEmpty() {
			err = yaml.Unmarshal([]byte(doc.Text()), new(map[string]any))
		}
		if err != nil {
			return layer, []Fault{{File: f, Span: problemIn(doc), Kind: Unreadable, Message: "Helm cannot read these values: " + innermost(err).Error()}}
		}
	}
	return layer, nil
}

// Add puts the values of a map over the layer's.
func (l *Layer) Add(root Node) error {
	if root.Resolve().Kind() != syntax.Map {
		return nil
	}
	decoded, err := decode.Decoder{}.Value(root.Node)
	values, _ := decoded.(map[string]any)
	l.Values, l.Roots = Override(l.Values, values), append(l.Roots, root)
	return err
}

// Under returns the layer as one that a parent gives to the subchart at a path.
func (l Layer) Under(path []any) Layer {
	l.Values, l.Prefix = Nest(path, l.Values), slices.Concat(path, l.Prefix)
	return l
}

// Find returns the key, if it has one, and the value at a path.
func (l Layer) Find(path []any) (key, value Node, found bool) {
	if len(path) < len(l.Prefix) || !slices.Equal(path[:len(l.Prefix)], l.Prefix) {
		return key, value, false
	}
	for _, root := range slices.Backward(l.Roots) {
		if key, value, rest := root.follow(path[len(l.Prefix):]); rest == 0 {
			return key, value, true
		}
	}
	return key, value, false
}

// follow goes as far along a path as it can, and also returns how many steps are left.
func (n Node) follow(path []any) (key, value Node, rest int) {
	key, value = Node{Offset: n.Offset}, n
	for i, step := range path {
		var next decode.Entry
		if index, isIndex := step.(int); isIndex {
			if items := slices.Collect(value.Resolve().Items()); index < len(items) {
				next.Value = items[index]
			}
		} else {
			name, _ := step.(string)
			next = entriesOf(value.Node)[name]
		}
		if !next.Value.Exists() {
			return key, value, len(path) - i
		}
		key.Node, value.Node = next.Key, next.Value
	}
	return key, value, 0
}

// Has reports whether a map has a key.
func (n Node) Has(key string) bool { return entriesOf(n.Node)[key].Key.Exists() }

var entryIndexes syntax.Cache[struct{}, *sync.Map] // of the results of entriesOf

func entriesOf(n syntax.Node) map[string]decode.Entry {
	if n.Resolve().Kind() != syntax.Map {
		return nil
	}
	all, _ := entryIndexes.Get(n.Document(), struct{}{}, func(*syntax.Document) (*sync.Map, bool) { return &sync.Map{}, true })
	if known, found := all.Load(n); found {
		return known.(map[string]decode.Entry)
	}
	byName := map[string]decode.Entry{}
	for _, entry := range (decode.Decoder{}).Entries(n) {
		byName[decode.Decoder{}.Key(entry.Key).Text] = entry
	}
	all.Store(n, byName)
	return byName
}

// CommentedKeys returns the keys that comments in or after an entry's value spell out. A root has no key.
func CommentedKeys(key, value syntax.Node) map[string]bool {
	doc, span := value.Document(), value.Span()
	span.End = doc.SkipGap(span.End)
	if key.Exists() {
		span.Start = min(span.Start, key.Span().Start)
	} else if value == doc.Root() {
		span.Start = 0
	}
	keys := map[string]bool{}
	for line := range strings.Lines(span.In(doc.Text())) {
		_, comment, _ := strings.Cut(line, "#")
		if name, _, found := strings.Cut(strings.TrimLeft(comment, "#- \t"), ":"); found {
			keys[name] = true
		}
	}
	return keys
}

// Mark returns what to underline for an entry: a value on one line, or else its key.
func Mark(key, value Node) syntax.Span {
	span := value.Span()
	line := value.Document().Line(span.Start)
	if key.Exists() && (span.End > line.End || span.Len() == 0 || value.Style() == syntax.Block) {
		return key.Span().Shift(key.Offset)
	}
	return syntax.Span{Start: span.Start, End: min(span.End, line.End)}.Shift(value.Offset)
}

// Near returns the span of the entry at a path in the file, or of what comes closest to it.
func (f File) Near(path ...any) syntax.Span {
	for doc := range syntax.Parse(f.Text, syntax.YAML).Documents() {
		if !doc.Sound() {
			return problemIn(doc)
		}
		if doc.Root().IsCollection() {
			key, value, _ := Node{doc.Root(), doc.Offset}.follow(path)
			return Mark(key, value)
		}
	}
	return syntax.Span{}
}

func problemIn(doc syntax.Placed) syntax.Span {
	if problems := doc.Problems(); len(problems) > 0 {
		return problems[0].Shift(doc.Offset)
	}
	if actions := doc.Actions(); len(actions) > 0 {
		return actions[0].Shift(doc.Offset)
	}
	return doc.Line(doc.Root().Span().Start).Shift(doc.Offset)
}
