package form

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"github.com/kyaml/kyaml/cmd/kyaml/internal/deploy"
	"github.com/kyaml/kyaml/format/render"
)

func (s *Server) api() http.Handler {
	routes := http.NewServeMux()
	routes.Handle("GET /api/templates", endpoint(s.list))
	routes.Handle("GET /api/templates/{name...}", endpoint(s.describe))
	routes.Handle("POST /api/render", posted(s.render))
	routes.Handle("POST /api/target", posted(s.target))
	routes.Handle("POST /api/apply", posted(s.apply))
	return routes
}

func (s *Server) list(r *http.Request) (any, error) {
	listings := []listing{}
	for _, e := range slices.Concat(s.catalog.own(r.Context()), s.catalog.bases) {
		listings = append(listings, e.listing())
	}
	return map[string]any{"templates": listings, "allowApply": s.options.AllowApply}, nil
}

func (s *Server) describe(r *http.Request) (any, error) {
	e, err := s.catalog.find(r.Context(), r.PathValue("name"))
	if err != nil {
		return nil, err
	}
	return struct {
		ID       string `json:"id"`
		Revision string `json:"revision"`
		render.Form
	}{e.id, e.revision, e.form}, nil
}

type renderRequest struct {
	Template string        `json:"template"`
	Values   values        `json:"values"`
	Output   render.Output `json:"output"`
	// Final asks for the real manifest. A preview hides passwords and tolerates bad values.
	Final bool `json:"final"`
}

func (s *Server) render(r *http.Request, request renderRequest) (any, error) {
	e, err := s.catalog.find(r.Context(), request.Template)
	if err != nil {
		return nil, err
	}
	return e.template.Answer(r.Context(), request.Values, request.Output, request.Final)
}

type targetRequest struct {
	Template  string `json:"template"`
	Namespace string `json:"namespace"`
	Stack     string `json:"stack"`
}

// destination is where a request would deploy its template.
type destination struct {
	*entry
	options deploy.Options
	target  deploy.Target
}

func (s *Server) locate(ctx context.Context, request targetRequest) (d destination, err error) {
	if !s.options.AllowApply {
		return d, refusal(http.StatusForbidden, "this server does not deploy: start kyaml serve with --allow-apply")
	}
	if d.entry, err = s.catalog.find(ctx, request.Template); err != nil {
		return d, err
	}
	if d.form.Target == render.Swarm {
		d.options.Stack = request.Stack
	} else {
		d.options = s.options.Cluster
		d.options.Namespace = cmp.Or(request.Namespace, d.options.Namespace)
	}
	d.target, err = deploy.Locate(ctx, d.form, d.options)
	return d, err
}

func (s *Server) target(r *http.Request, request targetRequest) (any, error) {
	d, err := s.locate(r.Context(), request)
	return d.target, err
}

type applyRequest struct {
	targetRequest
	Values values `json:"values"`
	DryRun bool   `json:"dryRun"`
	// Context, if given, is the one that the user agreed to. It cannot choose another.
	Context string `json:"context"`
}

func (s *Server) apply(r *http.Request, request applyRequest) (any, error) {
	ctx := r.Context()
	select {
	case s.deployments <- struct{}{}:
		defer func() { <-s.deployments }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	d, err := s.locate(ctx, request.targetRequest)
	if err != nil {
		return nil, err
	}
	if request.Context != "" && request.Context != d.target.Context {
		return nil, refusal(http.StatusConflict, "nothing was deployed, since the context is now %q, not %q", d.target.Context, request.Context)
	}
	result, err := d.template.Render(ctx, request.Values, render.KYAML)
	if err != nil {
		return nil, err
	}
	job, err := deploy.NewJob(ctx, d.template, result)
	if err != nil {
		return nil, err
	}
	d.options.DryRun = request.DryRun
	plan, err := deploy.Prepare(ctx, d.target, job, d.options)
	if err != nil {
		return nil, refusal(http.StatusBadGateway, "%s", err)
	}
	// Closing the page must not leave half a deployment.
	report := plan.Run(context.WithoutCancel(ctx), nil)
	report.Notes = slices.Concat(plan.Replacements, report.Notes)
	if s.options.Deployed != nil {
		s.options.Deployed(d.id, report)
	}
	return struct {
		deploy.Report
		Generated map[string]string `json:"generated,omitempty"`
	}{report, result.GeneratedValues()}, nil
}
