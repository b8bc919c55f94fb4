package render

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/kyaml/kyaml/analysis/lint"
	"github.com/kyaml/kyaml/analysis/template"
)

func TestConditionsGetNoFindings(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/conditions.txtar")
	if err != nil {
		t.Fatal(err)
	}
	text := string(archive.Files[0].Data)
	if findings, _ := lint.Check(t.Context(), fileOf(text)); len(findings) > 0 {
		t.Errorf("the template has findings: %+v", findings)
	}
	findings, _ := lint.Check(t.Context(), fileOf(strings.Replace(text, "$if: ${PUBLIC}", "$if: PUBLIC", 1)))
	if len(findings) != 1 || findings[0].Rule != "unknown-field" {
		t.Errorf("a condition without a placeholder has the findings %+v", findings)
	}
}

func TestPasswordsGoByWhereTheyLand(t *testing.T) {
	form := mustOpen(t, `apiVersion: v1
kind: Secret
metadata: {name: "${NAME}"}
stringData: {database: "${NAME}", seed: "${SEED}", file: "port ${PORT}, debug ${DEBUG}", shown: "${SHOWN}"}
---
apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  volumes: [{name: tls, secret: {secretName: "${HTTPS_SECRET}"}}]
  imagePullSecrets: [{name: "${PULL_SECRET}"}]
  containers:
    - name: web
      env:
        - {name: BIND, value: "${AUTH_LDAP_BIND_CREDENTIAL}"}
        - {name: DB_PASSWORD, value: "${DB_LOGIN}"}
        - {name: HTTPS_SECRET, value: "${HTTPS_SECRET}"}
        - {name: PORT, value: "${PORT}"}
        - {name: HOOK, value: "${HOOK_SECRET}"}
parameters: [{name: NAME}, {name: SEED}, {name: PORT}, {name: DEBUG, value: "false"}, {name: SHOWN, type: string}, {name: HTTPS_SECRET},
  {name: PULL_SECRET}, {name: AUTH_LDAP_BIND_CREDENTIAL}, {name: DB_LOGIN}, {name: HOOK_SECRET}]
`).Form()
	var passwords []string
	for _, field := range form.Parameters {
		if field.Type == template.Password {
			passwords = append(passwords, field.Name)
		}
	}
	if diff := cmp.Diff([]string{"SEED", "AUTH_LDAP_BIND_CREDENTIAL", "DB_LOGIN", "HOOK_SECRET"}, passwords); diff != "" {
		t.Errorf("passwords (-want +got):\n%s", diff)
	}
}

const titled = `apiVersion: v1
kind: Pod
metadata: {name: "${NAME}", annotations: {title: "${TITLE}", host: "${HOST}"}}
spec: {containers: [{name: web, image: web, args: "${{ARGS}}"}]}
parameters:
  - {name: NAME, value: web, group: Basics}
  - {name: TITLE}
  - {name: HOST, value: "${NAME}.example.com"}
  - {name: ARGS, value: "[]"}
`

func TestOnlyJSONParametersTakeCollections(t *testing.T) {
	template := mustOpen(t, titled)
	for _, text := range []string{"TITLE: [draft]\n", "TITLE: {draft}\n", "TITLE:\n  - draft\n", `{"TITLE": ["draft"]}`} {
		if _, err := template.ReadValues("v.yaml", text); err == nil || !strings.HasPrefix(err.Error(), "v.yaml:1: TITLE") || !strings.HasSuffix(err.Error(), "quote it") {
			t.Errorf("%q gives %v", text, err)
		}
	}
	values, err := template.ReadValues("v.yaml", "TITLE: '[draft]'\nARGS: [draft]\n")
	if diff := cmp.Diff(map[string]string{"TITLE": "[draft]", "ARGS": `["draft"]`}, values); diff != "" || err != nil {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestWarnsOfAPlaceholderInADefaultThatIsUsed(t *testing.T) {
	template := mustOpen(t, titled)
	for host, want := range map[string]bool{"": true, "shop.example.com": false} {
		values := map[string]string{}
		if host != "" {
			values["HOST"] = host
		}
		answer, err := template.Answer(t.Context(), values, KYAML, false)
		warned := slices.ContainsFunc(answer.Warnings, func(w string) bool { return strings.Contains(w, "default of HOST is not filled in") })
		if err != nil || warned != want {
			t.Errorf("with the host %q, the warnings are %q (%v)", host, answer.Warnings, err)
		}
	}
	if group := template.Form().Parameters[0].Group; group != "Basics" {
		t.Errorf("the group is %q", group)
	}
}

func TestDropsUnknownFields(t *testing.T) {
	result, err := mustOpen(t, `note: first
apiVersion: v1
kind: Service
metadata:
  name: ${NAME}
  colour: red
  shade: {dark: true}
spec:
  portalIP: ""
  ports:
    - expose: true
      port: 80
parameters: [{name: NAME, value: web}]
`).Render(t.Context(), nil, YAML)
	if err != nil {
		t.Fatal(err)
	}
	dropped, err := result.DropUnknownFields(t.Context())
	want := []string{"Service/web note", "Service/web metadata.colour", "Service/web metadata.shade", "Service/web spec.portalIP", "Service/web spec.ports[0].expose"}
	if diff := cmp.Diff(want, dropped); diff != "" || err != nil {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
	if want := "apiVersion: v1\nkind: Service\nmetadata:\n  name: web\nspec:\n  ports:\n    - port: 80\n"; result.Manifest != want {
		t.Errorf("the manifest is:\n%s", result.Manifest)
	}
}

func TestIdentityGoesByTheChosenName(t *testing.T) {
	for objects, want := range map[string]string{
		"ServiceAccount/runner Secret/${NAME}":  "a",
		"Namespace/${TEAM} Secret/${NAME}-db":   "a-db",
		"Secret/fixed Namespace/${TEAM}":        "blue",
		"Namespace/team Secret/one Secret/two":  "one",
		"Secret/job-${SUFFIX} ConfigMap/steady": "steady",
	} {
		var text strings.Builder
		for object := range strings.FieldsSeq(objects) {
			kind, name, _ := strings.Cut(object, "/")
			text.WriteString("{apiVersion: v1, kind: " + kind + ", metadata: {name: '" + name + "'}}\n---\n")
		}
		text.WriteString("parameters: [{name: NAME, value: a}, {name: TEAM, value: blue}, {name: SUFFIX, generate: expression, from: '[a-z]{5}'}]\n")
		result, err := mustOpen(t, text.String()).Render(t.Context(), nil, KYAML)
		if err != nil {
			t.Fatal(err)
		}
		if name, _ := result.Identity(); name != want {
			t.Errorf("%s is named %q, want %q", objects, name, want)
		}
	}
}

func TestMergedConditionsAreRefused(t *testing.T) {
	for _, merged := range []string{`{$if: "${A}", X: "1"}`, "*debug", `[{Y: "2"}, *debug]`} {
		text := "x-debug: &debug {$unless: '${A}', DEBUG: '1'}\nservices:\n  web:\n    image: a:1\n    environment:\n      <<: " + merged +
			"\n      KEEP: me\nparameters: [{name: A, type: boolean, value: false}]\n"
		if _, err := Open(fileOf(text)); err == nil || !strings.Contains(err.Error(), ":6:7: `<<` cannot merge") {
			t.Errorf("%s gives %v", merged, err)
		}
		findings, _ := lint.Check(t.Context(), fileOf(text))
		if !slices.ContainsFunc(findings, func(f lint.Finding) bool { return strings.Contains(f.Message, "cannot merge") }) {
			t.Errorf("%s has the findings %+v", merged, findings)
		}
	}
}
