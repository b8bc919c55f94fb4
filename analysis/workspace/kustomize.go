package workspace

import (
	"path/filepath"

	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// IsKustomizePatch reports whether a kustomization in the file's folder, or in
// one above it, names the file as a patch. It looks at the disk, so ask only
// when the answer matters.
func (f *File) IsKustomizePatch() bool {
	return f.anyKustomization(func(dir string, k *syntax.File) bool { return namesPatch(dir, k, f.Path) })
}

// KustomizeAddsSelectors reports whether a kustomization in the file's folder, or
// in one above it, adds labels to selectors and pod templates. It looks at the
// disk, so ask only when the answer matters.
func (f *File) KustomizeAddsSelectors() bool {
	return f.anyKustomization(func(_ string, k *syntax.File) bool {
		root := k.Document(0).Root()
		adds := root.Lookup("commonLabels").First().Exists()
		for labels := range root.Lookup("labels").Items() {
			adds = adds || labels.Lookup("includeSelectors").Value() == "true" || labels.Lookup("includeTemplates").Value() == "true"
		}
		return adds
	})
}

func (f *File) anyKustomization(test func(dir string, k *syntax.File) bool) bool {
	if f.Path == "" {
		return false
	}
	for dir := range disk.Upward(filepath.Dir(f.Path)) {
		for _, name := range []string{"kustomization.yaml", "kustomization.yml", "Kustomization"} {
			if k := disk.Tree(f.reads, filepath.Join(dir, name), syntax.YAML); k != nil && test(dir, k) {
				return true
			}
		}
	}
	return false
}

func namesPatch(dir string, kustomization *syntax.File, path string) bool {
	for d := range kustomization.Documents() {
		for _, field := range []string{"patches", "patchesStrategicMerge", "patchesJson6902"} {
			for patch := range d.Root().Lookup(field).Items() {
				if patch.Kind() == syntax.Map {
					patch = patch.Lookup("path")
				}
				if filepath.Join(dir, patch.Value()) == path {
					return true
				}
			}
		}
	}
	return false
}
