package gotemplate

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"text/template"

	"github.com/Masterminds/sprig/v3"
)

var (
	functionsOnce sync.Once
	functionTable map[string]*function
)

// functions returns every function by its name.
func functions() map[string]*function {
	functionsOnce.Do(func() { functionTable = newFunctions() })
	return functionTable
}

// FunctionNames lists the functions that a template can call, in order.
func FunctionNames() []string { return slices.Sorted(maps.Keys(functions())) }

func newFunctions() map[string]*function {
	all := sprig.GenericFuncMap()
	delete(all, "env")
	delete(all, "expandenv")
	maps.Copy(all, map[string]any{
		"and": func(any, ...any) any { return nil }, "or": func(any, ...any) any { return nil }, "not": func(v any) bool { return !IsTrue(v) },
		"eq": equalsAny, "ne": notEqual, "lt": ordered(-1, -1), "le": ordered(-1, 0), "gt": ordered(1, 1), "ge": ordered(0, 1),
		"len": length, "index": func(any, ...any) any { return nil }, "call": call,
		"print": fmt.Sprint, "printf": fmt.Sprintf, "println": fmt.Sprintln,
		"html": template.HTMLEscaper, "js": template.JSEscaper, "urlquery": template.URLQueryEscaper,
		"include": func(string, any) any { return nil }, "tpl": func(string, any) any { return nil }, "required": func(string, any) any { return nil },
	})
	maps.Copy(all, converters())
	maps.Copy(all, fixedResults())

	table, costs := make(map[string]*function, len(all)), newCosts()
	for name, impl := range all {
		table[name] = &function{impl: impl, use: Consumed, cost: costs[name]}
		table[name].readTypes()
	}
	each := func(names string, change func(*function)) {
		for name := range strings.FieldsSeq(names) {
			change(table[name])
		}
	}
	const containers = "dict list tuple append mustAppend push mustPush prepend mustPrepend set default coalesce ternary required include tpl "
	const lookups = "index get dig hasKey unset pick omit pluck concat first mustFirst last mustLast merge mustMerge mergeOverwrite mustMergeOverwrite "
	const typeTests = "kindIs kindOf typeIs typeIsLike typeOf "
	each(containers, func(f *function) { f.carries = true })
	each("not empty all any", func(f *function) { f.testsTruth = true })
	each(containers+lookups+typeTests+"not empty all any len keys values", func(f *function) { f.shallow, f.use = true, 0 })
	each(containers+typeTests+"not empty all any", func(f *function) { f.opaque = true })
	each("index get hasKey", func(f *function) { f.byKeys = true })
	each("not", func(f *function) { f.use = Tested })
	each(typeTests, func(f *function) { f.use = TypeTested })
	each("toYaml mustToYaml toYamlPretty toJson mustToJson toPrettyJson mustToPrettyJson toRawJson mustToRawJson toToml mustToToml",
		func(f *function) { f.use = Consumed | Whole })
	each("keys values", func(f *function) { f.use = Ranged })
	each("deepCopy mustDeepCopy", func(f *function) { f.use = 0 })

	table["include"].own = func(m *Machine, at int, args []Value) Value {
		if args[0].Unknown {
			return unknown
		}
		// A name that is written out is the likelier place of a mistake.
		if rest := strings.TrimLeft(m.file.Text[at+len("include"):], " "); strings.HasPrefix(rest, `"`) {
			at = len(m.file.Text) - len(rest)
		}
		return m.include(at, fmt.Sprint(args[0].Data), args[1])
	}
	table["tpl"].own = (*Machine).tpl
	table["required"].own = (*Machine).required
	table["fail"].own = (*Machine).refuse
	table["index"].own = (*Machine).index
	table["fromYaml"].own = (*Machine).fromYAML
	each("toYaml mustToYaml", func(f *function) { f.own = (*Machine).toYAML })
	for _, name := range []string{"get", "dig", "first", "mustFirst", "last", "mustLast", "hasKey"} {
		table[name].own = looksUp(name, table[name])
	}
	for _, name := range []string{"semverCompare", "regexMatch", "regexFind", "regexReplaceAll", "mustRegexReplaceAllLiteral", "regexReplaceAllLiteral"} {
		table[name].own = remembers(name, table[name])
	}
	for _, name := range []string{"set", "unset"} {
		table[name].own = changes(name, table[name])
	}
	for _, name := range []string{"merge", "mustMerge", "mergeOverwrite", "mustMergeOverwrite"} {
		table[name].own = merges(name, table[name])
	}
	return table
}

func (m *Machine) required(at int, args []Value) Value {
	if args[1].Data == nil || args[1].Data == "" {
		return m.report(Fault{Kind: Required, Site: Site{Offset: at}, Value: args[1], Message: fmt.Sprint(args[0].Data)})
	}
	return m.result(at, "required", args, args[1].Data, false)
}

func (m *Machine) refuse(at int, args []Value) Value {
	m.report(Fault{Kind: Refused, Site: Site{Offset: at}, Value: args[0], Message: strings.TrimSpace(fmt.Sprint(args[0].Data))})
	return Value{Data: ""}
}

// looksUp wraps a function that reads a map or a list, so that its result keeps its origin.
func looksUp(name string, f *function) func(*Machine, int, []Value) Value {
	return func(m *Machine, at int, args []Value) Value {
		owner, keys := args[0], args[1:]
		if name == "dig" && len(args) > 2 {
			owner, keys = args[len(args)-1], args[:len(args)-2]
		}
		data, err := f.invoke(args)
		switch {
		case owner.Unknown && name != "hasKey":
			return unknown
		case owner.typed && name == "dig":
			return m.fail(Failed, at, Value{}, "`dig` does not take `.Values` itself: give it `.Values.AsMap`")
		case err != nil && name == "dig":
			return m.fail(WrongType, at, owner, "`dig` needs a map at each key: %v", err)
		case err != nil:
			return m.fail(WrongType, at, owner, "`%s` needs a list, but %s", name, describe(owner))
		case len(keys) == 0 && strings.HasSuffix(name, "irst"):
			return owner.item(0, data)
		case len(keys) == 0:
			return owner.item(max(lengthOf(owner.Data)-1, 0), data)
		}
		found := owner
		for _, key := range keys {
			entries, _ := found.Data.(map[string]any)
			found = found.member(fmt.Sprint(key.Data), entries[fmt.Sprint(key.Data)])
		}
		switch {
		case name == "hasKey":
			return Value{Data: data, Unknown: owner.Unknown, Call: &Call{Name: name, Args: []Value{found}}}
		case found.Data == nil && data != nil:
			return Value{Data: data, Call: &Call{Name: "default", Args: []Value{{Data: data}, found}}}
		}
		return found
	}
}

// remembers wraps a function of strings that compiles one of them on each call.
func remembers(name string, f *function) func(*Machine, int, []Value) Value {
	return func(m *Machine, at int, args []Value) Value {
		key, doubtful := [4]any{name}, false
		for i, arg := range args {
			key[i+1], doubtful = arg.Data, doubtful || arg.Unknown
		}
		if data, known := m.remembered[key]; known {
			return m.result(at, name, args, data, doubtful)
		}
		result := m.apply(at, name, f, args, doubtful)
		if result.Call != nil && m.remember(lengthOf(key[1])+lengthOf(key[2])+lengthOf(result.Data)) {
			m.remembered[key] = result.Data
		}
		return result
	}
}

// changes wraps set and unset, which change the map that they are given.
func changes(name string, f *function) func(*Machine, int, []Value) Value {
	return func(m *Machine, at int, args []Value) Value {
		m.save(args[0].Data.(map[string]any))
		if _, isText := args[len(args)-1].Data.(string); isText && name == "set" && args[2].Unknown {
			args[2].Data = AnyScalar // the map alone cannot remember it
		}
		data, err := f.invoke(args)
		if err != nil {
			return m.fail(WrongType, at, args[0], "`%s` needs a map, but %s", name, describe(args[0]))
		}
		return m.result(at, name, args, data, args[0].Unknown)
	}
}

// merges wraps a function that merges maps into its first argument.
func merges(name string, f *function) func(*Machine, int, []Value) Value {
	return func(m *Machine, at int, args []Value) Value {
		merged, doubtful := args[0].Data, args[0].Unknown
		for _, source := range args[1:] {
			into, isMap := merged.(map[string]any)
			if !isMap || !m.saveShared(at, into, source.Data.(map[string]any), 0) {
				break
			}
			var err error
			if merged, err = f.invoke([]Value{{Data: into}, {Data: source.Data}}); err != nil {
				return m.fail(Failed, at, source, "`%s` fails: %v", name, err)
			}
			doubtful = doubtful || source.Unknown
		}
		return m.result(at, name, args, merged, doubtful)
	}
}

// saveShared saves each map that a merge will change.
func (m *Machine) saveShared(at int, into, from map[string]any, depth int) bool {
	if depth > maxDataDepth {
		m.stop(at, "a value nests more than %d deep", maxDataDepth)
	}
	m.save(into)
	for key, value := range from {
		inner, isMap := value.(map[string]any)
		if own, hasMap := into[key].(map[string]any); !m.step(at, 1) || isMap && hasMap && !m.saveShared(at, own, inner, depth+1) {
			return false
		}
	}
	return !m.stopped
}
