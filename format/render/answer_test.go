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
