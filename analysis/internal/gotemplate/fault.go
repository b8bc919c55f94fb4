package gotemplate

import (
	"fmt"
	"reflect"
	"slices"
)

// A FaultKind says what went wrong in a template.
type FaultKind uint8

// The kinds of fault. Helm stops at those before JoinedLines, and goes on without a word at the rest.
const (
	Syntax FaultKind = iota
	UnknownFunction
	UnknownTemplate
	NoMap     // a field of something that is not set
	WrongType // of Value
	Failed    // any other error of a function
	Required  // Value is not set
	Refused   // by fail
	PastLimit
	JoinedLines
	MissingSeparator
	PrintedCollection // a map or a list in Go's own notation
)

// A Fault is one thing that went wrong.
type Fault struct {
	Kind FaultKind
	Site
	Message string
	Name    string // of the unknown function or template
	Value   Value  // what the action could not work with
	Guard   *Guard
	// Callers holds the actions that led to Site, the outermost first.
	Callers []Site
	// Template is the text that Site is in, where tpl was given that.
	Template Value
}

// maxFaults bounds what one run records, as a loop may repeat a fault.
const maxFaults = 200

// report records a fault, and returns what stands in for the result.
func (m *Machine) report(f Fault) Value {
	f.Site = Site{m.file, f.Offset}
	m.effects++
	isKnown := func(other Fault) bool {
		return other.Site == f.Site && other.Kind == f.Kind && other.Value.Place == f.Value.Place
	}
	if f.Kind == PastLimit || !m.stopped && len(m.faults) < maxFaults && !slices.ContainsFunc(m.faults, isKnown) {
		f.Guard, f.Callers, f.Template = m.guard, slices.Clone(m.callers), m.source
		m.faults = append(m.faults, f)
	}
	return unknown
}

// fail reports an error about a value, unless that only stands in for another.
func (m *Machine) fail(kind FaultKind, at int, about Value, format string, args ...any) Value {
	if about.Unknown {
		return unknown
	}
	return m.report(Fault{Kind: kind, Site: Site{Offset: at}, Value: about, Message: fmt.Sprintf(format, args...)})
}

// describe names a value and says what it is, as in "`.Values.tag` is a number".
func describe(v Value) string {
	name := "this value"
	if place := v.Source().Place; place != nil {
		name = "`" + place.String() + "`"
	}
	if v.Data == nil {
		return name + " is not set"
	}
	return name + " is " + TypeName(v.Data)
}

// TypeName says what kind of value something is, as in "a list".
func TypeName(data any) string {
	if data == nil {
		return "null"
	}
	return typeName(reflect.TypeOf(data))
}

func typeName(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "a boolean"
	case reflect.Map:
		return "a map"
	case reflect.Slice:
		return "a list"
	case reflect.Float64:
		return "a number"
	case reflect.Int, reflect.Int64, reflect.Uint32:
		return "an integer"
	}
	return "an object"
}
