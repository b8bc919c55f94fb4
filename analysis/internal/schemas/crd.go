package schemas

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/kyaml/kyaml/analysis/decode"
	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/schema"
)

const crdKind = "CustomResourceDefinition"

// ErrIndexing says that a kind's definition may yet be found.
var ErrIndexing = errors.New("the workspace's CRDs are still being read")

// A Definition is one version of a custom kind.
type Definition struct {
	Kind schema.Kind
	// Unserved and Deprecated are the version's flags, and Warning is its deprecationWarning.
	Unserved, Deprecated bool
	Warning              string
	// Stored is the version that the definition keeps its objects in.
	Stored schema.Kind

	// One of these holds the CRD.
	root    syntax.Node
	decoded any
	size    int // of the version's schema, in nodes
	once    sync.Once
	schema  *schema.Schema
}

// Schema compiles the version's schema on first use.
func (d *Definition) Schema() *schema.Schema {
	d.once.Do(func() {
		decoded := d.decoded
		if decoded == nil {
			decoded, _ = decode.Decoder{Lenient: true}.Value(d.root)
		}
		if decoded != nil {
			_, version, _ := strings.Cut(d.Kind.APIVersion, "/")
			d.schema = schema.CustomResource(decoded, version)
		}
	})
	return d.schema
}

var documentDefinitions syntax.Cache[struct{}, []*Definition]

// DefinitionsIn gives the same pointers for as long as their document is unchanged.
func DefinitionsIn(file *syntax.File) (all []*Definition) {
	found, _ := documentDefinitions.Collect(context.Background(), file, struct{}{}, func(d *syntax.Document) ([]*Definition, bool) {
		if !d.Contains(crdKind) {
			return nil, false
		}
		own := define(d.Root())
		for _, holder := range []string{"items", "objects"} {
			for item := range d.Root().Get(holder).Items() {
				own = append(own, define(item)...)
			}
		}
		return own, own != nil
	})
	for _, own := range found {
		all = append(all, own...)
	}
	return all
}

// define leaves out versions with no schema, which is how a patch names one.
func define(root syntax.Node) (all []*Definition) {
	if root.Get("kind").Value() != crdKind || !strings.HasPrefix(root.Get("apiVersion").Value(), "apiextensions.k8s.io/") {
		return nil
	}
	spec := root.Lookup("spec")
	kindOf := func(version syntax.Node) schema.Kind {
		return schema.Kind{APIVersion: spec.Lookup("group").Value() + "/" + version.Value(), Name: spec.Lookup("names").Lookup("kind").Value()}
	}
	if kindOf(syntax.Node{}).Name == "" {
		return nil
	}
	shared := spec.Lookup("validation").Exists()
	if shared && !spec.Lookup("versions").Exists() {
		return []*Definition{{Kind: kindOf(spec.Lookup("version")), root: root, size: spec.Lookup("validation").Size()}}
	}
	var stored schema.Kind
	for version := range spec.Lookup("versions").Items() {
		kind := kindOf(version.Lookup("name"))
		if version.Lookup("storage").Value() == "true" {
			stored = kind
		}
		if shared || version.Lookup("schema").Exists() {
			all = append(all, &Definition{
				Kind: kind, root: root, size: cmp.Or(version.Lookup("schema"), spec.Lookup("validation")).Size(),
				Unserved:   version.Lookup("served").Value() == "false",
				Deprecated: version.Lookup("deprecated").Value() == "true",
				Warning:    version.Lookup("deprecationWarning").Value(),
			})
		}
	}
	for _, d := range all {
		d.Stored = stored
	}
	return all
}

// Definitions holds one definition for each kind.
type Definitions map[schema.Kind]*Definition

// outranks prefers the larger of two definitions of a kind, which is most often the newer.
func (d *Definition) outranks(other *Definition) bool { return d.size > other.size }

// Add keeps the better of two definitions of a kind.
func (all Definitions) Add(found []*Definition) Definitions {
	for _, d := range found {
		if held := all[d.Kind]; held == nil || d.outranks(held) {
			all[d.Kind] = d
		}
	}
	return all
}

// Definition finds a custom kind among the CRDs that the settings name, then in
// the file, the workspace, those that [SaveCRDs] keeps, and the catalog.
func (f File) Definition(kind schema.Kind) (*Definition, error) {
	d, err := f.ownDefinition(kind)
	if d != nil || errors.Is(err, ErrIndexing) {
		return d, err
	}
	d, catalogErr := f.catalogDefinition(kind)
	if d != nil {
		return d, nil
	}
	return nil, cmp.Or(err, catalogErr)
}

// ownDefinition leaves out the catalog.
func (f File) ownDefinition(kind schema.Kind) (*Definition, error) {
	var failure error
	from := func(source string) *Definition {
		named, err := namedCRDs(f, source)
		failure = cmp.Or(failure, crdFailure(source, err))
		return named[kind]
	}
	for _, source := range f.Settings.CRDs {
		if d := from(source); d != nil {
			return d, nil
		}
	}
	if d := f.Own()[kind]; d != nil {
		return d, nil
	}
	found := lookups.Get(f.Reads, kind)
	d := found.definition
	if d == nil {
		pulled, err := f.pulled()
		if failure = cmp.Or(failure, err); pulled[kind] != "" {
			d = from(pulled[kind])
		}
	}
	switch {
	case d != nil:
		return d, nil
	case found.pending:
		return nil, ErrIndexing
	}
	return nil, failure
}

func crdFailure(source string, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, errPending):
		return ErrIndexing
	}
	return fmt.Errorf("the CRDs at %s: %w", source, err)
}

// CustomKinds lists the kinds that [File.Definition] knows, in no order, but for
// those known not to be served.
func (f File) CustomKinds() []schema.Kind {
	all := Definitions{}
	for kind, found := range indexed(f.Reads) {
		all[kind] = found.definition
	}
	maps.Copy(all, f.Own())
	for _, source := range f.Settings.CRDs {
		named, _ := namedCRDs(f, source)
		maps.Copy(all, named)
	}
	pulled, _ := f.pulled()
	for _, kind := range slices.Concat(slices.Collect(maps.Keys(pulled)), f.savedKinds()) {
		if _, known := all[kind]; !known {
			all[kind] = nil
		}
	}
	maps.DeleteFunc(all, func(_ schema.Kind, d *Definition) bool { return d != nil && d.Unserved })
	return slices.Collect(maps.Keys(all))
}

var namedCRDs = loadedFrom(loader.definitions)

// definitions reads the CRDs at a URL or in a file, a folder or a glob.
func (l loader) definitions(source string) (Definitions, error) {
	sources := []string{source}
	if path := localPath(source); !isURL(source) && disk.Stat(l.reads, path) != disk.File {
		base, pattern := doublestar.SplitPattern(filepath.ToSlash(path))
		if disk.Stat(l.reads, path) == disk.Folder {
			base, pattern = path, "**/*.{yaml,yml,kyaml,json}"
		}
		if matches, _ := doublestar.Glob(disk.FS(l.reads, filepath.FromSlash(base)), pattern, doublestar.WithFilesOnly(), doublestar.WithNoFollow()); len(matches) > 0 {
			sources = nil
			for _, match := range matches {
				sources = append(sources, filepath.Join(base, match))
			}
		}
	}
	all := Definitions{}
	var failure error
	for _, source := range sources {
		text, err := l.text(source)
		failure = cmp.Or(failure, err)
		if strings.Contains(text, crdKind) {
			all.Add(DefinitionsIn(syntax.Parse(text, syntax.YAML)))
		}
	}
	if len(all) == 0 {
		failure = cmp.Or(failure, errors.New("no "+crdKind+" with a schema is there"))
	}
	return all, failure
}
