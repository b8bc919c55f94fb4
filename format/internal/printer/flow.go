package printer

import (
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// The kinds of token that are not punctuation, which stands for itself.
const (
	wordToken  = 'a' // a scalar
	dashToken  = '-' // a word that is a lone dash
	aliasToken = '*'
	propToken  = '&' // an anchor or a tag
)

// A flowWriter copies a collection in brackets token by token. It keeps the line
// breaks and evens the spaces.
type flowWriter struct {
	*printer
	shift int
	end   int  // of the last token in the source
	last  byte // that token's kind
	open  []bracket
}

// A bracket is one that is open.
type bracket struct {
	from, to int  // its offsets in the source and in the output
	padded   bool // a space follows it
	columns  *level
}

func (p *printer) tidyFlow(n syntax.Node, shift int) {
	content := n.Content()
	if content.Len() == len("{}") {
		p.write(content.In(p.src))
		return
	}
	var depths [8]bracket
	w := flowWriter{printer: p, shift: shift, end: content.Start, open: depths[:0]}
	for inner := range n.Subtree() {
		if inner != n && inner.HasProperties() {
			for _, span := range propertySpans(inner) {
				w.word(span, propToken)
			}
		}
		switch inner.Kind() {
		case syntax.Scalar:
			w.word(inner.Content(), wordToken)
		case syntax.Alias:
			w.word(inner.Content(), aliasToken)
		}
	}
	w.punctuation(content.End)
}

func (w *flowWriter) word(span syntax.Span, kind byte) {
	if span.In(w.src) == "-" {
		kind = dashToken
	}
	if span.Len() > 0 {
		w.punctuation(span.Start)
		w.token(span, kind)
	}
}

// punctuation writes the tokens before limit, none of which is a word.
func (w *flowWriter) punctuation(limit int) {
	for at := w.end; at < limit; at++ {
		switch c := w.src[at]; c {
		case ' ', '\t', '\n':
		case '#':
			at += strings.IndexByte(w.src[at:], '\n')
		default:
			w.token(syntax.Span{Start: at, End: at + 1}, c)
		}
	}
}

func (w *flowWriter) token(span syntax.Span, kind byte) {
	gap := w.src[w.end:span.Start]
	broken := isMultiline(gap)
	if isOpener(w.last) {
		w.open = append(w.open, bracket{from: w.end - 1, to: len(w.out) - 1, padded: gap != "" && !broken})
	}
	if broken {
		w.breakLine(span.Start)
	} else if w.needsSpace(span, kind, gap != "") {
		w.writeByte(' ')
	}
	if isCloser(kind) {
		w.open = w.open[:len(w.open)-1]
	}
	w.multilineToken(span, w.shift)
	w.end, w.last = span.End, kind
}

func (w *flowWriter) needsSpace(span syntax.Span, kind byte, had bool) bool {
	switch {
	case w.last == 0:
		return false
	case w.last == propToken, w.last == '?':
		return had
	case kind == ',':
		return had && w.last == ':' // Kubernetes reads "a:," as the key "a:"
	case isCloser(kind) && w.last == ':':
		return had
	case isCloser(kind) && w.last == dashToken:
		return false // with a space, it would open a list item
	case isCloser(kind):
		return !isOpener(w.last) && w.open[len(w.open)-1].padded
	case isOpener(w.last):
		return had
	case kind == ':' && (w.last == wordToken || w.last == dashToken):
		return had && strings.IndexByte(",]}", w.src[span.End]) >= 0
	}
	return true
}

// breakLine starts the line of the token at offset, after the comments before it.
func (w *flowWriter) breakLine(offset int) {
	for w.hasComment(offset) {
		start := w.comments[w.next].Start
		if _, ownLine := w.columnOf(start); !ownLine {
			w.comment(level{})
			continue
		}
		w.sourceLine(start)
		w.writeComment()
	}
	w.sourceLine(offset)
}

// sourceLine starts a line with the source's indentation, tabs included.
func (w *flowWriter) sourceLine(offset int) {
	w.newline(0, w.blankBefore(offset, w.floor))
	indentation := w.src[w.skipBlanksBack(offset):offset]
	shift := w.shiftAt(len(indentation), w.src[offset])
	if c := w.src[offset]; isCloser(c) && len(indentation)+shift == 0 {
		return
	}
	w.shiftedLine(indentation, shift)
}

// shiftAt returns how far a line moves that starts with c in a column: as far as
// the innermost bracket that it hangs from, or else as far as its key.
func (w *flowWriter) shiftAt(column int, c byte) int {
	if isCloser(c) || c == ',' {
		column++ // these may stand right below the bracket
	}
	for i := len(w.open) - 1; i >= 0; i-- {
		b := &w.open[i]
		if b.columns == nil {
			b.columns = new(w.columnsOf(b.from, b.to))
		}
		if column > b.columns.from {
			return b.columns.shift()
		}
	}
	return w.shift
}

func isOpener(c byte) bool { return c == '[' || c == '{' }

func isCloser(c byte) bool { return c == ']' || c == '}' }
