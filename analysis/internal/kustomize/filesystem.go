package kustomize

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/kyaml/kyaml/analysis/internal/kustomization"
	"github.com/kyaml/kyaml/analysis/internal/layers"
)

// A run is one call of the library, and the file system that it sees. That has
// no folders but those of the plan, and each of their kustomizations is
// rewritten, so the library never meets a URL.
type run struct {
	// The library calls only CleanedAbs and ReadFile. Any other call panics, and fails the build.
	filesys.FileSystem
	*job
	ctx      context.Context
	without  map[layers.Key]bool
	batch    *batch
	ownError error    // which the library would take for a missing file
	nested   []string // the folders of plugin settings that are being built
}

var errPanic = errors.New("it crashes")

// build runs the library on a folder.
func (r *run) build(dir string, order krusty.ReorderOption) (objects resmap.ResMap, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", errPanic, cause)
		}
		if r.ownError != nil {
			err = r.ownError
		}
	}()
	options := krusty.MakeDefaultOptions()
	// The plan reports the files that the default restriction would refuse.
	options.Reorder, options.LoadRestrictions = order, types.LoadRestrictionsNone
	return krusty.MakeKustomizer(options).Run(r, dir)
}

func (r *run) CleanedAbs(path string) (filesys.ConfirmedDir, string, error) {
	if err := r.ctx.Err(); err != nil {
		return "", "", err
	}
	path, found := r.files.Resolve(filepath.Clean(path))
	switch {
	case found == layers.File:
		return filesys.ConfirmedDir(filepath.Dir(path)), filepath.Base(path), nil
	case r.layers[path] != nil:
		return filesys.ConfirmedDir(path), "", nil
	}
	return "", "", fs.ErrNotExist
}

func (r *run) ReadFile(path string) ([]byte, error) {
	if err := r.ctx.Err(); err != nil {
		return nil, err
	}
	if file, isAbridged := strings.CutSuffix(path, abridgedMark); isAbridged && r.abridgedText(file) != "" {
		return []byte(r.abridgedText(file)), nil
	}
	dir, name := filepath.Dir(path), filepath.Base(path)
	if l := r.layers[dir]; l != nil && kustomization.IsFileName(name) {
		if name != kustomization.FileNames[0] {
			return nil, fs.ErrNotExist
		}
		text, err := r.rewrite(l)
		if err != nil && r.ownError == nil {
			r.ownError = err
		}
		return text, err
	}
	text, err := r.read(path)
	return []byte(text), err
}

func (j *job) read(path string) (string, error) {
	path, found := j.files.Resolve(filepath.Clean(path))
	if found != layers.File {
		return "", fs.ErrNotExist
	}
	return j.files.Read(path)
}
