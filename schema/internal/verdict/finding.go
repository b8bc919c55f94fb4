package verdict

import (
	"fmt"
	"slices"
	"strings"
)

// A Fault is a kind of [Finding].
type Fault uint8

// The faults.
const (
	Invalid   Fault = iota
	Unlisted        // Names has the values that are taken
	Missing         // Names has the fields of which the map needs one
	Conflict        // the field must go
	Duplicate       // an item repeats another
	Failed          // a CRD's rule does not hold
	Skipped         // a CRD's rule could not be run to its end
)

// A Finding is one reason why the API server refuses an object.
type Finding struct {
	Fault Fault
	At    Value
	OnKey bool
	Names []string
	// Detail ends a sentence about the value. For Unlisted and Missing it may be empty.
	Detail string
	// Meant is a string or a float64 to write instead, where one is evident.
	Meant any
	// Grounds has the other values that the finding rests on. A rule may name the first.
	Grounds []Value
	// Incomplete says that fields or items from elsewhere, as from a patch's base, may cure it.
	Incomplete bool
}

// A Mark is a point in the record of what the running rule has seen.
type Mark int

// Mark returns the present point.
func (v Value) Mark() Mark { return Mark(len(v.o.looks)) }

// Forget takes back the looks since a mark.
func (v Value) Forget(mark Mark) {
	if v.o.looks = v.o.looks[:mark]; v.o.doubt > int(mark) {
		v.o.doubt = 0
	}
}

// Apply runs a rule on the value, and then forgets what it saw.
func (v Value) Apply(rule func(Value)) {
	mark := v.Mark()
	rule(v)
	v.Forget(mark)
}

// Doubt records that the rule could not read the value, which keeps it from reporting.
func (v Value) Doubt() {
	if v.see(); v.o.doubt == 0 {
		v.o.doubt = len(v.o.looks)
	}
}

// Blame records a fault that was found in the value by other means.
func (v Value) Blame() { v.slot().faulty = true }

// BlameKey records that the entry's map should not have it. It may be a misspelt
// or misplaced field, so nothing is concluded from what that map lacks.
func (v Value) BlameKey() { v.Blame(); v.Parent().slot().strayed = true }

// BlameAbsence records that the map is already asked for a field.
func (v Value) BlameAbsence(name string) {
	if v.o.missing == nil {
		v.o.missing = map[fieldOf]bool{}
	}
	v.o.missing[fieldOf{v.at, name}] = true
	v.slot().lacking = true
}

// IsSure reports whether all that the rule has seen since a mark is known and sound.
func (v Value) IsSure(since Mark) bool { return v.o.isSure(since, false) }

// A map that is asked for one field may be asked for another, and nothing else follows from what it lacks.
func (o *Object) isSure(since Mark, asksForField bool) bool {
	return o.doubt <= int(since) && !slices.ContainsFunc(o.looks[since:], func(l look) bool {
		s := &o.slots[l.at]
		return s.kind == Unknown || s.faulty || l.whole && (s.strayed || s.lacking && !asksForField) ||
			(l.whole || s.kind < Map) && o.isVague(l.at)
	})
}

// Report adds a finding on the value, unless the rule has seen something unknown or at fault.
func (v Value) Report(f Finding) {
	const mostFindings, mostGrounds = 10_000, 100
	o := v.o
	if !f.OnKey {
		v.see()
	}
	if len(o.Findings) >= mostFindings || f.OnKey && v.slot().faulty || !o.isSure(0, f.Fault == Missing) {
		return
	}
	f.At = o.At(v.at)
	for _, l := range o.looks {
		ground := o.At(l.at)
		f.Incomplete = f.Incomplete || l.whole || ground.IsDefault() || ground.Peek() == Null
		if l.at != v.at && !ground.IsDefault() && len(f.Grounds) < mostGrounds && !slices.Contains(f.Grounds, ground) {
			f.Grounds = append(f.Grounds, ground)
		}
	}
	o.Findings = append(o.Findings, f)
	switch {
	case f.Fault == Missing:
		v.BlameAbsence(f.Names[0])
	case f.OnKey:
		v.BlameKey()
	case f.Fault != Skipped:
		v.Blame()
	}
}

// Invalid reports the value. The text ends a sentence that starts with its name.
func (v Value) Invalid(format string, args ...any) {
	v.Report(Finding{Detail: fmt.Sprintf(format, args...)})
}

// InvalidKey reports an entry's key.
func (v Value) InvalidKey(format string, args ...any) {
	v.Report(Finding{OnKey: true, Detail: fmt.Sprintf(format, args...)})
}

// Unlisted reports a string that is none of the values, perhaps for a reason such as "in a Job".
func (v Value) Unlisted(reason string, values ...string) {
	v.Report(Finding{Fault: Unlisted, Names: values, Detail: reason})
}

// Conflict reports a field that must go, because of another value.
func (v Value) Conflict(other Value, format string, args ...any) {
	f := Finding{Fault: Conflict, Detail: fmt.Sprintf(format, args...)}
	if !other.absent && other != v && !other.IsDefault() {
		f.Grounds = []Value{other}
	}
	v.Report(f)
}

// Need reports unless the value at a path is set. The reason, such as "in a Job", may be empty.
func (v Value) Need(reason string, path ...string) {
	for i, name := range path {
		next := v.Get(name)
		if next.absent {
			if rest := path[i+1:]; len(rest) > 0 {
				reason = strings.TrimSpace("with `" + strings.Join(rest, ".") + "` " + reason)
			}
			v.Lacks(reason, name)
			return
		}
		v = next
	}
	if mark := v.Mark(); v.IsSet() {
		v.Forget(mark)
	} else {
		v.Blank(reason)
	}
}

// Blank reports a value that is as good as absent.
func (v Value) Blank(reason string) {
	what := "must not be empty "
	if v.Peek() == Integer {
		what = "must not be 0 "
	}
	v.Report(Finding{Detail: strings.TrimSpace(what + reason), Incomplete: true})
}

// Lacks reports that a map needs one of some fields.
func (v Value) Lacks(reason string, names ...string) {
	if v.absent || v.o.missing[fieldOf{v.at, names[0]}] {
		return
	}
	mark := v.Mark()
	for _, name := range names {
		v.Get(name).see()
	}
	v.Report(Finding{Fault: Missing, Names: names, Detail: reason, Incomplete: true})
	v.Forget(mark)
}
