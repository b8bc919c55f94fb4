package gotemplate

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
)

// These are the functions that text/template has itself and does not export.

func length(v any) (int, error) {
	if n := lengthOf(v); n >= 0 {
		return n, nil
	}
	return 0, fmt.Errorf("%s has no length", TypeName(v))
}

func call(any, ...any) (any, error) { return nil, errors.New("a chart has no function values") }

// basic returns a scalar in the widest type of its kind, or nil for anything else.
func basic(data any) any {
	switch data.(type) {
	case string, bool, float64, int64, nil:
		return data
	}
	switch v := reflect.ValueOf(data); {
	case v.CanInt():
		return v.Int()
	case v.CanUint():
		return int64(v.Uint())
	case v.Kind() == reflect.String:
		return v.String()
	}
	return nil
}

func mismatch(a, b any) error {
	if names := TypeName(a) + TypeName(b); names == "a numberan integer" || names == "an integera number" {
		return errors.New("a number from a values file is never an integer: put it through `int` to compare it with one")
	}
	return fmt.Errorf("%s cannot be compared with %s", TypeName(a), TypeName(b))
}

func equalsAny(a any, others ...any) (bool, error) {
	if len(others) == 0 {
		return false, errors.New("it needs two values to compare")
	}
	for _, b := range others {
		x, y := basic(a), basic(b)
		switch {
		case a == nil || b == nil:
			if isNil(a) && isNil(b) {
				return true, nil
			}
			continue
		case x == nil && y == nil && reflect.TypeOf(a).Kind() == reflect.TypeOf(b).Kind() && (isNil(a) || isNil(b)):
			x, y = isNil(a), isNil(b)
		case x == nil && y == nil && reflect.TypeOf(a) == reflect.TypeOf(b) && reflect.TypeOf(a).Comparable():
			x, y = a, b
		case x == nil || reflect.TypeOf(x) != reflect.TypeOf(y):
			return false, mismatch(a, b)
		}
		if x == y {
			return true, nil
		}
	}
	return false, nil
}

func isNil(data any) bool {
	switch v := reflect.ValueOf(data); v.Kind() {
	case reflect.Map, reflect.Slice, reflect.Pointer:
		return v.IsNil()
	}
	return data == nil
}

func notEqual(a, b any) (bool, error) {
	equal, err := equalsAny(a, b)
	return !equal, err
}

// ordered returns the test that a comparison gives a result between two bounds.
func ordered(least, most int) func(a, b any) (bool, error) {
	return func(a, b any) (bool, error) {
		x, y := basic(a), basic(b)
		if reflect.TypeOf(x) != reflect.TypeOf(y) {
			return false, mismatch(a, b)
		}
		var order int
		switch x := x.(type) {
		case int64:
			order = cmp.Compare(x, y.(int64))
		case float64:
			order = cmp.Compare(x, y.(float64))
		case string:
			order = cmp.Compare(x, y.(string))
		default:
			return false, mismatch(a, b)
		}
		return least <= order && order <= most, nil
	}
}

func (m *Machine) index(at int, args []Value) Value {
	owner := args[0]
	if owner.Data == nil {
		return m.fail(NoMap, at, owner, "`index` has nothing to look in, because %s", describe(owner))
	}
	for _, key := range args[1:] {
		key.note(Consumed)
		name, isName := basic(key.Data).(string)
		position, isPosition := basic(key.Data).(int64)
		switch v := reflect.ValueOf(owner.Data); {
		case isStandIn(owner.Data) || key.Unknown:
			return unknown
		case owner.Data == nil:
			return m.fail(NoMap, at, owner, "`index` has nothing to look in, because %s", describe(owner))
		case v.Kind() == reflect.Map && isName:
			owner = entryOf(owner, name)
		case v.Kind() == reflect.Map:
			return m.fail(WrongType, at, key, "`index` needs a string for a map's key, but %s", describe(key))
		case v.Kind() != reflect.Slice && v.Kind() != reflect.String || !isPosition:
			return m.fail(WrongType, at, owner, "`index` cannot look up %s, because %s", TypeName(key.Data), describe(owner))
		case position < 0 || position >= int64(v.Len()):
			return m.fail(Failed, at, owner, "`index` finds no item %d among %d", position, v.Len())
		default:
			owner = owner.item(int(position), v.Index(int(position)).Interface())
		}
	}
	return owner
}
