package main

import (
	"os"
	"regexp"
	"testing"

	"sigs.k8s.io/yaml"
)

func TestTheCheckHookTakesAChartsHelpers(t *testing.T) {
	text, err := os.ReadFile("../../.pre-commit-hooks.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var hooks []struct{ Files string }
	if err := yaml.Unmarshal(text, &hooks); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]bool{
		"a.kyaml": true, "templates/_helpers.tpl": true, "shop/templates/db/_names.tpl": true, "shop/templates/NOTES.txt": true,
		"site/templates/index.tpl": false, "_a.tpl": false, "NOTES.txt": false,
	} {
		if got := regexp.MustCompile(hooks[0].Files).MatchString(path); got != want {
			t.Errorf("%s: got %v", path, got)
		}
	}
}
