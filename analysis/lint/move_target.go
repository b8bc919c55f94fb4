package lint

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/typing"
	"github.com/kyaml/kyaml/schema"
)

// A moveTarget is the map in which a misplaced field belongs.
type moveTarget struct {
	holder syntax.Node // a map, or a null that becomes one
	// missing names the maps to create inside holder, outermost first. The field goes in the last.
	missing  []string
	up, down int // how many maps the field leaves and enters
}

func (t moveTarget) isAdjacent() bool { return t.up+t.down == 1 && t.missing == nil }
func (t moveTarget) isParent() bool   { return t.up == 1 && t.down == 0 }

// findMoveTarget looks outward from a field for the nearest map that has room for it.
func (in *inspection) findMoveTarget(key syntax.Node) (best moveTarget, found bool) {
	const mostUp, mostDown, mostSteps = 4, 3, 4
	from, visits := key.Parent(), 500
	// Of two targets equally far, the one that starts last before the field wins.
	gap := func(target moveTarget) int {
		if distance := key.Span().Start - target.holder.Span().Start; distance >= 0 {
			return distance
		}
		return len(in.doc.Text()) + target.holder.Span().Start
	}
	var nearby []syntax.Node
	var visit func(n, skipped syntax.Node, up, down int)
	visit = func(n, skipped syntax.Node, up, down int) {
		tooFar := down > mostDown || up+down > mostSteps
		if visits--; visits < 0 || n == skipped || tooFar || typing.At(in.file, n) == nil {
			return
		}
		if inLine := up == 0 || down == 0; inLine && up+down <= 2 && n != from && n.Kind() == syntax.Map {
			nearby = append(nearby, n)
		}
		target := moveTarget{holder: n, up: up, down: down}
		isNearer := !found || cmp.Or(cmp.Compare(up+down, best.up+best.down), cmp.Compare(gap(target), gap(best))) < 0
		if isNearer && n != from && in.hasRoom(n, key) {
			best, found = target, true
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
		if targets := in.missingTargets(from, key); len(targets) == 1 {
			return targets[0], true
		}
	}
	if !found {
		var targets []moveTarget
		for _, holder := range nearby {
			// A volume has one source, so a field of one never belongs in a second.
			if name := typing.At(in.file, holder).TypeName(); holder != from.Parent() || name != "Volume" && name != "PersistentVolumeSpec" {
				targets = append(targets, in.missingTargets(holder, key)...)
			}
		}
		if len(targets) == 1 {
			return targets[0], true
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

// missingTargets lists the maps, not yet written in holder, whose schemas have the
// field. It looks deeper only through the wrappers of a pod, which people leave out.
func (in *inspection) missingTargets(holder, key syntax.Node) (targets []moveTarget) {
	const mostWrappers = 4
	var visit func(place *schema.Schema, path []string)
	visit = func(place *schema.Schema, path []string) {
		for _, name := range place.FieldNames() {
			isWrapper := name == "spec" || name == "template" || name == "jobTemplate"
			if path == nil && (name == "status" || holder.Lookup(name).Exists()) || path != nil && !isWrapper {
				continue
			}
			if field, path := place.Field(name), append(slices.Clip(path), name); in.takes(field, key.Value(), key.Parent().After(key)) {
				targets = append(targets, moveTarget{holder: holder, missing: path, down: len(path)})
			} else if isWrapper && len(path) < mostWrappers {
				visit(field, path)
			}
		}
	}
	if !holder.Templated() {
		visit(typing.At(in.file, holder), nil)
	}
	return targets
}

// freeMapBefore finds a free-form map, such as labels, above the field, with only
// other unknown fields in between.
func (in *inspection) freeMapBefore(key syntax.Node, around *schema.Schema) (moveTarget, bool) {
	value := key.Previous()
	for value.Exists() && !around.Names(value.Key().Value()) {
		value = value.Key().Previous()
	}
	if value.Kind() != syntax.Map && !value.IsEmpty() || value.Templated() || value.Lookup(key.Value()).Exists() {
		return moveTarget{}, false
	}
	place := typing.At(in.file, value)
	field := place.Field(key.Value())
	fits := field != nil && len(place.FieldNames()) == 0 && len(in.subject.Try(key.Parent().After(key), field)) == 0
	return moveTarget{holder: value, down: 1}, fits
}
