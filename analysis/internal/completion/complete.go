// Package completion completes keys, values and whole objects from schemas and the project.
package completion

import (
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/feature"
	"github.com/kyaml/kyaml/analysis/internal/fragment"
	"github.com/kyaml/kyaml/analysis/internal/markdown"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/typing"
	"github.com/kyaml/kyaml/schema"
)

// Complete returns what may be written at the cursor in YAML itself.
func Complete(c feature.Cursor) ([]feature.Completion, bool) {
	s, found := contextAt(c)
	if !found {
		return nil, true
	}
	b := newBuilder(s)
	switch {
	case strings.HasPrefix(s.typed(), "*"):
		b.aliases()
	case s.flow || s.isValue() || s.hasColon():
		if p, fits := s.probe("", ""); fits && p.node.IsKey() {
			b.keys(p)
		} else if fits {
			b.nodes(slot{probe: p, node: p.node})
		}
	default:
		b.blockLine()
	}
	return b.items, true
}

// blockLine completes a word that opens a line of block YAML or follows a dash.
// It may become a key, a scalar or, with a dash put before it, an item.
func (b *builder) blockLine() {
	if p, fits := b.probe("", ":"); fits && p.node.IsKey() {
		if holder := p.node.Parent(); holder.Size() == sizeOfPair && !holder.Templated() {
			b.nodes(slot{probe: p, node: holder})
		} else {
			b.keys(p)
		}
	}
	if b.before.sameLine {
		return
	}
	if p, fits := b.probe("- ", ""); fits && p.node.Parent().Kind() == syntax.Seq {
		b.keysOfItemAbove(p.node)
		b.nodes(slot{probe: p, node: p.node, dash: true})
	}
}

// keysOfItemAbove offers, in the column of a list's dashes, the keys that the item
// before next lacks. An editor that only repeats the indentation leaves the cursor there.
func (b *builder) keysOfItemAbove(next syntax.Node) {
	list := next.Parent()
	above := next.Document().Node(next.ID() - 1)
	for above != list && above.Parent() != list {
		above = above.Parent()
	}
	if above.Kind() != syntax.Map || above.Style() != syntax.Block || above.Indent() <= list.Indent() {
		return
	}
	inner := builder{cursorContext: b.cursorContext, out: fragment.Printer{Style: b.out.Style}, margin: b.margin}
	inner.deeper = above.Indent() - list.Indent()
	if p, fits := inner.probe("", ":"); fits && p.node.IsKey() {
		inner.keys(p)
	}
	var first, rest []feature.Completion
	for _, item := range inner.items {
		switch {
		// A key that fits where the cursor is stays there.
		case slices.ContainsFunc(b.items, func(own feature.Completion) bool { return own.Label == item.Label }):
		case keyRank(item.Label) < 0:
			first = append(first, item)
		default:
			rest = append(rest, item)
		}
	}
	b.items = slices.Concat(first, b.items, rest)
}

// sizeOfPair counts the nodes of a map that holds nothing but a probe.
const sizeOfPair = 3

// A slot is a place where a whole node is still to be written.
type slot struct {
	probe probe
	node  syntax.Node // in the probe's tree
	dash  bool        // it is an item whose dash is not written either
}

func (b *builder) fill(s slot, item feature.Completion, d fragment.Node) {
	if s.dash {
		item.Filter, item.Label, d = item.Label, "- "+item.Label, fragment.ListOf(d)
	}
	b.addNode(item, d, s.node)
}

// nodes offers what may fill a slot: values, snippets, and maps of one key.
func (b *builder) nodes(s slot) {
	place := typing.At(s.probe.file, s.node)
	if s.node.Key().IsMergeKey() {
		b.mergeSources(s)
		return
	}
	if !b.typeFields(s) {
		b.values(s, place)
	}
	b.names(s)
	if b.quote != 0 && (b.flow || b.isValue()) {
		return
	}
	b.snippets(s, place)
	if b.isValue() && place == nil {
		return
	}
	for _, key := range keysFor(s.probe, s.node, place) {
		b.fill(s, key.item(), fragment.MapOf(key.Name, key.value()))
	}
	if place.Types()&^schema.Null == schema.Array && (b.flow || b.isValue()) {
		b.fill(s, feature.Completion{Label: "list", Kind: feature.CompleteSnippet, Detail: place.TypeName()}, skeleton(place, skeletonDepth))
	}
	b.objects(s)
}

func (b *builder) values(s slot, place *schema.Schema) {
	values := place.Values()
	if types := place.Types(); types != schema.Any && types.Has(schema.Boolean) && len(values) == 0 {
		values = []schema.Value{{Value: true}, {Value: false}}
	}
	defaultText := ""
	value, found := chartDefault(s)
	if _, isSwitch := value.(bool); isSwitch && len(values) == 0 {
		values = []schema.Value{{Value: true}, {Value: false}}
	}
	if !found {
		value, found = place.Default()
	}
	if found {
		defaultText = summary(nodeOfJSON(value, fragment.Text))
		values = append(values, schema.Value{Value: value})
	}
	seen := make(map[string]bool, len(values))
	for _, value := range values {
		d := nodeOfJSON(value.Value, fragment.Text)
		text := summary(d)
		if seen[text] {
			continue
		}
		seen[text] = true
		item := feature.Completion{Label: markdown.Abridge(text, feature.MaxLabel), Kind: feature.CompleteValue}
		if d.Kind == fragment.Text && strings.TrimSpace(d.Text) != "" {
			item.Label = markdown.Abridge(d.Text, feature.MaxLabel)
		}
		if text == defaultText {
			item.Detail = "default"
		}
		if value.Description != "" {
			item.Documentation = func() string { return markdown.Text(value.Description) }
		}
		b.fill(s, item, d)
	}
}

// snippets offers a schema's defaultSnippets.
func (b *builder) snippets(s slot, place *schema.Schema) {
	for _, snippet := range place.Snippets() {
		d := nodeOfJSON(snippet.Body, fragment.Pattern)
		if snippet.Body == nil {
			d = fragment.Node{Kind: fragment.Verbatim, Text: snippet.BodyText}
		}
		b.fill(s, snippetItem(snippet, d), d)
	}
}

func snippetItem(snippet schema.Snippet, d fragment.Node) feature.Completion {
	item := feature.Completion{Label: snippet.Label, Kind: feature.CompleteSnippet, Documentation: func() string { return snippet.Description }}
	if item.Label == "" {
		item.Label = markdown.Abridge(summary(d), feature.MaxLabel)
	}
	return item
}

// aliases completes a word that opens with *.
func (b *builder) aliases() {
	if p, fits := b.probe("", ""); fits && b.At > b.word.Start {
		for _, anchor := range anchorsFor(p.node) {
			item := anchorItem(anchor)
			item.Span, item.Text = b.InFile(feature.WithoutSigil(b.word)), item.Label
			if b.needsComma() {
				item.Text += ","
			}
			b.add(item)
		}
	}
}

// mergeSources completes the value of a merge key.
func (b *builder) mergeSources(s slot) {
	for _, anchor := range anchorsFor(s.node) {
		item := anchorItem(anchor)
		item.Filter, item.Label = item.Label, "*"+item.Label
		b.fill(s, item, fragment.Node{Kind: fragment.Verbatim, Text: fragment.SnippetLiteral(item.Label)})
	}
}
