// Package scalar knows how the common YAML readers take an unquoted scalar, and
// how to write a string so that all of them get it back unchanged.
package scalar

import "strings"

// A Reader is a family of YAML libraries that agree on unquoted scalars.
type Reader uint8

// The readers.
const (
	Kubernetes Reader = iota // sigs.k8s.io/yaml: kubectl, Helm and the API server
	GoYAML3                  // go.yaml.in/yaml/v3: Compose and Swarm
	YAML12                   // the core schema: GitHub workflows and actions
	YAML11                   // PyYAML: Ansible
	Kustomize                // go-yaml v3 again, by the name that people know it by there
)

// Readers returns every reader that differs from the others.
func Readers() [4]Reader { return [...]Reader{Kubernetes, GoYAML3, YAML12, YAML11} }

// String returns the reader's name as it stands in a sentence.
func (r Reader) String() string {
	return [...]string{"Kubernetes", "go-yaml v3", "YAML 1.2", "YAML 1.1", "Kustomize"}[r]
}

// Name returns the reader's name as it stands in settings.
func (r Reader) Name() string {
	return [...]string{"kubernetes", "go-yaml-v3", "yaml-1.2", "yaml-1.1", "go-yaml-v3"}[r]
}

// ParseReader is the inverse of [Reader.Name].
func ParseReader(name string) (Reader, bool) {
	for _, r := range Readers() {
		if r.Name() == name {
			return r, true
		}
	}
	return Kubernetes, false
}

// A Type is what a reader makes of a scalar.
type Type uint8

// The types.
const (
	String Type = iota
	Null
	Bool
	Int
	Float
	Timestamp
	Invalid // the reader refuses the document
)

// String returns the type's name.
func (t Type) String() string {
	return [...]string{"string", "null", "boolean", "integer", "number", "timestamp", "error"}[t]
}

// TypeOf returns the type that r gives an unquoted, untagged value. It is cheap
// enough to call on every scalar of a file.
func (r Reader) TypeOf(plain string) Type {
	if isClearlyString(plain) {
		return String
	}
	if plain == "" {
		return Null
	}
	if isCount(plain) {
		return Int
	}
	if mayBeNumeric(plain) {
		switch r {
		case YAML12:
			return coreNumberType(plain)
		case YAML11:
			return pythonNumberType(plain)
		default:
			return goNumberType(plain, r)
		}
	}
	if len(plain) > len("false") {
		return String
	}
	return r.wordType(plain)
}

func (r Reader) wordType(plain string) Type {
	switch plain {
	case "~", "null", "Null", "NULL":
		return Null
	case "true", "True", "TRUE", "false", "False", "FALSE":
		return Bool
	case "yes", "Yes", "YES", "no", "No", "NO", "on", "On", "ON", "off", "Off", "OFF":
		if r == Kubernetes || r == YAML11 {
			return Bool
		}
	case "y", "Y", "n", "N":
		if r == Kubernetes {
			return Bool
		}
	case "=", "<<":
		if r == YAML11 {
			return Invalid
		}
	}
	return String
}

// mayBeNumeric reports whether a scalar starts and ends like a number or a timestamp.
func mayBeNumeric(plain string) bool {
	return scalarEnds[plain[0]]&opensNumber != 0 && scalarEnds[plain[len(plain)-1]]&closesNumber != 0 && !strings.HasPrefix(plain, "--")
}

// A float64 holds any integer of this many digits.
const exactDigits = 15

// isCount recognises the commonest number, on which all readers agree.
func isCount(plain string) bool {
	for i := range len(plain) {
		if !isDigit(plain[i]) || i == exactDigits {
			return false
		}
	}
	return plain != "" && plain[0] != '0'
}

// isClearlyString settles most scalars by their two ends, with one branch.
func isClearlyString(plain string) bool {
	return plain != "" && scalarEnds[plain[0]]&(scalarEnds[plain[len(plain)-1]]>>1)&(opensNumber|opensWord) == 0
}

// Each closes is its opens, shifted by one.
const (
	opensNumber = 1 << iota
	closesNumber
	opensWord // such as null or Yes
	closesWord
)

var scalarEnds = func() (table [256]uint8) {
	for _, c := range "~=<nNtTfFyYoO" {
		table[c] |= opensWord
	}
	for _, c := range "~=<lLeEsSoOnNfFyY" {
		table[c] |= closesWord
	}
	for _, c := range "0123456789+-." {
		table[c] |= opensNumber
	}
	for _, c := range "0123456789abcdefABCDEF._nNZ" { // as in 0xff, 1., .nan and 10:00:00Z
		table[c] |= closesNumber
	}
	return table
}()

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
