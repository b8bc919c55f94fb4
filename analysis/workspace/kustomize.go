package workspace

import (
	"path/filepath"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// IsKustomizePatch reports whether a kustomization in the file's folder, or in
// one above it, names the file as a patch. It looks at the disk, so ask only
// when the answer matters.
func (f *File) IsKustomizePatch() bool {
	if f.Path == "" {
		return false
	}
	for dir := range upward(filepath.Dir(f.Path)) {
		for _, name := range []string{"kustomization.yaml", "kustomization.yml", "Kustomization"} {
			if k := f.Workspace.Depend(filepath.Join(dir, name)); k != nil && namesPatch(k, f.Path) {
				return true
			}
		}
	}
	return false
}

func namesPatch(kustomization *File, path string) bool {
	for d := range kustomization.Documents() {
		for _, field := range []string{"patches", "patchesStrategicMerge", "patchesJson6902"} {
			for patch := range d.Root().Lookup(field).Items() {
				if patch.Kind() == syntax.Map {
					patch = patch.Lookup("path")
				}
				if filepath.Join(filepath.Dir(kustomization.Path), patch.Value()) == path {
					return true
				}
			}
		}
	}
	return false
}
