package analysis

import (
	"context"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/builders"
	"github.com/kyaml/kyaml/analysis/internal/role"
	"github.com/kyaml/kyaml/analysis/internal/schemas"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/typing"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// A Fact is one thing that kyaml has worked out about a file.
type Fact struct {
	Name string `json:"name"`
	// Reason is a clause that can follow "because".
	Reason string `json:"reason"`
}

// An Explanation says how a document is judged. Its Schema has no name if none is known.
type Explanation struct {
	Role, Reader, Schema Fact
}

// Explain tells how one of a file's documents is judged, and why.
func Explain(f *workspace.File, d *syntax.Document) (e Explanation) {
	r := f.Role().In(d)
	e.Role = Fact{string(r.Name), r.Reason}
	e.Reader.Name, e.Reader.Reason = role.DescribeReader(r, f.Kind, f.Settings)
	if r.IsText() {
		e.Schema.Reason = "a " + string(r.Name) + " file is not checked against one"
	} else {
		e.Schema = Fact{typing.Source(f, d), schemaReason(f, d)}
	}
	return e
}

func schemaReason(f *workspace.File, d *syntax.Document) string {
	s := typing.Subjects(f, d)[0]
	switch c := s.Choice; {
	case c.Err != nil:
		return "it cannot be loaded: " + c.Err.Error()
	case c.Source != "" && c.Schema == nil:
		return c.Source + " is still downloading"
	case c.Source != "" && c.Span.Len() > 0:
		return "the document names it"
	case c.Source != "" && slices.Contains(f.Settings.Schemas, c.Source):
		return "the `schemas` setting names it"
	case c.Source != "" && schemas.IsByName(c):
		return "the schema catalog has it for this file name"
	case c.Source != "" && f.Kind == workspace.HelmValues:
		return "it is the chart's schema for its values"
	case c.Source != "":
		return "kyaml has it built in for this kind of file"
	case !c.ByKind:
		return "none is named, and `apiVersion` and `kind` do not choose one here"
	case s.Definition != nil:
		return "a CRD defines its `apiVersion` and `kind`"
	case s.Schema != nil && !s.Guessed:
		return "its `apiVersion` and `kind` are built in"
	case s.Kind.Name != "":
		return "no CRD for " + s.Kind.APIVersion + " " + s.Kind.Name + " was found"
	}
	return "nothing names one, and it has no fixed `apiVersion` and `kind`"
}

// BuildsReading names the builds that read a file. It may walk the project, but runs none of them.
func BuildsReading(ctx context.Context, f *workspace.File) []Fact {
	r, facts := f.Workspace.Reads(ctx), []Fact{}
	if f.Path == "" {
		return facts
	}
	for _, t := range builders.Targets(r, f.Path) {
		facts = append(facts, Fact{builders.Name(r, t), builders.Reason(r, t, f.Path)})
	}
	slices.SortStableFunc(facts, func(a, b Fact) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(facts, func(a, b Fact) bool { return a.Name == b.Name })
}
