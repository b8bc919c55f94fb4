package gotemplate

import (
	"maps"
	"reflect"
	"slices"
	"unsafe"
)

// Reads lists what a run looked at of the maps that [Machine.Watch] was given.
// Maps are known by their address, as a value may lose its [Place] on the way.
type Reads []read

// A read is of one key of a map, or of all that the map holds.
type read struct {
	from  unsafe.Pointer
	key   string
	whole bool
}

// A watch follows the runs of one rendering.
type watch struct {
	given     map[unsafe.Pointer]bool // nil if nothing is watched
	reads     Reads
	firstRead int // of the current run
	altered   bool
}

func addressOf(data map[string]any) unsafe.Pointer { return reflect.ValueOf(data).UnsafePointer() }

// Watch has the runs until [Machine.Undo] record what they read of an object.
func (m *Machine) Watch(root map[string]any) {
	m.watch = watch{given: map[unsafe.Pointer]bool{}}
	var add func(data any)
	add = func(data any) {
		switch data := data.(type) {
		case map[string]any:
			if at := addressOf(data); !m.given[at] {
				m.given[at] = true
				for _, value := range data {
					add(value)
				}
			}
		case []any:
			for _, item := range data {
				add(item)
			}
		}
	}
	add(root)
}

// Reads returns what the last run read of the watched object.
func (m *Machine) Reads() Reads { return slices.Clip(m.reads[m.firstRead:]) }

// Altered reports whether a run has changed the watched object, or read more
// than is recorded. From then on, what a template reads does not tell what it prints.
func (m *Machine) Altered() bool { return m.altered }

const mostReads = 1 << 20

func (m *Machine) record(reads ...read) {
	if m.altered = m.altered || len(m.reads)+len(reads) > mostReads; m.given != nil && !m.altered {
		m.reads = append(m.reads, reads...)
	}
}

// readPath records that keys are looked up, each in the value of the one before.
func (m *Machine) readPath(data any, keys []Value) {
	for _, key := range keys {
		entries, isMap := data.(map[string]any)
		name, isName := key.Data.(string)
		if !isMap || !isName {
			m.readWhole(data)
			return
		}
		m.record(read{from: addressOf(entries), key: name})
		data = entries[name]
	}
}

// readWhole records that anything in a value may be looked at.
func (m *Machine) readWhole(data any) {
	if m.given != nil {
		budget := maxDataDepth // a value may hold itself
		m.readWithin(data, &budget)
	}
}

func (m *Machine) readWithin(data any, budget *int) {
	switch data := data.(type) {
	case map[string]any:
		if at := addressOf(data); m.given[at] {
			m.record(read{from: at, whole: true})
		} else if m.descend(budget) {
			for _, value := range data {
				m.readWithin(value, budget)
			}
		}
	case []any:
		for i := 0; i < len(data) && (i > 0 || m.descend(budget)); i++ {
			m.readWithin(data[i], budget)
		}
	case [][]any: // of chunk
		for _, items := range data {
			m.readWithin(items, budget)
		}
	}
}

func (m *Machine) descend(budget *int) bool {
	*budget--
	m.altered = m.altered || *budget < 0
	return !m.altered
}

// Changes holds the reads of one object that give something else in another.
type Changes map[read]bool

// Compare returns how an object differs from one that was watched.
func Compare(watched, other map[string]any) Changes {
	c := Changes{}
	c.compare(watched, other)
	return c
}

func (c Changes) compare(old, now map[string]any) (same bool) {
	at, shared := addressOf(old), 0
	same = true
	for key, was := range old {
		is, has := now[key]
		if has {
			shared++
		}
		wasMap, wasOne := was.(map[string]any)
		isMap, isOne := is.(map[string]any)
		// Whoever gets a map can tell whether it is empty. To learn more takes a read of its own.
		if wasOne && isOne && len(wasMap) > 0 && len(isMap) > 0 {
			same = c.compare(wasMap, isMap) && same
		} else if !has || !isEqual(was, is) {
			c[read{from: at, key: key}], same = true, false
		}
	}
	if shared < len(now) {
		for key := range now {
			if _, had := old[key]; !had {
				c[read{from: at, key: key}], same = true, false
			}
		}
	}
	if !same {
		c[read{from: at, whole: true}] = true
	}
	return same
}

func isEqual(a, b any) bool {
	switch a := a.(type) {
	case nil, string, bool, float64:
		return a == b
	case []any:
		b, isList := b.([]any)
		return isList && (a == nil) == (b == nil) && slices.EqualFunc(a, b, isEqual)
	case map[string]any:
		b, isMap := b.(map[string]any)
		return isMap && (a == nil) == (b == nil) && maps.EqualFunc(a, b, isEqual)
	}
	return reflect.DeepEqual(a, b)
}

// Reach reports whether a run that made some reads could go otherwise.
func (c Changes) Reach(reads Reads) bool {
	return slices.ContainsFunc(reads, func(r read) bool { return c[r] })
}
