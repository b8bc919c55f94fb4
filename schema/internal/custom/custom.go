// Package custom holds what the API server checks in a new custom resource,
// beyond the keywords that a CRD shares with JSON Schema.
package custom

import (
	"math"
	"strings"

	"github.com/kyaml/kyaml/schema/internal/builtin"
	"github.com/kyaml/kyaml/schema/internal/expression"
	"github.com/kyaml/kyaml/schema/internal/structural"
	"github.com/kyaml/kyaml/schema/internal/verdict"
)

// A Kind is one version of a CRD.
type Kind struct {
	Shape       *structural.Shape
	ClusterWide bool
	// DropsStatus says that status is a subresource, which a new object cannot set.
	DropsStatus bool
	// Replicas is the path that the scale subresource reads, or "".
	Replicas string
}

// Check reports what the server refuses in an object that has its defaults.
func (k *Kind) Check(object verdict.Value) {
	builtin.CustomMetadata(object.Get("metadata"), !k.ClusterWide)
	if steps, _ := structural.SplitPath(k.Replicas); steps != nil {
		object.Get(steps...).Apply(func(replicas verdict.Value) {
			if replicas.Exists() && (replicas.Type() != verdict.Integer || replicas.Int() < 0 || replicas.Int() > math.MaxInt32) {
				replicas.Invalid("must be a number of replicas, from 0 to %d", math.MaxInt32)
			}
		})
	}
	if k.DropsStatus {
		// It has been decoded, and its unknown fields found.
		object.Complete(func(entry verdict.Value) bool { return entry.Name() == "status" }, nil)
	}
	check(object, k.Shape, new(expression.Runner))
}

// check works from the leaves up, so that a rule on several values knows which are at fault.
func check(v verdict.Value, shape *structural.Shape, runner *expression.Runner) {
	if shape == nil || v.Peek() <= verdict.Null {
		return
	}
	for child := range v.Each() {
		inner := shape.Child(child.Name())
		if child.Peek() == verdict.Null && v.Peek() == verdict.List && inner.RefusesNull() {
			child.Blank("")
		}
		check(child, inner, runner)
	}
	if v.Peek() == verdict.List {
		checkKeys(v, shape)
	}
	if shape.Embedded && v.Peek() == verdict.Map && v.ID() != 0 {
		builtin.Embedded(v)
	}
	for i := range shape.Rules {
		runner.Run(&shape.Rules[i], v, shape)
	}
}

func checkKeys(list verdict.Value, shape *structural.Shape) {
	if list.Item(1).Peek() == verdict.Null {
		return
	}
	var seen verdict.Set[string]
	for item := range list.Each() {
		switch mark := item.Mark(); {
		case shape.ListType == "set":
			seen.Add(item.Key(), item, mark, "is listed twice")
		case shape.ListType == "map" && len(shape.Keys) > 0 && item.Peek() == verdict.Map:
			key := ""
			for _, name := range shape.Keys {
				key += item.Get(name).Key() + "\x00"
			}
			if first := item.Get(shape.Keys[0]); len(shape.Keys) == 1 && first.Peek() != verdict.Null && !first.IsDefault() {
				seen.Add(key, first, mark, "is the same as in an earlier item, and must differ")
			} else {
				seen.Add(key, item, mark, "has the same `"+strings.Join(shape.Keys, "` and `")+"` as an earlier item, and must differ")
			}
		}
	}
}
