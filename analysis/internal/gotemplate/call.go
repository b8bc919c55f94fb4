package gotemplate

import (
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
)

// A function is one that templates can call.
type function struct {
	impl any
	// own replaces impl, which then only gives the types of the arguments.
	own func(m *Machine, at int, args []Value) Value
	// cost, if set, bounds the bytes that a call would make, before it is made.
	cost func(args []Value) float64
	// shallow says that the function does not look into nested maps and lists.
	shallow bool
	// opaque says that it does not look into maps at all, and byKeys that it looks only
	// along the keys that follow its first argument.
	opaque, byKeys bool
	// carries says that it passes stand-ins on, and that its result does not depend on what they are.
	carries bool
	// testsTruth says that it only asks whether values are empty, which a stand-in is not.
	testsTruth bool
	use        Use // what it does with the values that it is given

	params   []reflect.Type // the last is for all the rest, if variadic
	variadic bool
}

func (f *function) readTypes() {
	t := reflect.TypeOf(f.impl)
	f.params, f.variadic = slices.Collect(t.Ins()), t.IsVariadic()
	if last := len(f.params) - 1; f.variadic {
		f.params[last] = f.params[last].Elem()
	}
}

func (m *Machine) arguments(in *invocation) []Value {
	args := make([]Value, len(in.args), in.count())
	for i, node := range in.args {
		args[i] = m.operand(node, in.dot)
	}
	if in.isPiped {
		args = append(args, in.piped)
	}
	return args
}

func (m *Machine) callNamed(at int, name string, in *invocation) Value {
	f := functions()[name]
	switch {
	case f == nil: // the file's own fault
		return unknown
	case (name == "and" || name == "or") && in.count() > 0:
		return m.shortCircuit(name, in)
	}
	return m.call(at, name, f, m.arguments(in))
}

func (m *Machine) shortCircuit(name string, in *invocation) Value {
	args := make([]Value, 0, in.count())
	for i := range in.count() {
		if i < len(in.args) {
			args = append(args, m.operand(in.args[i], in.dot))
		} else {
			args = append(args, in.piped)
		}
		if args[i].note(Tested); IsTrue(args[i].Data) == (name == "or") {
			break
		}
	}
	m.bytes += callSize * len(args)
	last := args[len(args)-1]
	return Value{Data: last.Data, Unknown: last.Unknown, Call: &Call{Name: name, Args: args}}
}

func (m *Machine) callMethod(at int, owner Value, name string, method any, in *invocation) Value {
	f := &function{impl: method, use: Consumed}
	f.readTypes()
	args := m.arguments(in)
	result := m.call(at, "."+name, f, args)
	result.Unknown = result.Unknown || owner.Unknown
	if _, isFiles := owner.Data.(Files); isFiles && name == "Get" && result.Call != nil && owner.Call != nil {
		if dir, _ := owner.Call.Args[0].Data.(string); dir != "" && owner.Call.Name == filesName {
			result.Call.file = &File{Path: filepath.Join(dir, fmt.Sprint(args[0].Data)), Text: fmt.Sprint(result.Data)}
		}
	}
	return result
}

func (m *Machine) call(at int, name string, f *function, args []Value) Value {
	if wanted := len(f.params); len(args) != wanted && (!f.variadic || len(args) < wanted-1) {
		if f.variadic {
			return m.fail(Failed, at, Value{}, "`%s` needs at least %s, and gets %d", name, countArguments(wanted-1), len(args))
		}
		return m.fail(Failed, at, Value{}, "`%s` needs %s, and gets %d", name, countArguments(wanted), len(args))
	}
	doubtful := false
	for i := range args {
		args[i].note(f.use)
		doubtful = doubtful || args[i].Unknown
		if wanted := f.params[min(i, len(f.params)-1)]; !fit(&args[i], wanted) {
			return m.wrongArgument(at, name, args[i], wanted)
		}
		isKey := name == "dict" && i%2 == 0 // any value is printed to make one
		if (!f.shallow || isKey) && !m.canWalk(at, args[i].Data) {
			return unknown
		}
		if f.byKeys && i == 0 {
			m.readPath(args[0].Data, args[1:])
		} else if !f.opaque || isKey {
			m.readWhole(args[i].Data)
		}
	}
	if !m.spend(at, callSize*(len(args)+1)) || f.cost != nil && !m.canAfford(at, name, f.cost(args)) {
		return unknown
	}
	if f.own != nil {
		return f.own(m, at, args)
	}
	return m.apply(at, name, f, args, doubtful)
}

func (m *Machine) apply(at int, name string, f *function, args []Value, doubtful bool) Value {
	data, err := f.invoke(args)
	if err != nil {
		about := Value{Unknown: doubtful}
		if i := slices.IndexFunc(args, func(arg Value) bool { return arg.Source().Place != nil }); i >= 0 && !doubtful {
			about = args[i]
		}
		return m.fail(Failed, at, about, "`%s` fails: %v", name, err)
	}
	return m.result(at, name, args, data, doubtful && !f.carries)
}

func (m *Machine) result(at int, name string, args []Value, data any, doubtful bool) Value {
	size := 0
	switch data := data.(type) {
	case string:
		size = len(data)
	case bool, nil:
	default:
		if !slices.Contains([]string{"default", "coalesce", "ternary", "set", "unset", "required"}, name) {
			size = max(lengthOf(data), 0) * itemSize
		}
	}
	if strings.HasPrefix(name, "from") || strings.HasPrefix(name, "mustFrom") || strings.HasSuffix(name, "eepCopy") {
		size = sizeOf(data, 0, maxBytes) // these share nothing with their arguments
	}
	m.spend(at, size)
	v := Value{Data: data, Unknown: doubtful, Call: &Call{Name: name, Args: args}}
	v.Unknown = v.Source().Unknown
	return v
}

func countArguments(n int) string {
	if n == 1 {
		return "1 argument"
	}
	return fmt.Sprintf("%d arguments", n)
}

func (m *Machine) wrongArgument(at int, name string, arg Value, wanted reflect.Type) Value {
	cure := ""
	if _, isNumber := arg.Data.(float64); isNumber && wanted.Kind() == reflect.Int {
		cure = ": put it through `int`"
	} else if isNumber && wanted.Kind() == reflect.String {
		cure = ": put it through `toString`"
	}
	return m.fail(WrongType, at, arg, "`%s` needs %s, but %s%s", name, typeName(wanted), describe(arg), cure)
}

var (
	anyType    = reflect.TypeFor[any]()
	stringType = reflect.TypeFor[string]()
	mapType    = reflect.TypeFor[map[string]any]()
)

// fit reports whether Go passes a value as a type, and converts it where Go does.
func fit(v *Value, wanted reflect.Type) bool {
	if wanted == anyType {
		return true
	}
	have := reflect.TypeOf(v.Data)
	switch {
	case have == wanted:
	case have == nil:
		if v.boxed || wanted.Kind() != reflect.Map && wanted.Kind() != reflect.Slice && wanted.Kind() != reflect.Pointer {
			return false
		}
		v.Data = reflect.Zero(wanted).Interface()
	case isStandIn(v.Data) && wanted == stringType:
		v.Data = string(AnyScalar)
	case isStandIn(v.Data) && wanted == mapType:
		v.Data = map[string]any{}
	case v.constant && wanted.Kind() != reflect.String && have.ConvertibleTo(wanted):
		converted := reflect.ValueOf(v.Data).Convert(wanted)
		if converted.Convert(have).Interface() != v.Data {
			return false
		}
		v.Data = converted.Interface()
	case have.AssignableTo(wanted):
		v.Data = reflect.ValueOf(v.Data).Convert(wanted).Interface()
	case have.Kind() == reflect.Pointer && have.Elem() == wanted:
		v.Data = reflect.ValueOf(v.Data).Elem().Interface()
	default:
		return false
	}
	return true
}

// invoke calls the function with arguments that fit it. Sprig reports many errors by panicking.
func (f *function) invoke(args []Value) (result any, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%s", strings.TrimPrefix(fmt.Sprint(cause), "runtime error: "))
		}
	}()
	data := make([]any, len(args))
	for i, arg := range args {
		if data[i] = arg.Data; arg.Unknown && !f.carries && !f.testsTruth {
			data[i] = sample(arg.Data)
		}
	}
	// The commonest types do without reflection.
	switch impl := f.impl.(type) {
	case func(int, string) string:
		return impl(data[0].(int), data[1].(string)), nil
	case func(string, string) string:
		return impl(data[0].(string), data[1].(string)), nil
	case func(string, string) bool:
		return impl(data[0].(string), data[1].(string)), nil
	case func(string, string, string) string:
		return impl(data[0].(string), data[1].(string), data[2].(string)), nil
	case func(string, ...any) string:
		return impl(data[0].(string), data[1:]...), nil
	case func(...any) string:
		return impl(data...), nil
	case func(...any) map[string]any:
		return impl(data...), nil
	case func(any, ...any) any:
		return impl(data[0], data[1:]...), nil
	case func(any) bool:
		return impl(data[0]), nil
	case func(any, ...any) (bool, error):
		return impl(data[0], data[1:]...)
	}
	in := make([]reflect.Value, len(data))
	for i := range data {
		if in[i] = reflect.ValueOf(data[i]); data[i] == nil {
			in[i] = reflect.Zero(anyType)
		}
	}
	out := reflect.ValueOf(f.impl).Call(in)
	if len(out) == 2 && out[1].Kind() == reflect.Interface && !out[1].IsNil() {
		err, _ = out[1].Interface().(error)
	}
	return out[0].Interface(), err
}

// sample returns plain data of a stand-in's kind.
func sample(data any) any {
	switch data {
	case AnyScalar:
		return string(AnyScalar)
	case AnyMap:
		return map[string]any{}
	case AnyList:
		return []any{}
	}
	return data
}
