package lsp

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kyaml/kyaml/.ci/largerepo"
)

var soak = flag.Duration("soak", 0, "how long BenchmarkSoak edits the large repository; it is skipped without this")

// BenchmarkSoak edits the large repository at random, and prints the memory in use each minute.
// It fails if that is a tenth higher in the last quarter of the run than in the second.
// With -artifacts it keeps a heap profile of each minute.
func BenchmarkSoak(b *testing.B) {
	if *soak < 4*time.Minute {
		b.Skip("needs -soak, with 4m or more")
	}
	u := &user{editor: newEditor(b), random: rand.New(rand.NewPCG(3, 4))}
	u.root = largerepo.Write(b, largerepo.Whole)
	u.on("textDocument/publishDiagnostics", func(message) any { return nil })
	u.initialize(nil, literals)
	for _, name := range slices.Sorted(maps.Keys(largerepo.Files(largerepo.Whole))) {
		if strings.Count(name, "/") > 1 {
			u.files = append(u.files, name)
		}
	}
	var heap []float64
	fmt.Println("minute  keys  live heap MB  held MB  goroutines")
	for start := time.Now(); len(heap) < int(soak.Minutes()); {
		if u.act(); time.Since(start) > time.Duration(len(heap)+1)*time.Minute {
			var memory runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&memory)
			heap = append(heap, float64(memory.HeapAlloc)/1e6)
			fmt.Printf("%6d %5d %13.1f %8d %11d\n", len(heap), u.keys, heap[len(heap)-1], (memory.Sys-memory.HeapReleased)/1e6, runtime.NumGoroutine())
			saveHeapProfile(b, len(heap))
		}
	}
	quarter := len(heap) / 4
	if early, late := median(heap[quarter:2*quarter]), median(heap[len(heap)-quarter:]); late > 1.1*early {
		b.Errorf("the live heap grew from %.1f MB to %.1f MB", early, late)
	}
}

func saveHeapProfile(b *testing.B, minute int) {
	var profile bytes.Buffer
	err := pprof.WriteHeapProfile(&profile)
	if err = errors.Join(err, os.WriteFile(filepath.Join(b.ArtifactDir(), fmt.Sprint("heap-", minute)), profile.Bytes(), 0o644)); err != nil {
		b.Fatal(err)
	}
}

// A user works on a repository without making it grow, but never uses a name twice.
type user struct {
	*editor
	random *rand.Rand
	files  []string
	tabs   []string // the last is in front
	keys   int
	names  int
}

func (u *user) act() {
	const mostTabs = 10
	switch choice := u.random.IntN(20); {
	case len(u.tabs) == mostTabs:
		u.closeTab(u.tabs[u.random.IntN(mostTabs)])
	case choice < 6 || len(u.tabs) == 0:
		u.show(u.pick())
	case choice < 8:
		u.show(u.tabs[u.random.IntN(len(u.tabs))])
	case choice < 14:
		u.typeLine()
	case choice < 16:
		u.save()
	case choice < 17:
		u.deleteAndRestore(u.pick())
	case choice < 18:
		u.copyAndDelete(u.pick())
	default:
		u.renameAndBack(u.pick())
	}
	u.rest()
}

func (u *user) rest() { time.Sleep(time.Duration(300+u.random.IntN(1500)) * time.Millisecond) }

// pick gives charts, kustomizations and plain manifests the same chance.
func (u *user) pick() string {
	folder := []string{"charts/", "teams/", "namespaces/", ""}[u.random.IntN(4)]
	for {
		if name := u.files[u.random.IntN(len(u.files))]; strings.HasPrefix(name, folder) {
			return name
		}
	}
}

func (u *user) newName() string {
	u.names++
	return fmt.Sprint("new", u.names)
}

func (u *user) saved(name string) string {
	text, err := os.ReadFile(filepath.Join(u.root, name))
	if err != nil {
		u.t.Fatal(err)
	}
	return string(text)
}

func (u *user) show(name string) {
	if !slices.Contains(u.tabs, name) {
		u.open(name, u.saved(name))
	}
	u.tabs = append(slices.DeleteFunc(u.tabs, func(tab string) bool { return tab == name }), name)
	u.look(u.uri(name), 0)
}

// look asks for what an editor shows when the cursor has come to rest.
func (u *user) look(doc string, cursor int) {
	at := positionIn(u.texts[doc], cursor)
	u.request("textDocument/codeAction", about(doc, object{"range": textRange{at, at}, "context": object{"diagnostics": []any{}}}))
	u.request("textDocument/inlayHint", about(doc, object{"range": textRange{End: position{Line: 60}}}))
	for _, method := range []string{"hover", "definition", "documentSymbol", "documentLink", "semanticTokens/full"} {
		u.request("textDocument/"+method, about(doc, object{"position": at}))
	}
}

func (u *user) closeTab(name string) {
	if i := slices.Index(u.tabs, name); i >= 0 {
		u.tabs = slices.Delete(u.tabs, i, i+1)
		u.close(u.uri(name))
	}
}

// typeLine types a line again, at ten keys a second. It first adds a word, which it later takes back.
func (u *user) typeLine() {
	doc := u.uri(u.tabs[len(u.tabs)-1])
	text := u.texts[doc]
	from := strings.LastIndexByte(text[:u.random.IntN(len(text))], '\n') + 1
	line, _, _ := strings.Cut(text[from:], "\n")
	line, from = strings.TrimLeft(line, " "), from+len(line)-len(strings.TrimLeft(line, " "))
	u.change(doc, from, from+len(line), "")
	typed := line + u.newName()
	for i := range len(typed) {
		u.keys++
		u.change(doc, from+i, from+i, typed[i:i+1])
		if i == 0 || typed[i] == ' ' || typed[i] == '.' {
			u.request("textDocument/completion", about(doc, object{"position": positionIn(u.texts[doc], from+i+1)}))
		}
		time.Sleep(100 * time.Millisecond)
	}
	u.look(doc, from)
	u.rest()
	u.change(doc, from+len(line), from+len(typed), "")
}

func (u *user) save() {
	name := u.tabs[len(u.tabs)-1]
	u.request("textDocument/formatting", about(u.uri(name), object{"options": object{"tabSize": 2, "insertSpaces": true}}))
	u.write(name, u.texts[u.uri(name)])
	u.notify("textDocument/didSave", about(u.uri(name), nil))
	u.changedOnDisk(nil, name)
}

func (u *user) changedOnDisk(err error, names ...string) {
	if err != nil {
		u.t.Fatal(err)
	}
	for _, name := range names {
		u.notify("workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": u.uri(name), "type": 2}}})
	}
	u.rest()
}

func (u *user) deleteAndRestore(name string) {
	text := u.saved(name)
	u.changedOnDisk(os.Remove(filepath.Join(u.root, name)), name)
	u.write(name, text)
	u.changedOnDisk(nil, name)
}

func (u *user) copyAndDelete(name string) {
	made := path.Join(path.Dir(name), u.newName()+".yaml")
	u.write(made, u.saved(name))
	u.changedOnDisk(nil, made)
	u.show(made)
	u.typeLine()
	u.closeTab(made)
	u.changedOnDisk(os.Remove(filepath.Join(u.root, made)), made)
}

// renameAndBack moves a file or its folder, and looks at the file in its new place.
func (u *user) renameAndBack(name string) {
	from, to := name, path.Join(path.Dir(name), u.newName()+".yaml")
	if u.random.IntN(2) == 0 {
		from, to = path.Dir(name), path.Dir(name)+"-"+u.newName()
	}
	moved := to + strings.TrimPrefix(name, from)
	u.closeTab(name)
	u.changedOnDisk(os.Rename(filepath.Join(u.root, from), filepath.Join(u.root, to)), from, to)
	u.show(moved)
	u.rest()
	u.closeTab(moved)
	u.changedOnDisk(os.Rename(filepath.Join(u.root, to), filepath.Join(u.root, from)), from, to)
}

func median(figures []float64) float64 { return slices.Sorted(slices.Values(figures))[len(figures)/2] }
