package deploy

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/kyaml/kyaml/format/render"
)

// A Request asks to deploy a template.
type Request struct {
	Template *render.Template
	// Revision, if given, is the one that the template must still have.
	Revision string
	Values   map[string]string
	// ReuseValues keeps every recorded value that is not given, and not only the generated ones.
	ReuseValues bool
	// Regenerate names the generated values to make anew.
	Regenerate []string
	Options    Options

	// The hooks may be nil, and an error of theirs ends the request.

	// Complete may add the values that are missing.
	Complete func(values map[string]string) error
	// Located is told the target before that is contacted.
	Located func(Target) error
	// Filled is told the manifest that will be sent, or the one whose faults stop the request.
	Filled func(*render.Result) error
}

// ErrRevised refuses a template that is no longer the one that the user saw.
var ErrRevised = errors.New("nothing was deployed, since the template has changed since its preview: look at it again")

// UnreachableError is the error for a target that does not answer as one.
type UnreachableError struct{ error }

// A Plan is a request whose target has answered, and which has changed nothing yet.
type Plan struct {
	Request
	// Cautions has a sentence for each thing that the user may not expect.
	Cautions []string
	// Replacements are the cautions about objects with no record that would get a newly generated value.
	Replacements []string
	// Resets reports whether a value that was given before goes back to its default.
	Resets bool

	form    render.Form
	origin  origin
	target  Target
	backend backend
	// chosen holds the given, kept and generated values. generated names the newly made ones.
	chosen    map[string]string
	generated []string
	job       *job
	rollout   rollout
	earlier   *record
	// unrecorded says why this run leaves no record.
	unrecorded error
	// takenFrom is the other template that the record came from.
	takenFrom string
}

// Prepare fills and checks the template, with the values that its record keeps,
// and looks at what the target holds. The error is [render.ValueErrors] if the
// values are at fault, and [Faults] if the manifest is.
func Prepare(ctx context.Context, request Request) (*Plan, error) {
	p := &Plan{Request: request, form: request.Template.Form(), origin: originOf(request.Template)}
	if err := p.checkRequest(); err != nil {
		return nil, err
	}
	preview, err := p.preview(ctx)
	if err != nil {
		return nil, err
	}
	if err := p.locate(ctx); err != nil {
		return nil, err
	}
	if p.earlier, err = p.findRecord(ctx, preview); err != nil {
		return nil, err
	}
	if p.earlier.Lock.holds() && !p.Options.DryRun {
		return nil, BusyError{p.earlier}
	}
	if kept := p.keptValues(); len(kept) > 0 || p.job == nil {
		p.generated = slices.DeleteFunc(p.generated, func(name string) bool { _, found := kept[name]; return found })
		maps.Copy(p.chosen, kept)
		if err := p.fill(ctx); err != nil {
			return nil, err
		}
	}
	if err := tell(p.Filled, p.job.rendered); err != nil {
		return nil, err
	}
	p.job.rendered.AlsoMask(p.secrets())
	p.job.earlier = p.earlier
	if p.rollout, err = p.backend.survey(ctx, p.job); err != nil {
		return nil, err
	}
	p.noteChangedValues()
	p.noteUnlistedObjects(ctx)
	return p, nil
}

func tell[T any](hook func(T) error, news T) error {
	if hook == nil {
		return nil
	}
	return hook(news)
}

func (p *Plan) checkRequest() error {
	if p.Revision != "" && p.Revision != p.origin.Revision {
		return ErrRevised
	}
	if p.Options.Name != "" {
		if err := checkName(p.form.Target, p.Options.Name); err != nil {
			return err
		}
	}
	return p.checkRegenerate(p.form)
}

// preview fills the template without the record, whose name it takes to find. Unless
// values are still to come from there, it reports mistakes before any tool is run.
func (p *Plan) preview(ctx context.Context) (*render.Result, error) {
	p.chosen = map[string]string{}
	maps.Copy(p.chosen, p.Values)
	if p.ReuseValues {
		return p.Template.Preview(ctx, p.chosen, render.KYAML)
	}
	if err := p.fill(ctx); err != nil {
		return nil, err
	}
	return p.job.rendered, nil
}

func (p *Plan) fill(ctx context.Context) error {
	if err := tell(p.Complete, p.chosen); err != nil {
		return err
	}
	rendered, err := p.Template.Render(ctx, p.chosen, render.KYAML)
	if err != nil {
		return err
	}
	maps.Copy(p.chosen, rendered.GeneratedValues())
	p.generated = append(p.generated, rendered.Generated...)
	p.job, err = newJob(ctx, p.Template, rendered, p.Options)
	if _, faulty := errors.AsType[Faults](err); faulty {
		return errors.Join(tell(p.Filled, rendered), err)
	}
	return err
}

func (p *Plan) locate(ctx context.Context) (err error) {
	if p.target, err = Locate(ctx, p.form, p.Options); err != nil {
		return err
	}
	if err := tell(p.Located, p.target); err != nil {
		return err
	}
	p.backend = connect(p.target, p.Options, p.mask)
	if p.target.platform == render.Swarm && p.Options.DryRun && !p.Options.Diff {
		return nil // Docker checks a file without a daemon.
	}
	if err := p.backend.reach(ctx); err != nil {
		return UnreachableError{err}
	}
	return nil
}

func (p *Plan) mask(text string) string {
	if p.job == nil {
		return text
	}
	return p.job.rendered.Mask(text)
}

func (p *Plan) caution(format string, args ...any) {
	p.Cautions = append(p.Cautions, fmt.Sprintf(format, args...))
}

// noteUnlistedObjects cautions against changing what exists but is not in the record.
func (p *Plan) noteUnlistedObjects(ctx context.Context) {
	others := sync.OnceValue(func() []*record {
		records, _ := otherRecords(ctx, p.backend, p.earlier) // They only make the caution better.
		return records
	})
	for _, o := range p.rollout.objects() {
		if !o.exists || p.earlier.lists(o.reference) {
			continue
		}
		if !o.isOftenShared() {
			if other := listerOf(o.reference, others()); other != nil {
				p.caution("%s belongs to the deployment %s, and is overwritten.", o, other)
			} else if o.maker != "" {
				p.caution("%s was made by %s, not by this deployment, and is overwritten.", o, o.maker)
			}
		}
		for _, field := range p.form.Parameters {
			if slices.Contains(p.generated, field.Name) && holds(o.fields, p.chosen[field.Name]) {
				p.caution("%s is deployed already, and its generated value for %q would change.", o, field.DisplayName)
				p.Replacements = append(p.Replacements, p.Cautions[len(p.Cautions)-1])
			}
		}
	}
}

// Rendered returns the manifest that the plan sends.
func (p *Plan) Rendered() *render.Result { return p.job.rendered }

// Generated returns the generated values that the plan sends, whether kept or new.
func (p *Plan) Generated() map[string]string {
	values := map[string]string{}
	for _, field := range p.form.Parameters {
		if _, given := p.Values[field.Name]; field.Generated && !given {
			values[field.Name] = p.chosen[field.Name]
		}
	}
	return values
}
