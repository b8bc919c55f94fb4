package syntax

// A Class says who rejects the text of a [Problem].
type Class uint8

// The classes of problem.
const (
	// Invalid text is accepted by neither YAML 1.2 nor Kubernetes.
	Invalid Class = iota
	// Nonstandard text is accepted by Kubernetes alone. The tree is sound.
	Nonstandard
	// Dropped text is invalid YAML that Kubernetes leaves out without a word.
	Dropped
	// TemplateText is an unquoted {{ … }} or {% … %} where a node would start,
	// outside the Helm dialect. The document's other problems mean little.
	TemplateText
	// Limit marks input past one of the parser's limits.
	Limit
)

// A Problem is one mistake in a document.
type Problem struct {
	Span
	Class   Class
	Message string // names the cure
	// FixTitle and Fix are set where the cure is certain.
	FixTitle string
	Fix      []Edit
}

// How the messages open for two kinds of mistake that Helm's actions rarely cure.
const (
	missingQuote = "Missing closing quote"
	badIndent    = "Bad indent"
)
