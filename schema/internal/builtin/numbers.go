package builtin

import (
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kyaml/kyaml/schema/internal/verdict"
)

func portNumber(v value) {
	if n := v.Int(); n < 1 || n > 65535 {
		v.Invalid("must be a port number, from 1 to 65535")
	}
}

func portOrName(v value) {
	if v.Peek() != verdict.String {
		portNumber(v)
		return
	}
	if text := v.Text(); portName(text) != "" {
		f := verdict.Finding{Detail: portName(text), Meant: format(portName).mend(text)}
		if number, err := strconv.ParseUint(text, 10, 16); err == nil && number > 0 {
			f.Meant = float64(number)
		}
		v.Report(f)
	}
}

func fileMode(v value) {
	if n := v.Int(); n < 0 || n > 0o777 {
		v.Invalid("must be a file mode from 0 to 0777, which is 511 in decimal")
	}
}

// amount reads a count or a percentage.
func amount(v value) int64 {
	if v.Peek() != verdict.String {
		return v.Int()
	}
	number, _ := strconv.ParseInt(strings.TrimSuffix(v.Text(), "%"), 10, 64)
	return number
}

func countOrPercentage(v value) {
	if v.Peek() != verdict.String {
		notNegative(v)
		return
	}
	digits, percent := strings.CutSuffix(v.Text(), "%")
	number, err := strconv.ParseUint(digits, 10, 31)
	if !percent && err == nil {
		v.Report(verdict.Finding{Detail: "is a string, and so must end in `%`: write a count without quotes", Meant: float64(number)})
	} else if digits == "" || strings.Trim(digits, "0123456789") != "" || !percent {
		v.Invalid("must be a whole number, or a whole percentage such as `25%%`")
	}
}

// share is a count, or a percentage of no more than 100.
func share(v value) {
	if countOrPercentage(v); v.Peek() == verdict.String && amount(v) > 100 {
		v.Invalid("must be at most 100%%")
	}
}

// spelling returns a quantity as it is written.
func spelling(v value) string {
	if v.Peek() == verdict.String {
		return strings.TrimSpace(v.Text())
	}
	return strconv.FormatFloat(v.Number(), 'f', -1, 64)
}

// quantity reads a quantity, or zero where there is none.
func quantity(v value) *resource.Quantity {
	q, ok := parseQuantity(spelling(v))
	if !ok {
		v.Doubt()
	}
	return &q
}

func parseQuantity(text string) (resource.Quantity, bool) {
	// The parser can spend minutes on a large exponent.
	if at := strings.IndexAny(text, "eE"); len(text) > 64 || at >= 0 && len(text)-at > len("e-100") {
		return resource.Quantity{}, false
	}
	q, err := resource.ParseQuantity(text)
	return q, err == nil
}

func notNegativeQuantity(v value) {
	if strings.HasPrefix(spelling(v), "-") && quantity(v).Sign() < 0 {
		v.Invalid("must not be negative")
	}
}

func positiveQuantity(v value) {
	if quantity(v).Sign() <= 0 {
		v.Invalid("must be more than 0")
	}
}

// notAbove refuses a quantity that is more than another. The noun names the other.
func notAbove(v, other value, noun string) {
	mark := v.Mark()
	if v.Exists() && other.Exists() && quantity(v).Cmp(*quantity(other)) > 0 {
		v.Report(verdict.Finding{Detail: "is more than " + noun + ", `" + spelling(other) + "`: lower it, or raise that", Grounds: []value{other}})
	}
	v.Forget(mark)
}
