package scalar

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"
)

// A Reading is what a reader gets from a scalar.
type Reading struct {
	Type Type
	// Text is the string itself, or the usual spelling of any other value:
	// true, null, 493, 1.2, 1e+21, .inf. It is empty for Invalid.
	Text string
}

// String returns the value as it stands in a sentence, with a string in quotes.
func (r Reading) String() string {
	switch r.Type {
	case String:
		return Quote(r.Text)
	case Invalid:
		return "an error"
	default:
		return r.Text
	}
}

// Number returns the value of an Int or a Float.
func (r Reading) Number() float64 {
	if value, found := nonFinite(r.Text); found {
		return value
	}
	value, _ := strconv.ParseFloat(r.Text, 64) // infinite if out of range
	return value
}

// Value returns what r gets from an unquoted, untagged value.
func (r Reader) Value(plain string) Reading {
	t := r.TypeOf(plain)
	switch t {
	case Null:
		return Reading{t, "null"}
	case Bool:
		return Reading{t, strconv.FormatBool(strings.IndexByte("tTyY", plain[0]) >= 0 || strings.EqualFold(plain, "on"))}
	case Int:
		return Reading{t, r.integerText(plain)}
	case Float:
		text := floatText(floatValue(plain))
		if r == YAML11 && !strings.ContainsAny(text, ".e") {
			text += ".0" // Python tells 6.0 from 6, also in print
		}
		return Reading{t, text}
	case Timestamp:
		if r == YAML11 {
			reading, _ := pythonTimestamp(plain)
			return reading
		}
		moment, _ := goTimestamp(plain)
		return Reading{t, moment.Format(time.RFC3339Nano)}
	case Invalid:
		return Reading{Type: t}
	default:
		return Reading{t, plain}
	}
}

// Key returns what r gets from an unquoted, untagged key other than the merge
// key. Kubernetes reads it as a value and then makes a string of that.
func (r Reader) Key(plain string) Reading {
	value := r.Value(plain)
	if r != Kubernetes {
		return value
	}
	switch value.Type {
	case Null:
		return Reading{Type: Invalid}
	case Int:
		if _, err := strconv.ParseInt(value.Text, 10, 64); err != nil {
			return Reading{Type: Invalid}
		}
	case Float, Invalid:
		short := float64(float32(floatValue(plain)))
		if math.IsInf(short, 0) || math.IsNaN(short) {
			return Reading{String, floatText(short)}
		}
		return Reading{String, strconv.FormatFloat(short, 'g', -1, 32)}
	}
	return Reading{String, value.Text}
}

// Changing the base of a number takes quadratic time, so a longer one keeps its spelling.
const longestConverted = 1000

func (r Reader) integerText(plain string) string {
	if plain[0] != '0' && allDigits(plain, 10) || plain == "0" || len(plain) > longestConverted {
		return plain
	}
	n := splitInteger(withoutUnderscores(plain), r)
	var value, digit big.Int
	for part := range strings.SplitSeq(n.digits, ":") {
		digit.SetString(part, n.base)
		value.Add(value.Mul(&value, big.NewInt(60)), &digit)
	}
	if n.sign == "-" {
		value.Neg(&value)
	}
	return value.String()
}

func floatValue(plain string) float64 {
	if value, found := nonFinite(plain); found {
		return value
	}
	sign, text := cutSign(withoutUnderscores(plain))
	value := 0.0
	for part := range strings.SplitSeq(text, ":") {
		digit, _ := strconv.ParseFloat(part, 64) // infinite if out of range
		value = value*60 + digit
	}
	if sign == "-" {
		return -value
	}
	return value
}

// floatText spells a number as JSON does.
func floatText(value float64) string {
	switch size := math.Abs(value); {
	case math.IsNaN(value):
		return ".nan"
	case math.IsInf(value, 1):
		return ".inf"
	case math.IsInf(value, -1):
		return "-.inf"
	case size != 0 && size < 1e-6 || size >= 1e21:
		return strings.Replace(strconv.FormatFloat(value, 'e', -1, 64), "e-0", "e-", 1)
	default:
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
}

// An Explanation says how one reader takes a scalar.
type Explanation struct {
	Reader     Reader
	Value, Key Reading
}

// Explain says how each reader takes an unquoted scalar.
func Explain(plain string) []Explanation {
	var all []Explanation
	for _, r := range Readers() {
		all = append(all, Explanation{r, r.Value(plain), r.Key(plain)})
	}
	return all
}
