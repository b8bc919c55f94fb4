package builtin

import (
	"slices"
	"strings"

	"github.com/kyaml/kyaml/schema/internal/verdict"
)

// These functions make the rules that the tables are written in.

// all runs each rule on its own.
func all(rules ...rule) rule {
	return func(v value) {
		for _, r := range rules {
			v.Apply(r)
		}
	}
}

// each runs the rules on every item or entry.
func each(rules ...rule) rule {
	r := all(rules...)
	return func(v value) {
		for item := range v.Each() {
			r(item)
		}
	}
}

// at runs the rules on a field, if it exists.
func at(name string, rules ...rule) rule {
	r := all(rules...)
	return func(v value) {
		if field := v.Get(name); field.Exists() {
			r(field)
		}
	}
}

// ifSet runs a rule unless the value is empty or zero.
func ifSet(r rule) rule {
	return func(v value) {
		if v.IsSet() {
			r(v)
		}
	}
}

// since runs the rules from a release of Kubernetes on.
func since(release int, rules ...rule) rule { return changed(release, all(), all(rules...)) }

// changed runs one rule before a release, and another from then on.
func changed(release int, before, after rule) rule {
	return func(v value) {
		if v.Release() < release {
			before(v)
		} else {
			after(v)
		}
	}
}

func olderThan(release int) func(value) bool {
	return func(v value) bool { return v.Release() < release }
}

// need asks for each of the fields, which may be paths such as "spec.containers".
func need(names ...string) rule {
	var rules []rule
	for _, name := range names {
		path := strings.Split(name, ".")
		rules = append(rules, func(v value) { v.Need("", path...) })
	}
	return all(rules...)
}

func notEmpty(v value) {
	if !v.IsSet() {
		v.Blank("")
	}
}

func among(values ...string) rule { return amongFor("", values...) }

// amongFor is among with a reason, such as "in a Job".
func amongFor(reason string, values ...string) rule {
	return func(v value) {
		if !slices.Contains(values, v.Text()) {
			v.Unlisted(reason, values...)
		}
	}
}

func between(least, most int64) rule {
	return func(v value) {
		if n := v.Int(); n < least || n > most {
			v.Invalid("must be from %d to %d", least, most)
		}
	}
}

func atLeast(least int64) rule {
	return func(v value) {
		if v.Int() < least {
			v.Invalid("must be at least %d", least)
		}
	}
}

func atMost(most int64) rule {
	return func(v value) {
		if v.Int() > most {
			v.Invalid("must be at most %d", most)
		}
	}
}

func notNegative(v value) {
	if v.Number() < 0 {
		v.Invalid("must not be negative")
	}
}

func mostItems(most int) rule {
	return func(v value) {
		if first, end := v.Span(); int(end-first) > most {
			v.Invalid("must have at most %d items, and has %d", most, v.Len())
		}
	}
}

// unique refuses an item that repeats another's fields, or with none named, its
// value. A field may give its default, as in "protocol=TCP".
func unique(keys ...string) rule {
	if keys == nil {
		return uniqueBy("is listed twice", func(item value) (string, value) { return item.Key(), item })
	}
	names, defaults := make([]string, len(keys)), make([]string, len(keys))
	for i, key := range keys {
		names[i], defaults[i], _ = strings.Cut(key, "=")
	}
	detail := "is the same as in an earlier item, and must differ"
	if len(keys) > 1 {
		detail = "and " + listed(names[1:], "and") + " are the same as in an earlier item: one must differ"
	}
	return uniqueBy(detail, func(item value) (key string, first value) {
		for i, name := range names {
			switch part := item.Get(name); {
			case i == 0 && !part.IsSet():
				return "", part
			case i == 0:
				key, first = part.Key(), part
			case part.IsSet():
				key += "\x00" + part.Key()
			default:
				key += "\x00\"" + defaults[i]
			}
		}
		return key, first
	})
}

// uniqueBy refuses an item with an earlier one's key, at the place that keyOf gives. "" is no key.
func uniqueBy(detail string, keyOf func(item value) (string, value)) rule {
	return func(v value) {
		if first, end := v.Span(); end-first < 2 {
			return
		}
		var seen verdict.Set[string]
		for item := range v.Each() {
			mark := v.Mark()
			if key, place := keyOf(item); key != "" {
				seen.Add(key, place, mark, detail)
			}
		}
	}
}

// isGiven reports whether a member of a union counts: an empty map does, and "" or [] does not.
func isGiven(v value) bool { return v.Peek() == verdict.Map && v.Exists() || v.IsSet() }

// atMostOne refuses each of the fields that comes after another of them.
func atMostOne(names ...string) rule { return union(isGiven, false, names) }

// exactlyOne also asks for one of the fields.
func exactlyOne(names ...string) rule { return union(isGiven, true, names) }

// exactlyOnePointer is exactlyOne for fields whose zero values count.
func exactlyOnePointer(names ...string) rule { return union(value.Exists, true, names) }

func union(given func(value) bool, needed bool, names []string) rule {
	return func(v value) {
		var chosen value
		found := false
		for id, end := v.Span(); id < end; id++ {
			member := v.At(id)
			if !slices.Contains(names, member.Name()) || found && member.Name() == chosen.Name() {
				continue
			}
			switch mark := v.Mark(); {
			case !given(member):
			case found:
				member.Conflict(chosen, "cannot be set together with `%s`: keep one of them", chosen.Name())
				v.Forget(mark)
			default:
				chosen, found = member, true
			}
		}
		if needed && !found {
			v.Lacks("", names...)
		}
	}
}

// anyOf asks for at least one of the fields.
func anyOf(names ...string) rule {
	return func(v value) {
		if !slices.ContainsFunc(names, func(name string) bool { return isGiven(v.Get(name)) }) {
			v.Lacks("", names...)
		}
	}
}

// onlyWith refuses a field unless the one beside it has one of the values. ""
// among them stands for that one's absence.
func onlyWith(other string, values ...string) rule {
	return func(v value) {
		if beside := v.Beside(other); !slices.Contains(values, beside.Text()) {
			v.Conflict(beside, "can be set only when `%s` is %s", other, listed(slices.DeleteFunc(slices.Clone(values), func(s string) bool { return s == "" }), "or"))
		}
	}
}

// notWith refuses a field if the one beside it is set.
func notWith(other string) rule {
	return func(v value) {
		if beside := v.Beside(other); isGiven(beside) {
			v.Conflict(beside, "cannot be set together with `%s`: keep one of them", other)
		}
	}
}

// needsBeside asks for a field beside this one.
func needsBeside(other string) rule {
	return func(v value) {
		if !v.Beside(other).Exists() {
			v.Parent().Lacks("to go with `"+v.Name()+"`", other)
		}
	}
}

// forbid refuses a field, for a reason such as "in a Deployment".
func forbid(reason string) rule {
	return func(v value) { v.Conflict(v, "cannot be set %s", reason) }
}

// chosenBy says that a field's value names the one member that must be set.
// The pairs are a value and its member.
func chosenBy(name string, pairs ...string) rule {
	return func(v value) {
		choice := v.Get(name)
		text := choice.Text()
		for i := 0; i < len(pairs) && text != ""; i += 2 {
			mark := v.Mark()
			switch member := v.Get(pairs[i+1]); {
			case pairs[i] == text && !member.Exists():
				v.Lacks(when(choice), pairs[i+1])
			case pairs[i] != text && member.Exists():
				member.Conflict(choice, "can be set only when `%s` is `%s`", name, pairs[i])
			}
			v.Forget(mark)
		}
	}
}

// when gives a string field as a reason: when `type` is `Local`.
func when(v value) string { return "when `" + v.Name() + "` is `" + v.Text() + "`" }

// listed spells names as in "`a`, `b` or `c`".
func listed(names []string, conjunction string) string {
	last := len(names) - 1
	if last == 0 {
		return "`" + names[0] + "`"
	}
	return "`" + strings.Join(names[:last], "`, `") + "` " + conjunction + " `" + names[last] + "`"
}

// named returns the item of some lists that has a name. It is absent if none has.
func named(name string, lists ...value) (item value, found bool) {
	mark := lists[0].Mark()
	for _, list := range lists {
		for item := range list.All() {
			if item.Get("name").Text() == name {
				list.Forget(mark)
				item.Get("name").Exists()
				return item, true
			}
		}
	}
	return item, false
}

// refersTo refuses a name that no item of the lists has. The noun is as in "a container of the pod".
func refersTo(v value, noun string, lists ...value) {
	if _, found := named(v.Text(), lists...); found {
		return
	}
	var names []string
	for _, list := range lists {
		for item := range list.All() {
			names = append(names, item.Get("name").Text())
		}
	}
	if names == nil {
		v.Invalid("must name %s, and there is none", noun)
		return
	}
	v.Unlisted("to name "+noun, names...)
}
