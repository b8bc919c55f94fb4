package render

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestASchemasRefusalGoesToItsParameter(t *testing.T) {
	const (
		sound   = `{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {type: "${OTHER}", clusterIP: None}}`
		refused = `{apiVersion: v1, kind: Service, metadata: {name: a}, spec: {type: "${REACH}", clusterIP: None, tpye: "${OTHER}"}}`
		list    = "parameters: [{name: OTHER, value: ClusterIP}, {name: REACH, displayName: Reach}]\n"
	)
	for shape, text := range map[string]string{
		"trailing":  "---\n# Empty.\n---\n" + sound + "\n---\n" + refused + "\n---\n" + list,
		"OpenShift": "apiVersion: v1\nkind: Template\nobjects:\n- " + sound + "\n- " + refused + "\n" + list,
	} {
		for _, final := range []bool{false, true} {
			answer, err := mustOpen(t, text).Answer(t.Context(), map[string]string{"REACH": "far"}, KYAML, final)
			if err != nil {
				t.Fatal(err)
			}
			want := ValueErrors{{Name: "REACH", Message: `Reach must be "ClusterIP", "NodePort", "LoadBalancer" or "ExternalName"`}}
			if diff := cmp.Diff(want, answer.Errors); diff != "" {
				t.Errorf("%s (-want +got):\n%s", shape, diff)
			}
			// The misspelt key is the author's mistake, not that of its value.
			warns := strings.Contains(strings.Join(answer.Warnings, "\n"), "spec.tpye: ")
			if warns == final || (answer.Manifest == "") != final {
				t.Errorf("%s, final %v: %+v", shape, final, answer)
			}
		}
	}
}

func TestAWrongTypeIsTheValuesFaultOnlyInJSON(t *testing.T) {
	answer, err := mustOpen(t, `apiVersion: v1
kind: Template
objects:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, immutable: "${LOCKED}", data: "${{DATA}}"}
parameters: [{name: LOCKED, value: "true"}, {name: DATA, value: "[]"}]
`).Answer(t.Context(), nil, KYAML, false)
	if err != nil || len(answer.Errors) != 1 || answer.Errors[0].Name != "DATA" || len(answer.Warnings) != 1 {
		t.Errorf("got %+v, %v", answer, err)
	}
}
