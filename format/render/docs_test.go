package render

import (
	"os"
	"strings"
	"testing"
)

func TestTheManualsExample(t *testing.T) {
	page, err := os.ReadFile("../../docs/templates.md")
	if err != nil {
		t.Fatal(err)
	}
	blockAfter := func(start string) string {
		_, rest, _ := strings.Cut(string(page), start)
		block, _, _ := strings.Cut(rest, "```")
		return block
	}
	got := outcome(t, blockAfter("```yaml\n"), map[string]string{"NAME": "shop"}, "kyaml")
	if want := blockAfter("$ kyaml render greeter.yaml -p NAME=shop\n"); got != want {
		t.Errorf("got\n%s\nbut the manual shows\n%s", got, want)
	}
}
