package lint

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kyaml/kyaml/analysis/internal/objects"
	"github.com/kyaml/kyaml/analysis/typing"
)

var duplicateObjectRule = Rule{
	Name:     "duplicate-object",
	Severity: Warning,
	Summary:  "Two objects have the same kind, namespace and name.",
	Doc: "The one that is applied last replaces the other without a word. Files in one folder are often alternatives, of which\n" +
		"one is applied, so an object in two files gets only information. It gets nothing in a folder of examples or tests,\n" +
		"or if it is in more than two files. Among a test's files, a repeat within one file is information too.",
	Bad:     "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop\n---\napiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop\n",
	Good:    "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop\n---\napiVersion: v1\nkind: Namespace\nmetadata:\n  name: till\n",
	project: checkDuplicateObjects,
}

func checkDuplicateObjects(p *projectPass) {
	for _, obj := range objects.In(p.doc) {
		if obj.Generated || obj.Name == "" || p.plan.Skips(obj.Node) || isToolGroup(obj.Group) || obj.HasVagueName() {
			continue
		}
		copies := make([]objects.Entry, 0, 3) // the file's own first
		for e := range p.set.Named(obj.ID) {
			if e.ID == obj.ID && !e.Made {
				if copies = append(copies, e); len(copies) > 2 {
					break
				}
			}
		}
		// A template's condition may leave out either.
		if len(copies) < 2 || copies[0].Path != p.file.Path || typing.IsVague(obj.Node) {
			continue
		}
		f := Finding{Span: head(obj.NameNode), Message: "This " + titleOf(obj.ID) + " replaces an earlier one"}
		switch other := copies[1]; {
		case other.Path == p.file.Path:
			if strings.Contains(p.folder(), "testdata") || p.file.Role().Unapplied { // where each document may be a case of its own
				f.Severity = Information
			}
			p.report(projectFinding{Finding: f, other: copies[0], note: "the earlier one", self: obj.Node})
		case len(copies) == 2 && other.Path < p.file.Path && !examplesFolder().MatchString(p.folder()):
			f.Message = "This " + titleOf(obj.ID) + " replaces the one in " + filepath.Base(other.Path) + " when the folder is applied"
			f.Severity = Information
			p.report(projectFinding{Finding: f, other: other, note: "the other one"})
		}
	}
}

// isToolGroup reports whether a group's objects are read by a program, and may never be applied.
func isToolGroup(group string) bool {
	isTest := group == "chainsaw.kyverno.io" || group == "cli.kyverno.io" || group == "kuttl.dev" || group == "test.gatekeeper.sh" || group == "skaffold"
	return group == "" || isTest || strings.HasSuffix(group, "config.k8s.io") || slices.Contains(groupsWithoutCRD, group)
}

var examplesFolder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(^|[^a-z])(examples?|samples?|demos?|docs?|tests?|testdata|e2e|fixtures|tutorials?|lessons?|patches)([^a-z]|$)`)
})

// folder returns the file's folder within its repository.
func (p *projectPass) folder() string {
	return strings.TrimPrefix(filepath.Dir(p.file.Path), objects.Repository(p.file.Reads(), p.file.Path))
}
