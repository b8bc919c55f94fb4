package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/kyaml/kyaml/"

// layers lists the top folders. One may import only itself and those after it.
var layers = []string{"cmd", "lsp", "format", "analysis", "schema"}

// forbidden holds, by the start of a package's path, what it must not know besides.
var forbidden = map[string][]string{
	"format":          {"go.lsp.dev/", module + "schema"},
	"format/render":   {"go.lsp.dev/"},
	"analysis":        {"go.lsp.dev/"},
	"analysis/syntax": {"go.lsp.dev/", module},
	"analysis/scalar": {"go.lsp.dev/", module},
	"schema":          {"go.lsp.dev/"},
	"editors":         {module},
}

// featureImports holds the packages of the editor features, each with those among them
// that it may import. Any other package but analysis itself may import none.
var featureImports = map[string][]string{
	"markdown":          nil,
	"feature":           {"markdown"},
	"helmvalues":        {"markdown"},
	"completion":        {"markdown", "feature", "helmvalues"},
	"outline":           {"markdown", "feature"},
	"yamlfeatures":      {"markdown", "feature", "completion"},
	"helmfeatures":      {"markdown", "feature", "completion", "helmvalues"},
	"kustomizefeatures": {"markdown", "feature", "yamlfeatures"},
	"templatefeatures":  {"markdown", "feature"},
}

// projectLayers lists what a workspace is made of, from the bottom. One may import
// only those before it, and the packages that know nothing of a project.
var (
	projectLayers = []string{"store", "disk", "glob", "settings", "filekind", "discover", "kustomization", "role", "schemas"}
	projectless   = []string{"analysis/syntax", "analysis/scalar", "analysis/decode", "analysis/spell", "analysis/internal/gotemplate", "schema"}
)

func mayImport(dir, imported string) bool {
	const internal = "analysis/internal/"
	if level := slices.Index(projectLayers, strings.TrimPrefix(dir, internal)); level >= 0 && strings.HasPrefix(imported, module) {
		return slices.Contains(projectLayers[:level], strings.TrimPrefix(imported, module+internal)) ||
			level > 0 && slices.Contains(projectless, strings.TrimPrefix(imported, module))
	}
	if imported == module+"analysis/lint" && strings.HasPrefix(dir, "analysis/") {
		_, isFeature := featureImports[strings.TrimPrefix(dir, internal)]
		return isFeature
	}
	feature := strings.TrimPrefix(imported, module+internal)
	if _, is := featureImports[feature]; is && dir != "analysis" && !slices.Contains(featureImports[strings.TrimPrefix(dir, internal)], feature) {
		return false
	}
	if name, isOwn := strings.CutPrefix(imported, module+"analysis/"); isOwn && dir == internal+"fragment" {
		return slices.Contains([]string{"syntax", "scalar", "decode"}, name)
	}
	for above := dir; above != "."; above = path.Dir(above) {
		if prefixes, found := forbidden[above]; found {
			if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(imported, prefix) }) {
				return false
			}
			break
		}
	}
	own, isOwn := strings.CutPrefix(imported, module)
	from, _, _ := strings.Cut(dir, "/")
	to, _, _ := strings.Cut(own, "/")
	return !isOwn || from == "cmd" && to == "editors" || slices.Index(layers, from) <= slices.Index(layers, to)
}

func TestImportsRunOneWay(t *testing.T) {
	if mayImport("analysis/lint", module+"format") || mayImport("format", module+"schema") || mayImport("schema", "go.lsp.dev/protocol") {
		t.Fatal("the test allows what it is meant to forbid")
	}
	if mayImport("analysis/lint", module+"analysis/internal/feature") || mayImport("analysis/internal/outline", module+"analysis/internal/completion") {
		t.Fatal("the test lets a feature be imported from below")
	}
	if mayImport("analysis/internal/disk", module+"analysis/internal/settings") || mayImport("analysis/internal/schemas", module+"analysis/workspace") {
		t.Fatal("the test lets a part of the workspace import what stands above it")
	}
	if mayImport("analysis/internal/builders", module+"analysis/lint") {
		t.Fatal("the test lets a build know the rules")
	}
	root := os.DirFS("../..")
	for _, top := range append([]string{"editors"}, layers...) {
		err := fs.WalkDir(root, top, func(name string, _ fs.DirEntry, err error) error {
			if path.Base(name) == "node_modules" {
				return fs.SkipDir
			}
			if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(token.NewFileSet(), "../../"+name, nil, parser.ImportsOnly)
			if err != nil {
				return err
			}
			for _, spec := range file.Imports {
				if imported, _ := strconv.Unquote(spec.Path.Value); !mayImport(path.Dir(name), imported) {
					t.Errorf("%s imports %s; see docs/architecture.md", name, imported)
				}
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
