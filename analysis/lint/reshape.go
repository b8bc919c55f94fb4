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
			return []syntax.Edit{{Span: span, Text: "- " + shiftLines(text, 0, "  ")}}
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
	for key, value := range n.Entries() {
		if !isBareScalar(key) || !isBareScalar(value) {
			return nil
		}
		items = append(items, edit.Map{{Key: "name", Value: edit.String(key.Value())}, {Key: "value", Value: edit.String(value.Value())}})
	}
	return []Fix{newFix("Write each entry as `name` and `value`", func() []syntax.Edit {
		return []syntax.Edit{edit.Replace(n, edit.Entry{Key: n.Key().Value(), Value: items})}
	}).preferred()}
}

// isNameAndValue recognises the item of a list that stands for a map, such as env.
func isNameAndValue(item *schema.Schema) bool {
	return item.Names("name") && item.Names("value") && item.Field("value").Types().Has(schema.String)
}

func isBareScalar(n syntax.Node) bool { return n.Kind() == syntax.Scalar && !n.HasProperties() }

func (in *inspection) scalarToMapFixes(n syntax.Node, place *schema.Schema) []Fix {
	if name, value, found := strings.Cut(n.Value(), "="); found && isNameAndValue(place) {
		return []Fix{newFix("Write it as `name` and `value`", func() []syntax.Edit {
			return mapEdits(n, "name", edit.Scalar(n, edit.String(name)), "value", edit.Scalar(n, edit.String(value)))
		}).preferred()}
	}
	// On its own line, a scalar such as app:shop is an entry that lacks a space.
	if name, gap := splitEntry(n); name != "" && !n.InFlow() && (!n.Key().Exists() || opensLine(in.doc, n.Span().Start)) &&
		(place.Names(name) || len(place.FieldNames()) == 0 && gap.In(in.doc.Text()) != " ") {
		return []Fix{separateFix(name, gap)}
	}
	name := in.mainField(n, place)
	if name == "" || hasBreak(n.Text()) {
		return nil
	}
	return []Fix{newFix("Write it as "+code(name), func() []syntax.Edit { return mapEdits(n, name, n.Text()) }).preferred()}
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

// mapEdits puts a map in a scalar's place. It takes each name, then its value as YAML.
func mapEdits(n syntax.Node, namesAndValues ...string) []syntax.Edit {
	doc, span := n.Document(), n.Content()
	var entries []string
	for pair := range slices.Chunk(namesAndValues, 2) {
		entries = append(entries, spellKey(doc, pair[0])+": "+pair[1])
	}
	if n.InFlow() {
		return []syntax.Edit{{Span: span, Text: "{" + strings.Join(entries, ", ") + "}"}}
	}
	if !n.Key().Exists() || opensLine(doc, span.Start) {
		return []syntax.Edit{{Span: span, Text: strings.Join(entries, doc.LineBreak()+strings.Repeat(" ", doc.Column(span.Start)))}}
	}
	newLine := doc.LineBreak() + strings.Repeat(" ", n.Parent().Indent()) + indentStep(n.Parent())
	span.Start = blanksBefore(doc.Text(), span.Start)
	return []syntax.Edit{{Span: span, Text: newLine + strings.Join(entries, newLine)}}
}

func spellKey(doc *syntax.Document, name string) string {
	if !scalar.CanBeBareKey(name) || doc.Root().Style() == syntax.Flow && isJSON(doc.Root()) {
		return scalar.Quote(name)
	}
	return name
}

func mapToStringFixes(n syntax.Node) []Fix {
	doc, key := n.Document(), n.Key()
	switch {
	case !key.Exists() && !hasBreak(n.Text()): // as in `- echo done: ok`
		return []Fix{replaceFix("Quote the whole item", n.Content(), scalar.Quote(n.Text())).preferred()}
	case !key.Exists() || key.Indicator() >= 0 || n.Indicator() < 0 || definesAnchor(n):
		return nil
	case key.Value() == "matchLabels" && n.Parent().Len() == 1 && !strings.Contains(doc.Text()[key.Span().End:n.Span().Start], "#"):
		text := shiftLines(n.Text(), n.Indent(), strings.Repeat(" ", n.Parent().Indent()))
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
	if !isNameAndValue(place) || item.Parent().Kind() != syntax.Seq || item.Len() > 1 || item.IsBarePair() ||
		!isBareScalar(key) || !isBareScalar(value) || hasBreak(item.Text()) || hasActions(in.doc) {
		return nil
	}
	return []Fix{newFix("Write it as `name` and `value`", func() []syntax.Edit {
		return mapEdits(item, "name", edit.Scalar(item, edit.String(key.Value())), "value", edit.Scalar(item, edit.String(value.Value())))
	}).preferred()}
}
