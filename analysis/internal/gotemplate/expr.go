package gotemplate

import (
	"reflect"
	"strings"
	"text/template/parse"
)

func (m *Machine) pipeline(pipe *parse.PipeNode, dot Value) Value {
	if pipe == nil {
		return Value{}
	}
	var v Value
	for i, command := range pipe.Cmds {
		v = m.command(command.Args[0], &invocation{command.Args[1:], v, i > 0, dot})
		v.boxed, v.constant = false, false
	}
	for _, name := range pipe.Decl {
		if pipe.IsAssign {
			m.assign(name, v)
		} else {
			m.variables = append(m.variables, variable{name.Ident[0], v})
		}
	}
	return v
}

func (m *Machine) variable(n *parse.VariableNode) *Value {
	for i := len(m.variables) - 1; i >= 0; i-- {
		if m.variables[i].name == n.Ident[0] {
			return &m.variables[i].value
		}
	}
	missing := m.fail(Failed, int(n.Pos), Value{}, "The variable `%s` is not declared here", n.Ident[0])
	return &missing
}

func (m *Machine) assign(n *parse.VariableNode, v Value) { *m.variable(n) = v }

// An invocation is what follows an operand: its arguments, and the value that is piped into it.
type invocation struct {
	args    []parse.Node
	piped   Value
	isPiped bool
	dot     Value
}

func (in *invocation) count() int {
	if in.isPiped {
		return len(in.args) + 1
	}
	return len(in.args)
}

func (m *Machine) command(operand parse.Node, in *invocation) Value {
	dot, at := in.dot, int(operand.Position())
	var fields []string
	var v Value
	switch n := operand.(type) {
	case *parse.IdentifierNode:
		return m.callNamed(at, n.Ident, in)
	case *parse.FieldNode:
		v, fields = dot, n.Ident
	case *parse.VariableNode:
		v, fields = *m.variable(n), n.Ident[1:]
	case *parse.ChainNode:
		v, fields = m.operand(n.Node, dot), n.Field
	case *parse.NilNode:
		return m.fail(Failed, at, Value{}, "`nil` cannot stand by itself")
	default:
		v = m.operand(operand, dot)
	}
	if len(fields) == 0 && in.count() > 0 {
		return m.fail(Failed, at, Value{}, "`%s` is no function, so it takes no arguments", shorten([]byte(operand.String())))
	}
	for i, name := range fields {
		if i > 0 && v.boxed && v.Source().Place == nil {
			return m.fail(NoMap, at, v, "There is no `.%s`, because `.%s` is not set", name, fields[i-1])
		}
		if i < len(fields)-1 {
			v = m.field(at, v, name, &invocation{})
		} else {
			v = m.field(at, v, name, in)
		}
	}
	return v
}

func (m *Machine) operand(node parse.Node, dot Value) Value {
	switch n := node.(type) {
	case *parse.DotNode:
		return dot
	case *parse.StringNode:
		return Value{Data: n.Text}
	case *parse.BoolNode:
		return Value{Data: n.True}
	case *parse.NilNode:
		return Value{}
	case *parse.NumberNode:
		isWhole := n.Text[0] == '\'' || !strings.ContainsAny(n.Text, ".eEpP") || strings.HasPrefix(strings.ToLower(n.Text), "0x")
		if n.IsInt && isWhole {
			return Value{Data: int(n.Int64), constant: true}
		}
		return Value{Data: n.Float64, constant: true}
	case *parse.PipeNode:
		if m.depth++; m.depth > maxNesting {
			m.stop(int(n.Pos), "blocks nest more than %d deep", maxNesting)
		}
		v := unknown
		if !m.stopped {
			v = m.pipeline(n, dot)
		}
		m.depth--
		return v
	}
	return m.command(node, &invocation{dot: dot})
}

func (m *Machine) field(at int, owner Value, name string, in *invocation) Value {
	switch data := owner.Data.(type) {
	case map[string]any:
		found, has := data[name]
		m.record(read{from: addressOf(data), key: name})
		if name == "Template" { // the one part of the root that changes from file to file
			m.effects++
		}
		if !has && name == "AsMap" && owner.typed {
			return Value{Data: data, Place: owner.Place}
		}
		if in.count() > 0 {
			return m.fail(Failed, at, Value{}, "`.%s` is no function, so it takes no arguments", name)
		}
		v := owner.member(name, found)
		v.boxed = v.Data == nil
		return v
	case StandIn:
		return unknown
	case nil:
		if owner.boxed {
			return m.fail(NoMap, at, owner, "There is no `.%s`, because %s", name, describe(owner))
		}
		return owner.member(name, nil)
	}
	if method := methodOf(owner.Data, name); method != nil {
		return m.callMethod(at, owner, name, method, in)
	}
	v := reflect.Indirect(reflect.ValueOf(owner.Data))
	switch {
	case in.count() > 0:
	case v.Kind() == reflect.Struct:
		if f, has := v.Type().FieldByName(name); has && f.IsExported() {
			return Value{Data: v.FieldByIndex(f.Index).Interface(), Unknown: owner.Unknown}
		}
	case v.Kind() == reflect.Map:
		return entryOf(owner, name)
	}
	if v.Kind() == reflect.Struct {
		return m.fail(Failed, at, owner, "This object has no `.%s`", name)
	}
	return m.fail(WrongType, at, owner, "There is no `.%s`, because %s", name, describe(owner))
}

// entryOf returns the value of a key in any type of map.
func entryOf(owner Value, key string) Value {
	if data, isPlain := owner.Data.(map[string]any); isPlain {
		return owner.member(key, data[key])
	}
	v := reflect.ValueOf(owner.Data)
	found := v.MapIndex(reflect.ValueOf(key))
	if !found.IsValid() {
		found = reflect.Zero(v.Type().Elem())
	}
	return Value{Data: found.Interface(), Unknown: owner.Unknown}
}
