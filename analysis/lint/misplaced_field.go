package lint

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/typing"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/schema"
)

var misplacedFieldRule = Rule{
	Name:     "misplaced-field",
	Severity: Error,
	Summary:  "A field belongs to a parent, a child or a neighbour of the map that it is in.",
	Doc: "A wrong indent or bracket leaves the file valid YAML and moves the field. The fix moves it back, with its\n" +
		"comments.\n\n" +
		"A field that slid into a free-form map, such as `labels` or `nodeSelector`, is accepted by the API server and does\n" +
		"nothing. That is reported as information, and only if the field is absent from its proper place, the metadata is\n" +
		"not an embedded template's, and no selector in the file uses the label.",
	Bad:        "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: till\nnamespace: shop\n",
	Good:       "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: till\n  namespace: shop\n",
	supersedes: []string{"wrong-type"},
}

// A home is where a field belongs: a map or a null, or if via is set a
// map of that name that the holder has yet to get.
type home struct {
	holder   syntax.Node
	via      string
	up, down int // the maps to leave and to enter on the way there
}

func (h home) isNext() bool   { return h.up+h.down == 1 && h.via == "" }
func (h home) isAround() bool { return h.up == 1 && h.down == 0 }

// findHome looks outward from a field for the nearest map that has room for it.
func (in *inspection) findHome(key syntax.Node) (best home, found bool) {
	const mostUp, mostDown, mostSteps = 4, 3, 4
	from, visits := key.Parent(), 500
	// Of two homes equally far, the one that starts last before the field wins.
	gap := func(h home) int {
		if distance := key.Span().Start - h.holder.Span().Start; distance >= 0 {
			return distance
		}
		return len(in.doc.Text()) + h.holder.Span().Start
	}
	var visit func(n, skipped syntax.Node, up, down int)
	visit = func(n, skipped syntax.Node, up, down int) {
		if visits--; visits < 0 || n == skipped || down > mostDown || up+down > mostSteps || typing.At(in.file, n) == nil {
			return
		}
		h := home{holder: n, up: up, down: down}
		if n != from && in.hasRoom(n, key) && (!found || cmp.Or(cmp.Compare(up+down, best.up+best.down), cmp.Compare(gap(h), gap(best))) < 0) {
			best, found = h, true
		}
		for name, value := range n.Entries() {
			if value.Kind() == syntax.Seq && (n.ID() > 0 || name.Value() != "parameters") {
				value = nearestItem(value, key)
			}
			if visits > 0 && (value.Kind() == syntax.Map || in.subject.TypeOf(value) == schema.Null && value.IsPlain()) {
				visit(value, skipped, up, down+1)
			}
		}
	}
	skipped := from.After(key)
	for n, up := from, 0; n.Exists() && n.ID() >= in.subject.Node.ID() && up <= mostUp; n = n.Parent() {
		if n.Kind() == syntax.Map {
			visit(n, skipped, up, 0)
			skipped, up = n, up+1
		}
	}
	if !found || best.up+best.down > 2 {
		if h, isSole := in.absentHome(key); isSole {
			return h, true
		}
	}
	return best, found
}

// nearestItem returns the item that holds key, or else the last before it or the first after.
func nearestItem(list, key syntax.Node) syntax.Node {
	nearest := list.First()
	for item := range list.Items() {
		if item.ID() > key.ID() {
			break
		}
		nearest = item
	}
	return nearest
}

func (in *inspection) hasRoom(holder, key syntax.Node) bool {
	name, value := key.Value(), key.Parent().After(key)
	inStatus := strings.HasPrefix(strings.TrimPrefix(holder.Path(), in.subject.Node.Path()+"."), "status")
	return in.takes(typing.At(in.file, holder), name, value) && !holder.Lookup(name).Exists() && !holder.Templated() && !inStatus
}

// takes reports whether a place names a field, and would take most of a value for it.
func (in *inspection) takes(place *schema.Schema, name string, value syntax.Node) bool {
	if !place.Names(name) {
		return false
	}
	field, misfits := place.Field(name), 0
	for _, problem := range in.subject.Try(value, field) {
		switch n := in.doc.Node(int(problem.Node)); {
		case n == value && (problem.Fault == schema.WrongType || problem.Fault == schema.NotListed):
			return false
		case problem.Fault == schema.UnknownField && n.Parent() == value:
			misfits++
		}
	}
	return misfits == 0 || misfits < value.Len()
}

// absentHome finds the one map that the field's own map could have to hold it.
func (in *inspection) absentHome(key syntax.Node) (h home, isSole bool) {
	holder, homes := key.Parent(), 0
	for _, field := range typing.At(in.file, holder).Fields() {
		if field.Name != "status" && in.takes(field.Schema, key.Value(), holder.After(key)) && !holder.Lookup(field.Name).Exists() {
			h, homes = home{holder: holder, via: field.Name, down: 1}, homes+1
		}
	}
	return h, homes == 1 && !holder.Templated()
}

// freeMapBefore finds a map such as labels that would take the field under any
// name, and that only unknown fields part it from.
func (in *inspection) freeMapBefore(key syntax.Node, around *schema.Schema) (home, bool) {
	value := key.Previous()
	for value.Exists() && !around.Names(value.Key().Value()) {
		value = value.Key().Previous()
	}
	if value.Kind() != syntax.Map && !value.IsEmpty() || value.Templated() || value.Lookup(key.Value()).Exists() {
		return home{}, false
	}
	place := typing.At(in.file, value)
	field := place.Field(key.Value())
	fits := field != nil && len(place.FieldNames()) == 0 && len(in.subject.Try(key.Parent().After(key), field)) == 0
	return home{holder: value, down: 1}, fits
}

// isFreeKey reports whether a key's map takes it without naming it.
func (in *inspection) isFreeKey(key syntax.Node) bool {
	switch key.Parent().Key().Value() {
	case "data", "stringData", "binaryData", "parameters":
		return false // any name is at home there, even `type`
	}
	return !typing.At(in.file, key.Parent()).Names(key.Value())
}

func (in *inspection) reportSwallowed(key syntax.Node) {
	h := home{holder: key.Parent().Parent(), up: 1}
	if h.holder.Kind() == syntax.Map && in.maySearch() && in.isFreeKey(key) && in.hasRoom(h.holder, key) && in.isSwallowed(key, h) && !in.isPartial() {
		in.reportMisplaced(key, h, Information)
	}
}

// isSwallowed tells a field that slid into a free-form map from a label of that name.
func (in *inspection) isSwallowed(key syntax.Node, h home) bool {
	if h.holder.Key().Value() != "metadata" {
		return true
	}
	// The server sets the rest of metadata, so that no one writes it.
	name := key.Value()
	isOwn := h.holder.Parent() == in.subject.Node && (name == "name" || name == "namespace")
	if !isOwn || name == "name" && h.holder.Get("generateName").Exists() {
		return false
	}
	return key.Parent().Key().Value() != "labels" || !slices.Contains(strings.Fields(selectedLabels(in.file)), name)
}

var documentSelectors syntax.Cache[struct{}, [2]bool]

// selectedLabels says which of the labels name and namespace a file's selectors use.
func selectedLabels(f *workspace.File) string {
	names := [...]string{"name", "namespace"}
	found, _ := documentSelectors.Collect(context.Background(), f.File, struct{}{}, func(d *syntax.Document) (used [2]bool, _ bool) {
		use := func(label syntax.Node) {
			if i := slices.Index(names[:], label.Value()); i >= 0 {
				used[i] = true
			}
		}
		eachSelector(d.Root(), func(selector syntax.Node) {
			for n := range selector.Subtree() {
				for key, value := range n.Entries() {
					if use(key); key.Value() == "key" {
						use(value)
					}
				}
			}
		})
		return used, used != [2]bool{}
	})
	var all [2]string
	for _, used := range found {
		for i, name := range names {
			if used[i] {
				all[i] = name
			}
		}
	}
	return strings.Join(all[:], " ")
}

// eachSelector visits the selectors in an object's spec, and in the objects that it lists.
func eachSelector(object syntax.Node, visit func(syntax.Node)) {
	for key, value := range object.Entries() {
		switch key.Value() {
		case "items", "objects":
			for item := range value.Items() {
				eachSelector(item, visit)
			}
		case "spec":
			for key, value := range value.Entries() {
				if strings.HasSuffix(key.Value(), "elector") {
					visit(value.Resolve())
				}
			}
		}
	}
}

func (in *inspection) reportMisplaced(key syntax.Node, h home, severity Severity) {
	name, path := key.Value(), shortPath(h.holder)
	in.scrambled = true
	in.explained = append(in.explained, fieldOf{h.holder, cmp.Or(h.via, name)})
	if h.via != "" {
		path = strings.TrimPrefix(path+"."+h.via, ".")
	}
	where, to := "in "+code(path), "into "+code(path)
	if path == "" {
		where, to = "at the top level", "to the top level"
	}
	f := Finding{Rule: misplacedFieldRule.Name, Severity: severity, Span: head(key), Message: code(name) + " belongs " + where}
	if severity == Information {
		f.Message = code(name) + " is taken as an entry of " + label(key.Parent()) + ", but may belong " + where
	}
	if h.via == "" && path != "" {
		f.Related = []Related{{mark(h.holder), "it belongs here"}}
	}
	if f.Fixes = moveFixes(key, h, to); f.Fixes != nil {
		f.Fixes[0].Preferred = severity == Error
	}
	in.report(f)
}
