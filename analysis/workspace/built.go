package workspace

import (
	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/filekind"
	"github.com/kyaml/kyaml/analysis/internal/settings"
	"github.com/kyaml/kyaml/analysis/internal/store"
)

// Built returns a build's output as a file in the folder dir, whose CRDs and
// Kubernetes version apply to it. An open build lacks what it could not read.
func Built(r *store.Reader, dir, text string, open bool) *File {
	f := locate(r, disk.Child(dir, "<built>"), "")
	if f.placedKind, f.ChartDir = filekind.Built, ""; open {
		f.placedKind = filekind.OpenBuilt
	}
	// What is set for the sources applies once a finding has been traced back to them.
	f.Settings.Rules, f.Settings.Schemas, f.Settings.Validate = nil, nil, true
	settings.InternalOf(f.Settings).Reader, settings.InternalOf(f.Settings).Role = nil, ""
	return f.WithText(text)
}
