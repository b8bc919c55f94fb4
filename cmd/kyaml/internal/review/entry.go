package review

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/decode"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// An entry is a document, or an object of a List, that one side has.
type entry struct {
	*Source
	node    syntax.Node
	offset  int // of its document
	decoder decode.Decoder
	id      identity
}

// entries fails for a file whose reader would.
func (s *Source) entries() (all []entry, err error) {
	var expansion decode.Expansion
	decoder := decode.Decoder{Reader: s.File.Reader}
	for doc := range s.File.Documents() {
		for _, problem := range doc.Problems() {
			if problem.Class == syntax.Invalid {
				return nil, s.trouble(doc.Offset+problem.Start, problem.Message)
			}
		}
		if err := expansion.Add(doc.Document); err != nil {
			return nil, s.trouble(doc.Offset+err.Start, err.Message)
		}
		// What follows a first root is dropped by some readers and refused by others.
		for root := range doc.Roots() {
			nodes := []syntax.Node{root}
			if items := listedIn(root); items.Exists() {
				nodes = slices.Collect(items.Items())
			}
			for _, n := range nodes {
				if n.IsCollection() || decoder.Scalar(n).Type != scalar.Null {
					id := identify(n)
					if id.kind == "" && n != root { // the items of a SecretList need not say what they are
						id.kind, id.name = strings.TrimSuffix(identify(root).kind, "List"), n.Lookup("metadata").Lookup("name").Value()
					}
					all = append(all, entry{s, n, doc.Offset, decoder, id})
				}
			}
		}
	}
	return all, nil
}

func (s *Source) trouble(offset int, message string) error {
	at := s.File.Position(offset, syntax.UTF32)
	return fmt.Errorf("%s:%d:%d: %s", s.Name+s.Suffix, at.Line+1, at.Column+1, message)
}

func (e entry) change(kind Kind, n syntax.Node) Change {
	change := Change{Path: filepath.ToSlash(e.Name), Build: e.Build, Object: e.id.String(), Kind: kind}
	if n.Exists() && !e.Build {
		change.Line = e.File.Position(e.offset+n.EntrySpan().Start, syntax.UTF8).Line + 1
	}
	return change
}

func (e entry) keyName(key syntax.Node) string {
	if key.Resolve().IsCollection() {
		return e.canonical(key)
	}
	return e.decoder.Key(key).Text
}

// value gives what encoding/json writes, with a custom tag as the key of a map.
func (e entry) value(at spot, n syntax.Node, mask bool) (value any) {
	if n = n.Resolve(); mask && at.secret {
		return masked
	}
	switch read := e.decoder.Scalar(n); {
	case n.Kind() == syntax.Map:
		entries := map[string]any{}
		for _, member := range e.decoder.Entries(n) {
			name := e.keyName(member.Key)
			if mask {
				entries[name] = e.value(e.below(spot{key: at.key}, n, name), member.Value, mask)
			} else {
				entries[name] = e.value(at, member.Value, mask)
			}
		}
		value = entries
	case n.Kind() == syntax.Seq:
		items := []any{}
		for item := range n.Items() {
			items = append(items, e.value(at, item, mask))
		}
		value = items
	case read.Type != scalar.String && json.Valid([]byte(read.Text)):
		value = json.RawMessage(read.Text)
	case mask:
		value = maskText(read.Text)
	default:
		value = read.Text
	}
	if tag := customTag(n); tag != "" {
		return map[string]any{tag: value}
	}
	return value
}

func (e entry) json(at spot, n syntax.Node, mask bool) json.RawMessage {
	if !n.Exists() {
		return nil
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(e.value(at, n, mask)) // such values always encode
	return bytes.TrimSpace(out.Bytes())
}

// canonical is the same text for the same value.
func (e entry) canonical(n syntax.Node) string { return string(e.json(spot{}, n, false)) }
