package analysis

import (
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/fragment"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/typing"
	"github.com/kyaml/kyaml/schema"
)

func completeYAML(c cursor) ([]Completion, bool) {
	s, found := siteAt(c)
	if !found {
		return nil, true
	}
	o := newOffer(s)
	switch {
	case strings.HasPrefix(s.typed(), "*"):
		o.aliases()
	case s.flow || s.isValue() || s.hasColon():
		if p, fits := s.probe("", ""); fits && p.node.IsKey() {
			o.keys(p)
		} else if fits {
			o.nodes(slot{probe: p, node: p.node})
		}
	default:
		o.blockLine()
	}
	return o.items, true
}

// blockLine completes a word that opens a line of block YAML or follows a dash.
// It may become a key, a scalar or, with a dash put before it, an item.
func (o *offer) blockLine() {
	if p, fits := o.probe("", ":"); fits && p.node.IsKey() {
		if holder := p.node.Parent(); holder.Size() == sizeOfPair && !holder.Templated() {
			o.nodes(slot{probe: p, node: holder})
		} else {
			o.keys(p)
		}
	}
	if o.before.sameLine {
		return
	}
	if p, fits := o.probe("- ", ""); fits && p.node.Parent().Kind() == syntax.Seq {
		o.keysOfItemAbove(p.node)
		o.nodes(slot{probe: p, node: p.node, dash: true})
	}
}

// keysOfItemAbove offers, in the column of a list's dashes, the keys that the item
// before next lacks. An editor that only repeats the indentation leaves the cursor there.
func (o *offer) keysOfItemAbove(next syntax.Node) {
	list := next.Parent()
	above := next.Document().Node(next.ID() - 1)
	for above != list && above.Parent() != list {
		above = above.Parent()
	}
	if above.Kind() != syntax.Map || above.Style() != syntax.Block || above.Indent() <= list.Indent() {
		return
	}
	inner := offer{site: o.site, out: fragment.Printer{Style: o.out.Style}, margin: o.margin}
	inner.deeper = above.Indent() - list.Indent()
	if p, fits := inner.probe("", ":"); fits && p.node.IsKey() {
		inner.keys(p)
	}
	var first, rest []Completion
	for _, item := range inner.items {
		switch {
		// A key that fits where the cursor is stays there.
		case slices.ContainsFunc(o.items, func(own Completion) bool { return own.Label == item.Label }):
		case keyRank(item.Label) < 0:
			first = append(first, item)
		default:
			rest = append(rest, item)
		}
	}
	o.items = slices.Concat(first, o.items, rest)
}

// sizeOfPair counts the nodes of a map that holds nothing but a probe.
const sizeOfPair = 3

// A slot is a place where a whole node is still to be written.
type slot struct {
	probe probe
	node  syntax.Node // in the probe's tree
	dash  bool        // it is an item whose dash is not written either
}

func (o *offer) fill(s slot, item Completion, d fragment.Node) {
	if s.dash {
		item.Filter, item.Label, d = item.Label, "- "+item.Label, fragment.ListOf(d)
	}
	o.addNode(item, d, s.node)
}

// nodes offers what may fill a slot: values, snippets, and maps of one key.
func (o *offer) nodes(s slot) {
	place := typing.At(s.probe.file, s.node)
	if s.node.Key().IsMergeKey() {
		o.mergeSources(s)
		return
	}
	if !o.typeFields(s) {
		o.values(s, place)
	}
	o.names(s)
	if o.quote != 0 && (o.flow || o.isValue()) {
		return
	}
	o.snippets(s, place)
	if o.isValue() && place == nil {
		return
	}
	for _, key := range keysFor(s.probe, s.node, place) {
		o.fill(s, key.item(), fragment.MapOf(key.Name, key.value()))
	}
	if place.Types()&^schema.Null == schema.Array && (o.flow || o.isValue()) {
		o.fill(s, Completion{Label: "list", Kind: CompleteSnippet, Detail: place.TypeName()}, skeleton(place, skeletonDepth))
	}
	o.objects(s)
}

func (o *offer) values(s slot, place *schema.Schema) {
	values := place.Values()
	if types := place.Types(); types != schema.Any && types.Has(schema.Boolean) && len(values) == 0 {
		values = []schema.Value{{Value: true}, {Value: false}}
	}
	defaultText := ""
	if value, found := place.Default(); found {
		defaultText = Summary(nodeOfJSON(value, fragment.Text))
		values = append(values, schema.Value{Value: value})
	}
	seen := make(map[string]bool, len(values))
	for _, value := range values {
		d := nodeOfJSON(value.Value, fragment.Text)
		text := Summary(d)
		if seen[text] {
			continue
		}
		seen[text] = true
		item := Completion{Label: abridge(text, maxLabel), Kind: CompleteValue}
		if d.Kind == fragment.Text && strings.TrimSpace(d.Text) != "" {
			item.Label = abridge(d.Text, maxLabel)
		}
		if text == defaultText {
			item.Detail = "default"
		}
		if value.Description != "" {
			item.Documentation = func() string { return markdownText(value.Description) }
		}
		o.fill(s, item, d)
	}
}

// snippets offers a schema's defaultSnippets.
func (o *offer) snippets(s slot, place *schema.Schema) {
	for _, snippet := range place.Snippets() {
		d := nodeOfJSON(snippet.Body, fragment.Pattern)
		if snippet.Body == nil {
			d = fragment.Node{Kind: fragment.Verbatim, Text: snippet.BodyText}
		}
		o.fill(s, snippetItem(snippet, d), d)
	}
}

func snippetItem(snippet schema.Snippet, d fragment.Node) Completion {
	item := Completion{Label: snippet.Label, Kind: CompleteSnippet, Documentation: func() string { return snippet.Description }}
	if item.Label == "" {
		item.Label = abridge(Summary(d), maxLabel)
	}
	return item
}

// aliases completes a word that opens with *.
func (o *offer) aliases() {
	if p, fits := o.probe("", ""); fits && o.at > o.word.Start {
		for _, anchor := range anchorsFor(p.node) {
			item := anchorItem(anchor)
			item.Span, item.Text = o.inFile(withoutSigil(o.word)), item.Label
			if o.needsComma() {
				item.Text += ","
			}
			o.add(item)
		}
	}
}

// mergeSources completes the value of a merge key.
func (o *offer) mergeSources(s slot) {
	for _, anchor := range anchorsFor(s.node) {
		item := anchorItem(anchor)
		item.Filter, item.Label = item.Label, "*"+item.Label
		o.fill(s, item, fragment.Node{Kind: fragment.Verbatim, Text: fragment.SnippetLiteral(item.Label)})
	}
}
