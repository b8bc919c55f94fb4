package scalar

import (
	"math"
	"strconv"
	"strings"
)

// A cursor matches a scalar against a number's grammar, from left to right.
type cursor struct{ rest string }

func (c *cursor) done() bool { return c.rest == "" }

// one consumes a byte if it is among those given.
func (c *cursor) one(among string) bool {
	for i := 0; i < len(among) && !c.done(); i++ {
		if c.rest[0] == among[i] {
			c.rest = c.rest[1:]
			return true
		}
	}
	return false
}

func (c *cursor) prefix(prefix string) (found bool) {
	c.rest, found = strings.CutPrefix(c.rest, prefix)
	return found
}

// digits consumes and counts the digits of a base.
func (c *cursor) digits(base int) int {
	count := 0
	for count < len(c.rest) && digitValue(c.rest[count]) < base {
		count++
	}
	c.rest = c.rest[count:]
	return count
}

// groupedDigits is like digits, and takes underscores for digits too.
func (c *cursor) groupedDigits(base int) int {
	before := len(c.rest)
	for c.digits(base) > 0 || c.one("_") {
		continue
	}
	return before - len(c.rest)
}

// digitValue returns 16 for a byte that is no digit of any base.
func digitValue(c byte) int {
	if isDigit(c) {
		return int(c - '0')
	}
	if lower := c | 0x20; 'a' <= lower && lower <= 'f' {
		return int(lower-'a') + 10
	}
	return 16
}

func allDigits(text string, base int) bool {
	c := cursor{text}
	return c.digits(base) > 0 && c.done()
}

// nonFinite returns the value of .inf, -.inf and .nan in their spellings.
func nonFinite(plain string) (float64, bool) {
	switch plain {
	case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF":
		return math.Inf(1), true
	case "-.inf", "-.Inf", "-.INF":
		return math.Inf(-1), true
	case ".nan", ".NaN", ".NAN":
		return math.NaN(), true
	}
	return 0, false
}

// isDecimal reports whether text is a float of YAML 1.2, as any integer is too.
func isDecimal(text string) bool {
	c := cursor{text}
	c.one("+-")
	digits := c.digits(10)
	if c.one(".") {
		digits += c.digits(10)
	}
	if digits > 0 && c.one("eE") {
		c.one("+-")
		digits = c.digits(10)
	}
	return digits > 0 && c.done()
}

func coreNumberType(plain string) Type {
	c := cursor{plain}
	base := 10
	switch {
	case c.prefix("0x"):
		base = 16
	case c.prefix("0o"):
		base = 8
	default:
		c.one("+-")
	}
	if allDigits(c.rest, base) {
		return Int
	}
	if _, found := nonFinite(plain); found || isDecimal(plain) {
		return Float
	}
	return String
}

// goNumberType follows go-yaml, which drops underscores and then asks strconv.
func goNumberType(plain string, r Reader) Type {
	if _, found := nonFinite(plain); found {
		if r == Kubernetes {
			return Invalid // JSON has no such number
		}
		return Float
	}
	if plain[0] == '.' {
		if len(plain) > 1 && isDigit(plain[1]) && fitsFloat(plain) {
			return Float
		}
		return String
	}
	if r == GoYAML3 || r == Kustomize {
		if _, found := goTimestamp(plain); found {
			return Timestamp
		}
	}
	text := withoutUnderscores(plain)
	if splitInteger(text, r).fits64Bits() {
		return Int
	}
	if isDecimal(text) && fitsFloat(text) {
		return Float
	}
	return String
}

func withoutUnderscores(text string) string { return strings.ReplaceAll(text, "_", "") }

func fitsFloat(text string) bool {
	_, err := strconv.ParseFloat(text, 64)
	return err == nil
}

// An integer is the text of one, taken apart. Its digits are not yet checked.
type integer struct {
	sign, digits string
	base         int
}

func splitInteger(text string, r Reader) integer {
	sign, text := cutSign(text)
	if len(text) < 2 || text[0] != '0' {
		return integer{sign, text, 10}
	}
	n := integer{sign, text[2:], 0}
	switch text[1] {
	case 'x', 'X':
		n.base = 16
	case 'o', 'O':
		n.base = 8
	case 'b', 'B':
		n.base = 2
	default:
		if r == YAML12 {
			return integer{sign, text, 10}
		}
		return integer{sign, text, 8}
	}
	// go-yaml's second try hands strconv what follows the prefix, sign and all.
	if sign == "" && (text[1] == 'b' || text[1] == 'o' && r != Kubernetes) {
		n.sign, n.digits = cutSign(n.digits)
	}
	return n
}

func cutSign(text string) (sign, rest string) {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		return text[:1], text[1:]
	}
	return "", text
}

func (n integer) fits64Bits() bool {
	if !allDigits(n.digits, n.base) {
		return false
	}
	size, err := strconv.ParseUint(n.digits, n.base, 64)
	return err == nil && (n.sign == "" || size <= math.MaxInt64 || n.sign == "-" && size == 1<<63)
}

// pythonNumberType follows PyYAML's patterns for YAML 1.1.
func pythonNumberType(plain string) Type {
	if _, found := nonFinite(plain); found {
		return Float
	}
	if reading, found := pythonTimestamp(plain); found {
		return reading.Type
	}
	c := cursor{plain}
	signed := c.one("+-")
	switch {
	case c.prefix("0x"):
		return pythonPrefixedType(c, 16)
	case c.prefix("0b"):
		return pythonPrefixedType(c, 2)
	case !signed && c.one("."):
		return typeIf(Float, c.digits(10) > 0 && endsPythonFloat(c))
	}
	number := c
	if c.digits(10) == 0 {
		return String
	}
	c.groupedDigits(10)
	sexagesimal := false
	for ; c.one(":"); sexagesimal = true {
		part := c.rest
		if digits := c.digits(10); digits == 0 || digits > 2 || digits == 2 && part[0] > '5' {
			return String
		}
	}
	if c.one(".") {
		return typeIf(Float, endsPythonFloat(c) && (!sexagesimal || !strings.ContainsAny(c.rest, "eE")))
	}
	if number.one("0") {
		number.groupedDigits(8)
		return typeIf(Int, number.done())
	}
	return typeIf(Int, c.done())
}

func pythonPrefixedType(c cursor, base int) Type {
	digits := c.rest
	if c.groupedDigits(base) == 0 || !c.done() {
		return String
	}
	if strings.Trim(digits, "_") == "" {
		return Invalid
	}
	return Int
}

// endsPythonFloat matches what follows the point. An exponent needs its sign.
func endsPythonFloat(c cursor) bool {
	c.groupedDigits(10)
	if c.one("eE") && (!c.one("+-") || c.digits(10) == 0) {
		return false
	}
	return c.done()
}

func typeIf(t Type, matches bool) Type {
	if matches {
		return t
	}
	return String
}
