package deploy_test

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const site = `apiVersion: v1
kind: ConfigMap
metadata: {name: "${NAME}"}
data: {colour: "${COLOUR}", size: "${SIZE}"}
---
apiVersion: v1
kind: Secret
metadata: {name: "${NAME}", labels: {tier: "${TIER}"}} # kyaml: ignore[invalid-value]
stringData: {password: "${PASSWORD}"}
parameters:
  - {name: NAME, required: true}
  - {name: COLOUR, value: red}
  - {name: SIZE, value: small}
  - {name: TIER, type: password, value: low}
  - {name: PASSWORD, type: password, generate: expression, from: "[a-z]{24}"}
`

func (c testCluster) testRecord(t *testing.T) {
	kyaml := c.kyaml
	data := func(t *testing.T, name string) string {
		return c.kubectl(t, "", "get configmap "+name+" -o jsonpath={.data.colour},{.data.size}")
	}

	t.Run("generated values are kept, and the others on request", func(t *testing.T) {
		kyaml.apply(t, site, flags("-p NAME=kept -p SIZE=large")...).has(t, 0, "Applied 2 objects")
		first := c.password(t, "kept")
		kyaml.expect(t, site, flags("--name=kept --reuse-values -p COLOUR=blue"), "updated ConfigMap/kept", "unchanged Secret/kept")
		matches(t, data(t, "kept"), "^blue,large$")
		kyaml.run(t, "values kept").has(t, 0, `"COLOUR": "blue".*"PASSWORD": "`+first+`".*"SIZE": "large"`)

		kyaml.apply(t, site, flags("-p NAME=kept --reuse-values --regenerate PASSWORD")...).has(t, 0, `password "PASSWORD" is replaced.*unchanged +ConfigMap.*updated +Secret`)
		second := c.password(t, "kept")
		kyaml.apply(t, site, "-p", "NAME=kept").has(t, 0, `"COLOUR" goes back to its default.*--reuse-values.*unchanged +Secret`)
		if second == first || c.password(t, "kept") != second || data(t, "kept") != "red,small" {
			t.Errorf("the passwords were %q, %q and %q, and the data is %s", first, second, c.password(t, "kept"), data(t, "kept"))
		}
		kyaml.run(t, "list").has(t, 0, `\nkept +namespace default +<stdin> +2 +deployed +20`)
	})

	t.Run("a password that was given once is not generated later", func(t *testing.T) {
		kyaml.apply(t, site, flags("-p NAME=given -p PASSWORD=chosen-one")...).has(t, 0, "Applied")
		kyaml.expect(t, site, flags("-p NAME=given"), "unchanged ConfigMap/given", "unchanged Secret/given")
	})

	t.Run("what cannot be reused or regenerated is refused", func(t *testing.T) {
		kyaml.apply(t, site, "--reuse-values").has(t, 2, `no deployment .* whose values could be reused.*--name kept --namespace default`)
		kyaml.apply(t, site, flags("-p NAME=kept --regenerate SIZE")...).has(t, 2, "SIZE cannot be regenerated")
		kyaml.apply(t, site, flags("-p NAME=kept --name=Not_a_name")...).has(t, 2, "no name for a deployment")
		kyaml.apply(t, site, flags("-p NAME=kept --revision=0123")...).has(t, 2, "template has changed")
	})

	t.Run("a half-failed run loses nothing", func(t *testing.T) {
		kyaml.apply(t, site, flags("-p NAME=half -p SIZE=large")...).has(t, 0, "Applied")
		first := c.password(t, "half")
		kyaml.trusting().expect(t, site, flags("--name=half -p NAME=other-half -p TIER=not/valid/at/all --regenerate=PASSWORD --prune"),
			"created ConfigMap/other-half", "failed Secret/other-half", "kept ConfigMap/half", "kept Secret/half")
		kyaml.run(t, "list").has(t, 0, `\nhalf +namespace default +<stdin> +3 +failed`)
		kyaml.run(t, "values half").has(t, 0, `"SIZE": "large"`)
		kyaml.run(t, "values half --previous").has(t, 0, `"NAME": "half".*`+first)
	})

	t.Run("failed runs leave the live password in the record", func(t *testing.T) {
		kyaml.apply(t, site, "-p", "NAME=twice").has(t, 0, "Applied")
		for _, size := range []string{"small", "large"} {
			kyaml.trusting().apply(t, site, flags("-p NAME=twice -p TIER=not/valid/at/all --regenerate=PASSWORD -p SIZE="+size)...).has(t, 1, "failed +Secret")
			kyaml.run(t, "values twice").has(t, 0, c.password(t, "twice"))
		}
	})

	t.Run("a diff hides generated values that are no passwords by name", func(t *testing.T) {
		const template = "{apiVersion: v1, kind: ConfigMap, metadata: {name: seeded}, data: {a: '${SEED}'}}\n---\n" +
			"parameters: [{name: SEED, generate: expression, from: 'seed[a-z]{12}x'}]\n"
		kyaml.apply(t, template, "--diff").has(t, 0, `\+ data.a: "\*+"`)
		kyaml.apply(t, template).has(t, 0, "Applied")
		kyaml.apply(t, strings.Replace(template, "${SEED}", "none", 1), "--diff").has(t, 0, `~ data.a: "\*+" -> "\*+"`)
	})

	t.Run("the form reaches no deployment of another template of the same name", func(t *testing.T) {
		ours, theirs := t.TempDir(), t.TempDir()
		for dir, text := range map[string]string{ours: configMaps("ours"), theirs: site} {
			if err := os.WriteFile(filepath.Join(dir, "template.yaml"), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		kyaml.apply(t, filepath.Join(theirs, "template.yaml"), "-p", "NAME=foreign").has(t, 0, "Applied")
		kyaml.run(t, "list "+filepath.Join(theirs, "template.yaml")).has(t, 0, "foreign")
		matches(t, serve(t, kyaml, ours)("deployment", `{"template": "template.yaml", "name": "foreign"}`), "comes from another template")
	})

	t.Run("another template's record is not taken over unasked", func(t *testing.T) {
		kyaml.apply(t, "secret", "-p", "NAME=kept").has(t, 2, `"kept" in namespace "default" comes from another template, <stdin>.*--take-over`)
		kyaml.apply(t, "service", "--name=kept").has(t, 2, "comes from another template")
		for _, status := range []string{"created", "unchanged"} {
			if report := kyaml.expect(t, "service", flags("-p NAME=kept --prune"), status+" Service/kept"); report.Deployment.Name != "kept-service" {
				t.Errorf("the Service's deployment is %+v", report.Deployment)
			}
		}
		kyaml.expect(t, "configmap", flags("-p NAME=given --take-over"), "updated ConfigMap/given", "kept Secret/given")
		kyaml.run(t, "values given").has(t, 0, "chosen-one")
	})

	t.Run("a record of a later version or a damaged one is left alone", func(t *testing.T) {
		for text, want := range map[string]string{`{"version": 2, "values": []}`: "use a newer kyaml", `{"vers`: "is damaged"} {
			c.kubectl(t, "", "patch secret kyaml.given -p", fmt.Sprintf(`{"data": {"record.json": %q}}`, base64.StdEncoding.EncodeToString([]byte(text))))
			kyaml.apply(t, site, "-p", "NAME=given").has(t, 2, want)
			kyaml.run(t, "delete given --yes").has(t, 2, want)
			kyaml.run(t, "list").has(t, 0, `given +namespace default +0 +unreadable`)
		}
	})

	t.Run("a user who may not touch Secrets deploys without a record", func(t *testing.T) {
		c.kubectl(t, "", "create role maps --verb=* --resource=configmaps")
		c.kubectl(t, "", "create rolebinding maps --role=maps --user=guest")
		config, err := os.ReadFile(c.Kubeconfig)
		guest := filepath.Join(t.TempDir(), "kubeconfig")
		if err == nil {
			err = os.WriteFile(guest, regexp.MustCompile(`\{token:`).ReplaceAll(config, []byte(`{as: "guest", token:`)), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
		for _, status := range []string{"created", "unchanged"} {
			report := kyaml.expect(t, "configmap", flags("-p NAME=guest --kubeconfig="+guest), status+" ConfigMap/guest")
			matches(t, strings.Join(report.Notes, "\n"), "record cannot be kept.*forbidden")
		}
		kyaml.apply(t, "configmap", flags("-p NAME=guest --reuse-values --kubeconfig="+guest)...).has(t, 2, "cannot read the record")
	})
}

func (c testCluster) testNames(t *testing.T) {
	kyaml := c.kyaml

	t.Run("a template that gains or loses its first object keeps its deployment", func(t *testing.T) {
		const account = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: robot}}\n---\n"
		kyaml.apply(t, site, "-p", "NAME=longer").has(t, 0, "Applied 2")
		kyaml.expect(t, account+site, flags("-p NAME=longer"), "created ServiceAccount/robot", "unchanged ConfigMap/longer", "unchanged Secret/longer")
		kyaml.expect(t, site, flags("-p NAME=longer --prune"), "unchanged ConfigMap/longer", "unchanged Secret/longer", "pruned ServiceAccount/robot")
		kyaml.apply(t, account+site, "-p", "NAME=shorter").has(t, 0, "Applied 3")
		kyaml.expect(t, site, flags("-p NAME=shorter"), "unchanged ConfigMap/shorter", "unchanged Secret/shorter", "kept ServiceAccount/robot")
	})

	t.Run("the record goes into the template's own Namespace", func(t *testing.T) {
		template := strings.ReplaceAll(site, `{name: "${NAME}"`, `{name: app, namespace: "${NAME}"`)
		template = strings.Replace(template, "---", "---\n{apiVersion: v1, kind: Namespace, metadata: {name: '${NAME}'}}\n---", 1)
		for _, team := range []string{"north", "south"} {
			kyaml.expect(t, template, flags("--prune -p TIER="+team+" -p NAME="+team), "created Namespace/"+team, "created ConfigMap/app", "created Secret/app")
		}
		kyaml.expect(t, template, flags("-p NAME=north --reuse-values"), "unchanged Namespace/north", "unchanged ConfigMap/app", "unchanged Secret/app")
		kyaml.run(t, "delete north --yes").has(t, 2, "no deployment.*north --namespace north")
	})

	t.Run("a first object with a fixed name does not join two deployments", func(t *testing.T) {
		const account = "{apiVersion: v1, kind: ServiceAccount, metadata: {name: runner}}\n---\n"
		kyaml.apply(t, account+site, "-p", "NAME=twin-a").has(t, 0, "Applied 3")
		kyaml.expect(t, account+site, flags("-p NAME=twin-b --prune"), "unchanged ServiceAccount/runner", "created ConfigMap/twin-b", "created Secret/twin-b")
		if c.password(t, "twin-a") == c.password(t, "twin-b") {
			t.Error("both have one password")
		}
	})
}

func (c testCluster) testDiff(t *testing.T) {
	const template = `apiVersion: v1
kind: Secret
metadata: {name: compared}
stringData: {password: "${PASSWORD}", fixed: not-a-parameter}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: compared, annotations: {example.com/motd: "one\n${LINE}\nthree\n"}}
spec:
  selector: {matchLabels: {app: compared}}
  template:
    metadata: {labels: {app: compared}}
    spec:
      containers:
        - name: web
          image: ${IMAGE}
          args: ["--database=db://user:${PASSWORD}@host"]
          env: [{name: LOGIN, value: "${PASSWORD}"}, {name: API_TOKEN, value: also-not-a-parameter}]
parameters:
  - {name: IMAGE, value: "web:1"}
  - {name: LINE, value: two}
  - {name: PASSWORD, type: password, generate: expression, from: "[a-z]{24}"}
`
	fresh := c.kyaml.apply(t, template, "--diff", "-p", "PASSWORD=first-password")
	fresh.has(t, 0, `created +Secret/compared.*\+ stringData.fixed: "\*+".*\+ spec.template.spec.containers\[web\].image: "web:1"`)
	fresh.lacks(t, "first-password", "not-a-parameter")
	c.kyaml.expect(t, template, nil, "created Secret/compared", "created Deployment/compared")
	password := c.password(t, "compared")

	changed := c.kyaml.apply(t, template, flags("--diff -p IMAGE=web:2 -p LINE=2")...)
	changed.has(t, 0, `unchanged +Secret.*~ metadata.annotations\["example.com/motd"\]:\n.*-two\n +\+2\n.*\n +~ spec.template.spec.containers\[web\].image: "web:1" -> "web:2"\nDry run`)

	// The old password stays hidden also where the new template has none in its place, and where no record knows it.
	moved := strings.Replace(template, `{name: LOGIN, value: "${PASSWORD}"}, `, "", 1)
	o := c.kyaml.apply(t, moved, "--diff", "-p", "PASSWORD=second-password")
	o.has(t, 0, `~ data.password: "\*+" -> "\*+".*- spec.template.spec.containers\[web\].env\[LOGIN\].value: "\*+"`)
	o.lacks(t, password, base64.StdEncoding.EncodeToString([]byte(password)), "second-password")
	c.kyaml.apply(t, template, "--diff", "--name=unrecorded", "--report=json").lacks(t, password)

	c.kubectl(t, "", "set image deployment/compared web=web:9")
	report := c.kyaml.expect(t, template, flags("--diff"), "unchanged Secret/compared", "failed Deployment/compared")
	if r := report.Results[1]; r.Needs != "force-conflicts" || len(r.Changes) != 1 || string(r.Changes[0].Before) != `"web:9"` {
		t.Errorf("the conflict is %+v", r)
	}
	matches(t, c.kubectl(t, "", "get deployment compared -o jsonpath={..image}"), "^web:9$")
}
