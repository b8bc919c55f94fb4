// Package builtin holds what the API server checks in a new object of a built-in
// kind, beyond the types and the required fields that its schema has.
//
// Rules hang on Go types, so those of Container serve every workload. A real API
// server judges them, in the tests of package lint.
package builtin

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/kyaml/kyaml/schema/internal/kube"
	"github.com/kyaml/kyaml/schema/internal/verdict"
)

type (
	value = verdict.Value
	rule  = func(value)
	// fields has a rule for each of some fields of a struct. It runs only where the
	// server sees the field: not on null, nor on a zero value that is no pointer.
	fields map[string]rule
)

// A table holds the written rules of each struct.
type table map[reflect.Type]*entry

type entry struct {
	fields  fields
	whole   []rule
	ignored map[string]func(value) bool
}

// on gives a struct rules for its fields, and then rules for itself.
func on[T any](t table, f fields, whole ...rule) {
	t[reflect.TypeFor[T]()] = &entry{fields: f, whole: whole, ignored: map[string]func(value) bool{}}
}

// ignore says when the server does not look into a field of a struct that has rules.
func ignore[T any](t table, name string, when func(value) bool) {
	t[reflect.TypeFor[T]()].ignored[name] = when
}

// fieldsOf lists the fields of a struct, as JSON names them.
func fieldsOf[T any]() (names []string) {
	for member := range reflect.TypeFor[T]().Fields() {
		names = append(names, jsonName(member))
	}
	return names
}

func jsonName(member reflect.StructField) string {
	name, _, _ := strings.Cut(member.Tag.Get("json"), ",")
	return name
}

func always(value) bool { return true }

var written = sync.OnceValue(func() table {
	t := table{}
	for _, add := range [...]func(table){
		selectorRules, podRules, containerRules, envRules, resourceRules, securityRules, schedulingRules, volumeRules, driverRules,
		workloadRules, jobRules, serviceRules, endpointRules, networkRules, configRules, quotaRules, storageRules, accessRules,
		scalingRules, webhookRules, policyRules, definitionRules, clusterRules, deviceRules, flowRules,
	} {
		add(t)
	}
	return t
})

// A plan is all that is checked in one struct, with its embedded structs.
type plan struct {
	of     reflect.Type
	once   sync.Once
	fields map[string]*field
	whole  []rule
	needs  bool // it has a required field
}

type field struct {
	rules    []rule
	inner    *plan // of the value, or of its items
	many     bool  // it is a list or a map
	pointer  bool  // so the server can tell its zero value from none
	required bool
	ignored  func(value) bool
}

var plans sync.Map // a reflect.Type to its *plan

func planOf(t reflect.Type) *plan {
	p, found := plans.Load(t)
	if !found {
		p, _ = plans.LoadOrStore(t, &plan{of: t})
	}
	return p.(*plan)
}

// Check reports what the server refuses in an object of a kind.
func Check(object verdict.Value, kind *kube.Kind) {
	checkMetadata(object, kind)
	planOf(reflect.TypeOf(kind.Type).Elem()).check(object)
}

func (p *plan) read() {
	p.fields = map[string]*field{}
	p.add(p.of)
	if p.fields["metadata"] != nil {
		delete(p.fields, "status") // the server discards it
	}
	for name, f := range p.fields {
		if f.rules == nil && f.inner == nil && !f.required {
			delete(p.fields, name)
		}
	}
}

func (p *plan) add(owner reflect.Type) {
	for member := range owner.Fields() {
		switch name := jsonName(member); {
		case name == "" && member.Anonymous:
			p.add(member.Type)
		case name != "":
			p.fields[name] = newField(owner, name, member.Type)
			p.needs = p.needs || p.fields[name].required
		}
	}
	p.whole = append(p.whole, declaredUnion(owner)...)
	if e := written()[owner]; e != nil {
		for name, r := range e.fields {
			p.fields[name].rules = append(p.fields[name].rules, r)
		}
		for name, when := range e.ignored {
			p.fields[name].ignored = when
		}
		p.whole = append(p.whole, e.whole...)
	}
}

func newField(owner reflect.Type, name string, t reflect.Type) *field {
	f := &field{pointer: t.Kind() == reflect.Pointer, required: kube.FieldOf(owner, name).Required}
	if f.pointer {
		t = t.Elem()
	}
	f.rules = declared(kube.LimitsOf(owner, name), t)
	if f.many = t.Kind() == reflect.Slice || t.Kind() == reflect.Map; f.many {
		t = t.Elem()
	}
	// The schema takes "" for any enum, since most are no pointers.
	if enum := kube.EnumOf(t); enum.Closed && f.pointer {
		f.rules = append(f.rules, among(enum.Values...))
	} else if enum.Closed && f.many {
		f.rules = append(f.rules, each(among(enum.Values...)))
	}
	if t.Kind() == reflect.Struct && !slices.Contains(opaque, t.Name()) {
		f.inner = planOf(t)
	}
	return f
}

// opaque names the structs that are scalars or free-form in JSON, or have a walk of their own.
var opaque = []string{"Quantity", "IntOrString", "Time", "MicroTime", "Duration", "RawExtension", "FieldsV1", "JSONSchemaProps"}

// check works from the leaves up, so that a rule on several values knows which are at fault.
func (p *plan) check(v value) {
	if v.Peek() != verdict.Map {
		return
	}
	p.once.Do(p.read)
	type pending struct {
		*field
		value value
	}
	var buffer [16]pending
	todo := buffer[:0]
	for id, end := v.Span(); id < end; id++ {
		child := v.At(id)
		f := p.fields[child.Name()]
		if f == nil || child.Peek() <= verdict.Null || f.ignored != nil && f.isIgnored(child) {
			continue
		}
		if f.inner != nil {
			f.descend(child)
		}
		if f.rules != nil || f.required {
			todo = append(todo, pending{f, child})
		}
	}
	for _, next := range todo {
		next.apply(next.value)
	}
	for _, r := range p.whole {
		v.Apply(r)
	}
}

func (f *field) isIgnored(v value) bool {
	mark := v.Mark()
	defer v.Forget(mark)
	return f.ignored(v) || v.Mark() > mark && !v.IsSure(mark)
}

func (f *field) descend(v value) {
	if !f.many {
		f.inner.check(v)
		return
	}
	for item := range v.Each() {
		if item.Peek() == verdict.Null {
			if f.inner.once.Do(f.inner.read); f.inner.needs {
				item.Blank("")
			}
		}
		f.inner.check(item)
	}
}

func (f *field) apply(v value) {
	mark := v.Mark()
	defer v.Forget(mark)
	// An empty struct is left to its own rules.
	if !f.pointer && (f.many || v.Peek() != verdict.Map) && !v.IsSet() {
		if f.required && (f.many || f.inner == nil) {
			v.Blank("")
		}
		return
	}
	v.Forget(mark)
	v.Exists()
	for _, r := range f.rules {
		v.Apply(r)
	}
}
