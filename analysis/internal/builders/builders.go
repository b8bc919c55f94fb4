// Package builders lists the tools that build, and answers for all of them.
package builders

import (
	"path/filepath"

	"github.com/kyaml/kyaml/analysis/internal/build"
	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/helmbuild"
	"github.com/kyaml/kyaml/analysis/internal/kustomization"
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

// Reason says why a build reads the file at path, in a clause that can follow "because".
func Reason(r *store.Reader, t build.Target, path string) string {
	_, isChart := t.Builder.(helmbuild.Builder)
	_, inside := disk.Below(t.Path, path)
	switch {
	case isChart && inside:
		return "the file is a part of this chart"
	case isChart:
		return "a release of this chart takes values from the file"
	case t.Variant != "":
		return "Flux or Argo CD builds this folder, and that reads the file"
	case kustomization.FileIn(r, t.Path) == path:
		return "the file is its kustomization, which no other one lists"
	}
	return "its kustomization names the file, itself or through a base or a component"
}
