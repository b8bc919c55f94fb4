package verdict

import "iter"

// A Value is a place in an object. It may be absent, and then reads as empty.
type Value struct {
	o      *Object
	at     int32 // if absent, the nearest value above that is there
	absent bool
}

// A look is one thing that the running rule has relied on.
type look struct {
	at int32
	// whole says that it relied on the value having no other children.
	whole bool
}

func (v Value) slot() *slot { return &v.o.slots[v.at] }

// see records a look at the value and returns its type, which is Null if it is absent.
func (v Value) see() Type {
	v.o.looks = append(v.o.looks, look{v.at, v.absent})
	if v.absent {
		return Null
	}
	return v.slot().kind
}

// The next methods move about, and are no look at a value.

// ID numbers a value within its object.
func (v Value) ID() int32 { return v.at }

// Release returns the minor version of Kubernetes that judges the object.
func (v Value) Release() int { return v.o.Release }

// Root returns the whole object.
func (v Value) Root() Value { return v.o.Root() }

// Parent returns the collection that holds the value.
func (v Value) Parent() Value {
	if v.absent || v.at == 0 {
		return Value{v.o, v.at, v.at == 0 && !v.absent}
	}
	return v.o.At(v.slot().parent)
}

// Name returns the key of a map's entry, or "".
func (v Value) Name() string {
	if v.absent {
		return ""
	}
	return v.slot().name
}

// Entry returns a map's value, be it null.
func (v Value) Entry(name string) Value {
	if !v.absent && v.slot().kind == Map {
		first, end := v.o.children(v.at)
		for i := end - 1; i >= first; i-- {
			if v.o.slots[i].name == name {
				return v.o.At(i)
			}
		}
	}
	return Value{v.o, v.at, true}
}

// Get returns the value at a path of fields. As for the API server, null is absent.
func (v Value) Get(path ...string) Value {
	for _, name := range path {
		holder := v.at
		if v = v.Entry(name); v.absent {
			break
		}
		if s := v.slot(); s.kind == Null {
			if v.absent = true; !v.o.isVague(v.at) {
				v.at = holder
			}
		}
	}
	return v
}

// Beside returns a field of the map that holds the value.
func (v Value) Beside(path ...string) Value { return v.Parent().Get(path...) }

// Item returns a list's item.
func (v Value) Item(index int) Value {
	if !v.absent && v.slot().kind == List {
		if first, end := v.o.children(v.at); index >= 0 && index < int(end-first) {
			return v.o.At(first + int32(index))
		}
	}
	return Value{v.o, v.at, true}
}

// Index returns an item's place in its list.
func (v Value) Index() int { return int(v.at - v.Parent().slot().first) }

// Peek returns the value's type, or Null if it is absent.
func (v Value) Peek() Type {
	if v.absent {
		return Null
	}
	return v.slot().kind
}

// Span returns the range of the IDs of a collection's children.
func (v Value) Span() (first, end int32) {
	if v.absent {
		return 0, 0
	}
	return v.o.children(v.at)
}

// At returns the value of the same object that has an ID.
func (v Value) At(id int32) Value { return v.o.At(id) }

// Each visits the entries or items, each on its own: what a rule saw of one has
// no bearing on the next, or on what follows the loop.
func (v Value) Each() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		first, end := v.Span()
		mark := v.Mark()
		for i := first; i < end && yield(v.o.At(i)); i++ {
			v.Forget(mark)
		}
	}
}

// The next methods are looks.

// All visits the entries or items, for a conclusion about them together.
func (v Value) All() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		first, end := v.Span()
		for i := first; i < end; i++ {
			if !yield(v.o.At(i)) {
				return
			}
		}
		v.Len()
	}
}

// Len returns the number of entries or items.
func (v Value) Len() int {
	v.o.looks = append(v.o.looks, look{v.at, true})
	first, end := v.Span()
	return int(end - first)
}

// Type returns the value's type, or Null if it is absent.
func (v Value) Type() Type { return v.see() }

// Exists reports whether the value is there, and is not null.
func (v Value) Exists() bool { return v.see() != Null }

// Has reports whether the value at a path exists.
func (v Value) Has(path ...string) bool { return v.Get(path...).Exists() }

// IsSet reports whether the value is there, and is not empty, false or zero.
func (v Value) IsSet() bool {
	switch v.see() {
	case Null:
		return false
	case String:
		return v.RawText() != ""
	case Integer, Float:
		return v.RawNumber() != 0
	case Boolean:
		return v.RawBool()
	case Map, List:
		first, end := v.Span()
		return first < end || v.Len() > 0
	}
	return true
}

// Text returns a string, or else "".
func (v Value) Text() string {
	if v.see() != String {
		return ""
	}
	return v.RawText()
}

// Number returns a number, or else 0.
func (v Value) Number() float64 {
	if kind := v.see(); kind != Integer && kind != Float {
		return 0
	}
	return v.RawNumber()
}

// Int returns a whole number, or else 0.
func (v Value) Int() int64 { return int64(v.Number()) }

// IsTrue reports whether the value is true.
func (v Value) IsTrue() bool { return v.see() == Boolean && v.RawBool() }

// IsFalse reports whether the value is written, as false.
func (v Value) IsFalse() bool { return v.see() == Boolean && !v.RawBool() }

// Decode returns the value as decoded JSON.
func (v Value) Decode() any {
	switch v.see() {
	case String:
		return v.RawText()
	case Integer, Float:
		return v.RawNumber()
	case Boolean:
		return v.RawBool()
	case Map:
		entries := map[string]any{}
		for entry := range v.All() {
			entries[entry.Name()] = entry.Decode()
		}
		return entries
	case List:
		items := []any{}
		for item := range v.All() {
			items = append(items, item.Decode())
		}
		return items
	}
	return nil
}

// RawText returns the text of a String, and records no look.
func (v Value) RawText() string {
	if node := v.slot().node; node < 0 {
		return v.o.defaults[^node].(string)
	}
	return v.o.source.Text(v.slot().node)
}

// RawNumber returns the value of an Integer or a Float, and records no look.
func (v Value) RawNumber() float64 {
	if node := v.slot().node; node < 0 {
		return v.o.defaults[^node].(float64)
	}
	return v.o.source.Number(v.slot().node)
}

// RawBool returns the value of a Boolean, and records no look.
func (v Value) RawBool() bool {
	if node := v.slot().node; node < 0 {
		return v.o.defaults[^node].(bool)
	}
	return v.o.source.Bool(v.slot().node)
}

// IsVague reports whether a string's text, or the set of a collection's children, may change.
func (v Value) IsVague() bool { return v.o.isVague(v.at) }

func (o *Object) isVague(at int32) bool {
	s := &o.slots[at]
	if !s.asked {
		s.asked, s.vague = true, s.node >= 0 && o.source.IsVague(s.node)
	}
	return s.vague
}

// Skipped reports whether the value is known to be sound, and so needs no check.
// Rules on the values around it may still read it. The digest stands for its text.
func (v Value) Skipped() (digest uint64, skipped bool) {
	if v.Peek() != Map || v.IsDefault() {
		return 0, false
	}
	return v.o.source.Skipped(v.slot().node)
}

// IsDefault reports whether the value is not written, but comes from a default.
func (v Value) IsDefault() bool { return v.slot().node < 0 }

// Node returns the source's number for the value or for its key. For a default it
// is that of the nearest written value above.
func (v Value) Node(ofKey bool) int32 {
	for v.IsDefault() {
		v, ofKey = v.Parent(), false
	}
	if ofKey {
		return v.slot().key
	}
	return v.slot().node
}
