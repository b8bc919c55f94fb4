package syntax

import (
	"iter"
	"strings"
)

// Comments yields the span of every comment in order, from its # to the end of
// its line, trailing blanks included.
func (d *Document) Comments() iter.Seq[Span] {
	return func(yield func(Span) bool) {
		hash := strings.IndexByte(d.src, '#')
		done := 0
		for id := 0; hash >= 0 && id < len(d.nodes); id++ {
			r := &d.nodes[id]
			if kind := r.shape.kind(); kind == Map || kind == Seq {
				continue
			}
			end := int(r.end)
			if hash < end {
				content := Node{d, int32(id)}.Content()
				gap := Span{done, content.Start}
				if r.shape == literalScalar || r.shape == foldedScalar {
					gap.End = lineEnd(d.src, content.Start) // the header may have a comment
					end = max(end, gap.End)
				}
				if !d.commentsIn(gap, yield) {
					return
				}
				if hash = strings.IndexByte(d.src[end:], '#'); hash >= 0 {
					hash += end
				}
			}
			done = max(done, end)
		}
		if hash >= 0 {
			d.commentsIn(Span{done, len(d.src)}, yield)
		}
	}
}

// commentsIn yields the comments of a stretch that holds no scalar text.
func (d *Document) commentsIn(gap Span, yield func(Span) bool) bool {
	for at := gap.Start; at < gap.End; {
		switch d.src[at] {
		case '#':
			comment := Span{at, lineEnd(d.src, at)}
			if !yield(comment) {
				return false
			}
			at = comment.End
		case '!', '&':
			at = propertyEnd(d.src, at)
		case '%':
			at = contentEnd(d.src, at)
		default:
			at++
		}
	}
	return true
}

// Directives yields the spans of the document's % lines, without comments.
func (d *Document) Directives() iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for at := textStart(d.src); at < d.StartMarker(); at = skipBreak(d.src, lineEnd(d.src, at)) {
			if d.src[at] == '%' && !yield(Span{at, contentEnd(d.src, at)}) {
				return
			}
		}
	}
}
