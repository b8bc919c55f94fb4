package lint

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/typing"
	"github.com/kyaml/kyaml/analysis/workspace"
)

var recheckEdits = flag.Int("recheck-edits", 100, "how many edits to play on each large document")

const (
	listHead    = "apiVersion: v1\nkind: List\nitems:\n"
	fieldMargin = "                  "
)

const definitionHead = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: lamps.example.com
spec:
  group: example.com
  names: {kind: Lamp, plural: lamps}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            shelves:
              type: array
              x-kubernetes-list-type: map
              x-kubernetes-list-map-keys: [name]
              maxItems: 4
              items:
                type: object
                required: [name]
                x-kubernetes-validations:
                  - rule: self.bulb1.watts < 100
                properties:
                  name: {type: string}
`

const definitionField = `bulb%d:
  description: One bulb of the lamp, which is front or back.
  type: object
  default: {watts: 40}
  properties:
    watts: {type: integer, minimum: 1}
    colour:
      type: string
      enum: [warm, cold]
      pattern: ^[a-z]+$
      x-kubernetes-validations:
        - rule: self == oldSelf
`

const listedService = `apiVersion: v1
kind: Service
metadata:
  name: web-%d
spec:
  selector: {app: web}
  ports:
    - {name: http, port: 80, targetPort: 8080}
`

const listedLamp = `apiVersion: example.com/v1
kind: Lamp
metadata:
  name: lamp-%d
  labels: {place: front}
shelves:
  - {name: upper, bulb1: {watts: 40, colour: warm}}
`

const chartDeployment = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}-%d
  labels:
    tier: front
    {{- if .Values.labels }}
    {{- toYaml .Values.labels | nindent 6 }}
    {{- end }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: web
          image: example.com/web:1.4.2
`

const dataEntry = `lamp%d:
  place: front
  versions: {hall: "1.20", porch: "1.21"}
  bulbs:
    - {name: upper, value: 40, mode: "0644"}
    - {name: lower, value: 60, mode: "0644"}
`

func indented(margin, text string) string {
	return margin + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+margin) + "\n"
}

func asItem(object string) string {
	return "-" + indented("  ", strings.TrimPrefix(object, "---\n"))[1:]
}

type largeDocument struct{ name, language, text string }

func largeDocuments(size int) []largeDocument {
	fill := func(part string) string { return repeated(size/len(part), part) }
	front := strings.Replace(deployment, "spec:", "  labels: {tier: front}\nspec:", 1)
	return []largeDocument{
		{"CRD", "", definitionHead + fill(indented(fieldMargin, definitionField))},
		{"List", "", listHead + fill(asItem(front)+asItem(listedService))},
		{"OpenShift", "", "apiVersion: template.openshift.io/v1\nkind: Template\nobjects:\n" + fill(asItem(templatedDeployment)) + deploymentParameters},
		{"Helm", "helm", listHead + fill(asItem(chartDeployment))},
		{"data", "", fill(dataEntry)},
	}
}

func openLive(language, text string) *workspace.File {
	return workspace.New(workspace.Options{Live: true}).Open("", language, text)
}

// randomLineEdit changes one line as a person might, and favours the lines that others depend on.
func randomLineEdit(random *rand.Rand, f *workspace.File) syntax.Edit {
	at := random.IntN(f.Len())
	if random.IntN(3) == 0 {
		at = random.IntN(min(f.Len(), len(definitionHead)))
	}
	doc := f.DocumentAt(at)
	span := doc.Line(at - doc.Offset).Shift(doc.Offset)
	line := f.Slice(span)
	key, _, _ := strings.Cut(line, ": ")
	values := []string{"NO", "1.20", "atomic", "array", "string", "Template", "Pod", "v2", "-1", "512m", "wbe", "web-3", "${SPARE}", "{{ .x }}", "&a 1", "*a", "", "[", `"`}
	texts := []string{
		"", " " + line, strings.TrimPrefix(line, "  "), line + "\n" + line, strings.Replace(line, "e", "", 1), "# " + line, mutate(random, line),
		line + " # kyaml: ignore[wrong-type]", line + "\n{{- else }}", line + "\n---", strings.Replace(line, "web", "wbe", 1),
	}
	if random.IntN(2) == 0 {
		return syntax.Edit{Span: span, Text: key + ": " + values[random.IntN(len(values))]}
	}
	return syntax.Edit{Span: span, Text: texts[random.IntN(len(texts))]}
}

func TestRecheckedSubtreesGiveTheFindingsOfAColdCheck(t *testing.T) {
	t.Setenv("KYAML_OFFLINE", "1")
	summary := func(f *workspace.File) (lines []string) {
		for _, finding := range check(t, f) {
			lines = append(lines, fmt.Sprint(finding.Span, finding.Rule, finding.Severity, finding.Message, len(finding.Fixes)))
		}
		return lines
	}
	withCRD := listHead + asItem(definitionHead+repeated(20, indented(fieldMargin, definitionField))) + repeated(80, asItem(listedLamp))
	for i, large := range append(largeDocuments(48<<10), largeDocument{"List with a CRD", "", withCRD}) {
		t.Run(large.name, func(t *testing.T) {
			random, f := rand.New(rand.NewPCG(19, uint64(i))), openLive(large.language, large.text)
			var undos []syntax.Edit
			for range *recheckEdits {
				if diff := cmp.Diff(summary(openLive(large.language, f.Text())), summary(f)); diff != "" {
					t.Fatalf("(-cold +rechecked):\n%s\nThese would undo the edits: %+v", diff, undos)
				}
				if last := len(undos) - 1; random.IntN(4) <= last {
					f, undos = f.Edit(undos[last]), undos[:last]
					continue
				}
				edit := randomLineEdit(random, f)
				undos = append(undos, syntax.Edit{Span: syntax.Span{Start: edit.Start, End: edit.Start + len(edit.Text)}, Text: f.Slice(edit.Span)})
				f = f.Edit(edit)
			}
		})
	}
}

func TestANewTextRechecksTheObjectsOfItsOwnCRD(t *testing.T) {
	t.Setenv("KYAML_OFFLINE", "1")
	const lamps = 150
	text := definitionHead + repeated(2, indented(fieldMargin, definitionField)) + "---\n" + listHead + repeated(lamps, asItem(listedLamp))
	f := openLive("", text)
	before := len(check(t, f))
	if after := len(check(t, f.WithText(strings.ReplaceAll(text, "enum: [warm, cold]", "enum: [cold]")))); after != before+lamps {
		t.Errorf("%d findings became %d, want %d more", before, after, lamps)
	}
}

func typeInTheMiddle(f *workspace.File, at, count int) *workspace.File {
	return f.Edit(syntax.Edit{Span: syntax.Span{Start: at, End: at + len("front")}, Text: fmt.Sprintf("f%04d", count%10_000)})
}

func middleOf(text string) int { return len(text)/2 + strings.Index(text[len(text)/2:], "front") }

func TestAnEditLeavesOtherSubtreesUnchecked(t *testing.T) {
	t.Setenv("KYAML_OFFLINE", "1")
	for _, large := range largeDocuments(48 << 10) {
		f := openLive(large.language, large.text)
		check(t, f)
		f = typeInTheMiddle(f, middleOf(large.text), 0)
		doc := f.Document(0).Document
		p := &pass{doc: doc, file: f, role: f.Role().In(doc), writer: f.Writer()}
		_, plan := typing.ChangedSubjects(f, doc, p.subtreeContext(keyOf(f)))
		skipped := 0
		for n := range doc.Nodes() {
			if plan.Skips(n) {
				skipped += n.Size()
			}
		}
		if all := doc.Root().Size(); !isRechecked(f, doc) || skipped < all*9/10 || skipped >= all {
			t.Errorf("%s: %d of %d nodes are skipped", large.name, skipped, all)
		}
	}
}

// BenchmarkLargeDocument times one document of 1 MB from its text, and after a keystroke.
func BenchmarkLargeDocument(b *testing.B) {
	b.Setenv("KYAML_OFFLINE", "1")
	for _, large := range largeDocuments(1 << 20) {
		open := func() *workspace.File {
			w := workspace.New(workspace.Options{Live: true})
			f := w.Open(b.TempDir()+"/large.yaml", large.language, large.text)
			w.SetBuffer(f)
			check(b, f)
			return f
		}
		b.Run(large.name+"/cold", func(b *testing.B) {
			for b.Loop() {
				open()
			}
		})
		b.Run(large.name+"/keystroke", func(b *testing.B) {
			f, at := open(), middleOf(large.text)
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				f = typeInTheMiddle(f, at, i)
				f.Workspace.SetBuffer(f)
				check(b, f)
			}
		})
	}
}
