package lint

import (
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/edit"
	"github.com/kyaml/kyaml/analysis/internal/role"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/typing"
	"github.com/kyaml/kyaml/schema"
)

// checkIdentity looks at a subject that has metadata and only one of apiVersion
// and kind, that one being built in. Nothing else in it can be checked.
func (in *inspection) checkIdentity() {
	s := in.subject
	version, name := s.VersionNode.Value(), s.KindNode.Value()
	if s.Schema != nil || s.Choice.Source != "" || (version == "") == (name == "") || s.Node.Get("metadata").Kind() != syntax.Map {
		return
	}
	kinds := schema.Kinds(typing.Release(in.file))
	at := slices.IndexFunc(kinds, func(k schema.Kind) bool { return k.APIVersion == version || k.Name == name })
	if at < 0 || typing.IsVague(s.Node) || typing.IsVague(s.VersionNode) || typing.IsVague(s.KindNode) || in.role.Name == role.Patch || in.role.Name == role.Values {
		return
	}
	absent, meant := "kind", ""
	if version == "" {
		absent, meant = "apiVersion", kinds[at].APIVersion
	}
	f := Finding{Severity: Warning, Span: mark(s.Node), Message: "A Kubernetes object needs the field " + code(absent)}
	written := 0 // a duplicate key must go before a value can be added
	for key := range s.Node.Entries() {
		if key.Value() == absent {
			written++
		}
		if strings.EqualFold(key.Value(), absent) && key.Value() != absent {
			f.Span, f.Fixes = head(key), []Fix{respellFix(key, absent).preferred()}
		}
	}
	if f.Fixes == nil && meant != "" && written < 2 && !hasActions(in.doc) && !s.Node.IsBarePair() {
		f.Fixes = []Fix{newFix("Add "+code(absent+": "+meant), func() []syntax.Edit {
			return edit.Set(s.Node, edit.Entry{Key: absent, Value: edit.String(meant)})
		})}
	}
	in.pass.report(f) // Not even a build adds these two.
}
