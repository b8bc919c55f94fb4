package format

import (
	"strings"
	"testing"
)

func TestExpansionCountsIndentationAndAllDocuments(t *testing.T) {
	deep := "a: &a " + strings.Repeat("{k: ", 500) + "1" + strings.Repeat("}", 500) + "\nb: [" + strings.Repeat("*a, ", 200) + "]\n"
	long := "---\na: &a " + strings.Repeat("x", 100_000) + "\nb: [" + strings.Repeat("*a, ", 100) + "]\n"
	for name, text := range map[string]string{"deep": deep, "many documents": strings.Repeat(long, 10)} {
		_, err := Convert(t.Context(), open(text), ConvertOptions{ExpandAliases: true})
		if err == nil || !strings.Contains(err.Error(), "aliases would pass the limit of 64 MiB") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestANewMarkerEndsInLFAmongCRs(t *testing.T) {
	once := mustConvert(t, open("a: 1\rb: 2\r"), ConvertOptions{}).Text()
	expectText(t, once, "---\n{\r  a: 1,\r  b: 2,\r}\r")
	expectText(t, mustConvert(t, open(once), ConvertOptions{}).Text(), once)
}
