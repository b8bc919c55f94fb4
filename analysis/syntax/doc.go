// Package syntax parses YAML 1.2, plus what Kubernetes accepts, into lossless
// trees that are cheap to edit.
//
// A [File] is an immutable list of documents. Each [Document] owns its text and
// a flat array of nodes; comments and spacing are the gaps between the nodes.
// Parsing always yields a tree, with a [Problem] beside it for each mistake.
//
// Offsets are bytes. Those of a File count from the start of the file. Those of
// a Document, its nodes and its problems count from the start of the document,
// so that an edit elsewhere leaves the document, and whatever a [Cache] holds
// for it, valid. [Placed] says where a document stands in one file.
package syntax

// The limits of the parser. Past one, a document has a [Limit] problem.
const (
	MaxFileSize = 64 << 20
	MaxDepth    = 1000
)

// A Dialect says what the text may hold besides YAML.
type Dialect uint8

// The dialects.
const (
	YAML Dialect = iota
	Helm         // YAML with Go template actions
)
