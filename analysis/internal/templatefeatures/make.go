package templatefeatures

import (
	"errors"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/template"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// MakeTemplate returns the edits that make a template of a manifest or a stack.
// The values that differ most often between deployments become parameters with
// those values as defaults, and each ${VAR} of envsubst becomes a required one.
// An error is meant for the user.
func MakeTemplate(file *workspace.File) ([]syntax.Edit, error) {
	if template.Of(file.File) != nil {
		return nil, errors.New("the file is a template already")
	}
	var first syntax.Placed
	for d := range file.Documents() {
		if !d.Sound() {
			return nil, errors.New("fix the file's syntax errors first")
		}
		if first.Document == nil && template.IsManifest(d.Root()) {
			first = d
		}
	}
	if first.Document == nil {
		return nil, errors.New("only Kubernetes objects or a Swarm stack can become a template")
	}
	x, found := newExtractor(file, first)
	if !found {
		return nil, errors.New("only Kubernetes objects or a Swarm stack can become a template")
	}
	m := templateMaker{extractor: x, taken: x.takenNames(), known: map[candidate]candidate{}, name: first.Root().Get("metadata").Get("name").Value()}
	for d, n := range x.values() {
		m.adoptVariables(n)
		m.extractIfCommon(d, n)
	}
	if len(m.candidates) == 0 {
		return nil, errors.New("the file has no name, image, port or the like: extract a value of your choice into a parameter")
	}
	return append(m.edits, x.declare(m.candidates...)...), nil
}

type templateMaker struct {
	extractor
	name       string // of the first object
	taken      map[string]bool
	known      map[candidate]candidate // by role and value, the parameter that it became
	candidates []candidate
	edits      []syntax.Edit
}

func (m *templateMaker) adoptVariables(n syntax.Node) {
	if template.IsScript(n) || m.stack && strings.Contains(n.Value(), "$$") {
		return
	}
	for placeholder := range template.Placeholders(n.Value()) {
		p := candidate{name: placeholder.Name}
		_, p.displayName = namesFrom(p.name)
		if _, found := m.known[p]; !found {
			m.known[p], m.candidates = p, append(m.candidates, p)
		}
	}
}

func (m *templateMaker) extractIfCommon(d syntax.Placed, n syntax.Node) {
	role := m.roleOf(n)
	if role == "" || strings.Contains(n.Value(), "${") {
		return
	}
	wanted, ok := m.candidateOf(n)
	if !ok || (role == "port" || role == "replicas") && wanted.typ != template.Integer {
		return
	}
	wanted.name, wanted.displayName = namesFrom(role)
	p, found := m.known[wanted]
	if !found {
		p = wanted
		p.name = freeName(wanted.name, m.taken)
		p.displayName += strings.ReplaceAll(strings.TrimPrefix(p.name, wanted.name), "_", " ")
		m.known[wanted], m.taken[p.name], m.candidates = p, true, append(m.candidates, p)
	}
	m.edits = append(m.edits, m.refer(d, n, p))
}

// roleOf says what a value is to a deployment, or returns "". Equal values with
// one role share a parameter, so that a selector still matches its labels.
func (m *templateMaker) roleOf(n syntax.Node) string {
	key, holder := n.Key().Value(), n.Parent().Key().Value()
	switch {
	case key == "image", key == "replicas", key == "namespace", key == "schedule", key == "host":
		return key
	case key == "containerPort", key == "targetPort", key == "port", key == "number" && holder == "port", key == "target" && m.stack:
		return "port"
	case key == "published":
		return "published port"
	case key == "" && holder == "hosts":
		return "host"
	case key == "storage" && holder == "requests":
		return "disk size"
	case key != "" && m.name != "" && n.Value() == m.name && namesObject(key, holder):
		return "name"
	}
	return ""
}

func namesObject(key, holder string) bool {
	switch holder {
	case "labels", "matchLabels", "selector":
		return true
	}
	return key == "name" || strings.HasSuffix(key, "Name")
}
