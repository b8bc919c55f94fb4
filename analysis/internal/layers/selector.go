package layers

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/kyaml/kyaml/analysis/internal/typo"
)

// A condition is one field of a selector.
type condition struct {
	Node
	field string
	holds func(*Object) bool
}

// SelectorFields lists the fields of a selector that name an object, most telling first.
var SelectorFields = []string{"kind", "name", "namespace", "group", "version"}

// field returns one of [SelectorFields], or the apiVersion.
func (id ID) field(name string) (value string) {
	switch name {
	case "kind":
		value = id.Kind
	case "name":
		value = id.Name
	case "namespace":
		value = id.key().Namespace
	case "group":
		value, _ = id.GroupVersion()
	case "version":
		_, value = id.GroupVersion()
	case "apiVersion":
		value = id.APIVersion
	}
	return value
}

// Values returns all that a selector's field may say to match the object.
func (o *Object) Values(field string) []string {
	var values []string
	for _, id := range o.IDs {
		if value := id.field(field); value != noNamespace && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

// is reports whether a value is among the object's [Object.Values].
func (o *Object) is(field, value string) bool {
	return slices.ContainsFunc(o.IDs, func(id ID) bool { return id.field(field) == value })
}

// ValuesOf is [Object.Values] for many objects.
func ValuesOf(objects []*Object, field string) []string {
	var values []string
	for _, o := range objects {
		values = append(values, o.Values(field)...)
	}
	slices.Sort(values)
	return slices.DeleteFunc(slices.Compact(values), func(value string) bool { return value == "" })
}

// conditionsOf reads a selector. A field that cannot be read holds for all, and is the library's to refuse.
func conditionsOf(selector Node, patterns bool) []condition {
	var conditions []condition
	for _, field := range SelectorFields {
		n := selector.Field(field)
		want := n.Value()
		if want == "" || n.IsNull() {
			continue
		}
		holds := func(o *Object) bool { return o.is(field, want) }
		if patterns && regexp.QuoteMeta(want) != want {
			pattern, err := regexp.Compile("^(?:" + want + ")$")
			holds = func(o *Object) bool { return err != nil || slices.ContainsFunc(o.Values(field), pattern.MatchString) }
		}
		conditions = append(conditions, condition{n, field, holds})
	}
	for _, field := range []string{"labelSelector", "annotationSelector"} {
		n := selector.Field(field)
		if wanted, err := labels.Parse(n.Value()); err == nil && !wanted.Empty() {
			conditions = append(conditions, condition{n, field, func(o *Object) bool {
				if field == "labelSelector" {
					return wanted.Matches(labels.Set(o.labels))
				}
				return wanted.Matches(labels.Set(o.annotations))
			}})
		}
	}
	return conditions
}

// identityOf returns the conditions that a patch with no target stands for.
func identityOf(patch Node) []condition {
	id := IDOf(patch).key()
	var conditions []condition
	for _, c := range []condition{
		{Node: patch.Get("kind"), field: "kind"}, {Node: patch.Get("metadata", "name"), field: "name"},
		{Node: patch.Get("apiVersion"), field: "apiVersion"},
	} {
		want := c.Value()
		c.Node, c.holds = c.Or(patch), func(o *Object) bool { return o.is(c.field, want) }
		conditions = append(conditions, c)
	}
	return append(conditions, condition{patch.Get("metadata", "namespace").Or(patch.Get("metadata")), "namespace", func(o *Object) bool { return o.had(id) }})
}

func (o *Object) had(id ID) bool {
	return slices.ContainsFunc(o.IDs, func(own ID) bool { return own.key() == id.key() })
}

func filter(objects []*Object, conditions ...condition) []*Object {
	var kept []*Object
	for _, o := range objects {
		if !slices.ContainsFunc(conditions, func(c condition) bool { return !c.holds(o) }) {
			kept = append(kept, o)
		}
	}
	return kept
}

// Select returns the objects that a patch's target matches, if the given field is left aside.
func Select(objects []*Object, target Node, without string) []*Object {
	return filter(objects, slices.DeleteFunc(conditionsOf(target, true), func(c condition) bool { return c.field == without })...)
}

// mayMatch reports whether an object whose identity was not followed could meet the conditions.
func (s *scope) mayMatch(conditions []condition) bool {
	return slices.ContainsFunc(s.objects, func(o *Object) bool {
		return o.renamed && (len(conditions) == 0 || conditions[0].field != "kind" || conditions[0].holds(o))
	})
}

// unmatched is the fault of a target that Kustomize skips. One with no name may be a rule for whichever objects come.
func (s *scope) unmatched(target Node, conditions []condition, lead string) *Fault {
	fault := s.noMatch(UnmatchedEntry, target, conditions, lead)
	blamesLabels := slices.ContainsFunc(conditions, func(c condition) bool {
		return strings.HasSuffix(c.field, "Selector") && c.Place() == fault.Place
	})
	fault.Mild = target.Field("name").Value() == "" && fault.Near == "" && (blamesLabels || s.layer.component)
	return fault
}

// noMatch puts a fault on the first condition that leaves no object. The message starts with lead.
func (s *scope) noMatch(rule string, entry Node, conditions []condition, lead string) *Fault {
	if gone := filter(s.deleted, conditions...); len(gone) > 0 {
		return NewFault(rule, entry.Field("name").Or(entry.Get("metadata", "name")).Or(entry), lead+", as an earlier patch deletes "+gone[0].ID().String()).
			relate(gone[0].deletion, "that patch")
	}
	// A condition that is the only obstacle is the likeliest slip.
	blamed, left := -1, s.objects
	for i := range conditions {
		others := filter(s.objects, slices.Delete(slices.Clone(conditions), i, i+1)...)
		if len(others) > 0 && NewFault(rule, entry, "").suggestName(conditions[i].Value(), ValuesOf(others, conditions[i].field)).Near != "" {
			blamed, left = i, others
			break
		}
	}
	for i := 0; blamed < 0 && i < len(conditions); i++ {
		if kept := filter(left, conditions[i]); len(kept) > 0 {
			left = kept
		} else {
			blamed = i
		}
	}
	if blamed < 0 {
		return NewFault(rule, entry, lead+": the build has no objects here")
	}
	c, kind := conditions[blamed], "object"
	if kinds := ValuesOf(left, "kind"); len(kinds) == 1 && c.field != "kind" && conditions[0].field == "kind" {
		kind = kinds[0]
	}
	values := ValuesOf(left, c.field)
	fault := NewFault(rule, c.Node, lead+", as ")
	switch {
	case c.field == "kind":
		fault.Message += "the build has no " + Code(c.Value())
		if len(left) < len(s.objects) && slices.Contains(ValuesOf(s.objects, "kind"), c.Value()) {
			fault.Message += " of that name"
		}
	case c.field == "name":
		fault.Message += "no " + kind + " is named " + Code(c.Value())
	case strings.HasSuffix(c.field, "Selector"):
		fault.Message += "no " + kind + " has " + Code(c.Value())
		return respellSelector(fault, c, left)
	case len(left) == 1:
		return differs(fault, c, left[0], values)
	default:
		fault.Message += "no such " + kind + " has the " + c.field + " " + Code(c.Value())
	}
	return fault.suggestName(c.Value(), values)
}

// respellSelector offers a label or an annotation of the objects for a word of the selector that is a typo of it.
func respellSelector(fault *Fault, c condition, objects []*Object) *Fault {
	var known []string
	for _, o := range objects {
		pairs := o.annotations
		if c.field == "labelSelector" {
			pairs = o.labels
		}
		known = slices.AppendSeq(slices.AppendSeq(known, maps.Keys(pairs)), maps.Values(pairs))
	}
	slices.Sort(known)
	for word := range strings.FieldsFuncSeq(c.Value(), func(r rune) bool { return strings.ContainsRune(" ,=!()", r) }) {
		if near, found := typo.NearestName(word, known); found && !slices.Contains(known, word) {
			return fault.offer(strings.ReplaceAll(c.Value(), word, near))
		}
	}
	return fault
}

// differs says how the only candidate differs from a condition.
func differs(fault *Fault, c condition, o *Object, values []string) *Fault {
	fault.relate(o.NameNode(), "the object")
	if len(values) == 0 || c.field == "namespace" && o.ID().Namespace == "" {
		fault.Message += o.ID().String() + " has no " + c.field + " at this point"
		return fault
	}
	own := o.Values(c.field)
	fault.Message += "the " + c.field + " of " + o.ID().String() + " is " + Code(own[len(own)-1])
	if c.Value() != "" {
		fault.Near = own[len(own)-1]
	}
	return fault
}
