package scalar

import (
	"strconv"
	"strings"
)

// Ambiguous reports whether the readers disagree on an unquoted value, or one
// of them [Reader.Changes] it.
func Ambiguous(plain string) bool {
	if plain == "" || isCount(plain) {
		return false
	}
	if !mayBeNumeric(plain) {
		return len(plain) <= len("off") && (Kubernetes.Changes(plain) || YAML11.Changes(plain))
	}
	if isOrdinaryNumber(plain) {
		return false
	}
	for _, r := range Readers() {
		if r.Changes(plain) || r.TypeOf(plain) != Kubernetes.TypeOf(plain) {
			return true
		}
	}
	return false
}

// isOrdinaryNumber is a quick test for the usual numbers, such as -1 and 0.25.
func isOrdinaryNumber(plain string) bool {
	whole, fraction, pointed := strings.Cut(strings.TrimPrefix(plain, "-"), ".")
	return len(plain) <= exactDigits && allDigits(whole, 10) && (whole[0] != '0' || whole == "0") && plain != "-0" &&
		(!pointed || allDigits(fraction, 10) && !strings.HasSuffix(fraction, "0"))
}

// Changes reports whether r gets something else from an unquoted value than
// what it seems to say: false from NO, 1.2 from 1.20, 493 from 0755. Spellings
// that can mean nothing else, such as True, ~, .5 and 1.0e+3, do not count.
func (r Reader) Changes(plain string) bool {
	switch r.TypeOf(plain) {
	case Bool:
		return len(plain) < len("true")
	case Int:
		return r.integerText(plain) != plain
	case Float:
		return !isEvidentFloat(plain) && (r != YAML11 || r.Value(plain).Text != plain)
	case Timestamp, Invalid:
		return true
	default:
		return false
	}
}

// ChangesKey is [Reader.Changes] for a key.
func (r Reader) ChangesKey(plain string) bool {
	if r != Kubernetes {
		return r.Changes(plain)
	}
	return r.TypeOf(plain) != String && r.Key(plain) != Reading{String, plain}
}

func isEvidentFloat(plain string) bool {
	if _, found := nonFinite(plain); found {
		return true
	}
	if !isDecimal(plain) {
		return false
	}
	// A hash or a serial number has no sign after its e, and no point before it.
	if e := strings.IndexAny(plain, "eE"); e >= 0 {
		return !isDigit(plain[e+1]) || strings.Contains(plain, ".")
	}
	digits := strings.TrimPrefix(plain, "-")
	printed := strconv.FormatFloat(floatValue(digits), 'f', -1, 64)
	return strings.Contains(digits, ".") && (printed == digits || printed == "0"+digits)
}
