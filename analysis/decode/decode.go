// Package decode works out what a reader gets from a node: through aliases, merge
// keys and tags. Entries and scalars stay nodes, so each keeps its place in the text.
package decode

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// A Decoder takes nodes as one reader does. The zero value is Kubernetes'.
type Decoder struct {
	Reader scalar.Reader
	// Lenient is for text whose mistakes are reported elsewhere: a key is named as
	// it is spelled, and what a merge cannot bring in or Helm will print is left out.
	Lenient bool
}

// EndsLastLine reports whether the reader adds a missing line break to the end of
// a file, as kubectl does. go-yaml and PyYAML do not.
func (d Decoder) EndsLastLine() bool {
	return d.Reader == scalar.Kubernetes || d.Reader == scalar.YAML12
}

// Text is [syntax.Node.Value], but a block scalar that ends the file has only the
// line break that the reader sees.
func (d Decoder) Text(n syntax.Node) string {
	if (n.Style() == syntax.Literal || n.Style() == syntax.Folded) && !d.EndsLastLine() {
		if text := n.Document().Text(); n.Span().End == len(text) && !strings.ContainsAny(text[len(text)-1:], "\r\n") {
			return strings.TrimSuffix(n.Value(), "\n")
		}
	}
	return n.Value()
}

// Scalar returns what the reader gets from a scalar, or an alias of one, as a value.
// An absent node is null, and an Invalid reading keeps its spelling.
func (d Decoder) Scalar(n syntax.Node) scalar.Reading { return d.read(n.Resolve(), d.Reader.Value) }

// Key is like [Decoder.Scalar] for a key.
func (d Decoder) Key(n syntax.Node) scalar.Reading {
	if d.Lenient {
		return scalar.Reading{Type: scalar.String, Text: n.Resolve().Value()}
	}
	return d.read(n.Resolve(), d.Reader.Key)
}

// read applies a tag as Kubernetes does: one that it does not know makes a string.
func (d Decoder) read(n syntax.Node, resolve func(string) scalar.Reading) scalar.Reading {
	text, resolves := d.Text(n), n.IsPlain() || !n.Exists()
	if n.HasProperties() {
		switch strings.TrimPrefix(n.ResolvedTag(), "tag:yaml.org,2002:") {
		case "":
		case "null", "bool", "int", "float":
			resolves = true
		case "binary":
			decoded, err := base64.StdEncoding.DecodeString(text)
			if err != nil {
				return scalar.Reading{Type: scalar.Invalid, Text: text}
			}
			text, resolves = string(decoded), false
		default:
			resolves = false
		}
	}
	if !resolves {
		return scalar.Reading{Type: scalar.String, Text: text}
	}
	reading := resolve(text)
	if reading.Type == scalar.Invalid && d.Reader.TypeOf(text) != scalar.Null {
		reading.Text = text
	}
	return reading
}

// An Entry is a key and its value as they are written. Either may be an alias.
type Entry struct{ Key, Value syntax.Node }

// Merges reports whether an entry is a merge key with only maps to merge.
func Merges(key, value syntax.Node) bool {
	if !key.IsMergeKey() {
		return false
	}
	value = value.Resolve()
	for item := range value.Items() {
		if item.Resolve().Kind() != syntax.Map {
			return false
		}
	}
	return value.IsCollection()
}

// Entries returns what the reader gets from a map or an alias of one: each key once,
// where it first comes up. The last entry of a name wins, and the first map in a
// list of merges. Only Kubernetes lets a merge override the keys before it.
func (d Decoder) Entries(n syntax.Node) []Entry {
	n = n.Resolve()
	written := d.flatten(make([]Entry, 0, n.Len()), n, false, map[syntax.Node]bool{})
	entries, places := written[:0], map[keyID]int{}
	for _, entry := range written {
		id := d.identify(entry.Key)
		if _, found := places[id]; !found {
			places[id], entries = len(entries), append(entries, entry)
		}
	}
	if len(entries) < len(written) {
		for _, entry := range slices.Backward(d.flatten(nil, n, true, map[syntax.Node]bool{})) {
			entries[places[d.identify(entry.Key)]] = entry
		}
	}
	return entries
}

// A keyID is the same for keys that are the same to the reader.
type keyID struct {
	scalar.Reading
	collection syntax.Node
}

func (d Decoder) identify(key syntax.Node) keyID {
	if key.Resolve().IsCollection() {
		return keyID{collection: key}
	}
	return keyID{Reading: d.Key(key)}
}

// flatten appends the entries of a map and of those that it merges, in the order of
// the text or with the winners first. Taking each map once keeps the work linear.
func (d Decoder) flatten(out []Entry, n syntax.Node, winnersFirst bool, seen map[syntax.Node]bool) []Entry {
	var room [16]Entry
	own := room[:0]
	for key, value := range n.Entries() {
		own = append(own, Entry{key, value})
	}
	if winnersFirst {
		slices.Reverse(own)
	}
	var merges []Entry
	for _, entry := range own {
		switch {
		case !entry.Key.IsMergeKey() || !d.Lenient && !Merges(entry.Key, entry.Value):
			out = append(out, entry)
		case winnersFirst && d.Reader != scalar.Kubernetes:
			merges = append(merges, entry)
		default:
			out = d.merge(out, entry.Value, winnersFirst, seen)
		}
	}
	for _, entry := range merges {
		out = d.merge(out, entry.Value, winnersFirst, seen)
	}
	return out
}

func (d Decoder) merge(out []Entry, sources syntax.Node, winnersFirst bool, seen map[syntax.Node]bool) []Entry {
	for _, source := range slices.Collect(sources.MergeSources()) {
		if !seen[source] {
			seen[source] = true
			out = d.flatten(out, source, winnersFirst, seen)
		}
	}
	return out
}
