package analysis

import (
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// A CompletionKind says what a [Completion] inserts.
type CompletionKind uint8

// The kinds of completion.
const (
	CompleteKey CompletionKind = iota
	CompleteValue
	CompleteObjectKind // a Kubernetes kind
	CompleteAPIVersion
	CompleteSnippet
	CompleteReference // an alias, or the name of an object or a Helm template
	CompleteVariable  // a template parameter or a Helm value
	CompleteFunction  // a Helm function or keyword
)

// A Completion is one thing that may be written at the cursor.
type Completion struct {
	Label  string
	Kind   CompletionKind
	Detail string // a few words, such as the type
	// Documentation returns Markdown. It may be nil, and is a function so that
	// an editor which asks for one item at a time does not pay for the rest.
	Documentation func() string
	// Span is what the item replaces. It holds the cursor and lies on its line.
	Span syntax.Span
	// Text is inserted as it is.
	Text string
	// Snippet, unless empty, is Text in LSP's snippet syntax, for editors that
	// have it. Its later lines leave out the indentation of the cursor's line,
	// which those editors add.
	Snippet string
	// Filter is what the text from the start of Span to the cursor is matched
	// against. Empty means Label.
	Filter string
	// Also holds edits outside Span, such as a comma for the entry before.
	Also       []syntax.Edit
	Deprecated bool
	// Continues says that more can be completed where the item leaves the cursor.
	Continues bool
}

// Complete returns what may be written at offset, best first. The editor
// narrows the list by what is typed.
func Complete(file *workspace.File, offset int) []Completion {
	c := cursorAt(file, offset)
	for _, s := range sources() {
		if s.complete == nil {
			continue
		}
		if items, claimed := s.complete(c); claimed {
			return items
		}
	}
	return nil
}
