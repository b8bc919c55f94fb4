package rendering

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/chart"
	"github.com/kyaml/kyaml/analysis/internal/gotemplate"
	"github.com/kyaml/kyaml/schema"
)

// A Violation is a value that a chart's values.schema.json refuses.
type Violation struct {
	schema.Problem
	Chart *chart.Instance
	Path  []any // in the release's values
	Value any
}

// Schema returns a chart's values.schema.json, or nil if it has none that can be used offline.
func (r *Renderer) Schema(c *chart.Chart) *schema.Schema {
	s, known := r.schemas[c]
	if !known && c.Schema.Text != "" {
		const uri = "file:///values.schema.json"
		// The checks of the values file itself report a schema that does not compile.
		s, _ = schema.Compile(uri, func(wanted string) (decoded any, err error) {
			if wanted != uri {
				return nil, errors.ErrUnsupported
			}
			err = json.Unmarshal([]byte(c.Schema.Text), &decoded)
			return decoded, err
		})
		r.schemas[c] = s
	}
	return s
}

func (r *Renderer) validate(root *chart.Instance, values map[string]any) []Violation {
	var violations []Violation
	for _, in := range root.All() {
		s := r.Schema(in.Chart)
		own, found := chart.At(values, in.Path)
		if s == nil || !found {
			continue
		}
		tree := &r.tree
		tree.nodes, tree.children = append(tree.nodes[:0], valueNode{data: own}), tree.children[:0]
		for _, problem := range s.Validate(tree, 0) {
			if problem.Fault < schema.Swallowed {
				violations = append(violations, Violation{problem, in, slices.Concat(in.Path, tree.path(problem.Node)), tree.nodes[problem.Node].data})
			}
		}
	}
	return violations
}

// A valueTree shows merged values to the validator.
type valueTree struct {
	nodes    []valueNode
	children []schema.Child // of all nodes
}

type valueNode struct {
	data     any
	step     any
	parent   schema.Node
	children []schema.Child // made on first use
}

func (t *valueTree) path(n schema.Node) []any {
	if n == 0 {
		return nil
	}
	return append(t.path(t.nodes[n].parent), t.nodes[n].step)
}

// Size is generous, as the nodes are made only on the way.
func (t *valueTree) Size() int { return 10_000 }

func (t *valueTree) Type(n schema.Node) schema.Types {
	if t.IsVague(n) {
		return schema.Any
	}
	return schema.TypeOf(t.nodes[n].data)
}

func (t *valueTree) IsVague(n schema.Node) bool {
	_, standsIn := t.nodes[n].data.(gotemplate.StandIn)
	return standsIn
}

func (t *valueTree) Text(n schema.Node) string {
	text, _ := t.nodes[n].data.(string)
	return text
}

func (t *valueTree) Number(n schema.Node) float64 {
	number, _ := t.nodes[n].data.(float64)
	return number
}

func (t *valueTree) Bool(n schema.Node) bool { return t.nodes[n].data == true }

func (t *valueTree) AppendChildren(dst []schema.Child, n schema.Node) []schema.Child {
	if t.nodes[n].children != nil {
		return append(dst, t.nodes[n].children...)
	}
	add := func(step, data any) schema.Node {
		t.nodes = append(t.nodes, valueNode{data: data, step: step, parent: n})
		return schema.Node(len(t.nodes) - 1)
	}
	first, children := len(t.children), t.children
	switch data := t.nodes[n].data.(type) {
	case map[string]any:
		for name, value := range data {
			var key any = name
			children = append(children, schema.Child{Name: name, Key: add(key, key), Value: add(key, value)})
		}
		slices.SortFunc(children[first:], func(a, b schema.Child) int { return strings.Compare(a.Name, b.Name) })
	case []any:
		for i, item := range data {
			children = append(children, schema.Child{Value: add(i, item)})
		}
	}
	t.children, t.nodes[n].children = children, children[first:]
	return append(dst, children[first:]...)
}
