package workspace

import (
	"path/filepath"

	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/kustomization"
	"github.com/kyaml/kyaml/analysis/internal/role"
	"github.com/kyaml/kyaml/analysis/syntax"
)

func (f *File) forRole() role.File {
	return role.File{Reads: f.reads, Path: f.Path, Kind: f.Kind, Settings: f.Settings, Tree: f.File}
}

// Role says what the file is for. A live workspace gives what it knows so far,
// and its generation rises when that changes.
func (f *File) Role() role.Role {
	revision := f.reads.Revision()
	known := f.derived.role.Load()
	if known == nil || known.revision != revision {
		known = &roleAt{role.Of(f.forRole()), revision}
		f.derived.role.Store(known)
	}
	return known.role
}

type roleAt struct {
	role     role.Role
	revision uint64
}

// NearRole is like [File.Role], but never walks the project.
func (f *File) NearRole() role.Role { return role.Near(f.forRole()) }

// RoleForRewrite is like [File.Role], but waits for a walk of the project if there has been none.
func (f *File) RoleForRewrite() role.Role { return role.ForRewrite(f.forRole()) }

// TemplateTextIn finds what another engine has to fill before a document is YAML.
func TemplateTextIn(doc *syntax.Document) (role.Text, bool) { return role.TemplateTextIn(doc) }

// IsKustomizePatch reports whether a kustomization names the file as a patch.
func (f *File) IsKustomizePatch() bool {
	r := f.Role()
	return r.Name == role.Patch && r.Kustomized
}

// KustomizeAddsSelectors reports whether a kustomization in the file's folder, or
// in one above it, adds labels to selectors and pod templates.
func (f *File) KustomizeAddsSelectors() bool {
	if f.Path == "" {
		return false
	}
	for dir := range disk.Upward(filepath.Dir(f.Path)) {
		if path := kustomization.FileIn(f.reads, dir); path != "" {
			if tree := disk.Tree(f.reads, path, syntax.YAML); tree != nil && addsSelectors(kustomization.Root(tree)) {
				return true
			}
		}
	}
	return false
}

func addsSelectors(root syntax.Node) bool {
	for labels := range root.Lookup("labels").Items() {
		if labels.Lookup("includeSelectors").Value() == "true" || labels.Lookup("includeTemplates").Value() == "true" {
			return true
		}
	}
	return root.Lookup("commonLabels").First().Exists()
}
