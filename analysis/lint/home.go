package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/typing"
	"github.com/kyaml/kyaml/schema"
)

// A home is where a field belongs: a map or a null, or if via is set the
// innermost of the maps of those names that the holder has yet to get.
type home struct {
	holder   syntax.Node
	via      []string
	up, down int // the maps to leave and to enter on the way there
}

func (h home) isNext() bool   { return h.up+h.down == 1 && h.via == nil }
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
	var nearby []syntax.Node
	var visit func(n, skipped syntax.Node, up, down int)
	visit = func(n, skipped syntax.Node, up, down int) {
		if visits--; visits < 0 || n == skipped || down > mostDown || up+down > mostSteps || typing.At(in.file, n) == nil {
			return
		}
		if n != from && n.Kind() == syntax.Map && (down == 0 && up <= 2 || up == 0 && down <= 2) {
			nearby = append(nearby, n)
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
		if homes := in.absentHomes(from, key); len(homes) == 1 {
			return homes[0], true
		}
	}
	if !found {
		var homes []home
		for _, holder := range nearby {
			homes = append(homes, in.absentHomes(holder, key)...)
		}
		if len(homes) == 1 {
			return homes[0], true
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
	return place.Names(name) && in.mostlyFits(value, place.Field(name))
}

// mostlyFits reports whether a value has a place's type, and some of its fields.
func (in *inspection) mostlyFits(value syntax.Node, place *schema.Schema) bool {
	misfits := 0
	for _, problem := range in.subject.Try(value, place) {
		switch n := in.doc.Node(int(problem.Node)); {
		case n == value && (problem.Fault == schema.WrongType || problem.Fault == schema.NotListed):
			return false
		case problem.Fault == schema.UnknownField && n.Parent() == value:
			misfits++
		}
	}
	return misfits == 0 || misfits < value.Len()
}

// absentHomes lists the maps that a holder could have to hold a field. It looks
// deeper only through the wrappers of a pod, which people leave out.
func (in *inspection) absentHomes(holder, key syntax.Node) (homes []home) {
	const mostWrappers = 4
	var visit func(place *schema.Schema, via []string)
	visit = func(place *schema.Schema, via []string) {
		for _, name := range place.FieldNames() {
			isWrapper := name == "spec" || name == "template" || name == "jobTemplate"
			if via == nil && (name == "status" || holder.Lookup(name).Exists()) || via != nil && !isWrapper {
				continue
			}
			if field, via := place.Field(name), append(slices.Clip(via), name); in.takes(field, key.Value(), key.Parent().After(key)) {
				homes = append(homes, home{holder: holder, via: via, down: len(via)})
			} else if isWrapper && len(via) < mostWrappers {
				visit(field, via)
			}
		}
	}
	if !holder.Templated() {
		visit(typing.At(in.file, holder), nil)
	}
	return homes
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
