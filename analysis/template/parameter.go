package template

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// A Type picks a parameter's form control, and the check of its values.
type Type string

// The types.
const (
	String   Type = "string"
	Text     Type = "text" // a string of several lines
	Password Type = "password"
	Integer  Type = "integer"
	Number   Type = "number"
	Boolean  Type = "boolean"
	Enum     Type = "enum"
)

var typeNames = []string{"string", "text", "password", "integer", "number", "boolean", "enum"}

// A Parameter is one entry of a parameters list.
type Parameter struct {
	Name        string
	DisplayName string
	Description string
	Group       string // the heading that a form shows it under
	Type        Type   // "" where the entry names none, or an unknown one
	Default     string // as spelled
	Options     []string
	Pattern     string // must match all of a value
	PatternHint string // the pattern in words, to follow "must be"
	Minimum     *float64
	Maximum     *float64
	From        string // the expression that makes a value where none is given: see [Generate]
	// Required means that the value must not be empty. Numbers, booleans and
	// enums are required unless the entry says otherwise.
	Required bool
	// Optional means that the entry says "required: false", so that an empty
	// value may leave a number or boolean unset.
	Optional bool
	Node     syntax.Node // the entry

	unchecked bool // oc process knows no types or bounds
	matcher   func() (*regexp.Regexp, error)
}

func readParameter(entry syntax.Node, shape Shape) *Parameter {
	p := &Parameter{Node: entry, unchecked: shape == OpenShift}
	var generates bool
	for key, value := range entry.MergedEntries() {
		value = value.Resolve()
		text := spelled(value)
		switch key.Value() {
		case "name":
			p.Name = text
		case "displayname", "displayName":
			p.DisplayName = text
		case "description":
			p.Description = strings.TrimSpace(text)
		case "group":
			p.Group = strings.TrimSpace(text)
		case "type":
			if slices.Contains(typeNames, text) {
				p.Type = Type(text)
			}
		case "value":
			p.Default = text
		case "options":
			for option := range value.Items() {
				p.Options = append(p.Options, spelled(option.Resolve()))
			}
		case "pattern":
			p.Pattern = text
		case "patternHint":
			p.PatternHint = strings.TrimSuffix(strings.TrimSpace(text), ".")
		case "minimum":
			p.Minimum = readBound(text)
		case "maximum":
			p.Maximum = readBound(text)
		case "generate":
			generates = text == "expression"
		case "from":
			p.From = text
		case "required":
			required, stated := parseBoolean(text)
			p.Required, p.Optional = required, stated && !required
		}
	}
	if p.Name == "" {
		return nil
	}
	if !generates {
		p.From = ""
	}
	if p.Type == "" && len(p.Options) > 0 {
		p.Type = Enum
	}
	if p.unchecked {
		p.Pattern, p.Minimum, p.Maximum = "", nil, nil
	} else if !p.Optional && (p.Type == Integer || p.Type == Number || p.Type == Boolean || p.Type == Enum) {
		p.Required = true
	}
	p.matcher = sync.OnceValues(func() (*regexp.Regexp, error) { return regexp.Compile("^(?:" + p.Pattern + ")$") })
	return p
}

// spelled returns a scalar as its author wrote it, and "" for null.
func spelled(n syntax.Node) string {
	if isNull(n) {
		return ""
	}
	return n.Value()
}

func isNull(n syntax.Node) bool {
	switch n.Text() {
	case "", "~", "null", "Null", "NULL":
		return true
	}
	return false
}

func readBound(text string) *float64 {
	if bound, ok := parseNumber(text); ok {
		return &bound
	}
	return nil
}

// Label returns what people call the parameter: its display name, or its name.
func (p *Parameter) Label() string { return cmp.Or(p.DisplayName, p.Name) }

// NameNode returns the scalar that declares the parameter's name.
func (p *Parameter) NameNode() syntax.Node { return p.Node.Lookup("name") }

// Control returns the type that a form shows. Where the entry names none, as in
// most OpenShift Templates, a name such as DB_PASSWORD makes it a password.
func (p *Parameter) Control() Type {
	switch {
	case p.Type != "":
		return p.Type
	case namesSecret(p.Name):
		return Password
	case strings.Contains(p.Default, "\n"):
		return Text
	}
	return String
}

// ErrMissing is the error for an empty value where one is required.
var ErrMissing = errors.New("needs a value")

// Check says what is wrong with a value, as the end of a sentence that starts
// with the parameter's name. It never repeats the value.
func (p *Parameter) Check(value string) error {
	switch {
	case value == "" && p.Required:
		return ErrMissing
	case value == "" || p.unchecked:
		return nil
	case p.Type == Enum && !slices.Contains(p.Options, value):
		return fmt.Errorf("must be one of %s", strings.Join(p.Options, ", "))
	}
	if _, err := p.Type.Literal(value); err != nil {
		return err
	}
	if err := p.checkBounds(value); err != nil || p.Pattern == "" {
		return err
	}
	// A pattern that does not compile is a fault of the list, not of the value.
	if pattern, err := p.matcher(); err == nil && !pattern.MatchString(value) {
		if p.PatternHint != "" {
			return errors.New("must be " + p.PatternHint)
		}
		return fmt.Errorf("must match the pattern %s", p.Pattern)
	}
	return nil
}

// Normalize writes a boolean as true or false and an integer as its digits, and
// leaves other values as spelled.
func (p *Parameter) Normalize(value string) string {
	if literal, err := p.Type.Literal(value); err == nil && p.Type != Number && !p.unchecked {
		return literal
	}
	return value
}

func (p *Parameter) checkBounds(value string) error {
	if p.Type != Integer && p.Type != Number {
		return nil
	}
	number, _ := parseNumber(value)
	if (p.Minimum == nil || number >= *p.Minimum) && (p.Maximum == nil || number <= *p.Maximum) {
		return nil
	}
	return errors.New("must be " + p.Bounds())
}

// Bounds puts the minimum and maximum in words, such as "from 1 to 9", or is "".
func (p *Parameter) Bounds() string {
	switch {
	case p.Minimum != nil && p.Maximum != nil:
		return "from " + formatNumber(*p.Minimum) + " to " + formatNumber(*p.Maximum)
	case p.Minimum != nil:
		return "at least " + formatNumber(*p.Minimum)
	case p.Maximum != nil:
		return "at most " + formatNumber(*p.Maximum)
	}
	return ""
}

// Literal returns an integer, number or boolean as every reader of YAML and
// JSON takes it. A value of another type is returned as it is.
func (t Type) Literal(value string) (string, error) {
	if t != Integer && t != Number && t != Boolean {
		return value, nil
	}
	if t == Boolean {
		if truth, ok := parseBoolean(value); ok {
			return strconv.FormatBool(truth), nil
		}
		return "", errors.New("must be true or false")
	}
	if digits := strings.TrimLeft(value, "+-"); len(digits) > 1 && digits[0] == '0' && '0' <= digits[1] && digits[1] <= '9' {
		return "", errors.New("must be written without leading zeros, which some readers take for octal")
	}
	if before, fraction, _ := strings.Cut(value, "."); t == Integer && strings.Trim(fraction, "0") == "" {
		value = before // 2.0, as spreadsheets and some JSON writers have it
	}
	whole, err := strconv.ParseInt(value, 10, 64)
	switch {
	case err == nil:
		return strconv.FormatInt(whole, 10), nil
	case errors.Is(err, strconv.ErrRange) && strings.Trim(value, "+-0123456789") == "":
		return "", errors.New("is too large: it must fit in 64 bits")
	case t == Integer:
		return "", errors.New("must be a whole number")
	}
	if number, ok := parseNumber(value); ok {
		return formatNumber(number), nil
	}
	return "", errors.New("must be a number, such as 2 or 0.5")
}

func parseBoolean(text string) (truth, ok bool) {
	switch strings.ToLower(text) {
	case "true", "yes", "y", "on":
		return true, true
	case "false", "no", "n", "off":
		return false, true
	}
	return false, false
}

// parseNumber takes decimal notation only, where Go also takes 0x10, 1_0 and Inf.
func parseNumber(text string) (float64, bool) {
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil && strings.Trim(text, "+-.0123456789eE") == ""
}

func formatNumber(number float64) string {
	if size := math.Abs(number); size >= 1e18 || size != 0 && size < 1e-18 {
		text := strconv.FormatFloat(number, 'e', -1, 64)
		if !strings.Contains(text, ".") {
			return strings.Replace(text, "e", ".0e", 1) // YAML 1.1 wants the point
		}
		return text
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}
