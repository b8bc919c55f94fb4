package form

import (
	"cmp"
	"context"
	"io/fs"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/kyaml/kyaml/analysis/template"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/format/render"
)

// catalog holds the base templates and those of one folder. Every read goes
// through root, which no path or link can lead out of.
type catalog struct {
	root      *os.Root
	workspace *workspace.Workspace
	bases     []*entry

	mu    sync.Mutex
	files map[string]seenFile // by id
}

// entry is a template as it was at one time. It never changes.
type entry struct {
	// id is a base template's name, or a file's path from the folder, with slashes.
	id   string
	base bool
	// text is the file's, to tell whether it has changed.
	text     string
	template *render.Template
	form     render.Form
	// problem says why the file, though meant as a template, cannot be used.
	problem error
}

type seenFile struct {
	modified time.Time
	size     int64
	entry    *entry // nil if the file is no template
}

type listing struct {
	ID          string   `json:"id"`
	Title       string   `json:"title"`
	Description string   `json:"description,omitempty"`
	Kinds       []string `json:"kinds"`
	Base        bool     `json:"base"`
	Problem     string   `json:"problem,omitempty"`
}

func (e *entry) listing() listing {
	if e.problem != nil {
		return listing{ID: e.id, Title: e.id, Kinds: []string{}, Problem: e.problem.Error()}
	}
	return listing{ID: e.id, Title: e.form.Title, Description: e.form.Description, Kinds: e.form.Kinds, Base: e.base}
}

func newCatalog(root *os.Root, ws *workspace.Workspace) *catalog {
	c := &catalog{root: root, workspace: ws, files: map[string]seenFile{}}
	for _, base := range render.Bases() {
		if t, ok := render.OpenBase(ws, base.Name); ok {
			c.bases = append(c.bases, &entry{id: base.Name, base: true, template: t, form: t.Form()})
		}
	}
	return c
}

// find takes an id, or else a file's name without its extension, or a kind that a template makes.
func (c *catalog) find(ctx context.Context, name string) (*entry, error) {
	e := c.file(name)
	if base, ok := render.FindBase(name); ok {
		e = first(c.bases, func(e *entry) bool { return e.id == base.Name })
	}
	if e == nil {
		own := c.own(ctx)
		e = cmp.Or(
			first(own, func(e *entry) bool { return strings.TrimSuffix(e.id, path.Ext(e.id)) == name }),
			first(own, func(e *entry) bool {
				return slices.ContainsFunc(e.form.Kinds, func(kind string) bool { return strings.EqualFold(kind, name) })
			}))
	}
	if e == nil {
		return nil, refusal(http.StatusNotFound, "no template has the name or kind %q", name)
	}
	return e, e.problem
}

func first(entries []*entry, wanted func(*entry) bool) *entry {
	if i := slices.IndexFunc(entries, wanted); i >= 0 {
		return entries[i]
	}
	return nil
}

// own lists the folder's templates as they are now.
func (c *catalog) own(ctx context.Context) []*entry {
	var entries []*entry
	// A folder that cannot be listed is passed over, so the only error is the context's.
	_ = fs.WalkDir(c.root.FS(), ".", func(id string, found fs.DirEntry, _ error) error {
		if found != nil && found.IsDir() && id != "." && isPassedOver(found.Name()) {
			return fs.SkipDir
		}
		if e := c.file(id); e != nil {
			entries = append(entries, e)
		}
		return ctx.Err()
	})
	return entries
}

func isPassedOver(name string) bool { return strings.HasPrefix(name, ".") || name == "node_modules" }

// file returns the template in a file, or nil. It reads the file again if it may have changed.
func (c *catalog) file(id string) *entry {
	if !slices.Contains([]string{".yaml", ".yml", ".kyaml", ".json"}, strings.ToLower(path.Ext(id))) ||
		!fs.ValidPath(id) || slices.ContainsFunc(strings.Split(id, "/"), isPassedOver) {
		return nil
	}
	info, err := c.root.Stat(id)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	c.mu.Lock()
	seen := c.files[id]
	c.mu.Unlock()
	if seen.modified.Equal(info.ModTime()) && seen.size == info.Size() {
		return seen.entry
	}
	now := seenFile{size: info.Size(), entry: c.read(id, seen.entry)}
	// A second write within one tick of the file system's clock would leave the time as it is.
	if time.Since(info.ModTime()).Abs() > 2*time.Second {
		now.modified = info.ModTime()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.files[id] = now
	return now.entry
}

func (c *catalog) read(id string, earlier *entry) *entry {
	stream, err := c.root.Open(id)
	if err != nil {
		return nil
	}
	defer stream.Close()
	source, err := workspace.ReadStream(stream)
	if err != nil || !strings.Contains(source.Text, "parameters") && !strings.Contains(source.Text, "objects") {
		return nil
	}
	if earlier != nil && earlier.text == source.Text {
		return earlier
	}
	file := c.workspace.Open(filepath.Join(c.root.Name(), id), "", source.Text)
	if found := template.Of(file.File); found == nil || !found.Certain {
		return nil
	}
	e := &entry{id: id, text: source.Text}
	if e.template, e.problem = render.Open(file); e.problem == nil {
		e.form = e.template.Form()
	}
	return e
}
