package edit

import (
	"encoding/json"
	"strings"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// A Value is a [String], a [Literal], a [Map] or a [List].
type Value interface{ isValue() }

// A String is written with quotes where the style or its text needs them.
type String string

// A Literal is a number, boolean or null, and is written as it is.
type Literal string

// A Map is one or more entries, in order.
type Map []Entry

// A List is one or more items.
type List []Value

// An Entry is a key with its value.
type Entry struct {
	Key   string
	Value Value
}

func (String) isValue()  {}
func (Literal) isValue() {}
func (Map) isValue()     {}
func (List) isValue()    {}

// Scalar returns a [String] or [Literal] as it should be written in n's place.
func Scalar(n syntax.Node, value Value) string { return writerIn(n.Parent()).value(value) }

// A writer prints values as the text of one collection would have them. What
// it prints starts at column 0 and has LF line ends, until it is indented.
type writer struct {
	in   syntax.Node
	flow bool
	json bool
	// oneLine holds for brackets inside block YAML, and for a root on one line.
	oneLine bool
}

func writerIn(collection syntax.Node) writer {
	root := collection.Document().Root()
	w := writer{in: collection, flow: collection.Style() == syntax.Flow}
	if w.flow {
		w.json = root.Style() == syntax.Flow && root.First().Style() == syntax.DoubleQuoted && root.Document().StartMarker() < 0
		w.oneLine = root.Style() != syntax.Flow || !strings.ContainsAny(root.Text(), "\r\n")
	}
	return w
}

// indentAt returns the indentation of the entry at offset.
func (w writer) indentAt(offset int) string {
	if !w.flow {
		return strings.Repeat(" ", w.in.Indent())
	}
	doc := w.in.Document()
	line := doc.Line(offset).In(doc.Text())
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func (w writer) indented(text, indent string) string {
	return strings.ReplaceAll(text, "\n", w.in.Document().LineBreak()+indent)
}

func nested(text string) string { return strings.ReplaceAll(text, "\n", "\n  ") }

func (w writer) entry(e Entry) string {
	key := e.Key
	if w.json || w.flow && !scalar.CanBeBareKey(key) || !scalar.CanBePlain(key) {
		key = w.quote(key)
	}
	switch e.Value.(type) {
	case Map, List:
		if !w.flow {
			return key + ":" + nested("\n"+w.value(e.Value))
		}
	}
	return key + ": " + w.value(e.Value)
}

func (w writer) item(v Value) string {
	if w.flow {
		return w.value(v)
	}
	return "- " + nested(w.value(v))
}

func (w writer) value(v Value) string {
	var parts []string
	switch v := v.(type) {
	case Literal:
		return string(v)
	case String:
		if w.flow || !scalar.CanBePlain(string(v)) {
			return w.quote(string(v))
		}
		return string(v)
	case Map:
		for _, entry := range v {
			parts = append(parts, w.entry(entry))
		}
		if w.flow {
			return w.enclose("{", parts, "}")
		}
	case List:
		for _, item := range v {
			parts = append(parts, w.item(item))
		}
		if w.flow {
			return "[" + strings.Join(parts, ", ") + "]"
		}
	}
	return strings.Join(parts, "\n")
}

func (w writer) enclose(opening string, entries []string, closing string) string {
	if w.oneLine {
		return opening + strings.Join(entries, ", ") + closing
	}
	text := opening + nested("\n"+strings.Join(entries, ",\n"))
	if !w.json {
		text += ","
	}
	return text + "\n" + closing
}

func (w writer) quote(s string) string {
	if !w.json {
		return scalar.Quote(s)
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // a string always encodes
	return strings.TrimSuffix(out.String(), "\n")
}
