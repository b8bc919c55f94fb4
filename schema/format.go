package schema

import (
	"math"
	"strings"
	"time"
)

// The formats that the API server enforces. A JSON Schema's are only annotations.
const (
	formatBase64      = "byte"
	formatInt32       = "int32"
	formatInt64       = "int64"
	formatIntOrString = "int-or-string"
	formatQuantity    = "quantity"
	formatTime        = "date-time"
)

func stringFault(format, text string) string {
	switch format {
	case formatQuantity:
		if !IsQuantity(text) {
			return "is not a quantity, such as 250m, 1.5, 512Mi or 2G"
		}
	case formatBase64:
		if !isBase64(text) {
			return "is not base64"
		}
	case formatTime:
		if _, err := time.Parse(time.RFC3339, strings.ToUpper(text)); err != nil {
			return "is not a time, such as 2030-01-31T12:00:00Z"
		}
	}
	return ""
}

func numberFault(format string, number float64) string {
	switch {
	case format == formatInt32 && (number < math.MinInt32 || number > math.MaxInt32):
		return "does not fit in 32 bits"
	case format == formatInt64 && (number < math.MinInt64 || number > math.MaxInt64):
		return "does not fit in 64 bits"
	}
	return ""
}

// IsQuantity reports whether Kubernetes takes a string as a quantity. It reads
// only the syntax, since Kubernetes' parser can spend minutes on a large exponent.
func IsQuantity(text string) bool {
	unsigned := func(s string) string {
		if s != "" && (s[0] == '+' || s[0] == '-') {
			return s[1:]
		}
		return s
	}
	const digits = "0123456789"
	text = strings.Trim(text, " ")
	suffix := strings.TrimLeft(unsigned(text), digits)
	if fraction, found := strings.CutPrefix(suffix, "."); found {
		suffix = strings.TrimLeft(fraction, digits)
	}
	switch suffix {
	case "", "n", "u", "m", "k", "M", "G", "T", "P", "E", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei":
		return text != ""
	}
	exponent := unsigned(suffix[1:])
	return (suffix[0] == 'e' || suffix[0] == 'E') && exponent != "" && strings.TrimLeft(exponent, digits) == ""
}

// isBase64 agrees with encoding/base64, without making the decoded bytes.
func isBase64(text string) bool {
	size, padding := 0, 0
	for i := range len(text) {
		switch c := text[i]; {
		case c == '\n' || c == '\r':
			continue
		case c == '=':
			padding++
		case padding > 0 || (c|0x20 < 'a' || c|0x20 > 'z') && (c < '/' || c > '9') && c != '+':
			return false
		}
		size++
	}
	return size%4 == 0 && padding <= 2
}
