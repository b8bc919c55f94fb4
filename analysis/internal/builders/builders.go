// Package builders lists the tools that build, and answers for all of them.
package builders

import (
	"path/filepath"

	"github.com/kyaml/kyaml/analysis/internal/build"
	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/helmbuild"
	"github.com/kyaml/kyaml/analysis/internal/kustomize"
	"github.com/kyaml/kyaml/analysis/internal/store"
)

var all = []build.Builder{kustomize.Builder{}, helmbuild.Builder{}}

// Targets lists the builds that read a file.
func Targets(r *store.Reader, path string) (targets []build.Target) {
	for _, builder := range all {
		targets = append(targets, builder.Targets(r, path)...)
	}
	return targets
}

// At returns the build of a folder.
func At(r *store.Reader, dir string, values []string) (build.Target, bool) {
	for _, builder := range all {
		if target, found := builder.At(r, dir, values); found {
			return target, true
		}
	}
	return build.Target{}, false
}

// Name returns a build's path from the top of its project.
func Name(r *store.Reader, t build.Target) string {
	root := disk.RootOf(r, t.Path)
	if name, inside := disk.Below(root, t.Path); inside && root != "" && name != "" {
		return name
	}
	return filepath.Base(t.Path)
}
