package lint

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

const templatedDeployment = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: ${NAME}
  labels: {app: "${NAME}", tier: front}
spec:
  replicas: ${{COPIES}}
  selector:
    matchLabels: {app: "${NAME}"}
  template:
    metadata:
      labels: {app: "${NAME}"}
    spec:
      containers:
        - name: main
          image: ${IMAGE}
          args: ["sh", "-c", "cd ${HOME} && serve"]
          ports:
            - containerPort: 8080
`

const deploymentParameters = `parameters:
  - {name: NAME, description: What it is called.}
  - {name: COPIES, value: "2"}
  - {name: IMAGE}
  - {name: SPARE}
`

func TestTemplateFindingsFollowEdits(t *testing.T) {
	summary := func(f *workspace.File) (lines []string) {
		for _, finding := range check(t, f) {
			lines = append(lines, strings.Join(markers(f, finding), "\n"))
		}
		return lines
	}
	changes := [][2]string{
		{"name: NAME,", "name: NAMES,"}, {"${IMAGE}", "x${{IMAGE}}"}, {`value: "2"`, "value: two"}, {"${{COPIES}}", "${SPARE}"},
		{"name: SPARE}", "name: SPARE, type: boolean}"}, {"${HOME}", "${IMAGES}"}, {"parameters:", "others:"}, {"kind: Deployment", "kind: Job"},
	}
	random := rand.New(rand.NewPCG(5, 8))
	f := openText(strings.Repeat(templatedDeployment+"---\n", 3) + deploymentParameters)
	for range 200 {
		change, side := changes[random.IntN(len(changes))], random.IntN(2)
		if at := strings.Index(f.Text(), change[side]); at >= 0 {
			f = f.Edit(syntax.Edit{Span: syntax.Span{Start: at, End: at + len(change[side])}, Text: change[1-side]})
		}
		if diff := cmp.Diff(summary(f.WithText(f.Text())), summary(f)); diff != "" {
			t.Fatalf("stale findings (-fresh +edited):\n%s\nin\n%s", diff, f.Text())
		}
	}
}

// BenchmarkTemplateKeystroke times an edit and its findings in 1 MB of objects.
func BenchmarkTemplateKeystroke(b *testing.B) {
	count := 1 << 20 / len(templatedDeployment)
	objects := strings.Repeat(templatedDeployment+"---\n", count)
	for _, c := range []struct{ name, text, word string }{
		{"no template", objects, "front"},
		{"object", objects + deploymentParameters, "front"},
		{"description", objects + deploymentParameters, "called"},
		{"name", objects + deploymentParameters, "SPARE"},
	} {
		b.Run(c.name, func(b *testing.B) {
			f, at := openText(c.text), strings.LastIndex(c.text, c.word)
			check(b, f)
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				f = f.Edit(syntax.Edit{Span: syntax.Span{Start: at, End: at + 1}, Text: "XY"[i%2:][:1]})
				check(b, f)
			}
		})
	}
}
