package decode

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// An Error says why a node has no value. Its span counts from the start of the
// document, and is empty where the whole is at fault.
type Error struct {
	syntax.Span
	Message string
}

func (e *Error) Error() string { return e.Message }

// Value returns what encoding/json would make of the node's JSON: maps, slices,
// strings, float64, bool and nil. A scalar that the reader refuses keeps its
// spelling. The error is an [*Error] about aliases.
func (d Decoder) Value(n syntax.Node) (any, error) {
	if err := checkAliases(n); err != nil {
		return nil, err
	}
	return d.value(n), nil
}

func (d Decoder) value(n syntax.Node) any {
	switch n = n.Resolve(); n.Kind() {
	case syntax.Map:
		// The winner of a key comes last, which spares the search for repeats that Entries makes.
		entries := map[string]any{}
		for _, e := range slices.Backward(d.flatten(make([]Entry, 0, n.Len()), n, true, map[syntax.Node]bool{})) {
			if !d.Lenient || !e.Key.Templated() && (e.Value.IsCollection() || !e.Value.Templated()) {
				entries[d.Key(e.Key).Text] = d.value(e.Value)
			}
		}
		return entries
	case syntax.Seq:
		items := []any{}
		for item := n.First(); item.Exists(); item = n.After(item) {
			items = append(items, d.value(item))
		}
		return items
	}
	switch reading := d.Scalar(n); reading.Type {
	case scalar.Null:
		return nil
	case scalar.Bool:
		return reading.Text == "true"
	case scalar.Int, scalar.Float:
		return reading.Number()
	default:
		return reading.Text
	}
}

// JSON returns a node's value as compact JSON, in the order of the text and with
// every digit of an integer. The error is an [*Error].
func (d Decoder) JSON(n syntax.Node) ([]byte, error) {
	if err := checkAliases(n); err != nil {
		return nil, err
	}
	w := &jsonWriter{Decoder: d}
	w.strings = json.NewEncoder(&w.out)
	w.strings.SetEscapeHTML(false)
	if err := w.node(n); err != nil {
		return nil, err
	}
	return w.out.Bytes(), nil
}

type jsonWriter struct {
	Decoder
	out     bytes.Buffer
	strings *json.Encoder
}

func (w *jsonWriter) node(n syntax.Node) error {
	if w.out.Len() > syntax.MaxFileSize { // escapes make a string up to six times as long
		return &Error{Message: "the JSON would be larger than the limit of 64 MiB"}
	}
	switch n = n.Resolve(); n.Kind() {
	case syntax.Map:
		return w.object(n)
	case syntax.Seq:
		w.out.WriteByte('[')
		for item := range n.Items() {
			if item != n.First() {
				w.out.WriteByte(',')
			}
			if err := w.node(item); err != nil {
				return err
			}
		}
		return w.out.WriteByte(']')
	}
	switch reading := w.Scalar(n); {
	case reading.Type == scalar.String, reading.Type == scalar.Timestamp:
		w.string(reading.Text)
	case reading.Type == scalar.Invalid, reading.Type == scalar.Float && (math.IsInf(reading.Number(), 0) || math.IsNaN(reading.Number())):
		return &Error{n.Span(), fmt.Sprintf("JSON has no form for the value `%s`", n.Text())}
	default:
		w.out.WriteString(reading.Text)
	}
	return nil
}

func (w *jsonWriter) object(n syntax.Node) error {
	w.out.WriteByte('{')
	for i, entry := range w.Entries(n) {
		key := entry.Key.Resolve()
		name := w.Key(key)
		if key.IsCollection() || name.Type == scalar.Invalid || name.Type == scalar.Null {
			return &Error{entry.Key.Span(), "JSON has no form for a key that is null, a map or a list"}
		}
		if i > 0 {
			w.out.WriteByte(',')
		}
		w.string(name.Text)
		w.out.WriteByte(':')
		if err := w.node(entry.Value); err != nil {
			return err
		}
	}
	return w.out.WriteByte('}')
}

func (w *jsonWriter) string(s string) {
	_ = w.strings.Encode(s) // A string always encodes.
	w.out.Truncate(w.out.Len() - len("\n"))
}
