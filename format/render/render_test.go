package render

// Each archive in testdata holds a template, perhaps a file of values, and then
// what each output must be: the manifest with its warnings, or the error. Run
// `go test ./format/render -update` to write the expectations.

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/kyaml/kyaml/analysis/lint"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/format"
)

var update = flag.Bool("update", false, "rewrite the expectations in testdata")

func TestMain(m *testing.M) {
	os.Setenv("KYAML_OFFLINE", "1")
	os.Exit(m.Run())
}

func fileOf(text string) *workspace.File {
	return workspace.New(workspace.Options{}).Open("", "", text)
}

func mustOpen(t testing.TB, text string) *Template {
	t.Helper()
	template, err := Open(fileOf(text))
	if err != nil {
		t.Fatal(err)
	}
	return template
}

func TestArchives(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no archives")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			var text string
			var values map[string]string
			for i, section := range archive.Files {
				switch section.Name {
				case "template":
					text, values = string(section.Data), nil
				case "values":
					if values, err = ReadValues("values", string(section.Data)); err != nil {
						t.Fatal(err)
					}
				default:
					got := outcome(t, text, values, section.Name)
					if diff := cmp.Diff(string(section.Data), got); diff != "" && !*update {
						t.Errorf("section %d, %s (-want +got):\n%s", i+1, section.Name, diff)
					}
					archive.Files[i].Data = []byte(got)
				}
			}
			if *update {
				if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

func outcome(t *testing.T, text string, values map[string]string, output string) string {
	template, err := Open(fileOf(text))
	if err != nil {
		return "error: " + err.Error() + "\n"
	}
	render := template.Render
	if output == "preview" {
		render, output = template.Preview, "yaml"
	}
	result, err := render(t.Context(), values, Output(output))
	if err != nil {
		return "error: " + err.Error() + "\n"
	}
	got := result.Manifest
	if result.Message != "" {
		got += "message: " + result.Message + "\n"
	}
	for _, warning := range result.Warnings {
		got += "warning: " + warning + "\n"
	}
	for _, fault := range result.Errors {
		got += "unfilled: " + fault.Message + "\n"
	}
	findings, _ := result.Check(t.Context())
	for _, finding := range findings {
		got += fmt.Sprintf("finding: %s\n", finding)
	}
	return got
}

func TestBases(t *testing.T) {
	if len(Bases()) != 12 {
		t.Fatalf("there are %d base templates", len(Bases()))
	}
	for _, base := range Bases() {
		t.Run(base.Name, func(t *testing.T) {
			file := fileOf(base.Text)
			if findings, _ := lint.Check(t.Context(), file); len(findings) > 0 {
				t.Errorf("the template has a finding: %s", findings[0].Message)
			}
			if formatted, err := format.Format(t.Context(), file, format.KYAML); err != nil || formatted.Changed() {
				t.Errorf("the template is not formatted (%v):\n%s", err, cmp.Diff(base.Text, formatted.Text()))
			}
			template, found := OpenBase(file.Workspace, strings.ToUpper(base.Name))
			if !found {
				t.Fatal("it does not open")
			}
			for _, field := range template.Form().Parameters {
				if field.DisplayName == field.Name || field.Description == "" {
					t.Errorf("%s lacks a display name or a description", field.Name)
				}
				if field.Pattern != "" && template.source.Lookup(field.Name).PatternHint == "" {
					t.Errorf("%s would show its pattern in an error", field.Name)
				}
			}
			for _, output := range []Output{KYAML, YAML} {
				result, err := template.Render(t.Context(), nil, output)
				if err != nil {
					t.Fatal(err)
				}
				findings, _ := lint.Check(t.Context(), fileOf(result.Manifest))
				if len(findings) > 0 || len(result.Warnings) > 0 || strings.Contains(result.Manifest, "${") {
					t.Errorf("findings %v and warnings %v in\n%s", findings, result.Warnings, result.Manifest)
				}
			}
		})
	}
}

func TestGeneratedValuesCanBeSaved(t *testing.T) {
	template, _ := OpenBase(fileOf("").Workspace, "secret")
	render := func(values map[string]string) *Result {
		result, err := template.Render(t.Context(), values, KYAML)
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
	first := render(nil)
	if !cmp.Equal(first.Generated, []string{"PASSWORD"}) || render(nil).Manifest == first.Manifest {
		t.Errorf("generated %v; each run must differ", first.Generated)
	}
	saved, err := ReadValues("saved", first.ValuesFile())
	if again := render(saved); err != nil || again.Manifest != first.Manifest || len(again.Generated) > 0 {
		t.Errorf("the saved values give (%v)\n%s", err, again.Manifest)
	}
}

func TestMask(t *testing.T) {
	template := mustOpen(t, "kind: X\na: ${DB_PASSWORD}${PIN}${USER}\nparameters: [name: DB_PASSWORD, {name: PIN, type: password}, name: USER]\n")
	result, err := template.Render(t.Context(), map[string]string{"DB_PASSWORD": `p"a$s<word`, "PIN": "in", "USER": "robin"}, KYAML)
	if err != nil {
		t.Fatal(err)
	}
	got := result.Mask(`p"a$s<word p\"a$s\u003cword p\\\"a$s<word p"a$$s<word cCJhJHM8d29yZA== "in" robin`)
	if want := `* * * * * "*" robin`; strings.ReplaceAll(got, mask, "*") != want {
		t.Errorf("got %s", got)
	}
}

func TestSizeLimit(t *testing.T) {
	template := mustOpen(t, "kind: X\na: "+strings.Repeat("${A}", 1000)+"\nparameters: [name: A]\n")
	if _, err := template.Render(t.Context(), map[string]string{"A": strings.Repeat("x", 1<<20)}, KYAML); err == nil || !strings.Contains(err.Error(), "64 MiB") {
		t.Errorf("got %v", err)
	}
}

// largeTemplate repeats the objects of the web application up to 100 KB.
func largeTemplate(b *testing.B, shape string) string {
	base, _ := FindBase("webapp")
	text, _ := restyle(b.Context(), fileOf(base.Text), format.Block)
	if shape == "kyaml" {
		text = base.Text
	}
	split := strings.LastIndex(text, "---\n")
	objects, list := text[strings.Index(text, "---\n"):split], text[split:]
	if shape == "openshift" {
		objects = strings.ReplaceAll(strings.ReplaceAll("\n"+objects, "\n", "\n  "), "  ---\n  ", "- ")
		objects = strings.NewReplacer("replicas: ${REPLICAS}", "replicas: ${{REPLICAS}}").Replace(strings.TrimRight(objects[1:], " "))
		list = strings.NewReplacer("---\n", "", "value: 2\n", "value: '2'\n", "value: 80\n", "value: '80'\n", "value: true\n", "value: 'true'\n").Replace(list)
		return "apiVersion: v1\nkind: Template\nlabels: {made: here}\nobjects:\n" + strings.Repeat(objects, 100<<10/len(objects)) + list
	}
	return strings.Repeat(objects, 100<<10/len(objects)) + list
}

// BenchmarkRender times the whole way from a template's text to its manifest, and
// then filling alone, as a form does for each change of a value.
func BenchmarkRender(b *testing.B) {
	ws := workspace.New(workspace.Options{})
	for _, shape := range []string{"kyaml", "block", "openshift"} {
		text := largeTemplate(b, shape)
		opened := mustOpen(b, text)
		run := func(name string, open func() (*Template, error)) {
			b.Run(shape+"/"+name, func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				b.ReportAllocs()
				for b.Loop() {
					template, err := open()
					if err == nil {
						_, err = template.Render(b.Context(), map[string]string{"NAME": "shop"}, KYAML)
					}
					if err != nil {
						b.Fatal(err)
					}
				}
			})
		}
		run("text", func() (*Template, error) { return Open(ws.Open("", "", text)) })
		run("opened", func() (*Template, error) { return opened, nil })
	}
}
