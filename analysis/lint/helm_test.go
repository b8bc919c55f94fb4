package lint

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"sigs.k8s.io/yaml"

	"github.com/kyaml/kyaml/.ci/testenv"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

const (
	exampleChart = "../../docs/examples/chart"
	refused      = "refused"
)

// writeChart returns the one template of a new chart.
func writeChart(t testing.TB, values, template string) *workspace.File {
	dir := t.TempDir()
	path := filepath.Join(dir, "templates", "object.yaml")
	writeFile(t, filepath.Join(dir, "Chart.yaml"), "apiVersion: v2\nname: test\nversion: 1.0.0\n")
	writeFile(t, filepath.Join(dir, "values.yaml"), values)
	writeFile(t, path, template)
	return workspace.New(workspace.Options{Roots: []string{dir}}).Open(path, "", template)
}

func helmTemplate(t *testing.T, chart string) *exec.Cmd {
	home := t.TempDir()
	helm := exec.CommandContext(t.Context(), testenv.Program(t, "helm"), "template", "demo", chart)
	helm.Env = []string{"HOME=" + home, "KUBECONFIG=" + filepath.Join(home, "none")}
	return helm
}

// helmRenders returns, as JSON, what Kubernetes reads from real Helm's output.
func helmRenders(t *testing.T, values, template string) string {
	t.Helper()
	helm := helmTemplate(t, writeChart(t, values, template).ChartDir)
	var stderr strings.Builder
	helm.Stderr = &stderr
	out, err := helm.Output()
	if err != nil {
		if !strings.Contains(stderr.String(), "templates/object.yaml") {
			t.Fatalf("helm failed for another reason than the template: %v\n%s", err, &stderr)
		}
		return refused
	}
	read, err := yaml.YAMLToJSON(out)
	if err != nil {
		t.Fatalf("%v in Helm's output:\n%s", err, out)
	}
	return string(read)
}

func TestHelmTrapsAreRealAndCured(t *testing.T) {
	t.Setenv("KYAML_OFFLINE", "1")
	const limits = "limits: {cpu: 1, memory: 2}\n"
	for _, c := range []struct{ rule, values, template, trapped, cured string }{
		{"unquoted-action", `tag: "1.20"`, "tag: {{ .Values.tag }}", `{"tag":1.2}`, `{"tag":"1.20"}`},
		{"unquoted-action", `land: "NO"`, "---\n{\n  land: {{ .Values.land }},\n}", `{"land":false}`, `{"land":"NO"}`},
		{"unquoted-action", `at: "*/5 * * * *"`, "at: {{ .Values.at }}", refused, `{"at":"*/5 * * * *"}`},
		{"large-integer", "max: 1000000", "max: {{ .Values.max | quote }}", `{"max":"1e+06"}`, `{"max":"1000000"}`},
		{"large-integer", "max: 1048576", "arg: --max={{ default 1 .Values.max }}", `{"arg":"--max=1.048576e+06"}`, `{"arg":"--max=1048576"}`},
		{
			"misindented-action", limits, "spec:\n  limits:\n    {{- toYaml .Values.limits | nindent 2 }}",
			`{"spec":{"cpu":1,"limits":null,"memory":2}}`, `{"spec":{"limits":{"cpu":1,"memory":2}}}`,
		},
		{
			"misindented-action", limits, "limits:\n  disk: 3\n{{ toYaml .Values.limits | indent 0 }}",
			`{"cpu":1,"limits":{"disk":3},"memory":2}`, `{"limits":{"cpu":1,"disk":3,"memory":2}}`,
		},
		{"misindented-action", limits, "limits:\n  {{ toYaml .Values.limits | indent 2 }}", refused, `{"limits":{"cpu":1,"memory":2}}`},
		{"yaml-in-brackets", limits, "---\n{\n  limits: {{ toYaml .Values.limits }},\n}", refused, `{"limits":{"cpu":1,"memory":2}}`},
		{"yaml-in-brackets", "args: [a, b]", "---\n{\n  args: {{- toYaml .Values.args | nindent 4 }},\n}", refused, `{"args":["a","b"]}`},
		{"unknown-value", "replicas: 2", "replicas: {{ .Values.replicsa }}", `{"replicas":null}`, `{"replicas":2}`},
		{"unknown-value", limits, "{{ with .Values.limits }}\nname: {{ .Release.Name }}\n{{ end }}", refused, `{"name":"demo"}`},
	} {
		t.Run(c.rule, func(t *testing.T) {
			f := writeChart(t, c.values, c.template+"\n")
			findings := check(t, f)
			if len(findings) != 1 || findings[0].Rule != c.rule {
				t.Fatalf("%q has the findings %q", c.template, describe(t, f))
			}
			fix, _ := findings[0].Preferred()
			fixed := f.WithText(syntax.Apply(f.Text(), findings[0].Edits(fix)))
			if left := describe(t, fixed); len(left) > 0 {
				t.Errorf("the fix leaves %q", left)
			}
			if got := helmRenders(t, c.values, f.Text()); got != c.trapped {
				t.Errorf("%q gives %s, want %s", f.Text(), got, c.trapped)
			}
			if got := helmRenders(t, c.values, fixed.Text()); got != c.cured {
				t.Errorf("%q gives %s, want %s", fixed.Text(), got, c.cured)
			}
		})
	}
}

// TestQuietIdiomsAreSound shows that the marker test is right to want no findings in that chart.
func TestQuietIdiomsAreSound(t *testing.T) {
	t.Setenv("KYAML_OFFLINE", "1")
	archive, err := txtar.ParseFile("testdata/helm_idioms.txtar")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	for _, section := range archive.Files {
		if strings.HasPrefix(section.Name, "quiet/") && strings.Contains(string(section.Data), markerPrefix) {
			t.Errorf("%s has findings", section.Name)
		}
		writeFile(t, filepath.Join(dir, section.Name), string(section.Data))
	}
	out, err := helmTemplate(t, filepath.Join(dir, "quiet")).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	printed := workspace.New(workspace.Options{}).Open(filepath.Join(dir, "printed.yaml"), "", string(out))
	if findings := describe(t, printed); len(findings) > 0 {
		t.Errorf("%s\nhas the findings %q", out, findings)
	}
}

func readFile(t testing.TB, parts ...string) string {
	text, err := os.ReadFile(filepath.Join(parts...))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestKYAMLChartRendersTheSameHoweverIndented(t *testing.T) {
	t.Setenv("KYAML_OFFLINE", "1")
	values, template := readFile(t, exampleChart, "values.yaml"), readFile(t, exampleChart, "templates", "deployment.yaml")
	if !strings.Contains(readFile(t, "../../docs/helm.md"), template) {
		t.Error("docs/helm.md does not show the example chart's template")
	}
	want := helmRenders(t, values, template)
	for _, part := range []string{`"env":[{"name":"COUNTRY","value":"NO"}]`, `"image":"nginx:1.20"`, `"resources":{"limits":{"memory":"128Mi"}}`} {
		if !strings.Contains(want, part) {
			t.Fatalf("%s lacks %s", want, part)
		}
	}
	random, indentation := rand.New(rand.NewPCG(3, 4)), regexp.MustCompile(`(?m)^ +`)
	for _, most := range []int{0, 3, 40} {
		indented := indentation.ReplaceAllStringFunc(template, func(string) string { return strings.Repeat(" ", random.IntN(most+1)) })
		if got := helmRenders(t, values, indented); got != want {
			t.Errorf("%s\ngives %s, want %s", indented, got, want)
		}
		if findings := describe(t, writeChart(t, values, indented)); len(findings) > 0 {
			t.Errorf("%s\nhas the findings %q", indented, findings)
		}
	}
}

func TestRealChartsHaveNoErrors(t *testing.T) {
	t.Setenv("KYAML_OFFLINE", "1")
	ws := workspace.New(workspace.Options{})
	for _, path := range testenv.YAMLFiles(t, "corpus", "charts") {
		f := ws.Open(path, "", readFile(t, path))
		for _, finding := range check(t, f) {
			if checkFixes(t, f, finding); finding.Severity == Error {
				t.Errorf("%s: %q", path, markers(f, finding))
			}
		}
	}
}

// FuzzHelmActions checks that any template can be checked, and that each fix applies.
func FuzzHelmActions(f *testing.F) {
	f.Setenv("KYAML_OFFLINE", "1")
	for _, input := range markerInputs(f) {
		if strings.Contains(input, "{{") {
			f.Add(input)
		}
	}
	empty := writeChart(f, "a: \"1.20\"\nmaxBytes: 1000000\nresources: {limits: {cpu: 1}}\nargs: [a, {name: \"no\"}]\n", "")
	f.Fuzz(func(t *testing.T, text string) {
		file := empty.WithText(text)
		for _, finding := range check(t, file) {
			if finding.Start < 0 || finding.Start > finding.End || finding.End > len(text) {
				t.Fatalf("%q has the malformed finding %+v", text, finding)
			}
			for _, fix := range finding.Fixes {
				if syntax.Apply(text, finding.Edits(fix)) == text {
					t.Errorf("the fix %q leaves %q as it is", fix.Title, text)
				}
			}
		}
	})
}
