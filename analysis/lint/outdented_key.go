package lint

import (
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/typing"
	"github.com/kyaml/kyaml/schema"
)

// An outdentedKey stands in the column of its list's dashes. The parser makes an
// item of it, so its block is found from the lines and the schema.
type outdentedKey struct {
	doc    *syntax.Document
	key    syntax.Node
	above  syntax.Node    // the item before it
	item   *schema.Schema // of that item
	column int
}

// outdentedKeyFixes offers to move such a key into the map that has a field of its name.
// It notes that the tree is a guess from there to the next item that has a dash.
func outdentedKeyFixes(p *pass, problem syntax.Problem) []Fix {
	key := p.doc.NodeBefore(problem.Start)
	item := key.Parent()
	if key != item.First() || item.Indicator() >= 0 || item.Parent().Kind() != syntax.Seq || item.InFlow() || !item.Previous().Exists() {
		return nil
	}
	o := outdentedKey{p.doc, key, item.Previous(), typing.At(p.file, item.Previous()), item.Parent().Indent()}
	name, last := key.Value(), item
	for next := item; next.Exists() && next.Indicator() < 0; next = item.Parent().After(next) {
		last = next
	}
	p.guessed = append(p.guessed, syntax.Span{Start: problem.End, End: last.Span().End})
	for _, target := range o.openMaps() {
		if place := typing.At(p.file, target); place.Names(name) && !target.Get(name).Exists() {
			return o.moveFixes(target, place.Field(name), true)
		}
	}
	dash := newFix("Start a new item with "+code(name), func() []syntax.Edit {
		return o.shift(o.column+len("- "), o.item.Field(name), "- ")
	})
	if o.above.Style() != syntax.Block || o.above.Kind() != syntax.Map {
		return []Fix{dash}
	} else if o.above.Get(name).Exists() {
		return []Fix{dash.preferred()}
	}
	return append(o.moveFixes(o.above, nil, false), dash)
}

// openMaps lists the block maps that the key could go on with, the likeliest
// first: the item above, the maps around the list, and those that end the item.
func (o outdentedKey) openMaps() []syntax.Node {
	maps := []syntax.Node{o.above}
	for n := o.above.Parent(); n.Exists(); n = n.Parent() {
		maps = append(maps, n)
	}
	var inner []syntax.Node
	for n := o.doc.Node(o.above.ID() + o.above.Size() - 1); n != o.above; n = n.Parent() {
		inner = append(inner, n)
	}
	slices.Reverse(inner)
	return slices.DeleteFunc(append(maps, inner...), func(n syntax.Node) bool { return n.Kind() != syntax.Map || n.Style() != syntax.Block })
}

func (o outdentedKey) moveFixes(target syntax.Node, field *schema.Schema, preferred bool) []Fix {
	// A map around the list goes on only after the entry that holds the list.
	end := 0
	for n := o.above; n.Exists(); n = n.Parent() {
		if n.Parent() == target {
			end = n.Span().End
		}
	}
	if hasActions(o.doc) && strings.Contains(o.doc.Text()[o.above.Span().End:max(end, o.key.Parent().Span().End)], "{{") {
		return nil
	}
	fix := newFix("Move "+code(o.key.Value())+" "+intoPath(shortPath(target)), func() []syntax.Edit {
		edits := o.shift(target.Indent(), field, "")
		if block := edits[0]; end > block.End {
			return []syntax.Edit{{Span: syntax.Span{Start: block.Start, End: o.doc.NextLine(block.End)}}, syntax.Insert(o.doc.Line(end).End, o.doc.LineBreak()+block.Text)}
		}
		return edits
	})
	fix.Preferred = preferred
	return []Fix{fix}
}

func intoPath(path string) string {
	if path == "" {
		return "to the top level"
	}
	return "into " + code(path)
}

// shift returns the one edit that puts the key in a column, after a prefix. The
// lines of its block move along, unless only the key had slipped.
func (o outdentedKey) shift(column int, field *schema.Schema, prefix string) []syntax.Edit {
	start := o.key.Span().Start
	end, childColumn := o.block(field)
	text := o.doc.Text()[start:end]
	if column > o.column && childColumn <= column || column < o.column && childColumn > o.column {
		text = syntax.Reindent(text, o.column, strings.Repeat(" ", column))
	}
	return []syntax.Edit{{Span: syntax.Span{Start: start - o.column, End: end}, Text: strings.Repeat(" ", column-len(prefix)) + prefix + text}}
}

// block returns the end of the last line of the key's value, and the column of its second line.
func (o outdentedKey) block(field *schema.Schema) (end, column int) {
	text, value := o.doc.Text(), o.key.Parent().After(o.key)
	end = o.doc.Line(o.key.Span().Start).End
	first := o.doc.SkipGap(end)
	column = o.doc.Column(first)
	if value.Content().Len() > 0 && value.Style() != syntax.Block {
		return o.doc.Line(value.Span().End).End, column
	}
	isList := isDashAt(text, first)
	for at := first; at < len(text) && column >= o.column; at = o.doc.SkipGap(end) {
		depth, name := o.doc.Column(at), o.doc.NodeBefore(at).Value()
		isSibling := isList && depth == o.above.Indent() && !isDashAt(text, at) && o.item.Names(name) && !field.Item(0).Names(name)
		if depth < column || isSibling || depth == column && !o.continuesBlock(at, isList, field) {
			break
		}
		end = coveredLines(o.doc, at).End
	}
	return end, column
}

// continuesBlock tells the line at an offset, which lines up with the block's
// first, from the next item of the list or the next key of the item above.
func (o outdentedKey) continuesBlock(at int, isList bool, field *schema.Schema) bool {
	isItem, amongDashes := isDashAt(o.doc.Text(), at), o.doc.Column(at) == o.column
	if !isItem {
		name := o.doc.NodeBefore(at).Value()
		return !isList && (field.Names(name) || !amongDashes && !o.item.Names(name))
	}
	if !amongDashes || !isList {
		return !amongDashes
	}
	for key := range o.doc.NodeBefore(skipBlanks(o.doc.Text(), at+1)).Parent().Entries() {
		if inner := field.Item(0).Names(key.Value()); inner != o.item.Names(key.Value()) {
			return inner
		}
	}
	return true
}

func isDashAt(text string, at int) bool {
	return strings.HasPrefix(text[at:], "-") && (at+1 == len(text) || isSpace(text[at+1]))
}
