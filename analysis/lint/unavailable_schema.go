package lint

import (
	"errors"
	"path/filepath"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/schema"
)

const unavailableSchema = "unavailable-schema"

var unavailableSchemaRule = Rule{
	Name:     unavailableSchema,
	Severity: Warning,
	Summary:  "The schema for a document cannot be loaded or applied, so the document is not checked against it.",
	Doc: "The finding says why: the file is absent, the server refused, the text is no schema, a reference leads nowhere, or\n" +
		"validation would take too long. It is only information when kyaml is offline and the URL is not in its cache,\n" +
		"or when a CRD's rule costs too much to run.",
	Bad:      "# yaml-language-server: $schema=absent.json\nname: shop\n",
	Good:     "name: shop\n",
	problems: problemHooks{schema.TooComplex: (*inspection).reportTooComplex},
	object:   (*inspection).checkSource,
}

func (in *inspection) checkSource() {
	c := &in.subject.Choice
	span := c.Span
	if c.Err == nil || span.Len() == 0 && !in.doc.IsFirst() {
		return // what the settings name for a file is reported once
	}
	if span.Len() == 0 {
		span = in.doc.Line(in.subject.Node.Span().Start)
	}
	source := c.Source
	if relative, err := filepath.Rel(filepath.Dir(in.file.Path), source); err == nil && filepath.IsAbs(source) && len(relative) < len(source) {
		source = relative
	}
	in.reportUnavailable(span, "Cannot load the schema "+source+": "+c.Err.Error(), c.Err)
}

func (in *inspection) reportUnavailable(span syntax.Span, message string, cause error) {
	f := Finding{Rule: unavailableSchema, Span: span, Message: message}
	if errors.Is(cause, workspace.ErrOffline) {
		f.Severity = Information
	}
	in.report(f)
}

func (in *inspection) reportTooComplex(n syntax.Node, problem schema.Problem) {
	if problem.Detail != "" {
		in.report(Finding{Severity: Information, Span: mark(n), Message: in.describe(n) + " " + problem.Detail})
		return
	}
	in.reportUnavailable(mark(in.subject.Node), "Validation stopped early: the document's aliases or the schema's references multiply too far", nil)
}
