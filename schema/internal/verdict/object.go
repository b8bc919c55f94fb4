// Package verdict lets a rule read a Kubernetes object and report on it, without
// a thought for what is not known yet.
//
// Each look at a [Value] is recorded. When the rule then reports, that record
// decides: the finding is dropped if the rule saw a placeholder or a value that
// is already at fault, and is marked incomplete if it relied on an absence.
package verdict

import (
	"maps"
	"slices"
	"sync"
)

// A Type is the JSON type of a value.
type Type uint8

// The types. Unknown is that of a placeholder.
const (
	Unknown Type = iota
	Null
	String
	Integer
	Float
	Boolean
	Map
	List
)

// A Source holds the values of an object, by its own numbers, which are not negative.
type Source interface {
	// AddChildren calls [Object.Add] for each entry or item of a collection.
	AddChildren(o *Object, node int32)
	// IsVague reports whether a string's text, or the set of a collection's children, may change.
	IsVague(node int32) bool
	// Skipped is as for [Value.Skipped].
	Skipped(node int32) (digest uint64, skipped bool)
	Text(node int32) string
	Number(node int32) float64
	Bool(node int32) bool
}

// An Object is a value and all below it, read from its source as far as needed.
// A value that an alias brings to two places is here twice.
type Object struct {
	Release  int // the minor version of Kubernetes
	Findings []Finding
	// Exhausted says that the object is past its limit, so that parts of it are unknown.
	Exhausted bool

	source   Source
	slots    []slot
	limit    int
	defaults []any // by the complement of a slot's node
	looks    []look
	doubt    int // the index in looks from which nothing is reported, plus 1
	missing  map[fieldOf]bool
}

type slot struct {
	name         string
	key, node    int32
	parent       int32
	first, count int32 // of the children; first is 0 until they are read
	kind         Type
	faulty       bool // it has a finding
	strayed      bool // it is a map with a field that it should not have
	lacking      bool // it is a map that is asked for a field
	vague, asked bool
}

type fieldOf struct {
	holder int32
	name   string
}

var objects = sync.Pool{New: func() any { return new(Object) }}

// New returns the object at a node of a source. It reads at most limit values.
func New(source Source, node int32, kind Type, limit int) *Object {
	o := objects.Get().(*Object)
	o.source, o.limit = source, limit
	o.slots = append(o.slots, slot{node: node, kind: kind, parent: -1})
	return o
}

// Close ends the use of the object and of its values.
func (o *Object) Close() {
	const mostKept = 1 << 16
	if cap(o.slots) <= mostKept {
		clear(o.slots) // the names would keep a document's text alive
		*o = Object{slots: o.slots[:0], looks: o.looks[:0]}
		objects.Put(o)
	}
}

// Add takes the next child from a source. An item has no name and no key.
func (o *Object) Add(name string, key, node int32, kind Type) {
	if len(o.slots) >= o.limit && kind >= Map {
		kind, o.Exhausted = Unknown, true
	}
	o.slots = append(o.slots, slot{name: name, key: key, node: node, kind: kind})
}

// Root returns the whole object.
func (o *Object) Root() Value { return Value{o: o} }

// At returns the value with an [Value.ID].
func (o *Object) At(id int32) Value { return Value{o: o, at: id} }

// children returns the range of a value's children in slots.
func (o *Object) children(at int32) (first, end int32) {
	s := &o.slots[at]
	if s.first == 0 && s.kind >= Map {
		first := len(o.slots)
		if s.node >= 0 {
			o.source.AddChildren(o, s.node)
		} else {
			o.addDefaults(o.defaults[^s.node])
		}
		s = o.adopt(at, first)
	}
	return s.first, s.first + s.count
}

// adopt makes the slots from first on the children of a value.
func (o *Object) adopt(at int32, first int) *slot {
	for i := first; i < len(o.slots); i++ {
		o.slots[i].parent = at
	}
	s := &o.slots[at]
	s.first, s.count = int32(first), int32(len(o.slots)-first)
	return s
}

func (o *Object) addDefaults(collection any) {
	entries, _ := collection.(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		o.addDefault(name, entries[name])
	}
	items, _ := collection.([]any)
	for _, item := range items {
		o.addDefault("", item)
	}
}

func (o *Object) addDefault(name string, value any) {
	kind := Null
	switch value := value.(type) {
	case string:
		kind = String
	case bool:
		kind = Boolean
	case map[string]any:
		kind = Map
	case []any:
		kind = List
	case float64:
		if kind = Float; value == float64(int64(value)) {
			kind = Integer
		}
	}
	o.Add(name, -1, ^int32(len(o.defaults)), kind)
	o.defaults = append(o.defaults, value)
}

// A Default is the decoded JSON that a field takes when it is left out.
type Default struct {
	Name  string
	Value any
}

// Complete takes out of a map the entries that drop picks, and adds the defaults
// of the fields that it then lacks. It must come before any use of those entries.
func (v Value) Complete(drop func(entry Value) bool, defaults []Default) {
	o := v.o
	first, end := o.children(v.at)
	start := len(o.slots)
	for i := first; i < end; i++ {
		if !drop(o.At(i)) {
			o.slots = append(o.slots, o.slots[i])
		}
	}
	kept := o.slots[start:]
	for _, d := range defaults {
		if !slices.ContainsFunc(kept, func(s slot) bool { return s.name == d.Name }) {
			o.addDefault(d.Name, d.Value)
		}
	}
	if len(kept) == int(end-first) && len(o.slots) == start+len(kept) {
		clear(o.slots[start:])
		o.slots = o.slots[:start]
		return
	}
	o.adopt(v.at, start)
}
