package render

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/kyaml/kyaml/.ci/testenv"
	"github.com/kyaml/kyaml/analysis"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/template"
	"github.com/kyaml/kyaml/format"
)

// objectsOf renders a template with its defaults, or reads a plain manifest.
func objectsOf(t *testing.T, text string) (objects []any) {
	t.Helper()
	file := fileOf(text)
	if template.Of(file.File) != nil {
		opened, values := mustOpen(t, text), map[string]string{}
		for _, field := range opened.Form().Parameters {
			if field.Generated {
				values[field.Name] = "fixed"
			}
		}
		result, err := opened.Render(t.Context(), values, KYAML)
		if err != nil {
			t.Fatalf("%v in\n%s", err, text)
		}
		file = fileOf(result.Manifest)
	}
	for d := range file.Documents() {
		var object any
		if err := yaml.Unmarshal([]byte(d.Text()), &object); err != nil {
			t.Fatalf("%v in\n%s", err, text)
		}
		if object != nil {
			objects = append(objects, object)
		}
	}
	return objects
}

func TestRefactoringsKeepTheManifest(t *testing.T) {
	job, _ := FindBase("job")
	stack, _ := FindBase("stack")
	block, _ := restyle(t.Context(), fileOf(job.Text), format.Block)
	done := map[string]int{}
	for _, text := range []string{
		job.Text, block, stack.Text,
		everyPlace + "parameters: [{name: A, value: 'it''s: \"#1\"'}, {name: B, value: no}]\n",
		"apiVersion: v1\nkind: Template\nobjects:\n- {kind: A, a: 3, b: 'no', c: '${{N1}}', d: 'x${N1}', e: 0.5, f: true}\nparameters:\n- name: N1\n  value: '7'\n",
		"apiVersion: v1\nkind: Namespace\nmetadata: {name: a}\n---\nkind: StorageClass\nparameters:\n  a: ${HOME:-x}\n  b: |\n    two\n    lines\n",
		`{"kind": "Service", "metadata": {"name": "a"}, "spec": {"ports": [{"port": 80}]}}`,
	} {
		want, file := objectsOf(t, text), fileOf(text)
		for d := range file.Documents() {
			for n := range d.Nodes() {
				at := d.Offset + n.Span().Start
				for _, span := range []syntax.Span{{Start: at + 1, End: at + 1}, {Start: at + 1, End: at + 2}} {
					for _, action := range analysis.TemplateActions(file, span) {
						changed := syntax.Apply(text, action.Edits())
						if diff := cmp.Diff(want, objectsOf(t, changed)); diff != "" || changed == text {
							t.Fatalf("%s at %q changes the manifest:\n%s\n%s", action.Title, n.Text(), diff, changed)
						}
						done[action.Kind]++
					}
				}
			}
		}
	}
	if len(done) != 3 {
		t.Errorf("only these refactorings ran: %v", done)
	}
}

func TestMadeTemplatesRenderAsTheirManifests(t *testing.T) {
	made := 0
	for _, path := range testenv.YAMLFiles(t, "corpus", "manifests") {
		data, _ := os.ReadFile(path)
		text := strings.TrimRight(string(data), "\n") + "\n"
		edits, err := analysis.MakeTemplate(fileOf(text))
		if err != nil || template.HasPlaceholder(text) {
			continue
		}
		_, name, _ := strings.Cut(path, "manifests")
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(objectsOf(t, text), objectsOf(t, syntax.Apply(text, edits))); diff != "" {
				t.Error(diff)
			}
		})
		made++
	}
	if made == 0 {
		t.Error("no manifest became a template")
	}
}
