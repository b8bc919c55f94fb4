package render

import (
	"context"
	"strings"

	"github.com/kyaml/kyaml/analysis/lint"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// A Finding is a mistake in a filled manifest. It holds no password.
type Finding struct {
	Severity lint.Severity
	Rule     string
	Object   string // such as Deployment/web; "" in a stack
	Path     string // within the object, such as spec.replicas
	Message  string
}

// String returns the finding on one line, without its severity.
func (f Finding) String() string {
	place := strings.TrimSpace(f.Object + " " + f.Path)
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
		}
		findings = append(findings, Finding{f.Severity, f.Rule, r.Mask(objectName(d.Root())), r.Mask(n.Path()), message})
	}
	return findings, err
}

// isAboutLayout covers the rules that judge the text before it is restyled.
func isAboutLayout(rule string) bool { return rule == "kyaml-style" || rule == "nonstandard-syntax" }

func objectName(root syntax.Node) string {
	return strings.Trim(root.Lookup("kind").Value()+"/"+root.Lookup("metadata").Lookup("name").Value(), "/")
}
