package verdict

import (
	"encoding/json"
	"slices"
	"strconv"
)

// A Set finds the values that repeat an earlier one.
type Set[K comparable] struct {
	few  [8]member[K] // most lists are short, and need no map
	size int
	many map[K]Value
}

type member[K comparable] struct {
	key K
	at  Value
}

// Add reports at if its key has been added before. It leaves out a key that rests
// on something unknown since the mark.
func (s *Set[K]) Add(key K, at Value, since Mark, detail string) {
	earlier, repeated := s.many[key]
	if i := slices.IndexFunc(s.few[:s.size], func(m member[K]) bool { return m.key == key }); i >= 0 {
		earlier, repeated = s.few[i].at, true
	}
	switch {
	case repeated:
		mark := at.Mark()
		earlier.see()
		at.Report(Finding{Fault: Duplicate, Detail: detail, Grounds: []Value{earlier}})
		at.Forget(mark)
	case (at.Peek() >= Map || at.Mark() > since+1) && !at.IsSure(since): // a lone scalar is looked at again if it is repeated
	case s.size < len(s.few):
		s.few[s.size] = member[K]{key, at}
		s.size++
	case s.many == nil:
		s.many = map[K]Value{key: at}
	default:
		s.many[key] = at
	}
}

// Key spells equal values alike.
func (v Value) Key() string {
	switch v.Peek() {
	case String:
		return `"` + v.Text()
	case Integer:
		return strconv.FormatInt(v.Int(), 10)
	}
	text, _ := json.Marshal(v.Decode())
	return string(text)
}
