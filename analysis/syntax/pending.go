package syntax

// The declarations in this file are replaced by the parser.

// Parse parses a whole text.
func Parse(text string, dialect Dialect) *File { panic("pending") }

// Edit returns the file with one edit made; its span is clamped to the text.
// Untouched documents are shared with f.
func (f *File) Edit(edit Edit) *File { panic("pending") }

// Value returns a scalar's decoded text, and "" for any other node. It does not
// allocate unless the scalar has escapes or spans lines.
func (n Node) Value() string { panic("pending") }

// ResolvedTag returns n's tag with its handle expanded: "tag:yaml.org,2002:str" for !!str.
func (n Node) ResolvedTag() string { panic("pending") }

// Conditional reports whether n stands inside a Helm if, with, range or define.
func (n Node) Conditional() bool { panic("pending") }

// SameBranch reports whether Helm prints n whenever it prints other, and the
// reverse. It is always true outside the Helm dialect.
func (n Node) SameBranch(other Node) bool { panic("pending") }

type helmText struct{}
