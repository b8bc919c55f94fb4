package format

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"strings"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/format/internal/meaning"
)

// JSON returns what the reader gets from a node, as compact JSON in the order of
// the text, with aliases and merges resolved. The error is a [*Refusal] whose
// span counts from the start of the node's document.
func JSON(node syntax.Node, reader scalar.Reader) ([]byte, error) {
	for n := range node.Subtree() {
		if n.Kind() != syntax.Alias {
			continue
		}
		if _, refusal := measureExpansion(n.Document(), meaning.Size{}); refusal != nil {
			return nil, refusal
		}
		break
	}
	w := &jsonWriter{Resolver: meaning.NewResolver(reader), reader: reader}
	w.strings = json.NewEncoder(&w.out)
	w.strings.SetEscapeHTML(false)
	if err := w.node(node); err != nil {
		return nil, err
	}
	return w.out.Bytes(), nil
}

type jsonWriter struct {
	*meaning.Resolver
	reader  scalar.Reader
	out     bytes.Buffer
	strings *json.Encoder
}

func (w *jsonWriter) node(n syntax.Node) error {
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
	switch reading := w.read(n, false); {
	case reading.Type == scalar.String, reading.Type == scalar.Timestamp:
		return w.string(reading.Text)
	case reading.Type == scalar.Invalid, reading.Type == scalar.Float && (math.IsInf(reading.Number(), 0) || math.IsNaN(reading.Number())):
		return &Refusal{n.Span(), fmt.Sprintf("JSON has no form for the value `%s`", n.Text())}
	default:
		w.out.WriteString(reading.Text)
		return nil
	}
}

func (w *jsonWriter) object(n syntax.Node) error {
	w.out.WriteByte('{')
	for i, entry := range w.Entries(n) {
		key := entry.Key.Resolve()
		name := w.read(key, true)
		if key.IsCollection() || name.Type == scalar.Invalid || name.Type == scalar.Null {
			return &Refusal{entry.Key.Span(), "JSON has no form for a key that is null, a map or a list"}
		}
		if i > 0 {
			w.out.WriteByte(',')
		}
		if err := w.string(name.Text); err != nil {
			return err
		}
		w.out.WriteByte(':')
		if err := w.node(entry.Value); err != nil {
			return err
		}
	}
	return w.out.WriteByte('}')
}

// read applies a scalar's tag as Kubernetes does: one that it does not know makes
// a string.
func (w *jsonWriter) read(n syntax.Node, asKey bool) scalar.Reading {
	if !n.Exists() {
		return w.reader.Value("")
	}
	tag := n.ResolvedTag()
	if tag == "" {
		return meaning.Read(n, w.reader, asKey)
	}
	value := n.Value()
	switch strings.TrimPrefix(tag, "tag:yaml.org,2002:") {
	case "null", "bool", "int", "float":
		if asKey {
			return w.reader.Key(value)
		}
		return w.reader.Value(value)
	case "binary":
		decoded, err := base64.StdEncoding.DecodeString(value)
		if err != nil {
			return scalar.Reading{Type: scalar.Invalid}
		}
		value = string(decoded)
	}
	return scalar.Reading{Type: scalar.String, Text: value}
}

func (w *jsonWriter) string(s string) error {
	if err := w.strings.Encode(s); err != nil {
		return err
	}
	w.out.Truncate(w.out.Len() - len("\n"))
	return nil
}
