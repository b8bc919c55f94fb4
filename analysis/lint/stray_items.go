package lint

import (
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/typing"
	"github.com/kyaml/kyaml/schema"
)

// misplacedFixes offers to move a field. One that slipped out of a list's item ends
// that list, and if it holds a list itself, takes the later items for its own.
func (p *pass) misplacedFixes(key syntax.Node, to moveTarget, where string) []Fix {
	fixes, own := p.moveFixes(key, to, where), typing.At(p.file, key.Parent())
	if fixes == nil {
		return nil
	}
	for other := range key.Parent().Entries() {
		if other.ID() > key.ID() {
			break
		} else if other.ID() < to.holder.ID() || own.Names(other.Value()) {
			continue
		}
		stray, list := p.firstStrayItem(other, to)
		if !stray.Exists() {
			continue
		}
		// Which item a field belongs to is known only once those above it are back.
		followsHolder := to.holder.Style() == syntax.Block && to.holder.Span().End == key.Previous().Span().End
		if other != key || !followsHolder || to.missing != nil {
			return nil
		}
		return []Fix{newFix(fixes[0].Title, func() []syntax.Edit { return splitAt(key, to.holder, stray, list) })}
	}
	return fixes
}

// firstStrayItem returns the first item under a key that fits a list around the target and not the key's own, and that list.
func (p *pass) firstStrayItem(key syntax.Node, to moveTarget) (stray, list syntax.Node) {
	value, field := key.Parent().After(key), typing.At(p.file, to.holder)
	if value.Style() != syntax.Block {
		return stray, list
	}
	for _, name := range append(slices.Clone(to.missing), key.Value()) {
		field = field.Field(name)
	}
	for item := range value.Items() {
		for n := to.holder; n.Exists() && n.Parent().ID() > key.Parent().ID(); n = n.Parent() {
			if n.Parent().Kind() == syntax.Seq && fitsOnly(item, typing.At(p.file, n), field.Item(0)) {
				return item, n.Parent()
			}
		}
	}
	return stray, list
}

// fitsOnly reports whether a map has keys that only one schema names, and none that only the other does.
func fitsOnly(item syntax.Node, one, other *schema.Schema) (fits bool) {
	for key := range item.Entries() {
		if named := one.Names(key.Value()); named != other.Names(key.Value()) {
			if !named {
				return false
			}
			fits = true
		}
	}
	return fits
}

// splitAt indents a key and its items up to the stray one into the holder, and lines the rest up with their list.
func splitAt(key, holder, stray, list syntax.Node) []syntax.Edit {
	doc, last := key.Document(), key
	if stray.Previous().Exists() {
		last = stray.Previous()
	}
	start, column := key.Span().Start, key.Parent().Indent()
	cut, end := doc.Line(last.Span().End).End, doc.Line(stray.Parent().Span().End).End
	margin := strings.Repeat(" ", holder.Indent())
	text := margin + syntax.Reindent(doc.Text()[start:cut], column, margin) +
		syntax.Reindent(doc.Text()[cut:end], stray.Parent().Indent(), strings.Repeat(" ", list.Indent()))
	return []syntax.Edit{{Span: syntax.Span{Start: start - column, End: end}, Text: text}}
}
