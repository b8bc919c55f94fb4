package render

import (
	"context"
	"strings"
	"sync"

	"github.com/kyaml/kyaml/analysis/lint"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/template"
)

// A Finding is a mistake in a filled manifest. It holds no password.
type Finding struct {
	Severity lint.Severity
	Rule     string
	Object   string // such as Deployment/web; "" in a stack
	Path     string // within the object, such as spec.replicas
	Message  string

	// parameter is the one whose value is at fault, or nil.
	parameter *template.Parameter
	whole     bool // its value is all of the field's
	isUnknown bool
	entry     int // the offset of an unknown field's key
}

// String returns the finding on one line, without its severity.
func (f Finding) String() string {
	place := f.place()
	if f.parameter != nil {
		place += ", filled by " + f.parameter.Name
	}
	if place != "" {
		place += ": "
	}
	return place + f.Message + " [" + f.Rule + "]"
}

// Check returns the manifest's errors and warnings, such as those of its schemas,
// under the settings of the template's file. The only error is the context's.
func (r *Result) Check(ctx context.Context) ([]Finding, error) {
	found, err := lint.Check(ctx, r.file)
	var findings []Finding
	fillers := sync.OnceValue(r.fillers)
	for _, f := range found {
		if f.Severity > lint.Warning || isAboutLayout(f.Rule) {
			continue
		}
		d := r.file.DocumentAt(f.Start)
		n := d.NodeAt(f.Start - d.Offset)
		if r.isPreview && (strings.Contains(n.Value(), mask) || strings.Contains(n.Value(), generatedMask)) {
			continue // the fault may be the mask's
		}
		message := r.Mask(f.Message)
		// A message may hold a password in a shortened or respelled form.
		if r.Mask(n.Value()) != n.Value() {
			message = "A password does not fit here"
			if strings.Contains(f.Message, " base64") {
				message += " unless it is in base64; a Secret takes plain text under `stringData`"
			}
		}
		finding := Finding{Severity: f.Severity, Rule: f.Rule, Object: r.Mask(objectName(d.Root())), Path: r.Mask(n.Path()), Message: message}
		if (f.Rule == "unknown-field" || f.Rule == "misplaced-field") && f.Severity == lint.Error && n.IsKey() {
			finding.isUnknown, finding.entry = true, d.Offset+n.Span().Start
		}
		if f.Rule == "invalid-value" || f.Rule == "wrong-type" {
			// Only in ${{NAME}} does the value choose the type; elsewhere the template does.
			if s := fillers()[location{d.Index, n.Path()}]; s.json || f.Rule == "invalid-value" {
				finding.parameter, finding.whole = r.template.soleParameter(s), s.whole != nil
			}
		}
		findings = append(findings, finding)
	}
	return findings, err
}

// A location is a field of the manifest.
type location struct {
	document int
	path     string
}

// fillers finds the fields that hold a value.
func (r *Result) fillers() map[location]slot {
	var documents []int
	for d := range r.file.Documents() {
		if hasContent(d.Document) {
			documents = append(documents, d.Index)
		}
	}
	// Each object of the template became one document, in order.
	documentOf := map[syntax.Node]int{}
	for _, object := range r.template.objects() {
		if len(documents) > 0 {
			documentOf[object], documents = documents[0], documents[1:]
		}
	}
	fillers := map[location]slot{}
	for _, s := range r.template.slots {
		for object := s.node; object.Exists(); object = object.Parent() {
			if document, found := documentOf[object]; found && !s.node.IsKey() {
				path := strings.TrimPrefix(strings.TrimPrefix(s.node.Path(), object.Path()), ".")
				fillers[location{document, path}] = s
			}
		}
	}
	return fillers
}

// soleParameter is nil for a slot that several parameters share, and for the zero slot.
func (t *Template) soleParameter(s slot) (sole *template.Parameter) {
	for placeholder := range template.Placeholders(s.node.Value()) {
		if p := t.source.Lookup(placeholder.Name); sole == nil {
			sole = p
		} else if p != nil && p != sole {
			return nil
		}
	}
	return sole
}

// isAboutLayout covers the rules that judge the text before it is restyled.
func isAboutLayout(rule string) bool { return rule == "kyaml-style" || rule == "nonstandard-syntax" }

func objectName(root syntax.Node) string {
	return strings.Trim(root.Lookup("kind").Value()+"/"+root.Lookup("metadata").Lookup("name").Value(), "/")
}
