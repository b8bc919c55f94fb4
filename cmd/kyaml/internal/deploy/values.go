package deploy

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/template"
	"github.com/kyaml/kyaml/format/render"
)

func (r Request) checkRegenerate(form render.Form) error {
	for _, name := range r.Regenerate {
		if !slices.ContainsFunc(form.Parameters, func(f render.Field) bool { return f.Name == name && f.Generated }) {
			return fmt.Errorf("%s cannot be regenerated, since it is no generated parameter of this template", name)
		}
		if _, given := r.Values[name]; given {
			return fmt.Errorf("%s cannot be regenerated, since it is also given a value", name)
		}
	}
	return nil
}

// keptValues returns the recorded values that this run uses again. A value that
// would be generated is among them, even if it was first given by hand.
func (p *Plan) keptValues() map[string]string {
	kept := map[string]string{}
	for _, field := range p.form.Parameters {
		value, recorded := p.earlier.Values[field.Name]
		_, given := p.Values[field.Name]
		if recorded && !given && !slices.Contains(p.Regenerate, field.Name) && (p.ReuseValues || field.Generated && value != "") {
			kept[field.Name] = value
		}
	}
	return kept
}

// noteChangedValues cautions against the changes that the user may not have meant.
func (p *Plan) noteChangedValues() {
	for _, field := range p.form.Parameters {
		before, recorded := p.earlier.Values[field.Name]
		if !recorded || before == p.job.rendered.Values[field.Name] {
			continue
		}
		if _, given := p.chosen[field.Name]; !given {
			p.Resets = true
			p.caution("%q goes back to its default.", field.DisplayName)
		} else if field.Type == template.Password && before != "" {
			p.caution("The password %q is replaced.", field.DisplayName)
		}
	}
}

// valuesToRecord also keeps the values of parameters that the template has lost, since they may come back.
func (p *Plan) valuesToRecord() (values map[string]string, passwords []string) {
	values, passwords = map[string]string{}, slices.Clone(p.earlier.Passwords)
	maps.Copy(values, p.earlier.Values)
	for _, field := range p.form.Parameters {
		value := p.job.rendered.Values[field.Name]
		isPassword := (field.Type == template.Password || field.Generated) && value != ""
		if isPassword && !slices.Contains(passwords, field.Name) {
			passwords = append(passwords, field.Name)
		}
		if _, chosen := p.chosen[field.Name]; chosen || isPassword {
			values[field.Name] = value
		} else {
			delete(values, field.Name)
		}
	}
	return values, passwords
}

// overlay adds values to a record and loses none, for a run that may not finish.
func (r *record) overlay(values map[string]string) {
	merged, previous := maps.Clone(values), map[string]string{}
	for name, before := range r.Values {
		if value, found := values[name]; !found {
			merged[name] = before
		} else if value != before {
			previous[name] = before
		}
	}
	maps.Copy(previous, r.Previous) // Those of the last finished run matter most.
	r.Values, r.Previous = merged, previous
}

// restoreUnsent takes back the values of a failed run that reached no object, so
// that the record goes on holding the live ones.
func (p *Plan) restoreUnsent(r *record, results []Result) {
	if len(objectsWith(results, unknown)) > 0 {
		return
	}
	var sent []string
	for _, result := range results {
		// A CRD may be stored, and then fail.
		if result.Status != unchanged && (!result.Status.bad() || result.about.UID != "") {
			sent = append(sent, result.Object)
		}
	}
	for name, before := range p.earlier.Values {
		if len(sent) > 0 && (!slices.Contains(p.generated, name) || p.anyHolds(sent, r.Values[name])) {
			continue
		}
		r.Values[name] = before
		if _, older := p.earlier.Previous[name]; !older {
			delete(r.Previous, name)
		}
	}
}

func (p *Plan) anyHolds(objects []string, value string) bool {
	return slices.ContainsFunc(p.rollout.objects(), func(o planned) bool {
		// A stack file doubles each $.
		return slices.Contains(objects, o.String()) && (holds(o.fields, value) || holds(o.fields, strings.ReplaceAll(value, "$", "$$")))
	})
}

// secrets returns every password and generated value that the deployment's objects may hold.
func (p *Plan) secrets() []string {
	_, names := p.valuesToRecord()
	var secrets []string
	for _, name := range names {
		secrets = append(secrets, p.job.rendered.Values[name], p.earlier.Values[name], p.earlier.Previous[name])
	}
	return secrets
}
