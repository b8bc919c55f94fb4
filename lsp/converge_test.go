package lsp

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"

	"github.com/kyaml/kyaml/analysis/lint"
	"github.com/kyaml/kyaml/analysis/workspace"
)

func gadgetCRD(field, fieldType string) string {
	return `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gadgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Gadget, plural: gadgets}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {` + field + `: {type: ` + fieldType + `}}}}}
`
}

func podWith(name, port string) string {
	return "apiVersion: v1\nkind: Pod\nmetadata: {name: " + name + ", labels: {app: " + name + "}}\n" +
		"spec:\n  containers:\n  - {name: app, image: shop, ports: [{name: " + port + ", containerPort: 80}]}\n"
}

const (
	gadget      = "apiVersion: example.com/v1\nkind: Gadget\nmetadata: {name: a}\nsize: 1\ncountry: NO\n"
	webService  = "apiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec:\n  selector: {app: web}\n  ports: [{port: 80, targetPort: http}]\n"
	chartConfig = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n  {{- include \"labels\" . | nindent 4 }}\ndata:\n  size: {{ .Values.size | quote }}\n"
)

// projectTexts holds the texts that each file of the project may have. The folders may be renamed.
var projectTexts = map[string][]string{
	".kyaml.yaml":                  {"", "exclude: [crds]\n", "exclude: [crds-old]\n", "rules: {wrong-type: hint}\n", "schemas: {app/size.json: 'gadget.yaml'}\n", "crds: [crds-old]\n"},
	".gitignore":                   {"", "crds\n", "crds-old/\n"},
	"crds/gadget.yaml":             {gadgetCRD("size", "integer"), gadgetCRD("size", "boolean"), gadgetCRD("sise", "integer"), "a: 1\n"},
	"app/gadget.yaml":              {gadget, gadget + "---\n" + gadgetCRD("size", "string"), gadget + "---\n" + gadgetCRD("size", "number")},
	"app/size.json":                {`{"properties": {"size": {"type": "string"}}}`, `{"properties": {"size": {"type": "number"}}}`, "{"},
	"app/pod.yaml":                 {podWith("web", "http"), podWith("web", "htpp"), podWith("wbe", "http"), "kind: [\n"},
	"app/service.yaml":             {webService},
	"app/kustomization.yaml":       {"resources: [pod.yaml, service.yaml]\n", "resources: [pdo.yaml]\n", "resources: [service.yaml]\npatches: [{path: pod.yaml}]\n"},
	"prod/kustomization.yaml":      {"resources: [../app]\npatches: [{path: size.yaml}]\n", "resources: [../app-old]\n"},
	"prod/size.yaml":               {"apiVersion: v1\nkind: Pod\nmetadata: {name: web}\nspec: {priority: 1}\n"},
	"chart/Chart.yaml":             {"apiVersion: v2\nname: shop\nversion: 1.0.0\n"},
	"chart/values.yaml":            {"size: 1\n", "sise: 1\n", "size: [\n"},
	"chart/templates/config.yaml":  {chartConfig},
	"chart/templates/_helpers.tpl": {"{{ define \"labels\" }}# none{{ end }}\n", "{{ define \"lables\" }}# none{{ end }}\n", "{{ define \"labels\" }}b{{ end }}\n"},
}

// A project is a folder that a user and other programs change, with a server on it.
type project struct {
	*editor
	random   *rand.Rand
	watching bool
	history  []string

	latestMu sync.Mutex
	latest   map[string][]diagnostic // by URI
}

func newProject(t *testing.T, seed uint64, watching bool) *project {
	p := &project{editor: newEditor(t), random: rand.New(rand.NewPCG(seed, 12)), watching: watching, latest: map[string][]diagnostic{}}
	p.on("textDocument/publishDiagnostics", func(m message) any {
		p.latestMu.Lock()
		defer p.latestMu.Unlock()
		params := parse[published](t, m.Params)
		p.latest[params.URI] = params.Diagnostics
		return nil
	})
	for name, texts := range projectTexts {
		p.write(name, texts[0])
	}
	p.initialize(nil)
	for _, name := range []string{"app/gadget.yaml", "app/service.yaml", "prod/size.yaml", "chart/templates/config.yaml"} {
		p.open(name, projectTexts[name][0])
	}
	p.settle()
	t.Cleanup(p.settle)
	return p
}

// settle lets the server poll and finish its work. The clock is synctest's.
func (p *project) settle() {
	time.Sleep(1500 * time.Millisecond)
	synctest.Wait()
}

// touched gives a path the time of the test's clock, and tells the server if the client watches.
func (p *project) touched(name string) {
	for above := name; ; above = path.Dir(above) {
		if _ = os.Chtimes(filepath.Join(p.root, above), time.Now(), time.Now()); above == "." {
			break
		}
	}
	if p.watching {
		p.notify("workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": p.uri(name), "type": 2}}})
	}
}

func (p *project) exists(name string) bool {
	_, err := os.Stat(filepath.Join(p.root, name))
	return err == nil
}

func (p *project) step() {
	names := slices.Sorted(maps.Keys(projectTexts))
	name := names[p.random.IntN(len(names))]
	text := projectTexts[name][p.random.IntN(len(projectTexts[name]))]
	folder, rest, nested := strings.Cut(name, "/")
	other := folder + "-old"
	if nested && p.exists(other) {
		name, folder, other = other+"/"+rest, other, folder
	}
	doc := p.uri(name)
	held, open := p.texts[doc]
	var did string
	switch choice := p.random.IntN(10); {
	case choice == 0 && nested && p.exists(folder):
		did = "rename the folder of"
		p.renameFolder(folder, other)
	case open && choice < 6:
		did = "edit"
		same := 0
		for same < min(len(held), len(text)) && held[same] == text[same] {
			same++
		}
		p.change(doc, same, len(held), text[same:])
	case open && choice < 8:
		did = "save"
		p.write(name, held)
		p.touched(name)
		p.notify("textDocument/didSave", about(doc, nil))
	case open:
		did = "close"
		p.close(doc)
	case choice < 5 && nested && p.exists(name):
		did = "open"
		saved, _ := os.ReadFile(filepath.Join(p.root, name))
		p.open(name, string(saved))
	case choice == 5:
		did = "delete"
		_ = os.Remove(filepath.Join(p.root, name))
		p.touched(name)
	default:
		did = "write"
		p.write(name, text)
		p.touched(name)
	}
	p.history = append(p.history, fmt.Sprintf("%s %s (%q)", did, name, text))
}

func (p *project) renameFolder(from, to string) {
	if err := os.Rename(filepath.Join(p.root, from), filepath.Join(p.root, to)); err != nil {
		p.t.Fatal(err)
	}
	p.touched(from)
	p.touched(to)
	for _, doc := range slices.Sorted(maps.Keys(p.texts)) {
		if rest, inside := strings.CutPrefix(doc, p.uri(from)+"/"); inside {
			text := p.texts[doc]
			p.close(doc)
			p.open(to+"/"+rest, text)
		}
	}
}

// fresh checks a copy of the project, with every buffer saved, as the command line does.
func (p *project) fresh() map[string][]string {
	root := p.t.TempDir()
	if err := os.CopyFS(root, os.DirFS(p.root)); err != nil {
		p.t.Fatal(err)
	}
	copyOf := func(doc string) string { return filepath.Join(root, strings.TrimPrefix(doc, p.uri(""))) }
	for doc, text := range p.texts {
		if err := os.WriteFile(copyOf(doc), []byte(text), fs.ModePerm); err != nil {
			p.t.Fatal(err)
		}
	}
	w, all := workspace.New(workspace.Options{Roots: []string{root}}), map[string][]string{}
	for doc, text := range p.texts {
		findings, _ := lint.Check(p.t.Context(), w.Open(copyOf(doc), "", text))
		for _, f := range findings {
			all[doc] = append(all[doc], fmt.Sprint(positionIn(text, f.Start), f.Rule, int(f.Severity), strings.ReplaceAll(f.Message, root, p.root)))
		}
	}
	return all
}

func (p *project) shownFindings() map[string][]string {
	p.latestMu.Lock()
	defer p.latestMu.Unlock()
	all := map[string][]string{}
	for doc := range p.texts {
		for _, d := range p.latest[doc] {
			all[doc] = append(all[doc], fmt.Sprint(d.Range.Start, d.Code, d.Severity, d.Message))
		}
	}
	return all
}

func TestFindingsConvergeOnThoseOfAFreshCheck(t *testing.T) {
	for seed := range uint64(4) {
		watching := seed%2 == 0
		t.Run(fmt.Sprint("seed ", seed, " watching ", watching), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				p, outcomes := newProject(t, seed, watching), map[string]bool{}
				for range 50 {
					p.step()
					p.settle()
					expected := p.fresh()
					if want(t, "findings", p.shownFindings(), expected); t.Failed() {
						t.Fatalf("after:\n%s", strings.Join(p.history, "\n"))
					}
					outcomes[jsonOf(expected)] = true
				}
				if len(outcomes) < 4 {
					t.Errorf("the steps led to only %d different sets of findings", len(outcomes))
				}
			})
		})
	}
}

func TestOnlyTheFilesThatReadAChangeAreCheckedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newProject(t, 0, true)
		p.logLevel.SetLevel(zap.DebugLevel)
		for name, readers := range map[string][]string{
			"chart/values.yaml":            {"chart/templates/config.yaml"},
			"chart/templates/_helpers.tpl": {"chart/templates/config.yaml"},
			"crds/gadget.yaml":             {"app/gadget.yaml"},
		} {
			doc := p.open(name, projectTexts[name][0])
			p.settle()
			p.logs.TakeAll()
			p.change(doc, 0, len(p.texts[doc]), projectTexts[name][1])
			p.settle()
			checked := map[string]bool{}
			for _, entry := range p.logs.FilterMessage("checking").All() {
				checked[strings.TrimPrefix(fmt.Sprint(entry.ContextMap()["uri"]), p.uri("")+"/")] = true
			}
			delete(checked, name)
			want(t, "checked again after an edit to "+name, slices.Sorted(maps.Keys(checked)), readers)
			p.close(doc)
		}
	})
}
