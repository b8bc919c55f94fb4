package report

import (
	"strings"
	"testing"
)

func TestTableAlignsWideCharacters(t *testing.T) {
	var out strings.Builder
	if err := Table(&out, [][]string{{"NAME", "TYPE"}, {"团队名", "two\nlines"}, {"a", ""}}); err != nil {
		t.Fatal(err)
	}
	if want := "NAME    TYPE\n团队名  two lines\na\n"; out.String() != want {
		t.Errorf("got\n%swant\n%s", &out, want)
	}
}
