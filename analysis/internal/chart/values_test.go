package chart

import (
	"io/fs"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

type memory fstest.MapFS

func (m memory) ReadDir(path string) ([]fs.DirEntry, error) {
	return fstest.MapFS(m).ReadDir(filepath.ToSlash(path))
}

func (m memory) ReadFile(path string) (string, error) {
	text, err := fstest.MapFS(m).ReadFile(filepath.ToSlash(path))
	return string(text), err
}

const parentManifest = `apiVersion: v2
name: shop
version: 1.0.0
dependencies:
  - {name: db, version: 1.0.0, condition: db.enabled, import-values: [shared, {child: port, parent: dbPort}]}
  - {name: db, version: 1.0.0, alias: cache, tags: [fast]}
`

// eachScalar calls visit with the path of each scalar that only maps lead to.
func eachScalar(data any, path []any, visit func([]any, any)) {
	switch data := data.(type) {
	case map[string]any:
		for key, value := range data {
			eachScalar(value, append(slices.Clip(path), key), visit)
		}
	case string, bool, float64:
		visit(path, data)
	}
}

func empty(data any) {
	switch data := data.(type) {
	case map[string]any:
		for _, value := range data {
			empty(value)
		}
		clear(data)
	case []any:
		for _, item := range data {
			empty(item)
		}
		clear(data)
	}
}

// FuzzMerge checks that given values win, that each merged value has a source, and that a merge leaves its inputs alone.
func FuzzMerge(f *testing.F) {
	f.Add("db: {enabled: true, user: a}\nglobal: {zone: {name: x}}\n", "user: b\nport: {web: 80}\nexports: {shared: {size: [1]}}\n", "db: {user: null}\n---\ncache: {user: c}\n")
	f.Add("tags: {fast: false}\na: &a {b: 1}\nc: {<<: *a}\n", "global: {zone: {id: 1}}\nenabled: false\n", "tags: {fast: true}\nglobal: {zone: {id: 2}}\nc: 3\n")
	f.Fuzz(func(t *testing.T, parent, child, givenText string) {
		c := Load(memory{
			"shop/Chart.yaml":            {Data: []byte(parentManifest)},
			"shop/values.yaml":           {Data: []byte(parent)},
			"shop/charts/db/Chart.yaml":  {Data: []byte("apiVersion: v2\nname: db\nversion: 1.0.0\n")},
			"shop/charts/db/values.yaml": {Data: []byte(child)},
		}, "shop")
		given, _ := ReadLayer(File{Text: givenText})
		root, merged, err := c.Merge(given.Values)
		if err != nil {
			return
		}
		eachScalar(given.Values, nil, func(path []any, want any) {
			// A parent's globals beat those that are given to a subchart.
			if got, _ := At(merged, path); got != want && !slices.Contains(path[1:], "global") {
				t.Errorf("%v is %v, though %v is given", path, got, want)
			}
		})
		eachScalar(merged, nil, func(path []any, value any) {
			gives := func(o Offer) bool {
				offered, _ := At(o.Layer.Values, o.Path)
				return offered == value
			}
			if !slices.ContainsFunc(root.Offers([]Layer{given}, path), gives) {
				t.Errorf("no file gives %v the value %v", path, value)
			}
		})
		want := Copy(merged)
		empty(merged)
		_, again, _ := c.Merge(given.Values)
		if diff := cmp.Diff(want, again, cmpopts.EquateNaNs()); diff != "" {
			t.Errorf("-first +second merge:\n%s", diff)
		}
	})
}
