package rendering

import (
	"reflect"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/gotemplate"
)

// A solver finds settings under which a condition comes out the other way. It
// works from the calls that made the condition's value, so its answer is a
// guess that a rendering has to bear out.
type solver struct {
	onlyGives bool // it may only set values that are empty
	switches  bool // with onlyGives: false counts as empty
	attempt   int  // picks among several ways
	steps     int
}

const mostSteps = 500

func (s *solver) solve(v gotemplate.Value, want bool) ([]Setting, bool) {
	if s.steps++; gotemplate.IsTrue(v.Data) == want {
		return nil, true
	}
	if v.Place != nil && !v.Unknown {
		return s.set(v, opposite(v))
	}
	if v.Call == nil || s.steps > mostSteps {
		return nil, false
	}
	args := v.Call.Args
	switch name := v.Call.Name; name {
	case "not", "empty":
		return s.solve(args[0], !want)
	case "and", "all":
		return s.combine(args, want, want)
	case "or", "any", "coalesce":
		return s.combine(args, want, !want)
	case "default":
		return s.combine([]gotemplate.Value{args[len(args)-1], args[0]}, want, !want)
	case "eq", "ne":
		return s.compare(args[0], args[len(args)-1], want == (name == "eq"))
	case "contains", "hasPrefix", "hasSuffix":
		settings, found := s.compare(args[0], args[1], want)
		for i := range settings {
			_, settings[i].Part = settings[i].Value.(string)
		}
		return settings, found
	case "has":
		if options, _ := args[1].Data.([]any); len(options) > 0 && want && args[1].Source().Place == nil {
			return s.assign(args[0], options[s.attempt%len(options)])
		}
	case "gt", "ge", "lt", "le":
		return s.order(name, args[0], args[1], want)
	case "hasKey":
		if want {
			return s.set(args[0], gotemplate.AnyScalar)
		}
	case ".Has":
		if api, _ := args[0].Data.(string); want && !s.onlyGives && isOptional(api) {
			return []Setting{{API: api}}, true
		}
	case "include":
		return s.flipTest(v)
	case "tpl", "len", "keys", "int", "int64", "float64", "toString", "trim", "fromYaml", "fromYamlArray", "fromJson", "deepCopy", "compact", "uniq",
		"required", "omit", "pick", "lower", "upper":
		if name == "required" {
			args = args[1:]
		}
		return s.solve(args[0], want)
	case "concat", "merge", "mustMerge", "mergeOverwrite", "mustMergeOverwrite":
		return s.combine(args, want, !want)
	}
	return nil, false
}

// combine solves all of the values, or any one of them.
func (s *solver) combine(values []gotemplate.Value, want, all bool) ([]Setting, bool) {
	var settings []Setting
	for _, v := range values {
		more, found := s.solve(v, want)
		if found != all {
			return more, found
		}
		settings = append(settings, more...)
	}
	return settings, all
}

// flipTest changes one of the decisions that a named template made, which may change what it prints.
func (s *solver) flipTest(v gotemplate.Value) ([]Setting, bool) {
	skip := s.attempt
	for _, test := range v.Tests() {
		if settings, found := s.solve(test, !gotemplate.IsTrue(test.Data)); found {
			if skip--; skip < 0 {
				return settings, true
			}
		}
	}
	return nil, false
}

// opposite returns a value of the same kind that if takes the other way, or nil.
func opposite(v gotemplate.Value) any {
	truth := gotemplate.IsTrue(v.Data)
	switch v.Data.(type) {
	case bool:
		return !truth
	case float64:
		if truth {
			return 0.0
		}
		return gotemplate.AnyScalar
	case string:
		if truth {
			return ""
		}
	case map[string]any:
		if !truth {
			return gotemplate.AnyMap
		}
	case []any:
		if !truth {
			return gotemplate.AnyList
		}
	case nil:
		if key, _ := v.Place.Step.(string); key == "create" || strings.HasPrefix(key, "enable") || strings.HasSuffix(key, "Enabled") {
			return true
		}
	}
	if truth {
		return nil
	}
	return gotemplate.AnyScalar
}

func (s *solver) set(v gotemplate.Value, value any) ([]Setting, bool) {
	gives := !gotemplate.IsTrue(v.Data) && (v.Data != false || s.switches)
	if v.Place == nil || v.Unknown || value == nil || s.onlyGives && !gives {
		return nil, false
	}
	return []Setting{{Place: v.Place, Value: value, Replaces: value == gotemplate.AnyScalar && gotemplate.IsTrue(v.Data)}}, true
}

// subject returns the value that v is only converted from, or that it falls back from.
func subject(v gotemplate.Value) gotemplate.Value {
	for steps := 0; v.Call != nil && steps < mostSteps; steps++ {
		switch args := v.Call.Args; v.Call.Name {
		case "toString", "int", "int64", "float64", "lower", "upper", "trim", "default", "required":
			v = args[len(args)-1]
		case "tpl":
			v = args[0]
		default:
			return v
		}
	}
	return v
}

// assign makes v a scalar that the template has written out.
func (s *solver) assign(v gotemplate.Value, data any) ([]Setting, bool) {
	v = subject(v)
	switch number := reflect.ValueOf(data); {
	case number.CanInt():
		data = float64(number.Int())
	case v.Data == true || v.Data == false:
		data = data == true || data == "true"
	case number.Kind() != reflect.String && number.Kind() != reflect.Bool && !number.CanFloat():
		return nil, false
	}
	return s.set(v, data)
}

func (s *solver) compare(a, b gotemplate.Value, equal bool) ([]Setting, bool) {
	if isConstant(a) {
		a, b = b, a
	}
	switch truth, isSwitch := b.Data.(bool); {
	case !isConstant(b):
		return nil, false
	case isSwitch:
		return s.solve(a, truth == equal)
	case a.Call != nil && a.Call.Name == "include":
		return s.flipTest(a)
	case equal:
		return s.assign(a, b.Data)
	case subject(a).Data == true || subject(a).Data == false:
		return s.assign(a, subject(a).Data == false)
	case a.Call != nil && a.Call.Name == "len":
		return s.solve(a, true)
	}
	return s.set(subject(a), gotemplate.AnyScalar)
}

func isConstant(v gotemplate.Value) bool { return v.Place == nil && v.Call == nil && !v.Unknown }

func (s *solver) order(name string, a, b gotemplate.Value, want bool) ([]Setting, bool) {
	above := (name[0] == 'g') == want
	if isConstant(a) {
		a, b, above = b, a, !above
	}
	bound := reflect.ValueOf(b.Data)
	if !isConstant(b) || !bound.CanInt() && !bound.CanFloat() {
		return nil, false
	}
	if a.Call != nil && a.Call.Name == "len" {
		return s.solve(a, above)
	}
	value := bound.Convert(reflect.TypeFor[float64]()).Float()
	if isStrict := slices.Contains([]string{"gt", "lt"}, name) == want; isStrict && above {
		value++
	} else if isStrict {
		value--
	}
	return s.set(subject(a), value)
}
