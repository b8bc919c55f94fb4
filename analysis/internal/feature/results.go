package feature

import "github.com/kyaml/kyaml/analysis/syntax"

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

// An InlayHint is a label that an editor shows after the text before Offset.
type InlayHint struct {
	Offset  int
	Label   string
	Tooltip string // plain text; may be empty
}

// HintOptions says which inlay hints are wanted.
type HintOptions struct {
	Values            bool // what the reader gets, where it differs from what is written
	ParameterDefaults bool
}

// A Tooltip explains a span.
type Tooltip struct {
	Span     syntax.Span
	Markdown string
}

// A TokenKind says how a [Token] is coloured.
type TokenKind uint8

// The kinds of token. A scalar has the kind of what the file's reader gets.
const (
	TokenKey TokenKind = iota
	TokenString
	TokenNumber
	TokenBoolean
	TokenNull
	TokenTimestamp
	TokenAnchor // or an alias
	TokenTag
	TokenParameter // a placeholder, or a parameter's name
	TokenKeyword   // a merge key, or a Helm keyword
	TokenFunction  // in a Helm action
	TokenVariable  // in a Helm action
	TokenOperator  // in a Helm action
	TokenComment   // a Helm comment
)

// A Token is a span to colour. It lies on one line.
type Token struct {
	Span        syntax.Span
	Kind        TokenKind
	Declaration bool
}
