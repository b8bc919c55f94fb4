package lint

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kyaml/kyaml/analysis/workspace"
)

const rulesPage = "../../docs/rules.md"

func TestRulesPageIsCurrent(t *testing.T) {
	introduction, err := os.ReadFile("testdata/rules-introduction.md")
	if err != nil {
		t.Fatal(err)
	}
	var page strings.Builder
	fmt.Fprintf(&page, "<!-- Generated from analysis/lint by `go generate ./analysis/lint`. Do not edit. -->\n\n%s\n", introduction)
	page.WriteString("| Rule | Severity | Finds |\n| --- | --- | --- |\n")
	for _, rule := range Rules() {
		fmt.Fprintf(&page, "| [`%s`](#%[1]s) | %s | %s |\n", rule.Name, rule.Severity, strings.ReplaceAll(rule.Summary, "|", `\|`))
	}
	for _, rule := range Rules() {
		fmt.Fprintf(&page, "\n### %s\n\n%s", rule.Name, rule.Markdown())
	}
	if *update {
		writeFile(t, rulesPage, page.String())
	}
	if current, _ := os.ReadFile(rulesPage); string(current) != page.String() {
		t.Error("docs/rules.md is stale: run go generate ./analysis/lint")
	}
}

func TestRulesAreWellFormed(t *testing.T) {
	name := regexp.MustCompile(`^[a-z]+(-[a-z]+)*$`)
	for i, rule := range Rules() {
		if !name.MatchString(rule.Name) || slices.Index(ruleNames(), rule.Name) != i {
			t.Errorf("the name %q is malformed or taken", rule.Name)
		}
		if rule.Severity == 0 || !strings.HasSuffix(rule.Summary, ".") || rule.Doc == "" || rule.Bad == "" {
			t.Errorf("%s lacks a severity, a sentence of summary, documentation or an example", rule.Name)
		}
		if (rule.node == nil) != (rule.wants == 0) {
			t.Errorf("%s needs both a node hook and the traits that it wants, or neither", rule.Name)
		}
		for _, other := range rule.supersedes {
			if _, found := RuleNamed(other); !found || other == rule.Name {
				t.Errorf("%s supersedes %q, which is no other rule", rule.Name, other)
			}
		}
	}
}

func TestExamples(t *testing.T) {
	t.Setenv("KYAML_OFFLINE", "1")
	for _, rule := range Rules() {
		t.Run(rule.Name, func(t *testing.T) {
			for text, want := range map[string]bool{rule.Bad: true, rule.Good: false} {
				dir := t.TempDir()
				path := filepath.Join(dir, cmp.Or(rule.ExamplePath, "example.yaml"))
				if chart, _, found := strings.Cut(rule.ExamplePath, "templates/"); found {
					writeFile(t, filepath.Join(dir, chart, "Chart.yaml"), "apiVersion: v2\nname: example\nversion: 1.0.0\n")
				}
				for name, text := range rule.ExampleFiles {
					writeFile(t, filepath.Join(dir, name), text)
				}
				writeFile(t, path, text) // builds read it from there
				findings := check(t, workspace.New(workspace.Options{Roots: []string{dir}}).Open(path, "", text))
				if got := slices.ContainsFunc(findings, func(f Finding) bool { return f.Rule == rule.Name }); got != want {
					t.Errorf("reported is %v for\n%s\nfindings: %v", got, text, findings)
				}
			}
		})
	}
}
