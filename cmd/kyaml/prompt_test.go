package main

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/format/render"
)

func TestAskingForMissingValues(t *testing.T) {
	template, err := render.Open(workspace.New(workspace.Options{}).Open("", "", `kind: Sample
a: ${COPIES} ${PIN} ${NAME}
parameters:
  - {name: COPIES, displayName: Copies, description: How many run., type: integer}
  - {name: PIN, type: password, required: true}
  - {name: NAME, value: shop}
`))
	if err != nil {
		t.Fatal(err)
	}
	converse := func(values map[string]string, answers ...string) string {
		var screen strings.Builder
		err := askForMissing(dialogue{&screen, func(prompt string, hidden bool) (answer string, _ error) {
			if len(answers) == 0 {
				return "", io.EOF
			}
			answer, answers = answers[0], answers[1:]
			fmt.Fprintln(&screen, prompt+map[bool]string{false: answer}[hidden])
			return answer, nil
		}}, template, values)
		return screen.String() + fmt.Sprint(values, err)
	}
	for got, want := range map[string]string{
		converse(map[string]string{}, "two", "2", "hunter2"): "How many run.\nCopies: two\nCopies must be a whole number\nCopies: 2\nPIN: \nmap[COPIES:2 PIN:hunter2] <nil>",
		converse(map[string]string{"COPIES": "2"}):           "\nmap[COPIES:2] cancelled",
		converse(map[string]string{"COPIES": "two"}, "x"):    "map[COPIES:two] <nil>",
	} {
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
}
