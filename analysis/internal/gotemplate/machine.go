package gotemplate

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"text/template/parse"
	"unsafe"
)

// A Machine runs the templates of one chart. It is not safe for concurrent use.
type Machine struct {
	// Templates holds what can be run and included.
	Templates Set
	// OnBranch, if set, hears of each if, with and range in a file.
	OnBranch func(*Guard)
	// OnPrint, if set, hears what each action prints.
	OnPrint func(Site, string)

	ctx context.Context
	allowance
	watch
	faults []Fault
	saved  map[unsafe.Pointer]savedMap
	// included holds what named templates printed for a root object, until a map is changed.
	included map[inclusion]included
	// effects counts what makes a template's text unfit to be used again.
	effects int
	root    *Call

	// These say where the run is.
	file      *File
	source    Value // the text that tpl is running, if it is
	inner     []Set // what the texts of tpl define
	variables []variable
	guard     *Guard
	callers   []Site
	depth     int

	// Nested templates print to the end of these, and take their part off again.
	out    []byte
	pieces []piece
	start  int // of the current template's text in out

	// These outlast a run.
	parsed     map[string]*File // the texts of tpl
	remembered map[[4]any]any   // results, by function and arguments
	kept       int              // the bytes in those two
}

type inclusion struct {
	name string
	root *Call
}

type included struct {
	text  Value
	reads Reads
}

type variable struct {
	name  string
	value Value
}

// A Guard is one decision of an if, a with or a range.
type Guard struct {
	Branch *parse.BranchNode
	Test   Value
	Taken  bool
	Outer  *Guard // the decision that led here, across templates

	level int // the number of templates around it
}

// Tests lists the conditions that lead to a guard, from its own outwards.
func (g *Guard) Tests() (tests []Value) {
	for ; g != nil; g = g.Outer {
		tests = append(tests, g.Test)
	}
	return tests
}

// NewMachine returns a machine that stops when ctx is done.
func NewMachine(ctx context.Context) *Machine {
	return &Machine{ctx: ctx, parsed: map[string]*File{}, remembered: map[[4]any]any{}, saved: map[unsafe.Pointer]savedMap{}, included: map[inclusion]included{}}
}

// Run runs one template, and returns its text as a value that can be traced. It
// goes on after a fault, with a stand-in for what the action would have given.
func (m *Machine) Run(name string, dot Value) (Value, []Fault) {
	d, found := m.Templates[name]
	if !found || m.stopped {
		return Value{Data: ""}, nil
	}
	m.faults, m.file, m.root, m.firstRead = nil, d.file, dot.Call, len(m.reads)
	output := m.capture("include", d, dot, nil)
	if !m.canParse(output.Data.(string)) {
		return Value{Data: ""}, m.faults
	}
	return withoutNoValue(output), m.faults
}

// Undo undoes what templates did to the maps that they were given.
func (m *Machine) Undo() {
	for _, s := range m.saved {
		clear(s.changed)
		maps.Copy(s.changed, s.was)
	}
	clear(m.saved)
	m.watch = watch{}
	clear(m.included)
}

type savedMap struct{ changed, was map[string]any }

// save keeps a map's entries for [Machine.Undo].
func (m *Machine) save(data map[string]any) {
	m.effects++
	clear(m.included)
	id := addressOf(data)
	m.altered = m.altered || m.given[id]
	if _, known := m.saved[id]; !known && data != nil {
		m.saved[id] = savedMap{data, maps.Clone(data)}
		m.bytes += len(data) * entrySize
	}
}

// capture runs a template and returns what it prints.
func (m *Machine) capture(function string, d definition, dot Value, args []Value) Value {
	file, start, firstPiece, variables := m.file, m.start, len(m.pieces), m.variables
	m.file, m.start = d.file, len(m.out)
	dot.boxed = false // a template that is given nil has no dot, and Go lets it ask that for fields
	// The callee's variables go after the caller's, which it cannot see.
	m.variables = variables[len(variables):]
	m.variables = append(m.variables, variable{"$", dot})
	m.list(d.root, dot)

	result := Value{Data: string(m.out[m.start:]), Call: &Call{Name: function, Args: args, pieces: slices.Clone(m.pieces[firstPiece:])}}
	result.Unknown = slices.ContainsFunc(result.Call.pieces, func(p piece) bool { return p.kind == printed && p.value.Unknown })
	m.out, m.pieces = m.out[:m.start], m.pieces[:firstPiece]
	m.file, m.start, m.variables = file, start, variables
	return result
}

// include runs a named template.
func (m *Machine) include(at int, name string, dot Value) Value {
	d, found := m.Templates[name]
	for _, set := range m.inner {
		if own, has := set[name]; has {
			d, found = own, true
		}
	}
	if !found {
		m.report(Fault{Kind: UnknownTemplate, Site: Site{Offset: at}, Name: name, Message: fmt.Sprintf("No template is named `%s`", name)})
		return Value{Data: "", Unknown: true} // it may be a subchart's, and no text is valid in more places
	}
	key := inclusion{name, dot.Call}
	if known, isKnown := m.included[key]; isKnown && len(m.inner) == 0 {
		m.record(known.reads...)
		return known.text
	}
	source, effects, firstRead := m.source, m.effects, len(m.reads)
	m.source = Value{}
	result := m.enter(at, "include", d, dot, nil)
	if m.source = source; dot.Call == m.root && m.root != nil && m.effects == effects && len(m.inner) == 0 {
		m.included[key] = included{result, m.reads[firstRead:]}
	}
	return result
}

func (m *Machine) enter(at int, function string, d definition, dot Value, args []Value) Value {
	if len(m.callers) >= maxIncludes {
		return m.stop(at, "templates include each other more than %d deep", maxIncludes)
	}
	m.callers = append(m.callers, Site{m.file, at})
	result := m.capture(function, d, dot, args)
	m.callers = m.callers[:len(m.callers)-1]
	return result
}

// tpl runs a string as a template.
func (m *Machine) tpl(at int, args []Value) Value {
	text := fmt.Sprint(args[0].Data)
	if !strings.Contains(text, "{{") {
		return withoutNoValue(Value{Data: text, Unknown: args[0].Unknown, Call: &Call{Name: "tpl", Args: args}})
	}
	f := m.parsed[text]
	if f == nil {
		if !m.spend(at, len(text)*parsedSize) {
			return unknown
		}
		if f = Parse("", text); m.remember(len(text) * parsedSize) {
			m.parsed[text] = f
		}
	}
	source, inner := m.source, m.inner
	defer func() { m.source, m.inner = source, inner }()
	m.source = args[0]
	if len(f.Faults) > 0 && !args[0].Unknown {
		file := m.file
		m.file, m.callers = f, append(m.callers, Site{file, at})
		m.report(f.Faults[0])
		m.file, m.callers = file, m.callers[:len(m.callers)-1]
	}
	if len(f.Faults) > 0 || f.trees[rootName] == nil {
		return unknown
	}
	if len(f.trees) > 1 {
		m.inner = append(m.inner, Set{})
		m.inner[len(inner)].Add(rootName, f)
	}
	result := m.enter(at, "tpl", definition{f, f.trees[rootName].Root}, args[1], args)
	result.Unknown = result.Unknown || args[0].Unknown
	return withoutNoValue(result)
}

// A flow says how a list of nodes ended.
type flow uint8

const (
	goOn flow = iota
	nextItem
	leaveLoop
)

func (m *Machine) list(list *parse.ListNode, dot Value) flow {
	if list == nil {
		return goOn
	}
	if m.depth++; m.depth > maxNesting {
		m.stop(int(list.Pos), "blocks nest more than %d deep", maxNesting)
	}
	end := goOn
	for _, node := range list.Nodes {
		if end != goOn || !m.step(int(node.Position()), 1) {
			break
		}
		switch n := node.(type) {
		case *parse.TextNode:
			m.text(n)
		case *parse.ActionNode:
			if v := m.pipeline(n.Pipe, dot); len(n.Pipe.Decl) == 0 {
				m.print(int(n.Pos), v)
			}
		case *parse.IfNode:
			end = m.branch(&n.BranchNode, dot)
		case *parse.WithNode:
			end = m.branch(&n.BranchNode, dot)
		case *parse.RangeNode:
			end = m.branch(&n.BranchNode, dot)
		case *parse.TemplateNode:
			m.print(int(n.Pos), m.include(int(n.Pos), n.Name, m.pipeline(n.Pipe, dot)))
		case *parse.BreakNode:
			end = leaveLoop
		case *parse.ContinueNode:
			end = nextItem
		}
	}
	m.depth--
	return end
}

func (m *Machine) branch(n *parse.BranchNode, dot Value) flow {
	scope, outer := len(m.variables), m.guard
	test := m.pipeline(n.Pipe, dot)
	guard := &Guard{Branch: n, Test: test, Taken: IsTrue(test.Data), Outer: outer, level: len(m.callers)}
	if n.NodeType == parse.NodeRange {
		guard.Taken = m.hasItems(n, test)
	} else {
		test.note(Tested)
	}
	if m.OnBranch != nil && m.source.Data == nil {
		m.OnBranch(guard)
	}
	m.guard = guard
	end := goOn
	switch {
	case !guard.Taken:
		m.add(skipped, int(n.Pos), test)
		end = m.list(n.ElseList, dot)
	case n.NodeType == parse.NodeRange:
		m.add(taken, int(n.Pos), test)
		m.loop(n, test)
	case n.NodeType == parse.NodeWith:
		dot = test
		fallthrough
	default:
		m.add(taken, int(n.Pos), test)
		end = m.list(n.List, dot)
	}
	m.variables, m.guard = m.variables[:scope], outer
	return end
}

func (m *Machine) hasItems(n *parse.BranchNode, over Value) bool {
	switch v := reflect.ValueOf(over.Data); {
	case isStandIn(over.Data):
		return true
	case v.Kind() == reflect.Map || v.Kind() == reflect.Slice:
		return v.Len() > 0
	case v.CanInt() && len(n.Pipe.Decl) < 2:
		return v.Int() > 0
	case over.Data != nil:
		m.fail(WrongType, int(n.Pipe.Pos), over, "`range` needs a list or a map, but %s", describe(over))
	}
	return false
}

func (m *Machine) loop(n *parse.BranchNode, over Value) {
	over.note(Consumed | Ranged)
	m.readWhole(over.Data)
	scope, names := len(m.variables), n.Pipe.Decl
	objects := objectCounter{from: len(m.out)}
	visit := func(key, item Value) bool {
		item.boxed = item.Data == nil
		for i, name := range names {
			if i == len(names)-1 {
				key = item
			}
			m.assign(name, key)
		}
		end := m.list(n.List, item)
		m.variables = m.variables[:scope]
		objects.count(m)
		return end != leaveLoop && m.step(int(n.Pos), 1)
	}
	switch v := reflect.ValueOf(over.Data); {
	case over.Data == AnyMap:
		visit(unknown, unknown)
	case isStandIn(over.Data):
		visit(Value{Data: 0, Unknown: true}, unknown)
	case v.Kind() == reflect.Slice:
		for i := range v.Len() {
			if !visit(Value{Data: i}, over.item(i, v.Index(i).Interface())) {
				break
			}
		}
	case v.Kind() == reflect.Map:
		entries := make(map[string]any, v.Len())
		for all := v.MapRange(); all.Next(); {
			entries[all.Key().String()] = all.Value().Interface()
		}
		m.step(int(n.Pos), len(entries))
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			if !visit(Value{Data: key}, over.member(key, entries[key])) {
				break
			}
		}
	default:
		for i := range v.Int() {
			if !visit(Value{}, Value{Data: reflect.ValueOf(i).Convert(v.Type()).Interface()}) {
				break
			}
		}
	}
	objects.finish(m, n, over)
}
