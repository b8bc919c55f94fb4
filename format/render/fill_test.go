package render

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"
)

const nullTemplate = "apiVersion: v1\nkind: Template\nparameters: [{name: NONE, value: 'null'}]\nobjects:\n- kind: K\n  data:"

// mapWithNulls returns what follows a colon or a dash, and the map without its ${{NONE}}.
func mapWithNulls(random *rand.Rand, depth int, inFlow bool) (string, map[string]any) {
	flow := inFlow || random.IntN(3) == 0
	want := map[string]any{}
	var entries []string
	for i := range 1 + random.IntN(6) {
		key, value := fmt.Sprint("k", i), ` "${{NONE}}"`
		switch choice := random.IntN(6); {
		case choice == 0:
			value, want[key] = " kept", "kept"
		case choice == 1 && depth > 0:
			value, want[key] = mapWithNulls(random, depth-1, flow)
		case choice == 2 && depth > 0 && !flow:
			item, inner := mapWithNulls(random, depth-1, false)
			value, want[key] = "\n- "+strings.TrimLeft(item, " \n"), []any{inner}
		case choice == 3:
			value, want[key] = ` [pair: "${{NONE}}", kept]`, []any{map[string]any{}, "kept"}
		}
		entries = append(entries, key+":"+value)
	}
	pick := func(texts ...string) string { return texts[random.IntN(len(texts))] }
	text := "\n" + strings.Join(entries, pick("\n", "\n\n", " # note\n", "\n# note\n"))
	if flow {
		text = " {" + strings.Join(entries, pick(", ", ",\n", ", # note\n", "\n, ")) + pick("}", ",}", "\n}", " # note\n}")
	}
	return strings.ReplaceAll(text, "\n", "\n  "), want
}

func TestNullsTakeTheirKeysAwayInAnyLayout(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 500 {
		data, want := mapWithNulls(random, 2, false)
		text := nullTemplate + strings.ReplaceAll(data, "\n", "\n  ") + "\n"
		result, err := mustOpen(t, text).Render(t.Context(), nil, KYAML)
		if err != nil {
			t.Fatalf("%v in\n%s", err, text)
		}
		var got struct{ Data map[string]any }
		err = yaml.Unmarshal([]byte(result.Manifest), &got)
		if diff := cmp.Diff(want, got.Data); err != nil || diff != "" {
			t.Fatalf("%v\n%s\nin\n%s", err, diff, text)
		}
	}
}

func BenchmarkNulls(b *testing.B) {
	for _, count := range []int{1000, 10_000, 100_000} {
		text := []byte(nullTemplate)
		for i := range count {
			text = fmt.Appendf(text, "\n    k%d: ${{NONE}}", i)
		}
		template := mustOpen(b, string(text))
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				if _, err := template.Render(b.Context(), nil, KYAML); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
