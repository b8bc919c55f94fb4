package objects

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/kyaml/kyaml/analysis/internal/discover"
	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/kustomization"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// Repository returns the folder from which a [Folder] in a file counts, or "".
func Repository(r *store.Reader, path string) string {
	if path == "" {
		return ""
	}
	for dir := range disk.Upward(filepath.Dir(path)) {
		if disk.Stat(r, disk.Child(dir, ".git")) != disk.Absent {
			return dir
		}
	}
	return disk.RootOf(r, filepath.Dir(path))
}

// Folders lists the repository's folders that hold YAML files, as a [Folder] names them.
func Folders(ctx context.Context, f *workspace.File) (folders []string) {
	r := f.Reads().Store().Reader(ctx)
	top := Repository(r, f.Path)
	for _, path := range discover.Files(r) {
		if folder, err := filepath.Rel(top, filepath.Dir(path)); err == nil && filepath.IsLocal(folder) && folder != "." {
			folders = append(folders, filepath.ToSlash(folder))
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

// FolderFile returns the file that stands for a [Folder]: its kustomization, or
// else its first YAML file. It returns nil if there is none.
func FolderFile(ctx context.Context, f *workspace.File, folder string) *workspace.File {
	r := f.Reads().Store().Reader(ctx)
	top := Repository(r, f.Path)
	dir := filepath.Join(top, folder)
	if _, inside := disk.Below(top, dir); top == "" || !inside {
		return nil
	}
	if path := cmp.Or(kustomization.FileIn(r, dir), cmp.Or(filesIn.Get(r, dir)...)); path != "" {
		return f.Workspace.Load(path)
	}
	return nil
}
