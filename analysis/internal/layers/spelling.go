package layers

import (
	"iter"
	"strings"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// Spellings yields the scalars whose spelling shows in the build, though any
// other reader would take two spellings alike: a string that a patch replaces
// with a number or a boolean, since the new value inherits its quotes; and a
// null, which Kustomize treats otherwise when it is written as nothing.
func (p *Plan) Spellings() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		if p.Plain {
			return
		}
		for _, o := range p.Objects {
			texts := o.Texts()
			for i, text := range texts {
				for _, n := range replacedStrings(text, texts[:i]) {
					if !yield(n) {
						return
					}
				}
				for _, n := range tellingNulls(text, i == 0 && len(texts) > 1) {
					if !yield(n) {
						return
					}
				}
			}
		}
	}
}

// Replaced yields the scalars of the resources that a later entry writes over.
func (p *Plan) Replaced() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for _, o := range p.Objects {
			for _, n := range o.replaced(len(p.Vars) > 0) {
				if n.Kind() == syntax.Scalar && !yield(n) {
					return
				}
			}
		}
	}
}

func (o *Object) replaced(hasVars bool) (fields []Node) {
	if o.Generated {
		return nil
	}
	for _, names := range o.overwritten {
		if field, missing := Walk(o.Source.Node, names); missing == "" {
			fields = append(fields, o.Source.With(field))
		}
	}
	for _, patch := range o.Texts()[1:] {
		for n := range patch.Subtree() {
			if n.Kind() != syntax.Scalar || !n.Key().Exists() {
				continue
			}
			if old := Counterpart(patch.Node, n, o.Source); old.Value() != n.Value() && n != patch.Get("metadata", "name").Node {
				fields = append(fields, old)
			}
		}
	}
	if hasVars {
		for n := range o.Source.Subtree() {
			if strings.Contains(n.Value(), "$(") {
				fields = append(fields, o.Source.With(n))
			}
		}
	}
	return fields
}

func replacedStrings(patch Node, earlier []Node) (replaced []Node) {
	if len(earlier) == 0 {
		return nil
	}
	for n := range patch.Subtree() {
		if !n.Key().Exists() || !IsBareNonString(n.Resolve()) {
			continue
		}
		for _, text := range earlier {
			if old := Counterpart(patch.Node, n, text); old.Kind() == syntax.Scalar && Reader.Scalar(old.Node).Type == scalar.String {
				replaced = append(replaced, old)
			}
		}
	}
	return replaced
}

// tellingNulls lists those that a merge would drop if they were empty, and those
// among labels and annotations, where Kustomize takes the spelling for the value.
func tellingNulls(root Node, isPatched bool) (nulls []Node) {
	parts := []Node{root.Get("metadata", "labels"), root.Get("metadata", "annotations")}
	if isPatched {
		parts = []Node{root}
	}
	for _, part := range parts {
		for n := range part.Subtree() {
			if n := root.With(n); n.Key().Exists() && n.IsNull() && n.Node != part.Node {
				nulls = append(nulls, n)
			}
		}
	}
	return nulls
}
