package review

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/decode"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// A Change is one difference in what a reader gets.
type Change struct {
	// Path is the file's, or with Build set the build's. Line is 0 in a build.
	Path  string `json:"path"`
	Line  int    `json:"line"`
	Build bool   `json:"build"`
	// Object is Kind/name or Kind/namespace/name, and Key the way to the value in it. Either may be empty.
	Object string `json:"object"`
	Key    string `json:"key"`
	Kind   Kind   `json:"change"`
	// Old and New are JSON. A whole document, and a masked value, has none.
	Old    json.RawMessage `json:"old,omitempty"`
	New    json.RawMessage `json:"new,omitempty"`
	Masked bool            `json:"masked"`
	// Diff holds the hunks of a text of several lines.
	Diff string `json:"diff,omitempty"`
}

// A Kind is a kind of change.
type Kind string

// The kinds.
const (
	Added     Kind = "added"
	Removed   Kind = "removed"
	Changed   Kind = "changed"
	Reordered Kind = "reordered"
	// Moved is for a file that its reader knows by its path. Old and New hold the paths.
	Moved Kind = "moved"
)

// A comparison finds the changes between two documents or objects.
type comparison struct {
	old, new    entry
	showSecrets bool
	changes     []Change
}

// A spot is where two values are compared.
type spot struct {
	path, key string
	secret    bool
}

func (c *comparison) values(at spot, old, now syntax.Node) {
	if c.sameInOrder(old, now) {
		return
	}
	a, b := old.Resolve(), now.Resolve()
	switch {
	case a.Kind() != b.Kind() || customTag(a) != customTag(b) || !a.IsCollection():
		c.add(at, Changed, old, now)
	case a.Kind() == syntax.Map:
		c.maps(at, a, b)
	default:
		c.lists(at, a, b)
	}
}

// sameInOrder is the quick test, which a restyled document passes. It may say no
// of equal collections, but is exact for scalars.
func (c *comparison) sameInOrder(old, now syntax.Node) bool {
	sameReader := c.old.decoder == c.new.decoder
	if word := old.Word(); word != "" && sameReader && word == now.Word() {
		return true
	}
	old, now = old.Resolve(), now.Resolve()
	if old.Kind() != now.Kind() || (old.HasProperties() || now.HasProperties()) && customTag(old) != customTag(now) {
		return false
	}
	if !old.IsCollection() {
		return reading(c.old.decoder, old) == reading(c.new.decoder, now)
	}
	a, b := old.First(), now.First()
	for isKey := old.Kind() == syntax.Map; a.Exists() && b.Exists(); a, b = old.After(a), now.After(b) {
		// Readers merge in different orders, and "<<" in quotes merges nothing.
		if isKey && (a.IsMergeKey() || b.IsMergeKey()) || !c.sameInOrder(a, b) {
			return false
		}
		isKey = !isKey && old.Kind() == syntax.Map
	}
	return a.Exists() == b.Exists()
}

// reading takes 1 and 1.0 for one value where they reach the reader as JSON.
func reading(d decode.Decoder, n syntax.Node) scalar.Reading {
	read := d.Scalar(n)
	if read.Type == scalar.Float && d.Reader == scalar.Kubernetes {
		read.Type = scalar.Int
	}
	return read
}

// customTag returns a tag such as !Ref, which its reader gives a meaning.
func customTag(n syntax.Node) string {
	if tag := n.ResolvedTag(); tag != "!" && !strings.HasPrefix(tag, "tag:yaml.org,2002:") {
		return tag
	}
	return ""
}

func (c *comparison) maps(at spot, old, now syntax.Node) {
	had, left := c.old.decoder.Entries(old), map[string]syntax.Node{}
	for _, e := range had {
		left[c.old.keyName(e.Key)] = e.Value
	}
	for _, e := range c.new.decoder.Entries(now) {
		name := c.new.keyName(e.Key)
		if value, found := left[name]; found {
			if !c.sameInOrder(value, e.Value) {
				next := c.new.below(at, now, name)
				next.secret = next.secret || c.old.isSecret(at, old, name)
				c.values(next, value, e.Value)
			}
		} else {
			c.add(c.new.below(at, now, name), Added, syntax.Node{}, e.Value)
		}
		delete(left, name)
	}
	for _, e := range had {
		if name := c.old.keyName(e.Key); left[name].Exists() {
			c.add(c.old.below(at, old, name), Removed, e.Value, syntax.Node{})
		}
	}
}

// lists pairs items by their merge key, or else those that are equal and then the rest in order.
func (c *comparison) lists(at spot, old, now syntax.Node) {
	before, after := slices.Collect(old.Items()), slices.Collect(now.Items())
	field := mergeKeyOf(at.key, before, after)
	nameOf := func(side entry, item syntax.Node) string {
		if field != "" {
			return item.Resolve().Lookup(field).Value()
		}
		return side.canonical(item)
	}
	step := func(item syntax.Node) spot {
		if field == "" || at.secret {
			return spot{fmt.Sprintf("%s[%d]", at.path, item.Index()), at.key, at.secret}
		}
		return spot{at.path + itemStep(field, nameOf(entry{}, item)), at.key, at.secret}
	}
	places := map[string][]int{}
	for i, item := range before {
		name := nameOf(c.old, item)
		places[name] = append(places[name], i)
	}
	var order []int
	var added []syntax.Node
	for _, item := range after {
		if name := nameOf(c.new, item); len(places[name]) == 0 {
			added = append(added, item)
		} else {
			// Of equal items, the next in order is the likely match.
			next := 0
			if len(order) > 0 {
				next, _ = slices.BinarySearch(places[name], order[len(order)-1])
				next %= len(places[name])
			}
			order = append(order, places[name][next])
			c.values(step(item), before[places[name][next]], item)
			before[places[name][next]] = syntax.Node{}
			places[name] = without(places[name], next)
		}
	}
	removed := slices.DeleteFunc(before, func(n syntax.Node) bool { return !n.Exists() })
	for field == "" && len(added) > 0 && len(removed) > 0 {
		c.values(step(added[0]), removed[0], added[0])
		added, removed = added[1:], removed[1:]
	}
	for _, item := range added {
		c.add(step(item), Added, syntax.Node{}, item)
	}
	for _, item := range removed {
		c.add(step(item), Removed, item, syntax.Node{})
	}
	if !slices.IsSorted(order) {
		c.add(at, Reordered, old, now)
	}
}

// without is quick for the first, which is the usual case.
func without(list []int, at int) []int {
	if at == 0 {
		return list[1:]
	}
	return slices.Delete(list, at, at+1)
}

// mergeKeyOf returns a field that every item has, and no two of one list alike.
func mergeKeyOf(key string, lists ...[]syntax.Node) string {
	for _, field := range mergeKeys(key) {
		unfit := slices.ContainsFunc(lists, func(items []syntax.Node) bool {
			seen := map[string]bool{"": true}
			return slices.ContainsFunc(items, func(item syntax.Node) bool {
				name := item.Resolve().Lookup(field).Value()
				defer func() { seen[name] = true }()
				return seen[name]
			})
		})
		if !unfit {
			return field
		}
	}
	return ""
}

func (c *comparison) add(at spot, kind Kind, old, now syntax.Node) {
	change := c.new.change(kind, now)
	if !now.Exists() {
		change.Line = 0
	}
	change.Key = strings.TrimPrefix(at.path, ".")
	if change.Masked = at.secret && !c.showSecrets; !change.Masked && kind != Reordered {
		change.Old, change.New = c.old.json(at, old, !c.showSecrets), c.new.json(at, now, !c.showSecrets)
		a, b := c.old.decoder.Scalar(old), c.new.decoder.Scalar(now)
		if kind == Changed && a.Type == scalar.String && b.Type == scalar.String && strings.Contains(a.Text+b.Text, "\n") {
			change.setLineDiff(a.Text, b.Text, c.showSecrets)
		}
	}
	c.changes = append(c.changes, change)
}
