package typing

import (
	"testing"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/workspace"
)

func TestTheValueThatTheReaderGetsIsValidated(t *testing.T) {
	f := workspace.New(workspace.Options{}).Open("", "", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\nimmutable: own\n<<: {immutable: merged}\n")
	for reader, want := range map[scalar.Reader]string{scalar.Kubernetes: "merged", scalar.GoYAML3: "own"} {
		f.Reader = reader
		doc := f.Document(0).Document
		if problems := Subjects(f, doc)[0].Problems(); len(problems) != 1 || doc.Node(int(problems[0].Node)).Text() != want {
			t.Errorf("%s: got %v, want one problem at %s", reader, problems, want)
		}
	}
}
