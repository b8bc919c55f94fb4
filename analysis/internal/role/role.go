// Package role works out, from evidence, what a file is for and who reads it.
// Rules and rewrites both go by its answer.
package role

import (
	"path/filepath"

	"github.com/kyaml/kyaml/analysis/internal/filekind"
	"github.com/kyaml/kyaml/analysis/internal/settings"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// A Name is a role as it stands in settings.
type Name string

// The roles.
const (
	Object    Name = "object"
	Resource  Name = "resource"
	Patch     Name = "patch"
	Partial   Name = "partial"
	Values    Name = "values"
	Payload   Name = "payload"
	Encrypted Name = "encrypted"
	Foreign   Name = "foreign"
	Config    Name = "config"
)

// A Role is what a file is for, with the evidence.
type Role struct {
	Name Name
	// Reason is a clause that can follow "because".
	Reason string
	// Incomplete says that something else supplies the fields that the file leaves out.
	Incomplete bool
	// Kustomized says that Kustomize parses the file before Kubernetes does.
	Kustomized bool
	// Targeted marks a patch with a target, whose own apiVersion, kind and name count for nothing.
	Targeted bool
	// Tested marks the objects of a Chainsaw or kuttl step, which meet no others and may hold expressions.
	Tested bool
	// Unapplied marks objects that code decodes or changes first, so that the API server may never see them as they are.
	Unapplied bool
	// Secret marks a payload that becomes a Secret.
	Secret bool
	// UnknownReader says that nothing tells which library parses the file.
	UnknownReader bool

	fromSetting bool
}

// A File is what a role is worked out from.
type File struct {
	Reads    *store.Reader
	Path     string
	Kind     filekind.Kind
	Settings *settings.Settings
	Tree     *syntax.File
}

// Of returns a file's role. In a server it never waits for a walk of the project,
// so at first it knows only the files in the folders above this one.
func Of(f File) Role { return decide(f, knownMention) }

// Near is like [Of], but goes only by the files in the folders above.
func Near(f File) Role { return decide(f, nearMention.Get) }

// ForRewrite is like [Of], but waits until every file of the project has been heard.
func ForRewrite(f File) Role { return decide(f, certainMention) }

func decide(f File, mentionOf func(*store.Reader, string) Role) Role {
	chosen := settings.InternalOf(f.Settings)
	var role Role
	switch {
	case filekind.IsBuilt(f.Kind):
		role = Role{Name: Object, Reason: "it is the output of a build"}
	case chosen.Role != "":
		role = given(Name(chosen.Role), "the `role` setting says so")
		role.fromSetting = true
	case f.Kind == filekind.HelmTemplate:
		role = Role{Name: Object, Reason: "it is a Helm template"}
	case f.Kind == filekind.SettingsFile:
		role = Role{Name: Config, Reason: "it holds kyaml's settings"}
	default:
		if f.Path != "" {
			role = mentionOf(f.Reads, f.Path)
		}
		role = withOwnEvidence(f, role)
	}
	role.UnknownReader = isOpaque(role.Name) && !role.Kustomized && chosen.Reader == nil && f.Kind == filekind.Generic && !marksOf(f.Tree).object
	return role
}

// given returns a role with the facts that always go with it.
func given(name Name, reason string) Role {
	kustomized := name == Resource || name == Patch
	return Role{Name: name, Reason: reason, Kustomized: kustomized, Incomplete: kustomized || name == Partial, Tested: name == Partial}
}

// withOwnEvidence weighs what another file says of this one against its name and content.
func withOwnEvidence(f File, role Role) Role {
	marks := marksOf(f.Tree)
	if role.Name == "" || role.Name == Object && !marks.object {
		role = byName(f, marks)
	}
	if role.Kustomized && f.Path != "" && loadedIn.Get(f.Reads, filepath.Dir(f.Path)).Unapplied {
		role.Unapplied = true
	}
	if marks.encryption != "" {
		role.Name, role.Reason = Encrypted, marks.encryption
	}
	return role
}

// In returns the role of one of the file's documents.
func (r Role) In(doc *syntax.Document) Role {
	if r.fromSetting || r.IsFrozen() {
		return r
	}
	if text, found := TemplateTextIn(doc); found {
		return Role{Name: Foreign, Reason: "it holds " + text.What, UnknownReader: r.UnknownReader}
	}
	if r.Name == Object && doc.Root().Get("$patch").Exists() {
		return Role{Name: Patch, Reason: "it has a `$patch` directive", Incomplete: true}
	}
	if r.Name == Object && isAssertion(doc.Root()) {
		return Role{Name: Partial, Reason: "it has a `status` and no `spec`, as an assertion does", Incomplete: true}
	}
	if r.Name == Object && isExcerpt(doc) {
		return Role{Name: Partial, Reason: "a comment of three dots stands for a part of it", Incomplete: true}
	}
	return r
}

// IsText reports whether the file is first read as text, not as YAML.
func (r Role) IsText() bool { return r.Name == Payload || r.Name == Foreign }

// IsFrozen reports whether no rewrite may touch the file.
func (r Role) IsFrozen() bool { return r.IsText() || r.Name == Encrypted }

// WhyFrozen is a clause that can follow "left as it is:".
func (r Role) WhyFrozen() string {
	harm := map[Name]string{
		Payload:   "so its bytes are a value",
		Encrypted: "and could not be decrypted after a change",
		Foreign:   "so it is not YAML until another program has run",
	}[r.Name]
	if r.fromSetting {
		return "the `role` setting makes it " + string(r.Name)
	}
	return r.Reason + ", " + harm
}
