package format

import (
	"strings"
	"testing"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

func openInChart(t *testing.T, name, text string) *workspace.File {
	t.Helper()
	return openBeside(t, "Chart.yaml", "apiVersion: v2\nname: shop\n", name, text)
}

func TestHelmTemplatesStayByteForByte(t *testing.T) {
	for _, text := range []string{"name:   {{ .Values.name }}\nflag:  NO\n", "no:   actions\n"} {
		f := openInChart(t, "templates/pod.yaml", text)
		whole := syntax.Span{End: f.Len()}
		for name, run := range map[string]func() (Result, error){
			"keep":    func() (Result, error) { return Format(background, f, Keep) },
			"kyaml":   func() (Result, error) { return Format(background, f, KYAML) },
			"range":   func() (Result, error) { return Range(background, f, whole) },
			"convert": func() (Result, error) { return Convert(background, f, ConvertOptions{SortKeys: true}) },
		} {
			result, err := run()
			if err != nil || result.Text() != text || len(result.Notices) != 1 || !strings.Contains(result.Notices[0].Message, "Helm template") {
				t.Errorf("%s: %q gives %q, %v, %v", name, text, result.Text(), result.Notices, err)
			}
		}
		if actions := Actions(f, whole, nil); len(actions) > 0 {
			t.Errorf("%q is offered %q", text, actions[0].Title)
		}
	}
}

func TestChartFilesAreFormatted(t *testing.T) {
	for _, name := range []string{"values.yaml", "Chart.yaml"} {
		f := openInChart(t, name, "name:   \"{{ .Release.Name }}\" # for tpl\n")
		expectText(t, checkFormat(t, f, Keep), "name: \"{{ .Release.Name }}\" # for tpl\n")
		expectText(t, mustConvert(t, f, ConvertOptions{}).Text(), "---\n{\n  name: \"{{ .Release.Name }}\", # for tpl\n}\n")
	}
}
