package helm

import (
	"context"
	"io/fs"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// A Chart is the files around a template, as one request sees them. It is not
// safe for concurrent use.
type Chart struct {
	from  *workspace.File
	roots map[string][]Value // by the path of their file
	top   place

	// These are read on first use.
	subcharts map[string]string
	helpers   []*workspace.File
}

// ChartOf returns the chart of a template. Outside a chart, it holds nothing.
func ChartOf(f *workspace.File) *Chart {
	return &Chart{from: f, roots: map[string][]Value{}}
}

// File returns the template that the chart was made for.
func (c *Chart) File() *workspace.File { return c.from }

// A Value is a node of a values file or of Chart.yaml.
type Value struct {
	syntax.Node
	Key  syntax.Node // none for a root or a list's item
	File *workspace.File
	// Offset turns the spans of the nodes into those of File.
	Offset int
}

// members yields the entries of a map, or the items of a list.
func (v Value) members() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for key, value := range v.MergedEntries() {
			if !yield(Value{value.Resolve(), key, v.File, v.Offset}) {
				return
			}
		}
		for item := range v.Items() {
			if !yield(Value{Node: item.Resolve(), File: v.File, Offset: v.Offset}) {
				return
			}
		}
	}
}

// Comment returns the comment lines just above the value's key, and the one beside it.
func (v Value) Comment() string {
	if !v.Key.Exists() {
		return ""
	}
	doc := v.Key.Document()
	text, line := doc.Text(), doc.Line(v.Key.Span().Start)
	// A block scalar above may hold lines that only look like comments.
	floor := 0
	if before := doc.Node(v.Key.ID() - 1); !before.IsCollection() {
		floor = before.Span().End
	}
	var lines []string
	for above := line; above.Start > floor; {
		above = doc.Line(above.Start - 1)
		comment := strings.TrimSpace(above.In(text))
		if above.Start < floor || !strings.HasPrefix(comment, "#") {
			break
		}
		lines = append(lines, comment)
	}
	slices.Reverse(lines)
	last := doc.NodeBefore(line.End)
	if from := last.Span().End; from <= line.End {
		if at := strings.IndexByte(text[from:line.End], '#'); at >= 0 {
			lines = append(lines, text[from+at:line.End])
		}
	}
	for i, comment := range lines {
		// The two dashes are how helm-docs marks a description.
		lines[i] = strings.TrimPrefix(strings.TrimSpace(strings.TrimLeft(comment, "#")), "-- ")
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// root returns the root of one of the chart's files, if there is one.
func (c *Chart) root(parts ...string) []Value {
	if c.from.ChartDir == "" {
		return nil
	}
	path := filepath.Join(c.from.ChartDir, filepath.Join(parts...))
	found, known := c.roots[path]
	if known {
		return found
	}
	if f := workspace.Load(c.from.Reads(), path); f != nil {
		for doc := range f.Documents() {
			if doc.Root().Kind() == syntax.Map {
				found = []Value{{Node: doc.Root(), File: f, Offset: doc.Offset}}
				break
			}
		}
	}
	c.roots[path] = found
	return found
}

// maxValues bounds the items that a path stands for, as aliases can multiply them.
const maxValues = 256

func membersNamed(values []Value, name string) []Value {
	var found []Value
	for _, v := range values {
		if name == Each {
			for member := range v.members() {
				if found = append(found, member); len(found) >= maxValues {
					break
				}
			}
		} else if v.Kind() == syntax.Map {
			for _, entry := range v.index().entries[name] {
				found = append(found, Value{entry[1], entry[0], v.File, v.Offset})
			}
		}
	}
	return found[:min(len(found), maxValues)]
}

// Lookup returns what the chart's files hold at path: the chart's own default
// first, then those of its parent and its subcharts.
func (c *Chart) Lookup(path Path) []Value {
	at := &c.top
	for i, step := range path {
		next := at.below[step]
		if next == nil {
			if next = (&place{values: c.lookup(path[:i+1], at.values)}); at.below == nil {
				at.below = map[string]*place{}
			}
			at.below[step] = next
		}
		at = next
	}
	return at.values
}

// A place is a path that has been looked up.
type place struct {
	values []Value
	below  map[string]*place
}

func (c *Chart) lookup(path Path, owners []Value) []Value {
	last := path[len(path)-1]
	switch {
	case len(path) == 1 && last == "Chart":
		return c.root("Chart.yaml")
	case len(path) == 1 && last == "Values":
		return slices.Concat(c.root("values.yaml"), membersNamed(c.parentValues(), filepath.Base(c.from.ChartDir)))
	case len(path) == 2 && path[0] == "Chart" && last == "APIVersion":
		last = "apiVersion"
	}
	if path[0] == "Chart" && len(path) == 2 && last != "" {
		last = strings.ToLower(last[:1]) + last[1:]
	}
	found := membersNamed(owners, last)
	if path.InValues() && len(path) == 2 {
		if last == "global" {
			return append(found, membersNamed(c.parentValues(), last)...)
		}
		if folder, isSubchart := c.Subcharts()[last]; isSubchart {
			return append(found, c.root("charts", folder, "values.yaml")...)
		}
	}
	return found
}

func (c *Chart) parentValues() []Value {
	if !c.hasParent(".") {
		return nil
	}
	return c.root("..", "..", "values.yaml")
}

// hasParent reports whether the chart in a folder, which counts from this one's, is a subchart.
func (c *Chart) hasParent(folder string) bool {
	return filepath.Base(filepath.Join(c.from.ChartDir, folder, "..")) == "charts" && c.root(folder, "..", "..", "Chart.yaml") != nil
}

// Subcharts returns the name of each dependency by the key of its values.
// The caller must not change them.
func (c *Chart) Subcharts() map[string]string {
	if c.subcharts == nil {
		c.subcharts = c.findSubcharts()
	}
	return c.subcharts
}

func (c *Chart) findSubcharts() map[string]string {
	names, listed := map[string]string{}, map[string]bool{}
	// Older charts list them in a file of their own.
	dependencies := membersNamed(slices.Concat(c.root("Chart.yaml"), c.root("requirements.yaml")), "dependencies")
	for _, dependency := range membersNamed(dependencies, Each) {
		name, key := dependency.Get("name").Value(), dependency.Get("alias").Value()
		if key == "" {
			key = name
		}
		if filepath.IsLocal(name) {
			names[key], listed[name] = name, true
		}
	}
	if c.from.ChartDir == "" {
		return names
	}
	// Helm also takes each folder there that no list names.
	folders, _ := disk.List(c.from.Reads(), filepath.Join(c.from.ChartDir, "charts"))
	for _, folder := range folders {
		if name := folder.Name(); folder.IsDir() && !listed[name] && names[name] == "" {
			names[name] = name
		}
	}
	return names
}

// Templates yields the file that the chart was made for, then the other
// templates of the chart, its unpacked subcharts and the charts around it, which share their names.
func (c *Chart) Templates(ctx context.Context) iter.Seq[*workspace.File] {
	return c.templatesNamed(ctx, "")
}

// templatesNamed is [Chart.Templates] with only those others whose name has a prefix.
func (c *Chart) templatesNamed(ctx context.Context, prefix string) iter.Seq[*workspace.File] {
	return func(yield func(*workspace.File) bool) {
		if !yield(c.from) || c.from.ChartDir == "" {
			return
		}
		paths := slices.Concat(c.templatePaths("templates"), c.templatePaths("charts"))
		for folder := "."; c.hasParent(folder); {
			folder = filepath.Join(folder, "..", "..")
			paths = slices.Concat(paths, c.templatePaths(filepath.Join(folder, "templates")), c.templatePaths(filepath.Join(folder, "charts")))
		}
		seen := map[string]bool{c.from.Path: true}
		for _, path := range paths {
			if ctx.Err() != nil {
				return
			}
			if seen[path] || !strings.HasPrefix(filepath.Base(path), prefix) {
				continue
			}
			seen[path] = true
			if f := workspace.Load(c.from.Reads(), path); f != nil && f.Kind == workspace.HelmTemplate && !yield(f) {
				return
			}
		}
	}
}

func (c *Chart) templatePaths(folder string) []string {
	var paths []string
	root := filepath.Join(c.from.ChartDir, folder)
	// A folder that cannot be read holds no templates.
	_ = fs.WalkDir(disk.FS(c.from.Reads(), root), ".", func(path string, _ fs.DirEntry, _ error) error {
		if slices.Contains([]string{".tpl", ".yaml", ".yml", ".kyaml", ".txt"}, filepath.Ext(path)) {
			paths = append(paths, filepath.Join(root, path))
		}
		return nil
	})
	return paths
}
