package printer

import (
	"regexp"
	"strings"
	"sync"

	"github.com/kyaml/kyaml/analysis/syntax"
)

func (p *printer) fromFlow() bool { return p.doc.Root().Style() == syntax.Flow }

// margin is the level of the comments around the root.
func (p *printer) margin() level {
	root := p.doc.Root()
	switch {
	case p.Layout == KYAML && root.Exists() && !isAbsent(root):
		return fixed(0)
	case root.Style() == syntax.Block && !p.AsIndented:
		return level{root.Indent(), 0}
	}
	return level{}
}

// isAbsent reports whether nothing at all is written for n.
func isAbsent(n syntax.Node) bool { return n.IsEmpty() && !n.HasProperties() }

// opening writes the document's directives and its ---, with the comments above.
func (p *printer) opening() {
	marker := p.doc.StartMarker()
	if marker < 0 {
		if p.Layout == KYAML && p.doc.Root().Exists() {
			p.addMarker()
		}
		return
	}
	for directive := range p.doc.Directives() {
		p.startLine(directive.Start, level{})
		p.write(directive.In(p.src))
	}
	commented := p.commentEndsLine(marker + len("---"))
	if p.DropMarker && marker == p.headerEnd() && !commented && p.doc.Root().Size() > 1 && !p.doc.Root().HasProperties() {
		return
	}
	p.startLine(marker, level{})
	p.write("---")
	if p.commentEndsLine(marker + len("---")) {
		p.comment(level{})
	}
	p.line.sealed = true
}

// header matches the comments that instruct a program only from the top of a
// file: a shebang, cloud-init, yamllint, Hydra, BuildKit and Emacs.
var header = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(#!|#%|#cloud-config|## template:|# yamllint disable-file|# @package |# ?syntax=|# -\*-)`)
})

// headerEnd returns the offset after the first lines that are such comments.
func (p *printer) headerEnd() int {
	end := 0
	for i := 0; i < len(p.comments) && p.comments[i].Start == end && header().MatchString(p.comments[i].In(p.src)); i++ {
		end = p.comments[i].End + len("\n")
	}
	return end
}

func (p *printer) addMarker() {
	p.commentsBefore(p.headerEnd(), level{})
	p.newline(0, false)
	p.write("---")
	p.line.sealed = true
	p.floor = len(p.src) - len(strings.TrimLeft(p.src, anySpaces))
}

func (p *printer) root(n syntax.Node) {
	if !n.Exists() || isAbsent(n) {
		return
	}
	switch p.Layout {
	case KYAML:
		p.kyamlRoot(n)
	case JSON:
		p.startRoot(n)
		p.jsonRoot(n)
	default:
		p.blockRoot(n)
	}
}

// startRoot starts the line of a root, unless that is the line of the ---.
func (p *printer) startRoot(n syntax.Node) {
	start := n.Span().Start
	column, startsLine := p.columnOf(start)
	switch {
	case !startsLine:
		p.space()
		p.line.sealed = false
	case n.Kind() == syntax.Scalar: // in the first column, its text could be a marker
		p.startLine(start, level{column, column})
	default:
		p.startLine(start, p.margin())
	}
}

// closing writes the last comments and the "...", and ends the last line. It
// reports whether it then wrote a blank line.
func (p *printer) closing() bool {
	if marker := p.doc.EndMarker(); marker >= 0 {
		p.commentsBefore(marker, p.margin())
		p.newline(0, p.blankBefore(marker, p.floor))
		p.write("...")
	}
	p.commentsBefore(len(p.src), p.margin())

	ended := p.FinalNewline || strings.HasSuffix(strings.TrimRight(p.src, " \t"), "\n")
	if p.line.inScalar { // the line break is part of its value
		ended = p.floor < len(p.src)
	}
	if len(p.out) == 0 || !ended {
		return false
	}
	p.writeByte('\n')
	blank := p.blankBefore(len(p.src), p.floor) && !p.line.keepsBlanks
	if blank {
		p.writeByte('\n')
	}
	return blank
}
