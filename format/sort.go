package format

import (
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/decode"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/format/internal/printer"
)

// sortKeys sorts the maps of a document that was just printed as KYAML with LF
// line ends. There each entry has whole lines, which move with its comments.
func sortKeys(doc *syntax.Document, reader scalar.Reader) string {
	s := sorter{text: doc.Text(), reader: reader, pinned: pinnedMaps(doc)}
	s.out.Grow(len(s.text))
	s.copyAround(doc.Root(), syntax.Span{End: len(s.text)})
	return s.out.String()
}

type sorter struct {
	text   string
	reader scalar.Reader
	pinned map[syntax.Node]bool
	out    strings.Builder
}

// copyAround copies a span of the text, with n in it sorted.
func (s *sorter) copyAround(n syntax.Node, span syntax.Span) {
	done := span.Start
	if n.Kind() == syntax.Map && n.Size() > 1 && !s.pinned[n] {
		done = s.copyMap(n, done)
	} else {
		for child := range n.Children() {
			end := child.Span().End
			s.copyAround(child, syntax.Span{Start: done, End: end})
			done = end
		}
	}
	s.out.WriteString(s.text[done:span.End])
}

// copyMap copies from start to the end of n's last entry, which it returns.
func (s *sorter) copyMap(n syntax.Node, start int) int {
	type entry struct {
		name  string
		value syntax.Node
		lines syntax.Span // from the line break before it
	}
	column := n.Document().Column(n.First().EntrySpan().Start)
	end := s.endOfLines(n.Content().Start, column)
	s.out.WriteString(s.text[start:end])
	var entries []entry
	for key, value := range n.Entries() {
		lines := syntax.Span{Start: end, End: s.endOfRemarks(s.endOfLines(value.Span().End, column))}
		entries = append(entries, entry{decode.Decoder{Reader: s.reader}.Key(key).Text, value, lines})
		end = lines.End
	}
	first := entries[0].value
	slices.SortStableFunc(entries, func(a, b entry) int { return strings.Compare(a.name, b.name) })
	for i, e := range entries {
		if i == 0 && e.value != first && strings.HasPrefix(s.text[e.lines.Start:], "\n\n") {
			e.lines.Start++ // the blank line no longer parts it from anything
		}
		s.copyAround(e.value, e.lines)
	}
	return end
}

// endOfLines returns the end of offset's line, or of the last of the lines that
// continue its comment. Only those stand deeper than the entries' column.
func (s *sorter) endOfLines(offset, column int) int {
	for {
		offset += strings.IndexByte(s.text[offset:], '\n')
		next := s.text[offset+1:]
		rest := strings.TrimLeft(next, " ")
		if len(next)-len(rest) <= column || !strings.HasPrefix(rest, "#") {
			return offset
		}
		offset++
	}
}

// endOfRemarks returns the end of the comments directly below the line that ends
// at offset, if they describe it: a blank line parts them from what follows, or
// they are commented-out items.
func (s *sorter) endOfRemarks(offset int) int {
	end, items := offset, offset
	for line := range strings.Lines(s.text[offset+1:]) {
		text := strings.TrimSpace(line)
		if text == "" {
			return end
		}
		if text[0] != '#' {
			break
		}
		isItem := printer.IsDisabledItem(text) || items > offset && strings.HasPrefix(text, "#  ")
		if isItem && items == end {
			items += len(line)
		}
		end += len(line)
	}
	return items
}

// pinnedMaps finds the maps whose order matters: those with a merge key, and
// those where one entry sets an anchor that another uses or sets again.
func pinnedMaps(doc *syntax.Document) map[syntax.Node]bool {
	pinned := map[syntax.Node]bool{}
	uses := map[string][]syntax.Node{} // an anchor's latest node, then its aliases
	pin := func(earlier, later syntax.Node) {
		for later.ID() > earlier.ID() {
			later = later.Parent()
		}
		if later != earlier {
			pinned[later] = true
		}
	}
	for n := range doc.Nodes() {
		if name, _ := n.Anchor(); name != "" {
			for _, use := range uses[name] {
				pin(use, n)
			}
			uses[name] = []syntax.Node{n}
		} else if target := n.Target(); target.Exists() {
			pin(target, n)
			uses[n.AliasName()] = append(uses[n.AliasName()], n)
		}
		if n.Resolve().IsMergeKey() && n.IsKey() {
			pinned[n.Parent()] = true
		}
	}
	return pinned
}
