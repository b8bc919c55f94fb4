package lint

import (
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/fragment"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// A move takes an entry to another map as text, so that its spelling and its
// comments go with it.
type move struct {
	writer fragment.Writer
	key    syntax.Node
	to     moveTarget
}

// moveFixes offers the move if it can be made as text.
func (p *pass) moveFixes(key syntax.Node, to moveTarget, where string) []Fix {
	if m := (move{p.writer, key, to}); m.isPossible() {
		return []Fix{newFix("Move "+code(key.Value())+" "+where, m.edits)}
	}
	return nil
}

func (m move) isPossible() bool {
	doc, from, holder := m.key.Document(), m.key.Parent(), m.to.holder
	value, entry := from.After(m.key), m.key.EntrySpan()
	isOrdinary := m.key.Indicator() < 0 && value.Indicator() >= 0 && !from.IsBarePair() && !holder.IsBarePair()
	if !isOrdinary || !doc.Sound() {
		return false
	}
	for n := range value.Subtree() {
		// An anchor must stay before its aliases.
		if name, _ := n.Anchor(); name != "" || n.Kind() == syntax.Alias && holder.Span().End < n.Target().Span().End {
			return false
		}
	}
	if hasActions(doc) && strings.Contains(doc.Text()[min(entry.Start, holder.Span().Start):max(entry.End, holder.Span().End)], "{{") {
		return false
	}
	needsBlock := value.Style() == syntax.Block || isBlockScalar(value) || value.IsPlain() && strings.ContainsAny(value.Text(), ",[]{}?")
	entersFlow := holder.InFlow() || holder.Style() == syntax.Flow && !isReplaced(holder)
	return !needsBlock || !entersFlow || from.Style() == syntax.Flow
}

// isReplaced reports whether a holder gives way to a new map: it is a null, or a {} in block YAML.
func isReplaced(holder syntax.Node) bool {
	return holder.Kind() != syntax.Map || holder.Size() == 1 && holder.Key().Exists() && !holder.InFlow() && !hasBreak(holder.Text())
}

func (m move) edits() []syntax.Edit {
	doc, holder := m.key.Document(), m.to.holder
	entry := fragment.Source(m.key.EntrySpan(), m.key.Parent())
	if holder == m.key.Parent() {
		return []syntax.Edit{m.writer.ReplaceEntry(m.key, m.wrapped(entry))}
	}
	removal := fragment.Remove(m.key)
	if end := m.key.EntrySpan().End; removal.End >= doc.Line(end).End {
		entry.Comment = strings.TrimPrefix(doc.Text()[end:doc.Line(end).End], ",")
		if before, comment, found := strings.Cut(entry.Comment, "#"); !found || strings.Contains(before, ",") {
			entry.Comment = strings.TrimSuffix(" #"+comment, " #")
		}
	}
	above, start := commentsAbove(m.key)
	entry.Text, removal.Start = above+entry.Text, min(removal.Start, start)

	// The entry goes into the text that is left, where the nodes after it have lower IDs.
	rest := syntax.Parse(syntax.Apply(doc.Text(), []syntax.Edit{removal}), doc.Dialect()).Document(0)
	moved := func(n syntax.Node) syntax.Node {
		if n.ID() > m.key.ID() {
			return rest.Node(n.ID() - m.key.Size() - m.key.Parent().After(m.key).Size())
		}
		return rest.Node(n.ID())
	}
	var insertion []syntax.Edit
	if isReplaced(holder) {
		insertion = []syntax.Edit{m.writer.Replace(moved(holder), m.wrapped(entry))}
	} else {
		var after syntax.Node // the holder's value that the entry is in now
		for n := m.key.Parent(); n.Exists(); n = n.Parent() {
			if n.Parent() == holder {
				after = moved(n)
			}
		}
		insertion = m.writer.Insert(moved(holder), after, m.wrapped(entry))
	}
	return compose([]syntax.Edit{removal}, insertion, syntax.Apply(rest.Text(), insertion))
}

// wrapped returns a map of the entry, inside the maps that the target lacks.
func (m move) wrapped(entry fragment.Node) fragment.Node {
	wrapped := fragment.Node{Kind: fragment.Mapping, Children: []fragment.Node{entry}}
	for _, name := range slices.Backward(m.to.missing) {
		wrapped = fragment.MapOf(name, wrapped)
	}
	return wrapped
}

// commentsAbove returns the comment lines right above a key that opens its line, and where
// they start. A map's only entry takes all that are in the map.
func commentsAbove(key syntax.Node) (comments string, start int) {
	doc, floor := key.Document(), key.Previous().Span().End
	if !key.Previous().Exists() {
		floor = key.Parent().Indicator() + 1
	}
	start = key.Span().Start
	for at := lineStart(doc, start); floor > 0 && at > floor && doc.OpensLine(key.Span().Start); {
		line := doc.Line(at - len(doc.LineBreak()))
		comment := strings.TrimSpace(line.In(doc.Text()))
		if at = line.Start; at >= floor && strings.HasPrefix(comment, "#") {
			comments, start = comment+"\n"+comments, at
		} else if comment != "" || key.Parent().Len() > 1 {
			break
		}
	}
	return comments, start
}
