package printer

import (
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
)

const widestJSONIndent = 8

// jsonRoot writes JSON at the width of its first indented line. A collection on
// one line stays on one line; any other gets a line for each entry.
func (p *printer) jsonRoot(n syntax.Node) {
	width := kyamlWidth
	if first := n.First(); first.Exists() {
		start := first.Span().Start
		column, startsLine := p.columnOf(start)
		rootColumn, _ := p.columnOf(n.Span().Start)
		switch {
		case startsLine && column > 0 && p.src[start-1] == '\t':
			p.pad, width = '\t', 1
		case startsLine && kyamlWidth <= column-rootColumn && column-rootColumn <= widestJSONIndent:
			width = column - rootColumn
		}
	}
	p.jsonNode(n, 0, width)
}

func (p *printer) jsonNode(n syntax.Node, indent, width int) {
	text := n.Text()
	switch {
	case !n.IsCollection():
		p.write(text)
	case n.Size() == 1:
		p.emptyCollection(n)
	case strings.IndexByte(text, '\n') < 0:
		p.tidyFlow(n, 0)
	default:
		p.writeByte(text[0])
		isValue := false
		for child := range n.Children() {
			if isValue {
				p.write(": ")
			} else {
				if child != n.First() {
					p.writeByte(',')
				}
				p.startLine(child.Span().Start, fixed(indent+width))
			}
			p.jsonNode(child, indent+width, width)
			isValue = !isValue && n.Kind() == syntax.Map
		}
		p.newline(indent, false)
		p.writeByte(text[len(text)-1])
	}
}
