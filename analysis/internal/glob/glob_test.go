package glob

import (
	"slices"
	"strings"
	"testing"
)

func TestExtendedGlobs(t *testing.T) {
	for pattern, want := range map[string]string{
		"*.@(yml|yaml)":       "a.yml skip.yaml skipper.yaml v12.yaml ci/a.yaml",
		"*.y?(a)ml":           "a.yml skip.yaml skipper.yaml v12.yaml ci/a.yaml",
		"!(skip).yaml":        "skipper.yaml v12.yaml ci/a.yaml",
		"v+([0-9]).yaml":      "v12.yaml",
		"skip*(p|er).yaml":    "skip.yaml skipper.yaml",
		"@(ci|c@(d|e))/*.y*l": "ci/a.yaml",
		"a(1).json":           "a(1).json",
	} {
		g, _ := ParseSuffix(pattern)
		names := []string{"a.yml", "skip.yaml", "skipper.yaml", "v12.yaml", "ci/a.yaml", "a(1).json"}
		got := slices.DeleteFunc(names, func(name string) bool { return !List{g}.MatchSuffix("/src/" + name) })
		if strings.Join(got, " ") != want {
			t.Errorf("%s matches %v, want %s", pattern, got, want)
		}
	}
}
