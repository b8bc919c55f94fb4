package lint

import (
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/schema"
)

var failedCRDRule = Rule{
	Name:     "failed-crd-rule",
	Severity: Error,
	Summary:  "A custom resource breaks one of its CRD's rules in CEL.",
	Doc: "The rules in `x-kubernetes-validations` run as on a create, after defaults, so one that needs `oldSelf` is skipped.\n" +
		"The finding has the rule's own message, and sits where its `fieldPath` points.",
	ExampleFiles: map[string]string{"crd.yaml": `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: ovens.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Oven, plural: ovens}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            low: {type: integer}
            high: {type: integer}
          x-kubernetes-validations:
            - {rule: self.low <= self.high, message: low is above high, fieldPath: .low}
`},
	Bad:      "apiVersion: example.com/v1\nkind: Oven\nmetadata:\n  name: shop\nlow: 250\nhigh: 180\n",
	Good:     "apiVersion: example.com/v1\nkind: Oven\nmetadata:\n  name: shop\nlow: 180\nhigh: 250\n",
	needs:    knownParent | knownValue,
	problems: problemHooks{schema.FailedRule: (*inspection).reportFailedRule},
}

func (in *inspection) reportFailedRule(n syntax.Node, problem schema.Problem) {
	in.report(Finding{Span: mark(n), Message: in.describe(n) + " " + problem.Detail})
}
