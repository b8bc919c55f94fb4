package render

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kyaml/kyaml/analysis/edit"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/template"
)

// A filling is what takes a slot's place.
type filling struct {
	*slot
	text     string // as written
	value    string // what a scalar must decode to
	isScalar bool
}

// fill returns the file with the values in their slots. A slot whose parameter
// has no value stays as it is.
func (t *Template) fill(values map[string]string) (*syntax.File, error) {
	fillings := make([]filling, 0, len(t.slots))
	edits := make([]syntax.Edit, 0, len(t.slots))
	for i := range t.slots {
		s := &t.slots[i]
		if f, changed := t.fillSlot(s, values); changed {
			fillings = append(fillings, f)
			edits = append(edits, syntax.Edit{Span: s.node.Content().Shift(s.doc.Offset), Text: f.text + headerComment(s.node)})
		}
	}
	if len(edits) == 0 {
		return t.file.File, nil
	}
	text := syntax.Apply(t.file.Text(), edits)
	if len(text) > syntax.MaxFileSize {
		return nil, errTooLarge
	}
	filled := syntax.Parse(text, syntax.YAML)
	nulls, err := t.compare(filled, fillings)
	if err != nil {
		return nil, err
	}
	// As in oc process, a ${{NAME}} that is null takes its key away.
	return withoutEntries(filled, nulls), nil
}

func withoutEntries(file *syntax.File, offsets []int) *syntax.File {
	for len(offsets) > 0 {
		file, offsets = removeEntries(file, offsets)
	}
	return file
}

// removeEntries removes the entries whose keys or scalar values start at the rising offsets. A
// removal depends on the entry's neighbours, so every second one of a run is left
// for another call, and its new offset is returned.
func removeEntries(file *syntax.File, offsets []int) (_ *syntax.File, left []int) {
	var edits []syntax.Edit
	var removed syntax.Node
	shift, reached := 0, 0
	for _, offset := range offsets {
		d := file.DocumentAt(offset)
		value := d.NodeBefore(offset - d.Offset)
		if value.IsKey() {
			value = value.Parent().After(value)
		}
		removal := edit.Remove(value)
		removal.Span = removal.Shift(d.Offset)
		if removal.Start < reached || removed.Exists() && value.Key().Previous() == removed {
			left, reached = append(left, offset+shift), offset
			continue
		}
		edits, removed = append(edits, removal), value
		shift, reached = shift+len(removal.Text)-removal.Len(), removal.End
	}
	return syntax.Parse(syntax.Apply(file.Text(), edits), syntax.YAML), left
}

var errTooLarge = errors.New("the manifest would pass the limit of 64 MiB")

// checkSize refuses values that would fill memory, before any is copied.
func (t *Template) checkSize(values map[string]string) error {
	size := t.file.Len()
	for _, use := range t.source.AllUses() {
		if size += len(values[use.Name]); size > syntax.MaxFileSize {
			return errTooLarge
		}
	}
	return nil
}

func (t *Template) fillSlot(s *slot, values map[string]string) (filling, bool) {
	// Docker reads $ in values, but not in keys.
	escape := func(value string) string {
		if t.source.Stack && !s.node.IsKey() {
			return strings.ReplaceAll(value, "$", "$$")
		}
		return value
	}
	if s.whole == nil {
		before := s.node.Value()
		after := t.source.Expand(before, func(name string) (string, bool) {
			value, found := values[name]
			return escape(value), found
		})
		return stringFilling(s, after), after != before
	}
	value, found := values[s.whole.Name]
	switch {
	case !found:
		return filling{}, false
	case s.json && t.takesJSON(s.node) && json.Valid([]byte(value)):
		return jsonFilling(s, value, escape), true
	case s.typ == template.String:
		return stringFilling(s, escape(value)), true
	case value == "":
		return filling{s, "null", "null", true}, true
	}
	literal, err := s.typ.Literal(value)
	return filling{s, literal, literal, true}, err == nil
}

// takesJSON is false where only a string can stand.
func (t *Template) takesJSON(n syntax.Node) bool {
	if tag, _ := n.Tag(); tag != "" || n.IsKey() {
		return false
	}
	root := t.source.Document.Root()
	return t.source.Shape == template.Trailing || n.Parent() != root && n.Parent() != root.Get("labels")
}

func stringFilling(s *slot, value string) filling {
	return filling{s, scalar.Quote(value), value, true}
}

func jsonFilling(s *slot, text string, escape func(string) string) filling {
	var value any
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&value) // the caller has validated it
	switch value := value.(type) {
	case string:
		return stringFilling(s, escape(value))
	case []any, map[string]any:
		return filling{slot: s, text: edit.OneLine(jsonValue(value, escape))}
	}
	literal := edit.OneLine(jsonValue(value, escape))
	return filling{s, literal, literal, true}
}

// jsonValue spells the numbers of decoded JSON in a form that YAML readers agree on.
func jsonValue(value any, escape func(string) string) edit.Value {
	switch value := value.(type) {
	case string:
		return edit.String(escape(value))
	case bool:
		return edit.Literal(strconv.FormatBool(value))
	case json.Number:
		for _, suffix := range [...]string{"", ".0"} { // the second for an integer past 64 bits
			if literal, err := template.Number.Literal(value.String() + suffix); err == nil {
				return edit.Literal(literal)
			}
		}
		return edit.String(value.String())
	case []any:
		var items edit.List
		for _, item := range value {
			items = append(items, jsonValue(item, escape))
		}
		return items
	case map[string]any:
		var entries edit.Map
		for _, key := range slices.Sorted(maps.Keys(value)) {
			entries = append(entries, edit.Entry{Key: key, Value: jsonValue(value[key], escape)})
		}
		return entries
	}
	return edit.Literal("null")
}

// headerComment returns the comment after a block scalar's | or >, with its space.
func headerComment(n syntax.Node) string {
	if n.Style() != syntax.Literal && n.Style() != syntax.Folded {
		return ""
	}
	start := n.Content().Start
	header := n.Document().Text()[start:n.Document().Line(start).End]
	if at := strings.IndexByte(header, '#'); at >= 0 {
		return " " + header[at:]
	}
	return ""
}

// compare checks that the filled file is the template with each filling in its
// slot and no other change. It returns the offsets of the ${{NAME}} that are null.
func (t *Template) compare(filled *syntax.File, fillings []filling) (nulls []int, err error) {
	if filled.NumDocuments() != t.file.NumDocuments() {
		return nil, errors.New("internal error: the values would change the number of documents")
	}
	keyed := map[syntax.Node]filling{} // the maps that had a key filled
	for len(fillings) > 0 {
		before := fillings[0].doc
		after, id := filled.Document(before.Index), 0
		if !after.Sound() {
			return nil, t.unfit(before, after)
		}
		clear(keyed)
		for old := range before.Nodes() {
			n := after.Node(id)
			id++
			same := n.Kind() == old.Kind() && (n.IsCollection() || n.Text() == old.Text())
			if len(fillings) > 0 && fillings[0].node == old {
				f := fillings[0]
				fillings, id = fillings[1:], n.ID()+n.Size()
				same = n.Text() == f.text && (!f.isScalar || n.Value() == f.value)
				if old.IsKey() {
					keyed[n.Parent()] = f
				} else if f.json && f.text == "null" && old.Key().Exists() && old.Parent().Parent().Exists() {
					nulls = append(nulls, after.Offset+n.Span().Start)
				}
			}
			if !same {
				return nil, t.errorAt(before.Offset+old.Span().Start, "internal error: the values would change the structure here")
			}
		}
		if after.Node(id).Exists() {
			return nil, t.errorAt(before.Offset, "internal error: the values would add to this document")
		}
		if err := t.checkKeys(keyed); err != nil {
			return nil, err
		}
	}
	return nulls, nil
}

// unfit explains a filled document that does not parse: a key may grow too long,
// or JSON nest too deep.
func (t *Template) unfit(before, after syntax.Placed) error {
	return t.errorAt(before.Offset, "a value does not fit in this document: "+after.Problems()[0].Message)
}

// checkKeys refuses a value that makes a key twice, and so replaces an entry.
func (t *Template) checkKeys(keyed map[syntax.Node]filling) error {
	for filled, f := range keyed {
		if distinctKeys(filled) < distinctKeys(f.node.Parent()) {
			return t.errorAt(f.doc.Offset+f.node.Span().Start, fmt.Sprintf("with these values, two keys of %s would be the same", placeOf(f.node.Parent())))
		}
	}
	return nil
}

func distinctKeys(m syntax.Node) int {
	keys := map[string]bool{}
	for key := range m.Entries() {
		keys[key.Value()] = true
	}
	return len(keys)
}

func placeOf(n syntax.Node) string {
	if path := n.Path(); path != "" {
		return path
	}
	return "the document"
}
