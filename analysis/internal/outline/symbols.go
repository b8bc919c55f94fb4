// Package outline gives a file's structure: symbols, folds, selection ranges and links.
package outline

import (
	"strconv"

	"github.com/kyaml/kyaml/analysis/internal/feature"
	"github.com/kyaml/kyaml/analysis/internal/markdown"
	"github.com/kyaml/kyaml/analysis/internal/objects"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// A SymbolKind says what a [Symbol] holds.
type SymbolKind uint8

// The kinds of symbol.
const (
	SymbolDocument SymbolKind = iota // a document that is not a Kubernetes object
	SymbolResource                   // a Kubernetes object
	SymbolMap
	SymbolList
	SymbolString
	SymbolNumber
	SymbolBoolean
	SymbolNull
	SymbolAlias
)

// A Symbol is one line of an outline.
type Symbol struct {
	Name      string // never blank
	Detail    string
	Kind      SymbolKind
	Span      syntax.Span
	Selection syntax.Span // the name, within Span
	Children  []Symbol
}

// Symbols returns the file's outline, with at most limit symbols in all. The
// deepest levels are left out first.
func Symbols(file *workspace.File, limit int) []Symbol {
	o := outliner{reader: file.Reader, room: limit}
	var top []Symbol
	if first := file.Document(0); file.NumDocuments() == 1 && !objects.Of(first.Root()).Exists() {
		o.expand(outlineJob{&top, first.Root(), 0})
	} else {
		top = o.documents(file)
	}
	for next := 0; next < len(o.queue) && o.room > 0; next++ {
		o.expand(o.queue[next])
	}
	return top
}

// An outliner works breadth first, so that its time depends on the limit alone.
type outliner struct {
	reader scalar.Reader
	room   int
	queue  []outlineJob
}

// An outlineJob is a node whose children are still to be listed.
type outlineJob struct {
	into   *[]Symbol
	node   syntax.Node
	offset int // of the node's document
}

func (o *outliner) documents(file *workspace.File) []Symbol {
	symbols := make([]Symbol, 0, max(min(file.NumDocuments(), o.room), 0))
	for doc := range file.Documents() {
		root := doc.Root()
		if o.room <= 0 {
			break
		}
		if !root.Exists() || root.IsEmpty() {
			continue
		}
		span := root.Span().Shift(doc.Offset)
		symbol := Symbol{Name: "Document " + strconv.Itoa(doc.Index+1), Span: span, Selection: syntax.Span{Start: span.Start, End: span.Start}}
		if doc.StartMarker() >= 0 {
			symbol.Span.Start = doc.Offset + doc.StartMarker()
		}
		symbol.nameAfter(objects.Of(root), doc.Offset)
		symbols = append(symbols, symbol)
		o.queue = append(o.queue, outlineJob{&symbols[len(symbols)-1].Children, root, doc.Offset})
		o.room--
	}
	return symbols
}

func (s *Symbol) nameAfter(obj objects.Object, offset int) {
	if !obj.Exists() {
		return
	}
	s.Name, s.Detail, s.Kind = feature.TitleOf(obj.ID), markdown.Abridge(obj.Namespace, feature.MaxLabel), SymbolResource
	// The name may come through an alias from elsewhere.
	if selection := obj.Label().Content().Shift(offset); s.Span.Holds(selection.Start) && s.Span.Holds(selection.End) {
		s.Selection = selection
	}
}

func (o *outliner) expand(job outlineJob) {
	// The queue points into symbols, which therefore must not grow.
	symbols := make([]Symbol, 0, max(min(job.node.Len(), o.room), 0))
	add := func(symbol Symbol, value syntax.Node) {
		symbols = append(symbols, symbol)
		o.queue = append(o.queue, outlineJob{&symbols[len(symbols)-1].Children, value, job.offset})
		o.room--
	}
	for key, value := range job.node.Entries() {
		if o.room <= 0 {
			break
		}
		add(o.entry(key, value, job.offset), value)
	}
	for item := range job.node.Items() {
		if o.room <= 0 {
			break
		}
		add(o.item(item, len(symbols), job.offset), item)
	}
	if len(symbols) > 0 {
		*job.into = symbols
	}
}

func (o *outliner) entry(key, value syntax.Node, offset int) Symbol {
	symbol := Symbol{Name: feature.LabelOf(key), Kind: o.kindOf(value), Selection: key.Span().Shift(offset)}
	symbol.Span = syntax.Span{Start: key.Span().Start, End: max(value.Span().End, key.Span().End)}.Shift(offset)
	if !value.IsCollection() && !value.IsEmpty() {
		symbol.Detail = feature.LabelOf(value)
	}
	return symbol
}

func (o *outliner) item(item syntax.Node, index, offset int) Symbol {
	span := item.Span().Shift(offset)
	symbol := Symbol{Kind: o.kindOf(item), Span: span, Selection: span}
	if !item.IsCollection() {
		symbol.Name = feature.LabelOf(item)
		return symbol
	}
	symbol.Name, symbol.Selection.End = "["+strconv.Itoa(index)+"]", span.Start
	for _, key := range [...]string{"name", "id", "key", "host", "path", "uses", "type"} {
		if value := item.Get(key); value.Kind() == syntax.Scalar && !value.IsEmpty() {
			symbol.Name, symbol.Detail, symbol.Selection = feature.LabelOf(value), symbol.Name, value.Span().Shift(offset)
			break
		}
	}
	if item.Get("metadata").Exists() {
		symbol.nameAfter(objects.Of(item), offset)
	}
	return symbol
}

func (o *outliner) kindOf(n syntax.Node) SymbolKind {
	switch {
	case n.Kind() == syntax.Map, n.IsEmpty() && n.Templated():
		return SymbolMap
	case n.Kind() == syntax.Seq:
		return SymbolList
	case n.Kind() == syntax.Alias:
		return SymbolAlias
	}
	switch feature.TypeRead(n, o.reader) {
	case scalar.Null:
		return SymbolNull
	case scalar.Bool:
		return SymbolBoolean
	case scalar.Int, scalar.Float:
		return SymbolNumber
	}
	return SymbolString
}
