package role

import (
	"path/filepath"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/discover"
	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/kustomization"
	"github.com/kyaml/kyaml/analysis/internal/store"
)

// unlisted holds the role of an object that the kustomization beside it does not list, but is meant to at times.
var unlisted = store.Query[string, Role]{Equal: store.Same[Role], Compute: func(r *store.Reader, path string) Role {
	file, name := kustomization.FileIn(r, filepath.Dir(path)), filepath.Base(path)
	if file == "" {
		return Role{}
	}
	text, _ := disk.Text(r, file) // one that cannot be read offers nothing
	for line := range strings.Lines(text) {
		words := strings.Fields(strings.TrimLeft(line, " \t#"))
		if strings.HasPrefix(strings.TrimSpace(line), "#") && len(words) > 1 && words[0] == "-" && strings.TrimPrefix(words[len(words)-1], "./") == name {
			return Role{Name: Resource, Reason: "the kustomization beside it offers it in a comment", Incomplete: true}
		}
	}
	if script := discover.Patcher(r, path); script != "" {
		return Role{Name: Patch, Reason: shown(script, path) + " uses it as a patch", Incomplete: true}
	}
	return Role{}
}}
