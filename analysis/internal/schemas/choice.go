package schemas

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/filekind"
	"github.com/kyaml/kyaml/analysis/internal/kustomization"
	"github.com/kyaml/kyaml/analysis/internal/settings"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/schema"
)

// noSchema is what a modeline names to turn schemas off.
const noSchema = "none"

// A Choice says which JSON Schema governs a document.
type Choice struct {
	// Source is a URL or a path, and empty if no schema is named for the document.
	Source string
	// Schema is nil while the source is downloading, and if Err is set.
	Schema *schema.Schema
	Err    error
	// Span covers the source's name in the document, if that is where it is named.
	Span syntax.Span
	// Key is the $schema key that names the source, if one does.
	Key syntax.Node
	// Overlay marks a file that is laid over another, and so may leave out anything.
	Overlay bool
	// ByKind says that, with no Schema, apiVersion and kind may choose one.
	ByKind bool

	byName bool
}

// IsByName reports whether a catalog made the choice, by the file's name.
func IsByName(c Choice) bool { return c.byName }

// Choose gives a document's schema. A document of a built-in kind needs no catalog.
func (f File) Choose(d *syntax.Document, isBuiltin bool) Choice {
	c := f.namedInDocument(d)
	c.ByKind = !settings.InternalOf(f.Settings).NoSchemaDetection
	c.Overlay = f.Kind == filekind.HelmValues && f.Path != filepath.Join(f.ChartDir, "values.yaml")
	// A chart's defaults are no object, though they may hold an apiVersion and a kind.
	areDefaults := f.Kind == filekind.HelmValues && !c.Overlay
	isBuiltin = isBuiltin && !areDefaults
	c.Overlay = c.Overlay || areDefaults && filekind.ParentChart(f.Reads, f.ChartDir) != ""
	for i := 0; c.Source == "" && i < len(f.Settings.Schemas); i++ {
		source := f.Settings.Schemas[i]
		if !meansKubernetes(source) || isBuiltin || i == len(f.Settings.Schemas)-1 {
			c.Source = source
		}
	}
	// Ours stands in for the public one, which needs the network and differs from what Kustomize accepts.
	isPublic := strings.Contains(c.Source, "schemastore.org/kustomization")
	if (c.Source == "" && c.ByKind || isPublic) && !isBuiltin && f.Kind != filekind.HelmTemplate && kustomization.Is(filepath.Base(f.Path), d.Root()) {
		c.Source = KustomizationSource
	}
	if c.Source == "" && c.ByKind && !isBuiltin {
		if c.Source = f.schemaByPlace(); c.Source == "" {
			c.Source, c.Err = f.catalogSchema()
			c.byName = true
		}
	}
	c.ByKind = c.ByKind && !areDefaults
	switch {
	case c.Source == noSchema:
		return Choice{}
	case meansKubernetes(c.Source):
		return Choice{ByKind: true, Key: c.Key}
	case c.Source != "" && c.Err == nil:
		c.Schema, c.Err = compiled(f, c.Source)
	}
	if errors.Is(c.Err, errPending) {
		c.Err = nil
	}
	return c
}

// meansKubernetes also knows the schema of all kinds that yaml-language-server's
// users name to pick a version.
func meansKubernetes(source string) bool {
	return source == settings.KubernetesSchema || strings.HasSuffix(source, "/all.json") && strings.Contains(source, "/kubernetes-json-schema/")
}

func (f File) schemaByPlace() string {
	if f.Kind == filekind.SettingsFile {
		return settingsSource
	}
	if f.Kind == filekind.HelmChart {
		return ChartSource
	}
	if f.Kind == filekind.HelmValues && f.ChartDir != "" {
		if path := filepath.Join(f.ChartDir, "values.schema.json"); disk.Stat(f.Reads, path) == disk.File {
			return path
		}
	}
	return ""
}

// Link returns the URL or path that a document itself names.
func (f File) Link(d *syntax.Document) (target string, span syntax.Span, found bool) {
	c := f.namedInDocument(d)
	return c.Source, c.Span, isURL(c.Source) || filepath.IsAbs(c.Source)
}

func (f File) namedInDocument(d *syntax.Document) (c Choice) {
	name := ""
	if key, value := d.Root().Entry("$schema"); value.Kind() == syntax.Scalar && !value.Templated() {
		c.Key, c.Span, name = key, value.Content(), value.Value()
	}
	if span, found := modeline(d); found {
		c.Span, name = span, span.In(d.Text())
	}
	switch {
	case name == "":
	case strings.EqualFold(name, noSchema), name == settings.KubernetesSchema:
		c.Source = strings.ToLower(name)
	case strings.Contains(name, "://"), filepath.IsAbs(name):
		c.Source = name
	default:
		path, fragment, hasFragment := strings.Cut(name, "#")
		if c.Source = disk.Absolute(filepath.Join(filepath.Dir(f.Path), path)); hasFragment {
			c.Source += "#" + fragment
		}
	}
	return c
}

// modeline finds the schema's name in the comments before a document's first entry.
func modeline(d *syntax.Document) (syntax.Span, bool) {
	header := d.Text()
	if first := d.Root().First(); first.Exists() {
		header = header[:first.Span().Start]
	}
	if !strings.Contains(header, "$schema") {
		return syntax.Span{}, false
	}
	const blanks = " \t"
	for comment := range d.Comments() {
		if comment.End > len(header) {
			break
		}
		rest := strings.TrimLeft(comment.In(header), "#"+blanks)
		if options, found := strings.CutPrefix(rest, "yaml-language-server"); found {
			rest = options[max(strings.Index(options, "$schema"), 0):]
		}
		rest, found := strings.CutPrefix(rest, "$schema")
		if rest = strings.TrimLeft(rest, blanks); !found || rest == "" || rest[0] != '=' && rest[0] != ':' {
			continue
		}
		rest = strings.TrimLeft(rest[1:], blanks)
		if words := strings.Fields(rest); len(words) > 0 {
			start := comment.End - len(rest) + strings.Index(rest, words[0])
			return syntax.Span{Start: start, End: start + len(words[0])}, true
		}
	}
	return syntax.Span{}, false
}
