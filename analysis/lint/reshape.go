package lint

import (
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/edit"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/schema"
)

// reshapeFixes cures a value that says the right thing in the wrong shape: a
// scalar, a map or a list where its place takes another of the three.
func (in *inspection) reshapeFixes(n syntax.Node, place *schema.Schema) []Fix {
	if hasActions(in.doc) || isBlockScalar(n) || n.IsBarePair() || !n.Parent().Exists() || !in.maySearch() {
		return nil
	}
	switch want, isMap := place.Types(), n.Kind() == syntax.Map; {
	case want.Has(schema.Array) && isMap:
		return in.mapToListFixes(n, place.Item(0))
	case want.Has(schema.Array) && place.Item(0).Types().Has(in.subject.TypeOf(n)):
		// Not preferred, since a string may be a command line to split.
		return []Fix{listFix(n)}
	case want.Has(schema.Object) && n.Kind() == syntax.Scalar:
		return in.scalarToMapFixes(n, place)
	case want.Has(schema.String) && isMap && n.Style() == syntax.Block:
		return mapToStringFixes(n)
	}
	return nil
}

func listFix(n syntax.Node) Fix {
	return newFix("Make it a list of one item", func() []syntax.Edit {
		span, text := n.Content(), n.Text()
		if n.Style() == syntax.Block {
			return []syntax.Edit{{Span: span, Text: "- " + syntax.Reindent(text, 0, "  ")}}
		}
		if n.IsPlain() && !n.InFlow() && strings.ContainsAny(text, ",[]{}?:") {
			text = scalar.Quote(n.Value())
		}
		return []syntax.Edit{{Span: span, Text: "[" + text + "]"}}
	})
}

func (in *inspection) mapToListFixes(n syntax.Node, item *schema.Schema) []Fix {
	if in.mostlyFits(n, item) {
		return []Fix{listFix(n).preferred()}
	}
	if !isNameAndValue(item) || !n.Key().Exists() || strings.Contains(n.Key().EntrySpan().In(in.doc.Text()), "#") {
		return nil
	}
	var items edit.List
	writer := in.writer
	for key, value := range n.Entries() {
		if !isBareScalar(key) || !isBareScalar(value) {
			return nil
		}
		items = append(items, nameAndValue(key.Value(), value.Value()))
	}
	return []Fix{newFix("Write each entry as `name` and `value`", func() []syntax.Edit {
		return []syntax.Edit{writer.ReplaceEntry(n, edit.Map{{Key: n.Key().Value(), Value: items}})}
	}).preferred()}
}

// isNameAndValue recognises the item of a list that stands for a map, such as env.
func isNameAndValue(item *schema.Schema) bool {
	return item.Names("name") && item.Names("value") && item.Field("value").Types().Has(schema.String)
}

func isBareScalar(n syntax.Node) bool { return n.Kind() == syntax.Scalar && !n.HasProperties() }

func (in *inspection) scalarToMapFixes(n syntax.Node, place *schema.Schema) []Fix {
	if name, value, found := strings.Cut(n.Value(), "="); found && isNameAndValue(place) {
		return in.rewriteFixes("Write it as `name` and `value`", n, nameAndValue(name, value))
	}
	// On its own line, a scalar such as app:shop is an entry that lacks a space.
	name, gap := splitEntry(n)
	standsAsEntry := !n.InFlow() && (!n.Key().Exists() || in.doc.OpensLine(n.Span().Start))
	takesAnyName := len(place.FieldNames()) == 0 && gap.In(in.doc.Text()) != " "
	if name != "" && standsAsEntry && (place.Names(name) || takesAnyName) {
		return []Fix{separateFix(name, gap)}
	}
	if name = in.mainField(n, place); name == "" || hasBreak(n.Text()) {
		return nil
	}
	return in.rewriteFixes("Write it as "+code(name), n, edit.Map{{Key: name, Value: edit.Literal(n.Text())}})
}

func nameAndValue(name, value string) edit.Map {
	return edit.Map{{Key: "name", Value: edit.String(name)}, {Key: "value", Value: edit.String(value)}}
}

// rewriteFixes holds the preferred fix that puts a value in n's place.
func (p *pass) rewriteFixes(title string, n syntax.Node, value edit.Value) []Fix {
	return []Fix{newFix(title, func() []syntax.Edit { return []syntax.Edit{p.writer.Replace(n, value)} }).preferred()}
}

// mainField returns the field that a lone scalar stands for: the one that lists
// it among its values, or else the only required one, or else the name.
func (in *inspection) mainField(n syntax.Node, place *schema.Schema) string {
	var listing, required, named []string
	for _, field := range place.Fields() {
		switch {
		case len(in.subject.Try(n, field.Schema)) > 0:
		case slices.ContainsFunc(field.Schema.Values(), func(v schema.Value) bool { return v.Value == any(n.Value()) }):
			listing = append(listing, field.Name)
		case field.Required:
			required = append(required, field.Name)
		case field.Name == "name":
			named = append(named, field.Name)
		}
	}
	for _, names := range [...][]string{listing, required, named} {
		if len(names) > 1 {
			break
		} else if len(names) == 1 {
			return names[0]
		}
	}
	return ""
}

func mapToStringFixes(n syntax.Node) []Fix {
	doc, key := n.Document(), n.Key()
	switch {
	case !key.Exists() && !hasBreak(n.Text()): // as in `- echo done: ok`
		return []Fix{replaceFix("Quote the whole item", n.Content(), scalar.Quote(n.Text())).preferred()}
	case !key.Exists() || key.Indicator() >= 0 || n.Indicator() < 0 || definesAnchor(n):
		return nil
	case key.Value() == "matchLabels" && n.Parent().Len() == 1 && !strings.Contains(doc.Text()[key.Span().End:n.Span().Start], "#"):
		text := syntax.Reindent(n.Text(), n.Indent(), strings.Repeat(" ", n.Parent().Indent()))
		return []Fix{replaceFix("Remove `matchLabels`, and keep its labels", key.EntrySpan(), text).preferred()}
	case hasCommentOutOfLine(n):
		return nil
	}
	at := n.Indicator() + 1
	fix := replaceFix("Add `|` to make text of it", syntax.Span{Start: at, End: at}, " |")
	fix.Preferred = strings.Contains(key.Value(), ".") // a file's name
	return []Fix{fix}
}

// hasCommentOutOfLine finds a comment or a tab that would end a block map's text as a block
// scalar, or set its indentation.
func hasCommentOutOfLine(n syntax.Node) bool {
	doc := n.Document()
	at := doc.Line(n.Indicator()).End
	for line := range strings.Lines(doc.Text()[at:max(at, n.Span().End)]) {
		rest := strings.TrimLeft(line, " ")
		column := len(line) - len(rest)
		if strings.IndexAny(rest, "#\t") == 0 && (column < n.Indent() || column > n.Indent() && at+column < n.Content().Start) {
			return true
		}
		at += len(line)
	}
	return false
}

func definesAnchor(n syntax.Node) bool {
	for n := range n.Subtree() {
		if name, _ := n.Anchor(); name != "" {
			return true
		}
	}
	return false
}

// nameAndValueFixes cures an item such as `- ZONE: north` in env.
func (in *inspection) nameAndValueFixes(key syntax.Node, place *schema.Schema) []Fix {
	item := key.Parent()
	value := item.After(key)
	isLoneEntry := item.Parent().Kind() == syntax.Seq && item.Len() == 1 && !item.IsBarePair() && !hasBreak(item.Text())
	if !isLoneEntry || !isNameAndValue(place) || !isBareScalar(key) || !isBareScalar(value) || hasActions(in.doc) {
		return nil
	}
	return in.rewriteFixes("Write it as `name` and `value`", item, nameAndValue(key.Value(), value.Value()))
}
