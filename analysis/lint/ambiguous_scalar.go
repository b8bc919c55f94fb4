package lint

import (
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/template"
	"github.com/kyaml/kyaml/analysis/typing"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/schema"
)

var ambiguousScalarRule = Rule{
	Name:     "ambiguous-scalar",
	Severity: Warning,
	Summary:  "An unquoted value or key is read as something other than what it says.",
	Doc: "Kubernetes reads `NO` as false, `1.20` as 1.2, `0755` as 493 and the key `on` as `\"true\"`. " +
		"`kyaml explain SCALAR` shows how each reader takes a spelling." + `

| Severity | When |
| --- | --- |
| error | The schema rejects the type that is read, or the reader refuses the scalar. |
| warning | The file's reader changes what was written, or the scalar is an unquoted string in KYAML. |
| information | Only another reader changes it, as YAML 1.1 does ` + "`12:30`" + ` and a bare date. |

Where the [reader is unknown](roles.md), it is a warning only if the author's intent is probably lost, as in
` + "`version: 1.20`, `[GB, NO]` and `zip: 01234`" + `. A switch such as ` + "`create: yes`" + ` is information too in a chart's values
and in a tool's settings, which Kubernetes never reads.

The rule is silent where the spelling is the convention: an octal file mode, a workflow's ` + "`on`, Ansible's `yes` and `no`, `1.0`" + `
unless its key or schema says version, tag or the like, a time in a field that takes one, and any number in strict JSON.

The fixes quote the text, or write the value that is read if the field takes it. The preferred one follows the schema's
type. With no schema it quotes, except that a map's lower-case ` + "`yes`, `no`, `on` or `off` that is already read as a boolean becomes `true` or\n" +
		"`false`, and that a bound, default or example beside `type: number` stays a number. Ansible gets `6.0` as it is written,\n" +
		"so there no fix is preferred. A fix is safe when the schema settles the type, or when it quotes what a known reader\ntakes as a string.",
	Bad:        "countries: [DK, NO]\nversion: 1.20\n",
	Good:       "countries: [DK, \"NO\"]\nversion: \"1.20\"\n",
	applies:    func(p *pass) bool { return p.file.Kind != workspace.SettingsFile },
	node:       checkAmbiguous,
	wants:      typedPlain,
	supersedes: []string{"wrong-type", "invalid-value", "unknown-field", "kyaml-style"},
}

// A fixKind is a way to make an ambiguous scalar plain to all.
type fixKind uint8

const (
	noFix fixKind = iota
	quoting
	resolving
)

// A verdict is what the reader and the schema make of an ambiguous scalar.
type verdict struct {
	nodeContext
	text    string
	reader  scalar.Reader
	reading scalar.Reading
	changed bool         // by the file's reader, rather than only by another
	allowed schema.Types // Any for a key
	// resolved spells the value that is read or, if the schema rejects that, the
	// one that it would take. It is empty if there is no such spelling.
	resolved  string
	preferred fixKind
	safe      bool
	// unknown says that reader is only a stand-in.
	unknown bool
}

func checkAmbiguous(p *pass, at nodeContext) {
	v, found := judge(p, at)
	if !found {
		return
	}
	f := Finding{Span: at.Content(), Message: v.message(), Severity: Information}
	switch {
	case v.rejected() || v.reading.Type == scalar.Invalid && !v.unknown:
		f.Severity = Error
	case v.reader == scalar.YAML11 && v.reading.Type == scalar.Timestamp: // a date is taken for the date that it is
	case v.unknown && !v.losesIntent() && (v.changed || !p.isKYAML()):
	case v.isMeantSwitch() && isForTool(p) && !p.isKYAML():
	case v.changed || p.isKYAML() && !v.keepsPoint():
		f.Severity = Warning
	}
	quote := quoteFix(at.Node)
	if v.allowed.Has(schema.String) && isSpelledParameter(p, at) {
		f.Message = "A template takes " + code(v.text) + " as it is spelled, but other readers of YAML do not"
		f.Fixes = []Fix{quote.safe()}
		p.report(f)
		return
	}
	quote.Preferred, quote.Safe = v.preferred == quoting, v.preferred == quoting && v.safe
	f.Fixes = append(make([]Fix, 0, 2), quote)
	if v.resolved != "" && (!v.rejected() || v.preferred == resolving) {
		resolve := replaceFix("Write "+code(v.resolved), f.Span, v.resolved)
		resolve.Preferred, resolve.Safe = v.preferred == resolving, v.preferred == resolving && v.safe
		if f.Fixes = append(f.Fixes, resolve); resolve.Preferred {
			f.Fixes[0], f.Fixes[1] = resolve, quote
		}
	}
	p.report(f)
}

// isSpelledParameter recognises a parameter's value or option in a trailing block, which no reader gets.
func isSpelledParameter(p *pass, at nodeContext) bool {
	parameter := at.parent
	if !at.key.Exists() {
		parameter = parameter.Parent()
	}
	if at.isKey() || parameter.Parent().Key().Value() != "parameters" {
		return false
	}
	t := template.Of(p.file.File)
	return t != nil && t.Certain && t.Shape == template.Trailing && t.InList(at.Node)
}

// judge fails for a plain scalar that is not ambiguous where it stands.
func judge(p *pass, at nodeContext) (verdict, bool) {
	text, reader := at.Text(), p.file.Reader
	if text == "" || !scalar.Ambiguous(text) && (!at.isKey() || !reader.ChangesKey(text)) {
		return verdict{}, false
	}
	if tag, _ := at.Tag(); tag != "" || at.Templated() || at.isKey() && at.IsMergeKey() || p.isJSON() {
		return verdict{}, false
	}
	if first := p.file.FirstReader(); first != reader && (!at.isKey() || first.TypeOf(text) == scalar.String) {
		if reader = first; isKustomizedAnnotation(p.file, at.Node) {
			return verdict{}, false
		}
	}
	v := verdict{nodeContext: at, text: text, reader: reader, allowed: schema.Any, unknown: p.role.UnknownReader}
	if at.isKey() {
		v.reading, v.changed = reader.Key(text), reader.ChangesKey(text)
		v.resolved, v.preferred = v.spell(v.reading), quoting
		v.safe = v.isReadAsWritten() && !v.unknown || typing.At(p.file, at.parent).Names(text)
		return v, !isWorkflowTrigger(p, at)
	}
	place := typing.At(p.file, at.Node)
	if types := place.Types(); types != 0 {
		v.allowed = types
	}
	v.reading, v.changed = reader.Value(text), reader.Changes(text)
	if !v.rejected() && v.isConventional(place.Format()) {
		return verdict{}, false
	}
	v.chooseFix()
	return v, true
}

func (v verdict) isReadAsWritten() bool { return v.reading == scalar.Reading{Text: v.text} }

// keepsPoint reports whether the reader gets a number such as 6.0 just as it is written.
func (v verdict) keepsPoint() bool {
	return !v.changed && v.reading == scalar.Reading{Type: scalar.Float, Text: v.text} && strings.HasSuffix(v.text, ".0")
}

func (v verdict) rejected() bool { return !v.allowed.Has(typing.TypeOf(v.reading)) }

func isWorkflowTrigger(p *pass, key nodeContext) bool {
	return key.Text() == "on" &&
		(p.file.Kind == workspace.Workflow && key.parent == p.doc.Root() || filepath.Base(p.file.Path) == ".travis.yml")
}

func (v verdict) isConventional(format string) bool {
	switch v.reading.Type {
	case scalar.Bool:
		return v.reader == scalar.YAML11 && v.key.Exists() && (v.text == "yes" || v.text == "no" || v.text == "Yes" || v.text == "No")
	case scalar.Int:
		return isModeKey(v.key) && isOctalMode(v.text, v.reader)
	case scalar.Float:
		takesFractions := v.allowed.Has(schema.Float) && !v.allowed.Has(schema.String) || format == "quantity"
		if takesFractions {
			return scalar.MeantAsNumber(v.text, "")
		}
		return scalar.MeantAsNumber(v.text, v.name())
	case scalar.String, scalar.Timestamp:
		return format == "date" || format == "date-time" || strings.HasSuffix(v.key.Value(), "Timestamp")
	default:
		return false
	}
}

func (v *verdict) chooseFix() {
	takesString := v.allowed.Has(schema.String)
	// An anchored value also lands wherever its aliases are.
	anchor, _ := v.Anchor()
	v.resolved = v.spell(v.reading)
	switch {
	case v.reader == scalar.Kustomize && v.reading.Type == scalar.Timestamp && v.reading.Text != v.text:
		// Quotes would change what is deployed, so nothing adds them unasked.
	case takesString && v.isReadAsWritten():
		v.preferred, v.safe = quoting, !v.unknown
	case takesString && (v.rejected() || !v.allowed.Has(schema.Number|schema.Boolean)):
		v.preferred, v.safe = quoting, anchor == ""
	case v.keepsPoint() && !v.rejected():
	case takesString && v.resolved != "" && (v.isSwitch() || v.isDeclaredNumber() || !v.changed):
		v.preferred = resolving
	case takesString:
		v.preferred = quoting
	case !v.rejected() && v.resolved != "":
		v.preferred, v.safe = resolving, true
	default:
		for _, other := range scalar.Readers() {
			if reading := other.Value(v.text); v.allowed.Has(typing.TypeOf(reading)) && v.spell(reading) != "" {
				v.resolved, v.preferred, v.safe = v.spell(reading), resolving, anchor == "" && reading.Type == scalar.Bool
				break
			}
		}
	}
}

// isSwitch reports whether the scalar is most likely meant as the boolean that is read.
func (v verdict) isSwitch() bool {
	return v.reading.Type == scalar.Bool && v.key.Exists() && len(v.text) > 1 && v.text == strings.ToLower(v.text)
}

// isDeclaredNumber recognises a bound or a default beside `type: number`, as in OpenAPI.
func (v verdict) isDeclaredNumber() bool {
	switch v.key.Value() {
	case "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "default", "example":
		const mostKeys = 100
		return v.reading.Type == scalar.Float && v.parent.Len() <= mostKeys &&
			slices.Contains([]string{"number", "integer", "float"}, v.parent.Get("type").Value())
	}
	return false
}

// spell writes a reading so that every reader gets it, or returns "".
func (v verdict) spell(r scalar.Reading) string {
	switch {
	case r.Type == scalar.String && r.Text != v.text:
		return scalar.Quote(r.Text)
	case r.Type != scalar.Bool && r.Type != scalar.Int && r.Type != scalar.Float:
		return ""
	case v.keepsPoint():
		return ""
	case !scalar.Ambiguous(r.Text) || r.Type == scalar.Float && strings.HasSuffix(r.Text, ".0"):
		return r.Text
	case r.Type != scalar.Float || math.IsInf(r.Number(), 0) || math.IsNaN(r.Number()):
		return ""
	}
	// YAML 1.1 takes an exponent only after a point.
	text := strconv.FormatFloat(r.Number(), 'e', -1, 64)
	if !strings.Contains(text, ".") {
		text = strings.Replace(text, "e", ".0e", 1)
	}
	return text
}

func (v verdict) message() string {
	subject := code(v.text)
	if v.isKey() {
		subject = "the key " + subject
	}
	text := v.claim(v.reader, v.reading, subject)
	if v.rejected() {
		return text + ", but the field takes " + v.allowed.Phrase()
	}
	if v.changed && v.unknown && !v.losesIntent() {
		return text + ", and so may this file's reader"
	}
	if v.changed {
		return text
	}
	// Kubernetes comes last, since it never reads a file that has another reader.
	for _, other := range [...]scalar.Reader{scalar.YAML11, scalar.GoYAML3, scalar.YAML12, scalar.Kubernetes} {
		if reading := other.Value(v.text); other != v.reader && differ(reading, v.reader.Value(v.text), v.keepsPoint()) {
			return text + ", but " + v.claim(other, reading, "it")
		}
	}
	return text
}

// differ takes 1000.0 for 1000, unless the point is what the finding is about.
func differ(a, b scalar.Reading, byPoint bool) bool {
	if a.Type == scalar.Float && b.Type == scalar.Float && !byPoint {
		return strings.TrimSuffix(a.Text, ".0") != strings.TrimSuffix(b.Text, ".0")
	}
	return a != b
}

func (v verdict) claim(reader scalar.Reader, r scalar.Reading, subject string) string {
	value := r.String()
	switch {
	case r.Type == scalar.Invalid:
		return reader.String() + " refuses " + subject + " without quotes"
	case r.Type == scalar.Timestamp || r == scalar.Reading{Text: v.text}:
		value = "a " + r.Type.String()
	case r.Text == v.text || len(value) > 60:
		value = "a number"
	}
	return reader.String() + " reads " + subject + " as " + value
}
