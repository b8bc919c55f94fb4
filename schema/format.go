package schema

import (
	"math"
	"strings"
	"time"

	"k8s.io/kube-openapi/pkg/validation/strfmt"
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

func (s *Schema) stringFault(text string) string {
	if s.ofCRD && s.title != "Quantity" {
		return openAPIFault(s.format, text)
	}
	switch s.format {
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

// openAPIFault checks the formats that the server knows in a CRD. It ignores any other.
func openAPIFault(format, text string) string {
	var noun string
	switch name := strings.ReplaceAll(format, "-", ""); name {
	case "byte":
		noun = "base64"
	case "datetime":
		noun = "a time, such as 2030-01-31T12:00:00Z"
	case "date":
		noun = "a date, such as 2030-01-31"
	case "duration":
		noun = "a duration, such as 90s or 1h30m"
	case "uri":
		noun = "a URL with a scheme, or a path that starts with /"
	case "email":
		noun = "an email address"
	case "hostname":
		noun = "a host name"
	case "ipv4", "ipv6":
		noun = "an IP" + name[2:] + " address"
	case "cidr":
		noun = "a range of addresses, such as 192.0.2.0/24"
	case "uuid", "uuid3", "uuid4", "uuid5", "mac", "isbn", "isbn10", "isbn13", "bsonobjectid", "creditcard", "ssn", "hexcolor", "rgbcolor",
		"k8sshortname", "k8slongname":
		noun = "of the format " + format
	}
	if noun == "" || strfmt.Default.Validates(format, text) {
		return ""
	}
	return "is not " + noun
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
