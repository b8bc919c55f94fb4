package deploy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kyaml/kyaml/analysis/template"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/format/render"
)

// longestName leaves room in a Secret's name, and in a file's, for what is put around it.
const longestName = 200

func checkName(platform render.Target, name string) error {
	switch {
	case len(name) > longestName:
		return fmt.Errorf("a deployment's name may have %d characters", longestName)
	case platform == render.Swarm && !isStackName(name):
		return fmt.Errorf("%q is no name for a deployment: use letters, digits and, after the first, `-` or `_`", name)
	case platform == render.Kubernetes && len(validation.IsDNS1123Subdomain(name)) > 0:
		return fmt.Errorf("%q is no name for a deployment: use lower-case letters and digits, with `-` or `.` between them", name)
	}
	return nil
}

// nameAfter makes a deployment's name of a text that may be none, such as the Role's name system:reader.
func nameAfter(platform render.Target, text string) string {
	if checkName(platform, text) == nil {
		return text
	}
	name := regexp.MustCompile(`[^a-z0-9]+`).ReplaceAllString(strings.ToLower(text), "-")
	return strings.Trim(name[:min(len(name), longestName)], "-")
}

func originOf(t *render.Template) origin {
	form := t.Form()
	o := origin{Name: form.Name, Revision: form.Revision, Parameters: []string{}}
	if dir := t.Dir(); dir != "" {
		if inProject, err := filepath.Rel(cmp.Or(workspace.ProjectRoot(dir), dir), dir); err == nil {
			o.Name = path.Join(filepath.ToSlash(inProject), form.Name)
		}
	}
	for _, field := range form.Parameters {
		o.Parameters = append(o.Parameters, field.Name)
	}
	slices.Sort(o.Parameters)
	return o
}

// mayBe reports whether two origins can be one template, which has since been edited or moved.
func (o origin) mayBe(other origin) bool { return o.Revision == other.Revision || o.Name == other.Name }

// cameFrom asks for more than a name, since many templates are template.yaml, or come on standard input.
func (r *record) cameFrom(o origin, objects []reference) bool {
	return r.Template.mayBe(o) && (slices.Equal(r.Template.Parameters, o.Parameters) || slices.ContainsFunc(objects, r.lists))
}

// findRecord returns the record of the deployment that a preview of the manifest
// belongs to. It is a new one if there is none.
func (p *Plan) findRecord(ctx context.Context, preview *render.Result) (*record, error) {
	names, namespace := p.candidates(preview)
	found, err := p.backend.records(ctx, namespace, names...)
	if errors.Is(err, errNoAccess) && !p.ReuseValues {
		p.unrecorded = err
	} else if err != nil {
		return nil, explain(err, "cannot read the record of the deployment %q", names[0])
	}
	named := func(name string) *record {
		if at := slices.IndexFunc(found, func(r *record) bool { return r.Name == name }); at >= 0 {
			return found[at]
		}
		return &record{Version: recordVersion, Name: name, namespace: namespace}
	}
	objects := slices.DeleteFunc(previewedObjects(preview, p.target), reference.isOftenShared)
	usual := named(names[0])
	r := usual
	switch {
	case p.Options.Name != "" || usual.problem != nil || p.unrecorded != nil:
	case usual.isNew():
		r = cmp.Or(p.recordUnderEarlierName(ctx, namespace, objects), usual)
	case !usual.cameFrom(p.origin, objects) && !slices.ContainsFunc(objects, usual.lists):
		if r = named(names[1]); r.isNew() {
			p.caution("The deployment %s comes from the template %s, so this one is named %q.", usual, usual.Template.Name, r.Name)
		}
	}
	return r, p.checkRecord(ctx, r, objects)
}

// candidates returns where the record is, and the names that it may have. A Deployment and
// its Service may come from two templates under one name, so the later has a longer one to take.
func (p *Plan) candidates(preview *render.Result) (names []string, namespace string) {
	name, namespace := preview.Identity()
	if p.target.platform == render.Swarm {
		name = p.target.stack
	} else if namespace = cmp.Or(p.Options.Namespace, namespace, p.target.namespace); len(validation.IsDNS1123Label(namespace)) > 0 {
		namespace = p.target.namespace // The cluster will say what is wrong with it.
	}
	if p.Options.Name != "" {
		return []string{p.Options.Name}, namespace
	}
	stem := nameAfter(p.target.platform, stackNamedAfter(path.Base(p.origin.Name)))
	if template.HasPlaceholder(name) {
		name = "" // Its value has yet to come.
	}
	name = cmp.Or(nameAfter(p.target.platform, name), stem, "untitled")
	return []string{name, nameAfter(p.target.platform, name+"-"+cmp.Or(stem, "untitled"))}, namespace
}

// recordUnderEarlierName finds the deployment of a template that has gained or lost
// the object that names it, which would otherwise get a new record and new passwords.
func (p *Plan) recordUnderEarlierName(ctx context.Context, namespace string, objects []reference) *record {
	all, _ := p.backend.allRecords(ctx) // Without them, the objects' own warning is left.
	for _, r := range all {
		recorded := slices.DeleteFunc(slices.Clone(r.Objects), reference.isOftenShared)
		if r.namespace == namespace && r.Template.mayBe(p.origin) && (isPartOf(objects, recorded) || isPartOf(recorded, objects)) {
			return r
		}
	}
	return nil
}

func isPartOf(part, whole []reference) bool {
	return len(part) > 0 && !slices.ContainsFunc(part, func(o reference) bool { return !slices.ContainsFunc(whole, o.is) })
}

func (p *Plan) checkRecord(ctx context.Context, r *record, objects []reference) error {
	switch {
	case r.problem != nil:
		return r.problem
	case r.isNew() && p.ReuseValues:
		all, _ := p.backend.allRecords(ctx) // They only make the message better.
		all = slices.DeleteFunc(all, func(r *record) bool { return !r.Template.mayBe(p.origin) })
		return fmt.Errorf("there is no deployment %s whose values could be reused%s", r, suggest("This template has", "--name ", all))
	case r.Stack != "" && r.Stack != p.target.stack && len(r.Objects) > 0:
		return fmt.Errorf("nothing was deployed, since the deployment %s is in the stack %q, and cannot move to %q.\n"+
			"Give this one its own --name, or delete that one first", r, r.Stack, p.target.stack)
	case r.isNew(), r.cameFrom(p.origin, objects):
		return nil
	case !p.Options.allows(TakeOver):
		return fmt.Errorf("nothing was deployed, since the deployment %s comes from another template, %s.\n"+
			"Give this one its own --name, or add --%s if it replaces that template", r, r.Template.Name, TakeOver)
	}
	p.takenFrom = r.Template.Name
	p.caution("The deployment %s comes from another template, %s, which this one replaces.", r, r.Template.Name)
	return nil
}

// previewedObjects passes over what is no object, which the check of the finished manifest reports.
func previewedObjects(preview *render.Result, target Target) []reference {
	documents, _ := preview.Objects()
	var references []reference
	if target.platform == render.Swarm {
		file, _ := parseStack(documents)
		for _, o := range file.objects(target.stack) {
			references = append(references, o.reference)
		}
		return references
	}
	objects, _ := parseObjects(documents)
	for _, o := range objects {
		references = append(references, o.reference(target.namespace))
	}
	return references
}

// suggest lists records, each as the arguments that choose it.
func suggest(opening, beforeName string, records []*record) string {
	if len(records) == 0 {
		return ""
	}
	text := ".\n" + opening + ":"
	for _, r := range records {
		if text += "\n  " + beforeName + r.Name; r.namespace != "" {
			text += " --namespace " + r.namespace
		}
	}
	return text
}
