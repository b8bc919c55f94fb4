package schema

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

func (v *validator) invalid(s *Schema, n Node, format string, args ...any) bool {
	p := Problem{Fault: InvalidValue, Node: n, Schema: s}
	if !v.quiet {
		p.Detail = fmt.Sprintf(format, args...)
	}
	return v.fail(p)
}

func (v *validator) checkEnum(s *Schema, n Node, t Types) bool {
	v.steps -= len(s.enum) / 16
	if t == String {
		text := v.tree.Text(n)
		for _, value := range s.enum {
			if listed, ok := value.(string); ok && listed == text {
				return true
			}
		}
		if text == "" && s.emptyIsAbsent {
			return true
		}
		if v.tree.IsVague(n) {
			return v.doubt()
		}
	} else {
		value, known := v.decode(n)
		if !known {
			return v.doubt()
		}
		if slices.ContainsFunc(s.enum, func(listed any) bool { return equal(listed, value) }) {
			return true
		}
	}
	return v.fail(Problem{Fault: NotListed, Node: n, Schema: s})
}

// decode returns a value as decoded JSON, unless a part of it is unknown.
func (v *validator) decode(n Node) (value any, known bool) {
	t := v.tree.Type(n)
	if v.steps--; t == Any || v.steps < 0 || v.tree.IsVague(n) {
		return nil, false
	}
	switch t {
	case String:
		return v.tree.Text(n), true
	case Integer, Float:
		return v.tree.Number(n), true
	case Boolean:
		return v.tree.Bool(n), true
	case Null:
		return nil, true
	}
	items, entries := []any{}, map[string]any{}
	for _, child := range v.tree.AppendChildren(nil, n) {
		if value, known = v.decode(child.Value); !known {
			return nil, false
		}
		if t == Array {
			items = append(items, value)
		} else {
			entries[child.Name] = value
		}
	}
	if t == Array {
		return items, true
	}
	return entries, true
}

func equal(a, b any) bool {
	if TypeOf(a).Has(Object | Array) {
		return TypeOf(a) == TypeOf(b) && jsonText(a) == jsonText(b)
	}
	return a == b
}

// jsonText spells equal values alike.
func jsonText(value any) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return fmt.Sprint(value) // it holds an infinity or a NaN
	}
	return strings.TrimSuffix(out.String(), "\n")
}

// ListValues spells values for a message, as in `"a", "b" or 3`.
func ListValues(values []Value) string {
	const most = 12
	var words []string
	for _, value := range values[:min(len(values), most)] {
		words = append(words, jsonText(value.Value))
	}
	if len(values) > most {
		words = append(words, fmt.Sprintf("one of %d more", len(values)-most))
	}
	return joinWords(words, " or ")
}

func (v *validator) checkScalar(s *Schema, n Node, t Types) bool {
	switch t {
	case String:
		if v.tree.IsVague(n) {
			return v.doubt()
		}
		return v.checkString(s, n, v.tree.Text(n))
	case Integer, Float:
		return v.checkNumber(s, n, v.tree.Number(n))
	}
	return true
}

func (v *validator) checkString(s *Schema, n Node, text string) bool {
	v.steps -= len(text) / 1024
	if s.kubernetes {
		if fault := s.stringFault(text); fault != "" {
			return v.invalid(s, n, "%s", fault)
		}
	}
	l := s.limits
	if l == nil {
		return true
	}
	if l.length != (count{}) && !v.checkCount(s, n, l.length, utf8.RuneCountInString(text), "character") {
		return false
	}
	if l.pattern != nil {
		if matched, sure := l.pattern.match(text); !sure {
			return v.doubt()
		} else if !matched {
			return v.invalid(s, n, "must match the pattern %s", l.pattern.source)
		}
	}
	return true
}

func (v *validator) checkNumber(s *Schema, n Node, number float64) bool {
	if s.kubernetes {
		if fault := numberFault(s.format, number); fault != "" {
			return v.invalid(s, n, "%s", fault)
		}
	}
	switch l := s.limits; {
	case l == nil:
	case l.minimum != nil && number < *l.minimum:
		return v.invalid(s, n, "must be at least %s", jsonText(*l.minimum))
	case l.maximum != nil && number > *l.maximum:
		return v.invalid(s, n, "must be at most %s", jsonText(*l.maximum))
	case l.above != nil && number <= *l.above:
		return v.invalid(s, n, "must be more than %s", jsonText(*l.above))
	case l.below != nil && number >= *l.below:
		return v.invalid(s, n, "must be less than %s", jsonText(*l.below))
	case l.multipleOf != nil && !isMultiple(number, *l.multipleOf):
		return v.invalid(s, n, "must be a multiple of %s", jsonText(*l.multipleOf))
	}
	return true
}

// isMultiple works on the numbers' shortest decimal forms, where 0.3 is three times 0.1.
func isMultiple(number, factor float64) bool {
	a, finiteA := new(big.Rat).SetString(strconv.FormatFloat(number, 'g', -1, 64))
	b, finiteB := new(big.Rat).SetString(strconv.FormatFloat(factor, 'g', -1, 64))
	return !finiteB || factor == 0 || finiteA && a.Quo(a, b).IsInt()
}

func (v *validator) checkCount(s *Schema, n Node, c count, size int, noun string) bool {
	counted := func(size int) string {
		if size == 1 {
			return "1 " + noun
		}
		return strconv.Itoa(size) + " " + noun + "s"
	}
	switch {
	case size >= c.least && (!c.capped || size <= c.most):
		return true
	case v.tree.IsVague(n):
		return v.doubt()
	case size < c.least:
		return v.invalid(s, n, "must have at least %s", counted(c.least))
	}
	return v.invalid(s, n, "must have at most %s", counted(c.most))
}

// checkChildren checks the limits that concern a collection's children together.
func (v *validator) checkChildren(s *Schema, n Node, t Types, children []Child, evaluated marks) bool {
	l := s.limits
	if t == Object {
		ok := v.checkCount(s, n, l.entries, len(children), "field")
		for i := 0; l.names != nil && i < len(children); i++ {
			ok = v.checkName(s, children[i]) && ok
		}
		return ok
	}
	ok := v.checkCount(s, n, l.items, len(children), "item")
	if l.unique {
		ok = v.checkUnique(s, children) && ok
	}
	if l.contains != nil {
		ok = v.checkContains(s, n, children, evaluated) && ok
	}
	return ok
}

// A keyTree shows a key as the string that it is in JSON.
type keyTree struct {
	Tree
	name string
}

func (keyTree) Type(Node) Types    { return String }
func (k keyTree) Text(Node) string { return k.name }

func (v *validator) checkName(s *Schema, entry Child) bool {
	tree, base := v.tree, v.base
	v.tree, v.base = keyTree{tree, entry.Name}, len(v.applying)
	ok := v.check(s.limits.names, entry.Key, nil)
	v.tree, v.base = tree, base
	return ok
}

func (v *validator) checkUnique(s *Schema, items []Child) bool {
	ok, seen := true, make(map[string]int, len(items))
	for i, item := range items {
		value, known := v.decode(item.Value)
		if !known {
			v.doubt()
			continue
		}
		text := jsonText(value)
		if earlier, repeated := seen[text]; repeated {
			ok = v.invalid(s, item.Value, "repeats item %d, and the items must differ", earlier) && ok
		} else {
			seen[text] = i
		}
	}
	return ok
}

func (v *validator) checkContains(s *Schema, n Node, items []Child, evaluated marks) bool {
	l, base := s.limits, v.base
	v.base = len(v.applying)
	var counts [mayPass + 1]int
	for i, item := range items {
		result := v.try(l.contains, item.Value, nil)
		if counts[result]++; result != fails && l.containsEvaluates {
			evaluated.set(i)
		}
	}
	v.base = base
	// The doubtful items count for whichever verdict is kinder.
	size := max(counts[passes], min(counts[passes]+counts[mayPass], l.matches.least))
	return v.checkCount(s, n, l.matches, size, "matching item")
}
