// Package edit adds entries to collections and removes them, in the style of
// the text around them: block YAML, KYAML or JSON. Its edits are local, and
// count from the start of the node's document.
package edit

import (
	"github.com/kyaml/kyaml/analysis/decode"
	"github.com/kyaml/kyaml/analysis/internal/fragment"
	"github.com/kyaml/kyaml/analysis/syntax"
)

type (
	// A Value is a [String], a [Literal], a [Map] or a [List].
	Value = fragment.Value
	// A String is written with quotes where the style or its text needs them.
	String = fragment.String
	// A Literal is a number, boolean or null, and is written as it is.
	Literal = fragment.Literal
	// A Map is entries, in order.
	Map = fragment.Map
	// A List is items, in order.
	List = fragment.List
	// An Entry is a Key with its Value.
	Entry = fragment.Entry
	// A Writer makes the edits of this package under a file's settings.
	Writer = fragment.Writer
	// Indentation says how far a block Map and a List stand in from their key, and
	// whether Dashes do. A zero field is not known.
	Indentation = fragment.Indentation
)

// The places for the dashes of a list.
const (
	BelowKey = fragment.BelowKey
	Indented = fragment.Indented
)

// Set returns the edits that give a map these entries. One whose key the map
// has is replaced in place, and the others go at the end.
func Set(m syntax.Node, entries ...Entry) []syntax.Edit { return Writer{}.Set(m, entries...) }

// Replace returns the edit that puts an entry in the place of the one that n is
// the key or value of.
func Replace(n syntax.Node, entry Entry) syntax.Edit { return Writer{}.ReplaceEntry(n, Map{entry}) }

// Append returns the edits that add items at the end of a list.
func Append(list syntax.Node, items ...Value) []syntax.Edit { return Writer{}.Append(list, items...) }

// Remove returns the edit that deletes the entry or item that n is the key,
// value or item of, with the comments inside it and on its last line.
func Remove(n syntax.Node) syntax.Edit { return fragment.Remove(n) }

// Scalar returns a [String] or [Literal] as it should be written in n's place.
func Scalar(n syntax.Node, value Value) string { return Writer{}.Scalar(n, value) }

// OneLine returns a value as KYAML on one line.
func OneLine(value Value) string { return fragment.OneLine(value, fragment.KYAML) }

// CopyEntries returns a map of the entries, without aliases, anchors, merge keys and comments.
func CopyEntries(d decode.Decoder, entries []decode.Entry) Value {
	return fragment.CopyEntries(d, entries)
}

// Copy returns what n stands for, without aliases, anchors, merge keys and comments.
func Copy(d decode.Decoder, n syntax.Node) Value { return fragment.Copy(d, n) }

// IndentationOf returns the most common indentation in a document.
func IndentationOf(doc *syntax.Document) Indentation { return fragment.IndentationOf(doc) }
