package render

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/lint"
)

// An Answer is what a form shows for the values in it.
type Answer struct {
	Manifest string `json:"manifest"`
	// Errors belong at their fields. They include the values that a schema refuses.
	Errors   ValueErrors `json:"errors,omitempty"`
	Warnings []string    `json:"warnings,omitempty"`
	// Generated holds the random values of a final manifest.
	Generated map[string]string `json:"generated,omitempty"`
	// Revision is the template's. Name and Namespace are the manifest's [Result.Identity].
	Revision  string `json:"revision,omitempty"`
	Name      string `json:"name,omitempty"`
	Namespace string `json:"namespace,omitempty"`
	// UnknownFields lists what [Result.DropUnknownFields] would drop.
	UnknownFields []string `json:"unknownFields,omitempty"`
}

// Answer fills and checks the template for a form. It gives a preview unless
// final is set; a final answer has either a manifest or errors.
func (t *Template) Answer(ctx context.Context, values map[string]string, output Output, final bool) (Answer, error) {
	fill := t.Preview
	if final {
		fill = t.Render
	}
	result, err := fill(ctx, values, output)
	if refused, ok := errors.AsType[ValueErrors](err); ok {
		return Answer{Errors: refused}, nil
	} else if err != nil {
		return Answer{}, err
	}
	findings, err := result.Check(ctx)
	if err != nil {
		return Answer{}, err
	}
	answer := Answer{Manifest: result.Manifest, Errors: result.Errors, Warnings: result.Warnings, Revision: t.revision}
	answer.Name, answer.Namespace = result.Identity()
	for _, f := range findings {
		if f.IsUnknownField() {
			answer.UnknownFields = append(answer.UnknownFields, f.place())
		}
		if f.parameter == nil || f.Severity != lint.Error {
			answer.Warnings = append(answer.Warnings, f.String())
		} else if !slices.ContainsFunc(answer.Errors, func(e ValueError) bool { return e.Name == f.parameter.Name }) {
			answer.Errors = append(answer.Errors, f.valueError())
		}
	}
	if final && len(answer.Errors) > 0 {
		return Answer{Errors: answer.Errors}, nil
	} else if final {
		answer.Generated = result.GeneratedValues()
	}
	return answer, nil
}

// valueError puts the parameter in place of the manifest's key, which a form's user does not know.
func (f Finding) valueError() ValueError {
	key := f.Path[strings.LastIndexByte(f.Path, '.')+1:]
	complaint, namesKey := strings.CutPrefix(f.Message, "`"+key+"` ")
	if !namesKey || !f.whole {
		complaint = "is refused: " + f.Message
	}
	return ValueError{Name: f.parameter.Name, Message: f.parameter.Label() + " " + complaint}
}

// GeneratedValues returns the values that are random, by name.
func (r *Result) GeneratedValues() map[string]string {
	generated := map[string]string{}
	for _, name := range r.Generated {
		generated[name] = r.Values[name]
	}
	return generated
}
