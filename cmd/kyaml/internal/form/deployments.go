package form

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/kyaml/kyaml/cmd/kyaml/internal/deploy"
	"github.com/kyaml/kyaml/format/render"
)

type targetRequest struct {
	Template  string `json:"template"`
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	Stack     string `json:"stack"`
}

// destination returns a request's template, and where it would be deployed.
func (s *Server) destination(ctx context.Context, request targetRequest) (e *entry, options deploy.Options, err error) {
	if !s.options.AllowApply {
		return nil, options, refusal(http.StatusForbidden, "this server does not deploy: start kyaml serve with --allow-apply")
	}
	if e, err = s.catalog.find(ctx, request.Template); err != nil {
		return nil, options, err
	}
	if e.form.Target == render.Swarm {
		options.Stack = request.Stack
	} else {
		options = s.options.Cluster
		options.Namespace = cmp.Or(request.Namespace, options.Namespace)
	}
	options.Name = request.Name
	return e, options, nil
}

func (s *Server) target(r *http.Request, request targetRequest) (any, error) {
	e, options, err := s.destination(r.Context(), request)
	if err != nil {
		return nil, err
	}
	return deploy.Locate(r.Context(), e.form, options)
}

func (s *Server) deployments(r *http.Request, request targetRequest) (any, error) {
	e, options, err := s.destination(r.Context(), request)
	if err != nil {
		return nil, err
	}
	options.Namespace = request.Namespace // A user may have deployed to another than the server's.
	found, err := deploy.List(r.Context(), e.form.Target, options)
	return map[string]any{"deployments": deploy.MadeFrom(r.Context(), e.template, found)}, err
}

// find reaches only the deployments of a template that the server offers.
func (s *Server) find(ctx context.Context, request targetRequest) (deploy.Deployment, error) {
	e, options, err := s.destination(ctx, request)
	if err != nil {
		return deploy.Deployment{}, err
	}
	d, err := deploy.Find(ctx, e.form.Target, options)
	if err == nil && len(deploy.MadeFrom(ctx, e.template, []deploy.Deployment{d})) == 0 {
		err = refusal(http.StatusNotFound, "the deployment %q comes from another template, %s", d.Name, d.Template)
	}
	return d, err
}

func (s *Server) deployment(r *http.Request, request targetRequest) (any, error) {
	d, err := s.find(r.Context(), request)
	if err != nil {
		return nil, err
	}
	return struct {
		deploy.Deployment
		Values map[string]string `json:"values"`
	}{d, d.Values(false)}, nil
}

// A runRequest is what a deployment and a deletion share.
type runRequest struct {
	targetRequest
	DryRun bool                `json:"dryRun"`
	Allow  []deploy.Permission `json:"allow"`
	// Context, if given, is the one that the user agreed to. It cannot choose another.
	Context string `json:"context"`
	// Stream asks for each result as it comes, and then the report.
	Stream bool `json:"stream"`
}

func (r runRequest) checkContext(target deploy.Target) error {
	if r.Context != "" && r.Context != target.Context {
		return refusal(http.StatusConflict, "nothing was changed, since the context is now %q, not %q", target.Context, r.Context)
	}
	return nil
}

type applyRequest struct {
	runRequest
	Values      values   `json:"values"`
	Revision    string   `json:"revision"`
	ReuseValues bool     `json:"reuseValues"`
	Regenerate  []string `json:"regenerate"`
	Diff        bool     `json:"diff"`
	Wait        bool     `json:"wait"`
}

type applyAnswer struct {
	deploy.Report
	Generated map[string]string `json:"generated,omitempty"`
}

func (s *Server) apply(r *http.Request, request applyRequest) (any, error) {
	var generated map[string]string
	work := func(progress func(deploy.Result)) (deploy.Report, error) {
		plan, err := s.prepare(r.Context(), request)
		if err != nil {
			return deploy.Report{}, err
		}
		generated = plan.Generated()
		// Closing the page must not leave half a deployment.
		report, err := plan.Run(context.WithoutCancel(r.Context()), progress)
		report.Notes = slices.Concat(plan.Replacements, report.Notes)
		return report, err
	}
	return s.run(r.Context(), request.runRequest, work, func(report deploy.Report) any { return applyAnswer{report, generated} })
}

func (s *Server) prepare(ctx context.Context, request applyRequest) (*deploy.Plan, error) {
	e, options, err := s.destination(ctx, request.targetRequest)
	if err != nil {
		return nil, err
	}
	options.DryRun, options.Diff, options.Allowed = request.DryRun || request.Diff, request.Diff, request.Allow
	if request.Wait {
		options.Wait = deploy.DefaultWait
	}
	return deploy.Prepare(ctx, deploy.Request{
		Template: e.template, Revision: request.Revision, Options: options, Located: request.checkContext,
		Values: request.Values, ReuseValues: request.ReuseValues, Regenerate: request.Regenerate,
	})
}

func (s *Server) delete(r *http.Request, request runRequest) (any, error) {
	work := func(progress func(deploy.Result)) (deploy.Report, error) {
		d, err := s.find(r.Context(), request.targetRequest)
		if err == nil {
			err = request.checkContext(d.Target())
		}
		if err != nil {
			return deploy.Report{}, err
		}
		options := deploy.Options{Kubeconfig: s.options.Cluster.Kubeconfig, DryRun: request.DryRun, Allowed: request.Allow}
		return d.Delete(context.WithoutCancel(r.Context()), options, progress)
	}
	return s.run(r.Context(), request, work, func(report deploy.Report) any { return report })
}

// run does a request's work when its turn comes. Unless that is streamed, the answer is what whole makes of the report.
func (s *Server) run(ctx context.Context, request runRequest, work func(func(deploy.Result)) (deploy.Report, error), whole func(deploy.Report) any) (any, error) {
	for _, permission := range request.Allow {
		if !slices.Contains(deploy.Permissions(), permission) {
			return nil, refusal(http.StatusBadRequest, "%q is nothing to allow: use any of %q", permission, deploy.Permissions())
		}
	}
	inTurn := func(progress func(deploy.Result)) (deploy.Report, error) {
		select {
		case s.running <- struct{}{}:
			defer func() { <-s.running }()
		case <-ctx.Done():
			return deploy.Report{}, ctx.Err()
		}
		report, err := work(progress)
		if err == nil && s.options.Deployed != nil {
			s.options.Deployed(request.Template, report)
		}
		return report, withStatus(err)
	}
	if !request.Stream {
		report, err := inTurn(nil)
		return whole(report), err
	}
	return stream(func(emit func(any)) error {
		report, err := inTurn(func(result deploy.Result) { emit(deploy.Event{Result: &result}) })
		if err == nil {
			emit(deploy.Event{Report: &report})
		}
		return err
	}), nil
}

func withStatus(err error) error {
	if _, busy := errors.AsType[deploy.BusyError](err); busy || errors.Is(err, deploy.ErrRevised) {
		return refusal(http.StatusConflict, "%s", err)
	} else if _, unreachable := errors.AsType[deploy.UnreachableError](err); unreachable {
		return refusal(http.StatusBadGateway, "%s", err)
	}
	return err
}
