package chart

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/spell"
)

const manifestName = "Chart.yaml"

// The first two limits are Helm's own.
const (
	MaxFileSize  = 5 << 20
	maxChartSize = 100 << 20
	maxFiles     = 50_000
	maxDepth     = 32
)

// ErrUTF16 comes from a [Source] along with the decoded text.
var ErrUTF16 = errors.New("it is in UTF-16; save it as UTF-8")

// A tree holds the files of one chart and of its unpacked subcharts.
type tree struct {
	dir   string
	names []string // sorted
	read  func(name string) (string, error)
}

func (t tree) below(folder string) tree {
	prefix := folder + "/"
	sub := tree{read: func(name string) (string, error) { return t.read(prefix + name) }}
	if t.dir != "" {
		sub.dir = filepath.Join(t.dir, filepath.FromSlash(folder))
	}
	first, _ := slices.BinarySearch(t.names, prefix)
	for _, name := range t.names[first:] {
		rest, found := strings.CutPrefix(name, prefix)
		if !found {
			break
		}
		sub.names = append(sub.names, rest)
	}
	return sub
}

// A loader reads one chart with all that is below it.
type loader struct {
	src         Source
	size, files int
	open        []string // the folders being loaded, outermost first
}

func (l *loader) isFull() bool { return l.size > maxChartSize || l.files > maxFiles }

// Load reads the chart in a folder. A dependency on a relative file:// folder
// counts as fetched. What cannot be read is among the chart's Faults.
// The files for .Files are read only if the chart mentions that.
func Load(src Source, dir string) *Chart { return load(src, dir, false) }

// LoadWhole is [Load] with every file.
func LoadWhole(src Source, dir string) *Chart { return load(src, dir, true) }

func load(src Source, dir string, whole bool) *Chart {
	l := &loader{src: src}
	root := l.folder(dir, 0)
	if all := root.All(); whole || slices.ContainsFunc(all, (*Chart).mentionsFiles) {
		for _, c := range all {
			for _, name := range c.others {
				c.Files = append(c.Files, l.file(c, name))
			}
		}
	}
	if l.isFull() {
		root.Faults = []Fault{{File: root.Manifest, Kind: PastLimit,
			Message: fmt.Sprintf("The chart unpacks to more than %d MiB or %d files, the limit", maxChartSize>>20, maxFiles)}}
	}
	return root
}

func (c *Chart) mentionsFiles() bool {
	mentions := func(f File) bool { return MentionsFiles(f.Text) }
	return mentions(c.Defaults.File) || slices.ContainsFunc(c.Templates, mentions)
}

// MentionsFiles reports whether a text, or one within a value, may use .Files as a template.
func MentionsFiles(value any) bool {
	switch value := value.(type) {
	case string:
		return strings.Contains(value, ".Files") || strings.Contains(value, `"Files"`)
	case []any:
		return slices.ContainsFunc(value, MentionsFiles)
	case map[string]any:
		return MentionsFiles(slices.Collect(maps.Values(value)))
	}
	return false
}

func (l *loader) folder(dir string, depth int) *Chart {
	l.open = append(l.open, dir)
	defer func() { l.open = l.open[:len(l.open)-1] }()
	t := tree{dir: dir, read: func(name string) (string, error) {
		return l.src.ReadFile(filepath.Join(dir, filepath.FromSlash(name)))
	}}
	ignoreFile := File{Name: ".helmignore", Path: filepath.Join(dir, ".helmignore")}
	ignoreFile.Text, _ = t.read(ignoreFile.Name) // most charts have none
	ignored, err := parseIgnore(ignoreFile.Text)
	whole := l.list(&t, ignored, "")
	slices.Sort(t.names)
	c := l.chart(t, depth)
	c.Unread = c.Unread || !whole
	if err != nil {
		c.Faults = append(c.Faults, Fault{File: ignoreFile, Message: "Helm refuses `.helmignore`: " + err.Error()})
	}
	return c
}

// list adds the files below a folder to t, and reports whether that is all of them.
func (l *loader) list(t *tree, ignored ignoreRules, folder string) bool {
	entries, err := l.src.ReadDir(filepath.Join(t.dir, filepath.FromSlash(folder)))
	whole := err == nil
	for _, entry := range entries {
		if l.files++; l.isFull() || strings.Count(folder, "/") > maxDepth {
			return false
		}
		name, kind, inside := path.Join(folder, entry.Name()), entry.Type(), true
		if kind&fs.ModeSymlink != 0 {
			kind, inside = follow(t.dir, name)
		}
		switch {
		case entry.Name() == ".git" || ignored.match(name, kind.IsDir()):
		case !inside:
			whole = false
		case kind.IsDir():
			whole = l.list(t, ignored, name) && whole
		case kind.IsRegular():
			t.names = append(t.names, name)
		}
	}
	return whole
}

func (l *loader) file(c *Chart, name string) File {
	f := File{Name: name}
	if c.Dir != "" {
		f.Path = filepath.Join(c.Dir, filepath.FromSlash(name))
	}
	if l.isFull() {
		return f
	}
	text, err := c.tree.read(name)
	if errors.Is(err, ErrUTF16) {
		// Helm gives its other files to the YAML reader whole, and that knows the encoding.
		if name == "values.yaml" || strings.HasPrefix(name, "templates/") {
			c.Faults = append(c.Faults, Fault{File: f, Message: "Helm cannot read this file: " + err.Error()})
		}
		err = nil
	}
	switch {
	case err != nil && !errors.Is(err, ErrTooLarge):
		c.Unread = true
	case err != nil || len(text) > MaxFileSize:
		c.Faults = append(c.Faults, Fault{File: c.Manifest, Kind: PastLimit,
			Message: fmt.Sprintf("`%s` is larger than %d MiB, Helm's limit for a file", name, MaxFileSize>>20)})
	default:
		f.Text = text
	}
	if c.Dir != "" { // an archive is counted as it is unpacked
		l.size += len(text)
	}
	return f
}

func (l *loader) chart(t tree, depth int) *Chart {
	c := &Chart{Dir: t.dir, tree: t}
	c.Manifest = l.file(c, manifestName)
	c.readMetadata(c.Manifest)
	listing := c.Manifest
	var subcharts []string
	for _, name := range t.names {
		switch folder, rest, _ := strings.Cut(name, "/"); {
		case name == manifestName || name == "Chart.lock":
		case name == "requirements.yaml":
			listing = l.file(c, name)
			c.readMetadata(listing)
		case name == "values.yaml":
			var faults []Fault
			c.Defaults, faults = ReadLayer(l.file(c, name))
			c.Faults = append(c.Faults, faults...)
		case name == "values.schema.json":
			c.Schema = l.file(c, name)
		case folder == "templates" && rest != "":
			c.Templates = append(c.Templates, l.file(c, name))
		case folder == "charts" && rest != "" && path.Ext(name) != ".prov":
			entry, _, _ := strings.Cut(rest, "/")
			subcharts = append(subcharts, entry)
		default:
			c.others = append(c.others, name)
		}
	}
	c.validate(listing)
	if depth == maxDepth {
		c.Faults = append(c.Faults, Fault{File: c.Manifest, Kind: PastLimit, Message: fmt.Sprintf("Subcharts nest deeper than %d, the limit", maxDepth)})
		return c
	}
	for _, entry := range slices.Compact(subcharts) {
		if !isSkipped(entry) && !l.isFull() {
			l.subchart(c, "charts/"+entry, depth+1)
		}
	}
	l.localDependencies(c, depth+1)
	return c
}

func (l *loader) subchart(c *Chart, name string, depth int) {
	t := c.tree.below(name)
	var err error
	if path.Ext(name) == ".tgz" {
		t, err = l.unpack(l.file(c, name).Text)
	}
	switch {
	case err != nil:
		c.Unread = true
		c.Faults = append(c.Faults, Fault{File: c.Manifest, Kind: kindOf(err), Message: fmt.Sprintf("`%s` cannot be unpacked: %v", name, err)})
	case !slices.Contains(t.names, manifestName):
		c.Faults = append(c.Faults, Fault{File: c.Manifest, Message: fmt.Sprintf("Helm takes `%s` for a subchart, but it has no `Chart.yaml`", name)})
	default:
		c.Subcharts = append(c.Subcharts, l.chart(t, depth))
	}
}

func (l *loader) localDependencies(c *Chart, depth int) {
	for _, d := range c.Dependencies {
		folder, isLocal := strings.CutPrefix(d.Repository, "file://")
		if !isLocal || c.Dir == "" || filepath.IsAbs(folder) || c.hasSubchart(d.Name) || l.isFull() {
			continue
		}
		dir := filepath.Join(c.Dir, filepath.FromSlash(folder))
		if _, err := l.src.ReadFile(filepath.Join(dir, manifestName)); (err == nil || errors.Is(err, ErrUTF16)) && !slices.Contains(l.open, dir) {
			if sub := l.folder(dir, depth); sub.Name == d.Name {
				c.Subcharts = append(c.Subcharts, sub)
			}
		}
	}
}

func (c *Chart) hasSubchart(name string) bool {
	return slices.ContainsFunc(c.Subcharts, func(sub *Chart) bool { return sub.Name == name })
}

// Absent lists the dependencies that have not been fetched.
func (c *Chart) Absent() []Dependency {
	return slices.DeleteFunc(slices.Clone(c.Dependencies), func(d Dependency) bool { return c.hasSubchart(d.Name) })
}

// NearestUnlisted returns the name of a subchart that no dependency names, and that an absent one misspells.
func (c *Chart) NearestUnlisted(d Dependency) (string, bool) {
	var unlisted []string
	for _, sub := range c.Subcharts {
		if !slices.ContainsFunc(c.Dependencies, func(other Dependency) bool { return other.Name == sub.Name }) {
			unlisted = append(unlisted, sub.Name)
		}
	}
	near, found := spell.Nearest(d.Name, unlisted)
	return near, found && !c.hasSubchart(d.Name)
}
