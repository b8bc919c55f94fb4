package schema

// A Node stands for one value of a [Tree].
type Node int32

// A Child is an entry of a map, or an item of a list with no Name and no Key.
type Child struct {
	Name       string
	Key, Value Node
}

// A Tree gives the validator a document's values without copying them.
type Tree interface {
	// Size returns the number of nodes, which sets how much work is allowed.
	Size() int
	// Type returns a node's one type, or Any if that is not known yet.
	Type(Node) Types
	// IsVague reports whether a string's text is not known in full, or a
	// collection may gain children. Nothing that depends on that is reported.
	IsVague(Node) bool
	// Text returns a String's value.
	Text(Node) string
	// Number returns an Integer's or a Float's value.
	Number(Node) float64
	// Bool returns a Boolean's value.
	Bool(Node) bool
	// AppendChildren appends a collection's entries or items to dst.
	AppendChildren(dst []Child, n Node) []Child
}

// A Fault is a kind of [Problem].
type Fault uint8

// The faults. Swallowed, Deprecated and TooComplex do not make a value invalid.
// Only [Schema.Judge] finds those after them.
const (
	WrongType    Fault = iota // Schema is the value's
	InvalidValue              // Schema is the value's
	NotListed                 // the value is not in the enum of Schema
	UnknownField              // Node is the key and Schema the map's
	MissingField              // Node and Schema are the map's
	Swallowed                 // Node is a key of a free-form map that is also a field of the map around it
	Deprecated                // Detail is the schema's notice
	TooComplex                // validation ran out of its allowance and stopped; Detail is set if a CRD's rule did
	Conflict                  // the field or item must go, as a rule because of the first of Grounds
	Duplicate                 // the value repeats the first of Grounds
	FailedRule                // a CRD's rule in CEL does not hold
)

// A Problem is one way in which a value does not fit its schema.
type Problem struct {
	Fault  Fault
	Node   Node
	Schema *Schema
	// Names has the unknown field, or the missing one, or several of which one is needed.
	Names []string
	// Detail ends a sentence about an invalid value: "must be at most 5". For
	// NotListed and MissingField it is "" or a reason: "in a Job".
	Detail string

	// The rest is set only by the rules that [Schema.Judge] adds.

	// Meant is a string or a float64 to write instead, where one is evident.
	Meant any
	// Grounds has the other values that the problem rests on.
	Grounds []Node
	// Incomplete says that the problem rests on something absent, so that a patch
	// does not have it. That is always so for MissingField.
	Incomplete bool
}
