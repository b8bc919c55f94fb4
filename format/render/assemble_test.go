package render

import (
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"
)

// someOf joins a random choice of entries in a random order.
func someOf(random *rand.Rand, entries ...string) string {
	random.Shuffle(len(entries), func(i, j int) { entries[i], entries[j] = entries[j], entries[i] })
	return strings.Join(entries[:1+random.IntN(len(entries))], "")
}

func indentedText(text string) string {
	return strings.TrimSuffix(strings.ReplaceAll("\n"+text, "\n", "\n  "), "  ")
}

func randomObject(random *rand.Rand) string {
	oneOf := func(texts ...string) string { return texts[random.IntN(len(texts))] }
	metadata := oneOf(
		indentedText(someOf(random, "name: ${A}\n", oneOf("namespace: x\n", "namespace: x # note\n", "namespace:\n  x\n"), "note: |\n  text\n",
			oneOf("labels:\n  own: z\n", "labels: {}\n", "labels:\n", "labels: {made: there}\n", "labels:\n  made: |\n    there\n"))),
		" {"+someOf(random, "name: a, ", "namespace: x, ", "labels: {own: z}, ")+"}\n",
		" {namespace: x} # note\n",
	)
	return someOf(random, "kind: K\n", "metadata:"+metadata,
		oneOf("text: |+\n  a\n\n", "text: >-\n  ${A}\n", "text: a\n  b\n", "text:\n- a # note\n", "text: a\n# note\n"))
}

// processed does to decoded objects what oc process does.
func processed(t *testing.T, text string) []any {
	var read struct {
		Labels  map[string]any
		Objects []any
	}
	text = strings.TrimSuffix(text, "\n") + "\n" // oc ends the last line
	if err := yaml.Unmarshal([]byte(strings.ReplaceAll(text, "${A}", "filled")), &read); err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	for _, object := range read.Objects {
		metadata, _ := object.(map[string]any)["metadata"].(map[string]any)
		delete(metadata, "namespace")
		if read.Labels != nil {
			own, _ := metadata["labels"].(map[string]any)
			labels, merged := map[string]any{}, map[string]any{}
			maps.Copy(labels, own)
			maps.Copy(labels, read.Labels)
			maps.Copy(merged, metadata)
			merged["labels"], object.(map[string]any)["metadata"] = labels, merged
		}
	}
	return read.Objects
}

func TestObjectsAreCutOutOfAnyLayout(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 600 {
		objects := "objects:\n"
		for range 1 + random.IntN(2) {
			objects += "-" + indentedText(randomObject(random))[random.IntN(2)*2:]
		}
		parts := []string{objects, "parameters: [{name: A, value: filled}]\n", []string{"labels: {made: here}\n", ""}[random.IntN(2)]}
		random.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
		text := "apiVersion: v1\nkind: Template\n" + strings.Join(parts, "")
		switch random.IntN(4) {
		case 0:
			text = strings.ReplaceAll(text, "\n", "\r\n")
		case 1:
			text = strings.TrimRight(text, " \n")
		}
		if diff := cmp.Diff(processed(t, text), objectsOf(t, text)); diff != "" {
			t.Fatalf("%s\n%q", diff, text)
		}
	}
}
