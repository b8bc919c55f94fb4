package lint

import (
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/typing"
)

var duplicateEnvRule = Rule{
	Name:     "duplicate-env",
	Severity: Warning,
	Summary:  "A container sets one environment variable twice.",
	Doc:      "The last value counts. A create accepts that, but server-side apply, which Flux uses, refuses the object.",
	Bad: "apiVersion: v1\nkind: Pod\nmetadata:\n  name: shop\nspec:\n  containers:\n    - name: shop\n      image: shop\n      env:\n" +
		"        - {name: ZONE, value: north}\n        - {name: ZONE, value: south}\n",
	Good: "apiVersion: v1\nkind: Pod\nmetadata:\n  name: shop\nspec:\n  containers:\n    - name: shop\n      image: shop\n      env:\n" +
		"        - {name: ZONE, value: south}\n",
	needs:  knownParent,
	object: (*inspection).checkEnvNames,
}

func (in *inspection) checkEnvNames() {
	pod, earlier := in.podTemplate().Get("spec"), map[string]syntax.Node{}
	for _, field := range [...]string{"initContainers", "containers"} {
		for container := range pod.Get(field).Items() {
			clear(earlier)
			for item := range container.Get("env").Items() {
				name := item.Get("name")
				if name.Value() == "" || item.Kind() != syntax.Map || typing.IsVague(name) || name.Conditional() {
					continue
				}
				if first, found := earlier[name.Value()]; found {
					in.report(Finding{
						Span:    head(name),
						Message: code(name.Value()) + " is set twice: the last value counts, and server-side apply refuses the object",
						Related: []Related{{Span: head(first), Message: "it is also set here"}},
					})
				}
				earlier[name.Value()] = name
			}
		}
	}
}
