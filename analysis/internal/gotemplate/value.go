package gotemplate

import (
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"text/template"
)

// A Value is what an expression gives, with where it came from.
type Value struct {
	Data  any
	Place *Place // set if it is one of the release's values
	Call  *Call  // set if a function or a template made it
	// Unknown says that the value depends on a stand-in.
	Unknown bool

	typed    bool // it is .Values itself, which in Helm is a map of a type of its own
	boxed    bool // a nil that was taken out of a map or a list: Go refuses its fields
	constant bool // a number that is written in the action, and so fits any numeric type
}

// A Call is one use of a function.
type Call struct {
	Name string
	Args []Value // of and and or, only those that were looked at

	file   *File   // the file that .Files.Get gave
	pieces []piece // of what a template printed
}

// A StandIn takes the place of a value that is not known. It is true, has
// every field, and holds one item.
type StandIn string

// The stand-ins. Their text is valid as most names are.
const (
	AnyScalar StandIn = "stand-in"
	AnyMap    StandIn = "stand-in-map"
	AnyList   StandIn = "stand-in-list"
)

var unknown = Value{Data: AnyScalar, Unknown: true}

func isStandIn(data any) bool {
	_, is := data.(StandIn)
	return is
}

// IsTrue reports whether if takes data as true.
func IsTrue(data any) bool {
	switch data := data.(type) {
	case nil:
		return false
	case bool:
		return data
	case string:
		return data != ""
	case map[string]any:
		return len(data) > 0
	case []any:
		return len(data) > 0
	}
	truth, _ := template.IsTrue(data)
	return truth
}

// A Use is a set of things that templates did with a value.
type Use uint8

// The uses.
const (
	Tested     Use = 1 << iota // as a condition
	TypeTested                 // by kindIs and the like
	Consumed                   // printed, compared or given to a function
	Whole                      // printed with all that it holds
	Ranged                     // gone through, so that its keys are free
)

// A Place is a path in the values of a release. One path has one Place, which
// exists once a template has asked for it.
type Place struct {
	Parent *Place
	Step   any // a key, or the index of an item
	Use    Use

	keys  map[string]*Place
	items map[int]*Place
}

// Key returns the place of a map's value.
func (p *Place) Key(key string) *Place { return childOf(p, &p.keys, key) }

// Item returns the place of a list's item.
func (p *Place) Item(index int) *Place { return childOf(p, &p.items, index) }

func childOf[K comparable](p *Place, children *map[K]*Place, step K) *Place {
	child := (*children)[step]
	if child == nil {
		if *children == nil {
			*children = map[K]*Place{}
		}
		child = &Place{Parent: p, Step: step}
		(*children)[step] = child
	}
	return child
}

// Below returns the place at a path of keys and indexes.
func (p *Place) Below(path []any) *Place {
	for _, step := range path {
		if index, isIndex := step.(int); isIndex {
			p = p.Item(index)
		} else {
			p = p.Key(fmt.Sprint(step))
		}
	}
	return p
}

// Keys returns the places of the keys that have been asked for. The caller must not change them.
func (p *Place) Keys() map[string]*Place { return p.keys }

// Path returns the keys and indexes that lead to the place.
func (p *Place) Path() []any {
	var path []any
	for ; p.Parent != nil; p = p.Parent {
		path = append(path, p.Step)
	}
	slices.Reverse(path)
	return path
}

// Holds reports whether other is p or lies below it.
func (p *Place) Holds(other *Place) bool {
	for other != nil && other != p {
		other = other.Parent
	}
	return other != nil
}

var plainKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w-]+$`) })

// String spells the path as in image.tag or hosts[0].
func (p *Place) String() string {
	if p.Parent == nil {
		return ".Values"
	}
	var text strings.Builder
	for _, step := range p.Path() {
		if key, isKey := step.(string); isKey && plainKey().MatchString(key) {
			text.WriteString("." + key)
		} else {
			fmt.Fprintf(&text, "[%#v]", step)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

// Values returns what a template gets as .Values.
func Values(data map[string]any, at *Place) Value { return Value{Data: data, Place: at, typed: true} }

// Dict returns a map whose values remember where they came from. It takes keys and values in turn.
func Dict(pairs ...Value) Value {
	data := make(map[string]any, len(pairs)/2)
	for i := 0; i < len(pairs); i += 2 {
		data[pairs[i].Data.(string)] = pairs[i+1].Data
	}
	return Value{Data: data, Call: &Call{Name: "dict", Args: pairs}}
}

// maxSearch bounds each search through the calls that made a value.
const maxSearch = 64

// Source returns the value that v was chosen from by default, or and the like, or else v.
func (v Value) Source() Value {
	for steps := 0; v.Call != nil && steps < maxSearch; steps++ {
		args := v.Call.Args
		switch v.Call.Name {
		case "and", "or", "required":
			v = args[len(args)-1]
		case "default":
			if v = args[0]; len(args) > 1 && IsTrue(args[1].Data) {
				v = args[1]
			}
		case "coalesce":
			at := slices.IndexFunc(args, func(arg Value) bool { return IsTrue(arg.Data) })
			if at < 0 {
				return v
			}
			v = args[at]
		case "ternary":
			if v = args[1]; args[2].Data == true {
				v = args[0]
			}
		default:
			return v
		}
	}
	return v
}

// member returns the value of a key, whose data is known, with where it came from.
func (v Value) member(key string, data any) Value {
	found := Value{Data: data, Unknown: v.Unknown}
	for steps := 0; steps < maxSearch && v.Place == nil && v.Call != nil; steps++ {
		if v = v.Source(); v.Call == nil {
			break
		}
		args := v.Call.Args
		if v.Call.Name == "dict" || v.Call.Name == "set" {
			for i := len(args) - 2; i >= 0; i -= 2 {
				if name, _ := args[i].Data.(string); name == key && isSame(args[i+1].Data, data) {
					found = args[i+1]
					// A template may have put a plain map in the place of .Values.
					was, _ := found.Data.(map[string]any)
					now, _ := data.(map[string]any)
					found.typed = found.typed && addressOf(was) == addressOf(now)
					found.Data, found.constant = data, false
					return found
				}
			}
		}
		if v.Call.Name == "dict" {
			break
		}
		v = holderOf(args, key, data)
	}
	if v.Place != nil {
		found.Place = v.Place.Key(key)
	}
	// One that has been through toYaml and fromYaml is only its text.
	if isStandIn(data) || data == string(AnyScalar) {
		found.Unknown = true
	} else if data == nil && found.Unknown {
		found.Data = AnyScalar
	}
	return found
}

// holderOf picks the map that a function such as merge took a key from.
func holderOf(args []Value, key string, data any) Value {
	var holder Value
	for _, arg := range args {
		m, isMap := arg.Data.(map[string]any)
		if !isMap || !isSame(m[key], data) {
			continue
		}
		// A merge fills its first argument, so a later one that has the key is the likelier source.
		if holder.Data == nil || len(m) > 0 && (arg.Place != nil || arg.Call != nil) {
			holder = arg
		}
	}
	return holder
}

// item is [Value.member] for a list.
func (v Value) item(index int, data any) Value {
	found := Value{Data: data, Unknown: v.Unknown || isStandIn(data)}
	for steps := 0; steps < maxSearch; steps++ {
		if v = v.Source(); v.Place != nil {
			found.Place = v.Place.Item(index)
		}
		if v.Call == nil {
			break
		}
		args := v.Call.Args
		switch v.Call.Name {
		case "list", "tuple":
			if index < len(args) {
				found = args[index]
				found.Data, found.constant = data, false
			}
			return found
		case "concat":
			for len(args) > 1 && index >= lengthOf(args[0].Data) {
				index, args = index-lengthOf(args[0].Data), args[1:]
			}
		case "append":
			if index == lengthOf(args[0].Data) {
				return args[1]
			}
		case "deepCopy":
		default:
			return found
		}
		v = args[0]
	}
	return found
}

func lengthOf(data any) int {
	switch v := reflect.ValueOf(data); v.Kind() {
	case reflect.Map, reflect.Slice, reflect.String:
		return v.Len()
	}
	return -1
}

// isSame compares scalars. Of anything else it compares only the type, since that may be a copy.
func isSame(a, b any) bool {
	switch a.(type) {
	case nil, string, bool, float64, int, int64:
		return a == b
	}
	return reflect.TypeOf(a) == reflect.TypeOf(b)
}

// note records a use of the values that v consists of.
func (v Value) note(use Use) {
	if v.Place == nil && v.Call == nil {
		return
	}
	budget := maxSearch
	v.noteWithin(use, &budget)
}

func (v Value) noteWithin(use Use, budget *int) {
	*budget--
	if v = v.Source(); v.Place != nil {
		v.Place.Use |= use
	}
	if v.Call == nil || use&(Whole|Ranged) == 0 || *budget < 0 {
		return
	}
	if _, isText := v.Data.(string); !isText {
		for _, arg := range v.Call.Args {
			arg.noteWithin(use, budget)
		}
	}
}

// Inputs calls visit for each of the release's values that v was made from or
// decided by, and for each such call of .Capabilities.APIVersions.Has.
func (v Value) Inputs(visit func(Value)) {
	seen := map[*Call]bool{}
	var walk func(Value)
	walk = func(v Value) {
		if v.Place != nil || v.Call != nil && v.Call.Name == ".Has" {
			visit(v)
		}
		if v.Call == nil || seen[v.Call] || len(seen) > maxSearch*maxSearch {
			return
		}
		seen[v.Call] = true
		for _, p := range v.Call.pieces {
			walk(p.value)
		}
		for i, arg := range v.Call.Args {
			if v.Call.Name != "include" && (v.Call.Name != "tpl" || i == 0) {
				walk(arg)
			}
		}
	}
	walk(v)
}

// Tests lists the conditions that a template met while it printed v.
func (v Value) Tests() []Value {
	if v.Call == nil {
		return nil
	}
	var tests []Value
	for _, p := range v.Call.pieces {
		if p.kind == taken || p.kind == skipped {
			tests = append(tests, p.value)
		}
	}
	return tests
}
