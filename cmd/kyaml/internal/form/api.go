package form

import (
	"bytes"
	"fmt"
	"net/http"
	"slices"

	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/format/render"
)

func (s *Server) api() http.Handler {
	routes := http.NewServeMux()
	routes.Handle("GET /api/templates", endpoint(s.list))
	routes.Handle("GET /api/templates/{name...}", endpoint(s.describe))
	routes.Handle("POST /api/render", posted(s.render))
	routes.Handle("POST /api/values", posted(s.readValues))
	routes.Handle("POST /api/target", posted(s.target))
	routes.Handle("POST /api/apply", posted(s.apply))
	routes.Handle("POST /api/deployments", posted(s.deployments))
	routes.Handle("POST /api/deployment", posted(s.deployment))
	routes.Handle("POST /api/delete", posted(s.delete))
	return routes
}

func (s *Server) list(r *http.Request) (any, error) {
	listings := []listing{}
	for _, e := range slices.Concat(s.catalog.own(r.Context()), s.catalog.bases) {
		listings = append(listings, e.listing())
	}
	return map[string]any{"templates": listings, "allowApply": s.options.AllowApply, "namespace": s.options.Cluster.Namespace}, nil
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
	}{e.id, e.form.Revision, e.form}, nil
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

type valuesRequest struct {
	Template string `json:"template"`
	// Name and Content are those of a file of values.
	Name    string `json:"name"`
	Content []byte `json:"content"`
}

func (s *Server) readValues(r *http.Request, request valuesRequest) (any, error) {
	e, err := s.catalog.find(r.Context(), request.Template)
	if err != nil {
		return nil, err
	}
	source, err := workspace.ReadStream(bytes.NewReader(request.Content))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", request.Name, err)
	}
	return e.template.ReadValues(request.Name, source.Text)
}
