package workspace

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kyaml/kyaml/analysis/internal/settings"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// folderWith makes a folder that holds the files, named with forward slashes.
func folderWith(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		putFile(t, filepath.Join(dir, name), text)
	}
	return dir
}

func putFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func expectEqual(t *testing.T, what string, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestOverridesApplyInOrder(t *testing.T) {
	dir := folderWith(t, map[string]string{
		".kyaml.yaml": `
overrides:
- files: ["ci/**", "!ci/keep.yaml"]
  style: block
  reader: yaml-1.1
  rules: {unused-anchor: error}
- files: "*.gen.yaml"
  style: keep
style: kyaml
kubernetesVersion: 1.30
rules:
  unused-anchor: off
  kyaml-style: hint
`,
		"own/.kyaml.yaml": "# The nearest file stands alone.\n",
	})
	w := New(Options{})
	for name, want := range map[string]Style{
		"a.yaml": KYAMLStyle, "ci/deep/a.yaml": BlockStyle, "ci/keep.yaml": KYAMLStyle,
		"ci/a.gen.yaml": KeepStyle, "sub/ci/a.yaml": KYAMLStyle, "own/a.yaml": KeepStyle,
	} {
		expectEqual(t, name, w.SettingsOf(filepath.Join(dir, name)).Style, want)
	}
	f := w.Open(filepath.Join(dir, "ci", "a.yaml"), "", "")
	expectEqual(t, "rules", f.Settings.Rules, map[string]Level{"unused-anchor": LevelError, "kyaml-style": LevelHint})
	expectEqual(t, "reader", f.Reader, scalar.YAML11)
	expectEqual(t, "version", f.Settings.KubernetesVersion, "1.30")
	expectEqual(t, "rules outside", w.SettingsOf(filepath.Join(dir, "a.yaml")).Rules["unused-anchor"], LevelOff)
}

func TestSourcesOutrankEachOther(t *testing.T) {
	dir := folderWith(t, map[string]string{
		".editorconfig":   "root = true\n[*]\nindent_size = 8\nend_of_line = crlf\n[*.{yml,yaml}]\nindent_size = 4\n[[bad]\nindent_size = 3\n",
		"b/.editorconfig": "[**.yaml]\ninsert_final_newline = true\n",
		"a/.kyaml.yaml":   "style: block\nindent: 2\nschemas: {own.json: '*.yaml'}\n",
	})
	w := New(Options{Roots: []string{dir}})
	err := w.SetEditorSettings(
		[]byte(`{"style": "kyaml", "kubernetesVersion": "", "helm": null, "rules": [], "path": "/bin/kyaml", "inlayHints": {"values": true},
			"schemas": {"editor.json": "a/*.yaml"}}`),
		[]byte(`{"kubernetesVersion": "v1.29.3", "format": {"enable": false, "singleQuote": true}, "schemaStore.enable": true,
			"customTags": ["!Ref"], "maxItemsComputed": 9, "disableSchemaDetection": "b/*",
			"schemas": {"Kubernetes": ["/*.yaml", "!b/*.yaml"], "https://example.com/s.json": "c/*.yaml"}}`))
	if err != nil {
		t.Fatal(err)
	}
	a, b := w.SettingsOf(filepath.Join(dir, "a", "x.yaml")), w.SettingsOf(filepath.Join(dir, "b", "x.yaml"))
	expectEqual(t, "a", []any{a.Style, a.Indent, a.FinalNewline, settings.InternalOf(a).NoSchemaDetection}, []any{BlockStyle, 2, false, false})
	expectEqual(t, "b", []any{b.Style, b.Indent, b.FinalNewline, settings.InternalOf(b).NoSchemaDetection}, []any{KYAMLStyle, 4, true, true})
	expectEqual(t, "editor", []any{b.LineBreak, b.KubernetesVersion, b.Format, settings.InternalOf(b).SchemaStore, b.InlayValues, b.MaxItems},
		[]any{"\r\n", "1.29", false, true, true, 9})
	expectEqual(t, "schemas of a", a.Schemas, []string{filepath.Join(dir, "a", "own.json"), filepath.Join(dir, "editor.json"), "kubernetes"})
	expectEqual(t, "schemas of b", len(b.Schemas), 0)
	expectEqual(t, "untitled", w.Open("", "yaml", "").Settings.Style, KYAMLStyle)
}

func TestEachRootHasItsOwnSettings(t *testing.T) {
	one, two := t.TempDir(), t.TempDir()
	w := New(Options{Roots: []string{one, two}})
	if err := w.SetEditorSettings([]byte(`{"style": "block", "exclude": ["/gen"]}`), nil); err != nil {
		t.Fatal(err)
	}
	if err := w.SetFolderSettings(two, []byte(`{"style": "kyaml"}`), nil); err != nil {
		t.Fatal(err)
	}
	first, second := w.SettingsOf(filepath.Join(one, "gen", "a.yaml")), w.SettingsOf(filepath.Join(two, "gen", "a.yaml"))
	expectEqual(t, "first", []any{first.Style, first.Excluded, first.Validate}, []any{BlockStyle, true, false})
	expectEqual(t, "second", []any{second.Style, second.Excluded}, []any{KYAMLStyle, false})
}

func TestEditorMistakesLeaveTheRest(t *testing.T) {
	w := New(Options{})
	err := w.SetEditorSettings([]byte(`{"style": "kyml", "formatOnSave": false}`), nil)
	if err == nil || !strings.Contains(err.Error(), `did you mean "kyaml"?`) {
		t.Errorf("got %v", err)
	}
	expectEqual(t, "formatOnSave", w.Open("", "", "").Settings.FormatOnSave, false)
}

func TestSettingsErrors(t *testing.T) {
	for text, want := range map[string]string{
		"styel: kyaml":                             `1:1: unknown setting "styel"; did you mean "style"?`,
		"\nstyle: blok":                            `2:8: style cannot be "blok"; did you mean "block"?`,
		"style: [a]":                               "1:8: style must be one of keep, kyaml, block",
		"style: keep\nstyle: kyaml":                `2:1: "style" is set twice`,
		"helm: maybe":                              "use one of true, false",
		"indent: 1":                                "1:9: indent must be a whole number from 2 to 8",
		"rules:\n  syntaks: off":                   `2:3: unknown rule "syntaks"; did you mean "syntax"?`,
		"rules:\n  syntax: warn":                   `2:11: syntax cannot be "warn"; did you mean "warning"?`,
		"schemas:\n  ci/*.yaml: job.json":          `2:3: "ci/*.yaml" is a glob`,
		"rules: [syntax]":                          "1:8: rules must be a map",
		"exclude:\n- *.yaml":                       `2:3: a glob that starts with * or ! needs quotes: "*.yaml"`,
		"exclude:\n- !keep.yaml":                   `needs quotes: "!keep.yaml"`,
		"exclude: 'a[b'":                           "is not a valid glob",
		"kubernetesVersion: latest":                `must be a version such as "1.30"`,
		"overrides:\n- style: kyaml":               "2:3: an override needs files",
		"overrides:\n- files: a\n  overrides: [1]": `3:3: unknown setting "overrides"`,
		"- style":                                  "1:1: settings must be a map",
		"style: 'kyaml\n":                          ".kyaml.yaml:1:",
	} {
		dir := folderWith(t, map[string]string{settings.FileName: text})
		w := New(Options{RuleNames: func() []string { return []string{"syntax"} }})
		if got := w.SettingsOf(filepath.Join(dir, "a.yaml")).Errors; len(got) != 1 || !strings.Contains(got[0].Error(), want) {
			t.Errorf("%q: got %v, want %s", text, got, want)
		}
	}
}

func TestSettingsProblemsOfferTheNearWord(t *testing.T) {
	const text = "---\n---\nreader: kubernets\n"
	problems := SettingsProblems(syntax.Parse(text, syntax.YAML), nil)
	if len(problems) != 1 || problems[0].Span.In(text) != "kubernets" || problems[0].Suggestion != "kubernetes" {
		t.Errorf("got %+v", problems)
	}
}

func TestIndentSizeTabStandsForTabWidth(t *testing.T) {
	dir := folderWith(t, map[string]string{".editorconfig": "root = true\n[*]\nindent_size = tab\ntab_width = 4\n"})
	expectEqual(t, "indent", New(Options{}).SettingsOf(filepath.Join(dir, "a.yaml")).Indent, 4)
}
