package workspace

import (
	"context"

	"github.com/kyaml/kyaml/analysis/internal/kustomize"
	"github.com/kyaml/kyaml/analysis/internal/role"
	"github.com/kyaml/kyaml/analysis/internal/settings"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// FirstReader returns who takes the file's unquoted values before anyone else:
// Kustomize in a resource or a strategic merge patch, and otherwise the Reader.
func (f *File) FirstReader() scalar.Reader {
	r := f.Role()
	if !r.Kustomized || r.Name == role.Config || settings.InternalOf(f.Settings).Reader != nil || f.Document(0).Root().Kind() == syntax.Seq {
		return f.Reader
	}
	return scalar.Kustomize
}

// Spellings names the scalars that a Kustomize build depends on the spelling of.
// A live workspace gives what it knows so far.
func (f *File) Spellings() kustomize.Scalars {
	if f.FirstReader() != scalar.Kustomize {
		return kustomize.Scalars{}
	}
	return kustomize.LastSpellingsOf(f.reads, f.Path)
}

// SpellingsForRewrite is like [File.Spellings], but waits for an answer. It runs no build.
func (f *File) SpellingsForRewrite() kustomize.Scalars {
	if !f.RoleForRewrite().Kustomized {
		return kustomize.Scalars{}
	}
	return kustomize.SpellingsOf(f.reads.Store().Reader(context.Background()), f.Path)
}
