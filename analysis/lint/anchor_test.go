package lint

import (
	"fmt"
	"maps"
	"strings"
	"testing"
)

func TestAnchorsThatMisspeltAliasesMayMeanAreNotUnused(t *testing.T) {
	for _, c := range []struct {
		name  string
		count int
		alias func(i int) string
		want  map[string]int
	}{
		{"a few", 20, func(i int) string { return fmt.Sprintf("limts-%04d", i) }, map[string]int{"undefined-alias": 20, "unused-anchor": 1}},
		{"too many to search for", 2000, func(i int) string { return fmt.Sprintf("limts-%04d", i) }, map[string]int{"undefined-alias": 2000}},
		{"one slip many times", 2000, func(int) string { return "limts-0000" }, map[string]int{"undefined-alias": 2000, "unused-anchor": 2000}},
	} {
		var text strings.Builder
		text.WriteString("- &spare 0\n")
		for i := range c.count {
			fmt.Fprintf(&text, "- &limits-%04d 1\n- *%s\n", i, c.alias(i))
		}
		got := map[string]int{}
		for _, finding := range check(t, openText(text.String())) {
			got[finding.Rule]++
		}
		if !maps.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}
