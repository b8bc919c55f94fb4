package workspace

import (
	"github.com/kyaml/kyaml/analysis/internal/schemas"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/schema"
)

func (f *File) forSchemas() schemas.File {
	return schemas.File{Reads: f.reads, Path: f.Path, Settings: f.Settings, Kind: f.Kind, ChartDir: f.ChartDir, Own: f.derived.ownCRDs}
}

// SchemaFor chooses a document's schema: by its modeline, its $schema key, the
// settings, the file's kind or the catalog, in that order. isBuiltin says that the
// document is of a built-in Kubernetes kind, which then needs no catalog.
func (f *File) SchemaFor(d *syntax.Document, isBuiltin bool) Choice {
	return f.forSchemas().Choose(d, isBuiltin)
}

// SchemaLink returns the URL or path that a document's modeline or $schema key
// names, and where in the document it does so.
func (f *File) SchemaLink(d *syntax.Document) (target string, span syntax.Span, found bool) {
	return f.forSchemas().Link(d)
}

// Definition finds a custom kind among the CRDs that the settings name, then in
// the file, the workspace, those that [SaveCRDs] keeps, and the catalog. If there is
// none, the error says why one may have been missed. Outside a live workspace, the first
// call reads all the roots.
func (f *File) Definition(kind schema.Kind) (*Definition, error) {
	return f.forSchemas().Definition(kind)
}

// CustomKinds lists the kinds that [File.Definition] knows, in no order, but for
// those known not to be served.
func (f *File) CustomKinds() []schema.Kind { return f.forSchemas().CustomKinds() }

// SaveCRDs keeps a cluster's CustomResourceDefinitions, given as decoded JSON, for
// the files below dir, and returns the folder that holds them. It replaces those
// of the same names and leaves the others.
func SaveCRDs(dir string, crds []map[string]any) (folder string, err error) {
	return schemas.SaveCRDs(dir, crds)
}
