package syntax

// A Kind is what a node is.
type Kind uint8

// The kinds of node.
const (
	None   Kind = iota // the zero Node
	Scalar             // an absent key or value is an empty plain scalar
	Alias
	Map
	Seq
	Bad // text that recovery skipped
)

// A Style is how a node is written.
type Style uint8

// The styles. Collections are Block or Flow; aliases and bad nodes are Plain.
const (
	Plain Style = iota
	SingleQuoted
	DoubleQuoted
	Literal
	Folded
	Block
	Flow
)

type flags uint8

const (
	hasAnchor flags = 1 << iota
	hasTag
	cooked     // the value is not a slice of the text: it has escapes or line breaks
	faulty     // on an entry's first node: the entry holds a problem, so it is never reused
	templated  // see Node.Templated
	barePair   // see Node.IsBarePair
	unclosed   // see Node.Unclosed
	opensEntry // the node is a key or an item
)

// A shape packs a Kind and a Style into one byte.
type shape uint8

const (
	plainScalar   = shape(Scalar)<<4 | shape(Plain)
	singleScalar  = shape(Scalar)<<4 | shape(SingleQuoted)
	doubleScalar  = shape(Scalar)<<4 | shape(DoubleQuoted)
	literalScalar = shape(Scalar)<<4 | shape(Literal)
	foldedScalar  = shape(Scalar)<<4 | shape(Folded)
	aliasNode     = shape(Alias) << 4
	badNode       = shape(Bad) << 4
	blockMap      = shape(Map)<<4 | shape(Block)
	flowMap       = shape(Map)<<4 | shape(Flow)
	blockSeq      = shape(Seq)<<4 | shape(Block)
	flowSeq       = shape(Seq)<<4 | shape(Flow)
)

func (s shape) kind() Kind { return Kind(s >> 4) }

// A record is a node as stored: in preorder, with no pointers.
type record struct {
	start, end int32
	indicator  int32 // offset of the -, ? or : before the node, or -1
	size       int32 // records in the subtree, this one included
	indent     uint16
	shape      shape
	flags      flags
}

// A Node is a handle on one node of a document. It is comparable and cheap to
// copy. The zero Node stands for "no such node" and is safe to query, so that
// root.Get("metadata").Get("name").Value() needs no checks.
type Node struct {
	doc *Document
	id  int32
}

var noRecord = record{indicator: -1}

func (n Node) record() *record {
	if n.doc == nil {
		return &noRecord
	}
	return &n.doc.nodes[n.id]
}

// Exists reports whether n is a node, rather than the zero Node.
func (n Node) Exists() bool { return n.doc != nil }

// Document returns the document that n belongs to.
func (n Node) Document() *Document { return n.doc }

// ID returns n's place in the preorder of its document.
func (n Node) ID() int { return int(n.id) }

// Size returns the number of nodes in n's subtree, n included.
func (n Node) Size() int { return int(n.record().size) }

// Kind returns what n is.
func (n Node) Kind() Kind { return n.record().shape.kind() }

// Style returns how n is written.
func (n Node) Style() Style { return Style(n.record().shape & 0xf) }

// IsPlain reports whether n is an unquoted scalar, possibly an empty one.
func (n Node) IsPlain() bool { return n.record().shape == plainScalar }

// IsQuoted reports whether n is a scalar in quotes.
func (n Node) IsQuoted() bool { return n.Style() == SingleQuoted || n.Style() == DoubleQuoted }

// IsCollection reports whether n is a map or a list.
func (n Node) IsCollection() bool { return n.Kind() == Map || n.Kind() == Seq }

// IsEmpty reports whether n is a key or value that is not written, though it
// may have an anchor or a tag. Without those, its span is empty and lies just
// after its indicator, or at the end of the key that has no colon.
func (n Node) IsEmpty() bool { return n.IsPlain() && n.Content().Len() == 0 }

// IsBarePair reports whether n is a one-entry map with no braces, as in [a: b].
func (n Node) IsBarePair() bool { return n.record().flags&barePair != 0 }

// Unclosed reports whether n lacks its closing quote or bracket.
func (n Node) Unclosed() bool { return n.record().flags&unclosed != 0 }

// Span covers n with its anchor and tag. A block collection ends with its last
// value. A block scalar runs from its header to the end of its last line of
// text, without the line break; with keep chomping (+), to the end of the last
// of the empty lines that follow, again without the line break.
func (n Node) Span() Span {
	r := n.record()
	return Span{int(r.start), int(r.end)}
}

// Content covers n without its anchor and tag.
func (n Node) Content() Span {
	r := n.record()
	if r.flags&(hasAnchor|hasTag) == 0 {
		return Span{int(r.start), int(r.end)}
	}
	return Span{n.properties().content, int(r.end)}
}

// Text returns n's content as it is written, quotes included.
func (n Node) Text() string {
	if n.doc == nil {
		return ""
	}
	return n.Content().In(n.doc.text)
}

// Word is a quick [Node.Value] for the commonest node: an unquoted scalar on one
// line, with no anchor or tag. It returns "" for any other.
func (n Node) Word() string {
	if r := n.record(); r.shape == plainScalar && r.flags&(cooked|hasAnchor|hasTag) == 0 {
		return n.doc.text[r.start:r.end]
	}
	return ""
}

// Indicator returns the offset of the - before a block list's item, the : before
// a value or the ? before an explicit key, and -1 where there is none.
func (n Node) Indicator() int { return int(n.record().indicator) }

// Indent returns the column of a block collection's keys or dashes, or of a
// block scalar's text.
func (n Node) Indent() int { return int(n.record().indent) }

// HasProperties reports whether n has an anchor or a tag.
func (n Node) HasProperties() bool { return n.record().flags&(hasAnchor|hasTag) != 0 }

// Anchor returns the name of n's anchor, or "", and its span with the &.
func (n Node) Anchor() (string, Span) {
	if n.record().flags&hasAnchor == 0 {
		return "", Span{}
	}
	span := n.properties().anchor
	return span.In(n.doc.text)[1:], span
}

// Tag returns n's tag as written, such as "!!str" or "!Ref", or "", and its span.
func (n Node) Tag() (string, Span) {
	if n.record().flags&hasTag == 0 {
		return "", Span{}
	}
	span := n.properties().tag
	return span.In(n.doc.text), span
}

// Templated reports whether a Helm action prints part of a scalar, or may add
// to a collection or fill an empty value. Its final form is then unknown.
func (n Node) Templated() bool { return n.record().flags&templated != 0 }

type propertySpans struct {
	anchor, tag Span
	content     int
}

// properties finds the anchor and tag that open the node's span. They are rare,
// so they are scanned again rather than stored.
func (n Node) properties() propertySpans {
	r, src := n.record(), n.doc.src
	var found propertySpans
	at := int(r.start)
	for wanted := r.flags & (hasAnchor | hasTag); wanted != 0 && at < int(r.end); {
		span := Span{at, propertyEnd(src, at)}
		if src[at] == '&' {
			found.anchor, wanted = span, wanted&^hasAnchor
		} else {
			found.tag, wanted = span, wanted&^hasTag
		}
		at = skipTrivia(src, span.End, int(r.end))
	}
	found.content = min(at, int(r.end))
	return found
}
