package workspace

import (
	"path/filepath"
)

// KustomizeAddsSelectors reports whether a kustomization in the file's folder, or
// in one above it, adds labels to selectors and pod templates. It looks at the
// disk, so ask only when the answer matters.
func (f *File) KustomizeAddsSelectors() bool {
	if f.Path == "" {
		return false
	}
	for dir := range upward(filepath.Dir(f.Path)) {
		for _, name := range []string{"kustomization.yaml", "kustomization.yml", "Kustomization"} {
			k := f.Workspace.Depend(filepath.Join(dir, name))
			if k == nil {
				continue
			}
			root := k.Document(0).Root()
			adds := root.Lookup("commonLabels").First().Exists()
			for labels := range root.Lookup("labels").Items() {
				adds = adds || labels.Lookup("includeSelectors").Value() == "true" || labels.Lookup("includeTemplates").Value() == "true"
			}
			if adds {
				return true
			}
		}
	}
	return false
}
