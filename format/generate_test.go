package format

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/kyaml/kyaml/analysis/scalar"
)

// A generator writes untidy but valid YAML, with comments wherever they can stand.
type generator struct {
	*rand.Rand
	strings.Builder
	anchors, maps []string
	comments      int
}

func generate(seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 1))}
	for i := range 1 + g.IntN(8)/6 {
		g.anchors, g.maps = nil, nil
		if i == 0 {
			g.lines(0)
		}
		if i > 0 || g.chance(3) {
			g.WriteString("---")
			g.endLine(0)
		}
		if g.chance(4) {
			g.flowCollection(-1, 3)
			g.endLine(0)
		} else {
			indent := g.IntN(8) / 7
			g.pad(indent)
			g.blockCollection(indent, 3, g.chance(4))
		}
	}
	switch text := g.String(); g.IntN(12) {
	case 0:
		return strings.ReplaceAll(text, "\n", "\r\n")
	case 1:
		return byteOrderMark + text
	case 2:
		return strings.Replace(text, "\n", "\r\n", 1+g.IntN(5))
	default:
		return text
	}
}

func (g *generator) chance(oneIn int) bool { return g.IntN(oneIn) == 0 }

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) pad(width int) { g.WriteString(strings.Repeat(" ", max(width, 0))) }

func (g *generator) comment() {
	g.comments++
	fmt.Fprintf(g, "#%sc%d%s\n", g.pick(" ", ""), g.comments, g.pick("", "", "  ", ": [x"))
}

// lines writes blank lines and comments, no deeper than indent.
func (g *generator) lines(indent int) {
	for g.chance(4) {
		if g.chance(2) {
			g.pad(g.IntN(indent + 1))
			g.comment()
		} else {
			g.WriteString("\n")
		}
	}
}

func (g *generator) endLine(indent int) {
	if g.chance(5) {
		g.pad(1 + g.IntN(4))
		g.comment()
	} else {
		g.WriteString(g.pick("\n", "\n", "  \n"))
	}
	g.lines(indent + 8)
}

func (g *generator) key(i int) string {
	if g.chance(200) {
		return fmt.Sprintf(`"%s%d"`, strings.Repeat("\t", 600), i)
	}
	return fmt.Sprintf(g.pick("k%d", "a%d", "z%d", "'q%d'", `"two words %d"`, "a.b/c%d", "é%d", "1%d", `"2%d"`, `"l\n%d"`), i)
}

func (g *generator) text() string {
	var text string
	for range g.IntN(6) {
		text += g.pick("a", "word", " ", "  ", "\n", "\n", "\t", ": ", " #", "'", `"`, `\`, "-", "é", "🍐", "\u00a0", "\r", "---", "no", "${X}", "1")
	}
	return text
}

func (g *generator) inlineScalar(indent int) string {
	next := "\n" + strings.Repeat(" ", indent+1+g.IntN(3))
	switch g.IntN(8) {
	case 0, 1:
		return scalar.Quote(g.text())
	case 2:
		long := strings.Repeat("one ", 15) + "more" // a short first line would look unfinished
		return g.pick("'it''s'", "''", "'a"+next+"b'", `"a \`+next+`\ b"`, `"a`+"\n"+next+`b"`, long+next+"two", long+"\n"+next+"two")
	}
	return g.pick("x", "two words", "1", "1.20", "NO", "yes", "0755", "12:30", "2024-01-15", "~", "null", "true", "a-b", "http://h/p", "-1", "=", "<<")
}

// properties writes an anchor or a tag, and returns what to call after the node.
func (g *generator) properties(isMap bool) (done func()) {
	if g.chance(12) {
		g.WriteString(" " + g.pick("!t", "!Ref"))
	}
	if !g.chance(6) {
		return func() {}
	}
	name := fmt.Sprint("n", g.Len())
	g.WriteString(" &" + name)
	return func() {
		if g.anchors = append(g.anchors, name); isMap {
			g.maps = append(g.maps, name)
		}
	}
}

// blockCollection writes entries. The first one's line has begun.
func (g *generator) blockCollection(indent, depth int, isList bool) {
	for i := range 1 + g.IntN(3) {
		if i > 0 {
			g.pad(indent)
		}
		switch {
		case isList:
			g.WriteString("-")
			g.blockValue(indent, depth, false)
		case len(g.maps) > 0 && g.chance(4):
			g.WriteString("<<: " + fmt.Sprintf(g.pick("*%s%.0s", "[*%s, *%s]"), g.pick(g.maps...), g.pick(g.maps...)))
			g.endLine(indent)
		case g.chance(15):
			g.WriteString("? " + g.key(i))
			g.endLine(indent)
			if g.chance(2) {
				g.pad(indent)
				g.WriteString(":")
				g.blockValue(indent, depth, false)
			}
		default:
			g.WriteString(g.key(i) + g.pick(":", ":", " :"))
			g.blockValue(indent, depth, true)
		}
	}
}

func (g *generator) blockValue(indent, depth int, afterKey bool) {
	if len(g.anchors) > 0 && g.chance(8) {
		g.WriteString(" *" + g.pick(g.anchors...))
		g.endLine(indent)
		return
	}
	kind, before := g.IntN(10), g.Len()
	defer g.properties(kind < 2 && depth > 0)()
	inner := indent + 1 + g.IntN(4)
	switch {
	case kind < 4 && depth > 0:
		if !afterKey && g.Len() == before && !g.chance(4) {
			inner++
			g.pad(inner - indent - 1)
		} else {
			if afterKey && kind >= 2 && g.chance(2) {
				inner = indent
			}
			g.endLine(inner)
			g.pad(inner)
		}
		g.blockCollection(inner, depth-1, kind >= 2)
		return
	case kind == 4:
		g.blockScalar(indent, inner)
		return
	case kind == 5 && g.chance(2):
		g.endLine(indent)
		return
	case g.chance(8):
		g.endLine(inner)
		g.pad(inner)
	default:
		g.pad(1 + g.IntN(3))
	}
	if kind == 6 {
		g.flowCollection(indent, min(depth, 2))
	} else {
		g.WriteString(g.inlineScalar(indent))
	}
	g.endLine(indent)
}

func (g *generator) blockScalar(indent, inner int) {
	explicit := g.chance(4)
	g.WriteString(" " + g.pick("|", ">") + g.pick("", "-", "+"))
	if explicit {
		fmt.Fprint(g, inner-indent)
	}
	if g.chance(5) {
		g.pad(1)
		g.comment()
	} else {
		g.WriteString(g.pick("\n", "\n", "\n\n"))
	}
	for i := range g.IntN(4) {
		line := g.pick("text", "# not a comment", "ends in spaces  ", "k: v")
		if i > 0 || explicit {
			line = g.pick(line, line, "  deeper", "", "  ", "\ttab")
		}
		g.pad(inner)
		g.WriteString(line + "\n")
	}
	g.lines(indent)
}

func (g *generator) flowGap(indent int) {
	if g.chance(3) {
		g.endLine(indent)
		g.pad(indent + 1 + g.IntN(4))
	} else {
		g.pad(g.IntN(3))
	}
}

func (g *generator) flowCollection(indent, depth int) {
	brackets := g.pick("{}", "[]")
	g.WriteString(brackets[:1])
	for i, count := 0, g.IntN(4); i < count; i++ {
		g.flowGap(indent)
		if brackets == "{}" || g.chance(15) {
			g.WriteString(g.key(i) + ": ")
			g.flowGap(indent)
		}
		switch {
		case len(g.anchors) > 0 && g.chance(8):
			g.WriteString("*" + g.pick(g.anchors...))
		case brackets == "{}" && g.chance(10):
		default:
			done := g.properties(false)
			g.pad(1)
			if depth > 0 && g.chance(2) {
				g.flowCollection(indent, depth-1)
			} else {
				g.WriteString(g.inlineScalar(max(indent, 0)))
			}
			done()
		}
		if g.chance(8) {
			g.flowGap(indent)
		}
		if i < count-1 || g.chance(2) {
			g.WriteString(",")
		}
	}
	g.flowGap(indent)
	g.WriteString(brackets[1:])
}

// scraps strings a few tokens together. Many of the results are not YAML.
func scraps(seed uint64) string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 2))}
	for range 2 + g.IntN(10) {
		g.WriteString(g.pick("\n", "\n", "\n", "\n ", "\n  ", " ", " ", "\t", "\r\n", "- ", "- ", "-", "? ", ": ", ":", "a: ", "b: ", "a", "b", "1", "null", ",", ", ",
			"[", "]", "{", "}", "[]", "{}", "[a]", "{a: b}", "''", `"a"`, `"a\n"`, `"\n b"`, "'", " #c", "#d\n", "|", "|+", ">-", "|1", "|\n x", "&x ", "&x", "*x", "! ", "!t ",
			"!!str ", "!!null ", "<<: ", "---", "---\n", "...\n", "%YAML 1.1\n", byteOrderMark, "\u0085"))
	}
	return g.String() + g.pick("\n", "\n", "")
}
