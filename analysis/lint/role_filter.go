package lint

import (
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/kustomize"
	"github.com/kyaml/kyaml/analysis/internal/role"
	"github.com/kyaml/kyaml/analysis/internal/schemas"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/typing"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/schema"
)

// judgesPayload reports whether a rule runs on a file whose bytes are a value.
func judgesPayload(rule *Rule) bool {
	return rule.Name == "syntax" || rule.Name == "duplicate-key" || rule.Name == "undefined-alias"
}

// withoutBulkFixes keeps --fix away from a frozen file. A fix that the user picks
// is an edit like any other, unless the file is signed.
func withoutBulkFixes(findings []Finding, r role.Role) []Finding {
	for i := 0; r.IsFrozen() && i < len(findings); i++ {
		if r.Name == role.Encrypted {
			findings[i].Fixes = nil
		}
		for j := range findings[i].Fixes {
			findings[i].Fixes[j].Preferred, findings[i].Fixes[j].Safe = false, false
		}
	}
	return findings
}

// report adds a finding, unless the subject's role or a placeholder takes its ground away.
func (in *inspection) report(f Finding) {
	f.needs |= in.needs
	if needs := f.needs | in.ruleOf(f).needs; needs&allFields != 0 && in.isPartial() {
		return
	}
	n := in.doc.NodeAt(f.Start)
	isMissing := in.ruleOf(f).Name == "missing-field" && in.file.Path != ""
	if in.isIgnoredByReader(n) || isMissing && kustomize.MayBeSupplied(in.file.Reads(), in.subject.Node.Get("kind").Value(), f.Message) {
		return
	}
	if f.Severity == 0 {
		f.Severity = in.ruleOf(f).Severity
	}
	if f.Severity < Information && in.isToFillIn(n) {
		f.Severity, f.Fixes = Information, nil
		f.Message = toFillIn + f.Message
	}
	if f.Severity < Information && (in.escapesServer(in.ruleOf(f), n) || in.isForOwnDecoder(f)) {
		f.Severity, f.Message = Information, ifApplied+f.Message
	}
	if d := in.subject.Definition; isMissing && f.Severity < Information && d != nil && schemas.HasMutatingWebhook(in.file.Reads(), d) {
		f.Severity, f.Message = Information, "Unless the operator's mutating webhook adds it: "+f.Message
	}
	// A build that keeps the value reports it in full.
	if in.role.Name == role.Resource && f.Severity < Information && n.Kind() == syntax.Scalar && !n.IsKey() &&
		kustomize.LastReplacedIn(in.file.Reads(), in.file.Path).Has(n) {
		f.Severity, f.Fixes = Information, nil
		f.Message = "A build replaces this value. As it stands: " + f.Message
	}
	in.pass.report(f)
}

const (
	toFillIn  = "This looks like a placeholder to fill in: "
	ifApplied = "If this is applied as it is: "
)

// forUnapplied lowers what the API server would say of a build that only a program's tests may use.
func forUnapplied(f *workspace.File, built []Finding) []Finding {
	for i := 0; i < len(built) && f.Role().Unapplied; i++ {
		b := &built[i]
		if b.Severity < Information && f.Settings.Rules[b.Rule] == "" && !troublesDecoder(b.Rule) &&
			slices.ContainsFunc(schemaRules(), func(rule *Rule) bool { return rule.Name == b.Rule }) {
			b.Severity, b.Message = Information, ifApplied+b.Message
		}
	}
	return built
}

// troublesDecoder reports whether a rule finds what any program that decodes the object drops or refuses.
func troublesDecoder(rule string) bool {
	return rule == "unknown-field" || rule == misplacedField || rule == "wrong-type"
}

// escapesServer reports whether a rule holds only for an object that is sent to the API server, and the subject may not be.
func (in *inspection) escapesServer(rule *Rule, n syntax.Node) bool {
	switch {
	case troublesDecoder(rule.Name) && n.IsKey(): // a script may fill in what is empty
		return in.role.Unapplied && in.subject.TypeOf(n.Parent().After(n)) == schema.Null
	case troublesDecoder(rule.Name): // a custom kind's own decoder often takes a number for a string
		return in.role.Unapplied && in.subject.Definition != nil && n.IsPlain() && typing.At(in.file, n).Types().Has(schema.String)
	case rule.Name == "removed-api" && in.role.Name == role.Patch: // one that no build uses may be left over from a scaffold
		return in.role.Unapplied || !in.role.Kustomized
	case rule.Name == "deprecated-api" && in.role.Name == role.Partial: // an assertion has to name what something else makes
		return true
	}
	return in.role.Unapplied
}

// isForOwnDecoder recognises a field of a custom kind that is no slip for another, in a file that a program may decode as a type of its own.
func (in *inspection) isForOwnDecoder(f Finding) bool {
	return in.role.Unapplied && in.subject.Definition != nil && in.ruleOf(f).Name == "unknown-field" && f.Fixes == nil
}

// isPartial reports whether something else adds fields to the subject before it is used.
func (in *inspection) isPartial() bool {
	s := in.subject
	return s.Choice.Overlay || in.role.Incomplete || s.Node != in.doc.Root() && s.Node.Get("$patch").Exists()
}

// isIgnoredByReader reports whether a node does not reach the object as it is written.
func (in *inspection) isIgnoredByReader(n syntax.Node) bool {
	root := in.doc.Root()
	isName := n.Exists() && (n == root.Get("metadata").Get("name") || n == root.Get("metadata").Get("namespace"))
	switch {
	case isLocalConfig(in.subject.Node):
		return true
	case in.role.Name == role.Patch && n.IsKey() && isRemoval(n.Parent().After(n)):
		return true // The field may be one of the kind that the object had before.
	case in.role.Targeted:
		return isName || n == root.Get("apiVersion") || n == root.Get("kind")
	case in.role.Name == role.Encrypted:
		key, _ := root.Entry("sops")
		return n == key
	case in.role.Tested:
		return touchesExpression(n)
	}
	// A kustomization may replace a name, so its form is judged in the builds.
	return in.role.Kustomized && isName && in.current.Name == "invalid-value"
}

// isLocalConfig reports whether an object only feeds Kustomize or kpt, which leave it out of what they give.
// Their own settings may be marked so too, and do have a schema to keep to.
func isLocalConfig(object syntax.Node) bool {
	mark := object.Get("metadata").Get("annotations").Get("config.kubernetes.io/local-config")
	return mark.Exists() && mark.Value() != "false" && !strings.Contains(object.Get("apiVersion").Value(), "config.k8s.io/")
}

// isRemoval reports whether a value in a patch takes its field away.
func isRemoval(value syntax.Node) bool {
	return value.Get("$patch").Value() == "delete" || value.IsPlain() && (value.IsEmpty() || value.Value() == "null" || value.Value() == "~")
}

// touchesExpression reports whether Chainsaw computes a node, its value or something around it.
func touchesExpression(n syntax.Node) bool {
	if n.IsKey() {
		if value := n.Parent().After(n); role.IsExpression(value.Value()) || value.Kind() == syntax.Map && role.IsExpression(value.First().Value()) {
			return true
		}
	}
	for ; n.Exists(); n = n.Parent() {
		if role.IsExpression(n.Value()) || role.IsExpression(n.Key().Value()) {
			return true
		}
	}
	return false
}

// forUnknownReader lowers what holds only if Kubernetes reads the file, or if nothing runs over its text first.
func forUnknownReader(p *pass) {
	for i := 0; p.role.UnknownReader && i < len(p.findings); i++ {
		f := &p.findings[i]
		isSyntax := f.Rule == syntaxRule.Name || f.Rule == nonstandardSyntaxRule.Name
		if isSyntax && p.levels[f.Rule] == "" && holdsSubstitution(p.doc.Line(f.Start).In(p.doc.Text())) && !p.isKYAML() {
			f.Severity, f.Message = Information, "Unless a tool fills in this line first: "+f.Message
		} else if f.Rule != kubernetesSyntaxRule.Name {
			continue
		}
		if p.levels[f.Rule] == "" {
			f.Severity = Information
		}
		for j := range f.Fixes {
			f.Fixes[j].Safe = false
		}
	}
}

// holdsSubstitution recognises [${NAMES}] and "{{ name }}"-suffix, which are YAML once they are filled in.
func holdsSubstitution(line string) bool {
	return strings.Contains(line, "[${") || strings.Contains(line, "{ ${") || strings.Contains(line, `"{{`) && strings.Contains(line, `}}"`)
}
