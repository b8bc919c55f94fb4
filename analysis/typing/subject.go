package typing

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/kyaml/kyaml/analysis/internal/schemas"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/template"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/schema"
)

// A Subject is a value that has a schema of its own: a document's root, or an
// object in a List or in a Template's objects.
type Subject struct {
	Node   syntax.Node
	Schema *schema.Schema // nil if none is known
	// Choice is set on a root. If it has a schema, that is the subject's.
	Choice workspace.Choice

	// Kind is zero unless the subject is a Kubernetes object whose apiVersion and
	// kind are written out, as VersionNode and KindNode.
	Kind                  schema.Kind
	VersionNode, KindNode syntax.Node
	// Definition is set for a custom kind; where none was found, Err may say why.
	Definition *workspace.Definition
	Err        error
	// Guessed marks a Schema that only an action or a placeholder will settle. It
	// serves completion, but is no ground for a finding.
	Guessed bool

	tree    *tree
	objects syntax.Node // the items of a List, or the objects of a Template
}

// Subjects lists the subjects of a document in the order of the text.
func Subjects(f *workspace.File, d *syntax.Document) []Subject { return SubjectsInto(nil, f, d) }

// SubjectsInto is like [Subjects], but overwrites room if that is enough.
func SubjectsInto(room []Subject, f *workspace.File, d *syntax.Document) []Subject {
	all := rootSubjects(room, f, d)
	if len(all) == 1 && !all[0].objects.Exists() {
		return all
	}
	var listed []Subject
	for _, root := range all {
		listed = appendSubject(listed, f, root)
	}
	return listed
}

// rootSubjects returns one subject, or in a stream of JSON one for each object.
func rootSubjects(room []Subject, f *workspace.File, d *syntax.Document) []Subject {
	all := room[:0]
	all = append(all, Subject{Node: d.Root(), tree: newTree(d, f.FirstReader())})
	root := &all[0]
	root.tree.release = Release(f)
	root.identify(f)
	root.Choice = f.SchemaFor(d, root.Schema != nil)
	root.tree.hidden[0] = root.Choice.Key
	if root.Choice.Schema == nil && !root.Choice.ByKind {
		*root = Subject{Node: root.Node, Choice: root.Choice, tree: root.tree}
		return all
	}
	if root.Choice.Schema != nil {
		root.Schema, root.Guessed = root.Choice.Schema, false
	}
	root.findSchema(f)
	if d.IsJSONStream() {
		for n := range d.Roots() {
			if n != d.Root() {
				all = append(all, all[0].another(f, n))
			}
		}
	}
	return all
}

func appendSubject(all []Subject, f *workspace.File, s Subject) []Subject {
	all = append(slices.Grow(all, 1+s.objects.Len()), s)
	for item := range s.objects.Items() {
		all = appendSubject(all, f, s.another(f, item))
	}
	return all
}

// another returns the subject at a node of the same document.
func (s *Subject) another(f *workspace.File, n syntax.Node) Subject {
	object := Subject{Node: n, tree: s.tree}
	object.identify(f)
	object.findSchema(f)
	return object
}

// findSchema serves a kind that is not built in.
func (s *Subject) findSchema(f *workspace.File) {
	if s.Schema == nil && s.Kind.Name != "" {
		var field string
		if s.Schema, field = schema.Envelope(s.Kind); s.Schema != nil {
			s.objects = s.Node.Get(field)
		} else if s.Definition, s.Err = f.Definition(s.Kind); s.Definition != nil {
			s.Schema = s.Definition.Schema()
		}
	}
}

// identify reads apiVersion and kind, and finds the schema if that is built in.
func (s *Subject) identify(f *workspace.File) {
	versions, kinds, merges := 0, 0, false
	for key, value := range s.Node.Entries() {
		switch key.Value() {
		case "apiVersion":
			s.VersionNode, versions = value.Resolve(), versions+1
		case "kind":
			s.KindNode, kinds = value.Resolve(), kinds+1
		case "<<":
			merges = true
		case "parameters":
			if s.Node.ID() == 0 && isParameterList(f, value) {
				s.tree.hidden[1] = key
			}
		}
	}
	if merges {
		s.VersionNode, s.KindNode = s.Node.Lookup("apiVersion"), s.Node.Lookup("kind")
	}
	if s.KindNode.Kind() != syntax.Scalar || s.VersionNode.Kind() != syntax.Scalar || IsVague(s.KindNode) {
		return
	}
	kind := schema.Kind{APIVersion: s.VersionNode.Value(), Name: s.KindNode.Value()}
	if IsVague(s.VersionNode) {
		kind, _ = schema.Replacement(kind, Release(f))
	}
	s.Schema = schema.Builtin(kind)
	// Helm's branches may each name another kind.
	if s.Guessed = IsVague(s.VersionNode) || versions > 1 || kinds > 1; !s.Guessed && kind.APIVersion != "" && kind.Name != "" {
		s.Kind = kind
	}
}

func isParameterList(f *workspace.File, value syntax.Node) bool {
	if value.Kind() != syntax.Seq {
		return false
	}
	t := template.Of(f.File)
	return t != nil && t.Certain && t.InList(value)
}

// Problems judges the subject as the API server would, or else validates it.
// A problem's Node is the ID of a syntax node.
func (s *Subject) Problems() []schema.Problem {
	if s.Schema == nil || s.Guessed || !s.Node.Exists() || s.Node.IsEmpty() {
		return nil
	}
	return s.Schema.Judge(s.tree, idOf(s.Node), s.tree.release)
}

// Try returns the problems that a node of the subject would have in another place.
func (s *Subject) Try(n syntax.Node, place *schema.Schema) []schema.Problem {
	return place.Validate(s.tree, idOf(n))
}

// TypeOf returns the type that the reader gets from a node of the subject.
func (s *Subject) TypeOf(n syntax.Node) schema.Types { return s.tree.Type(idOf(n)) }

// Release returns the version of Kubernetes that a file is checked against.
func Release(f *workspace.File) schema.Release {
	if f.Settings.KubernetesVersion != "" {
		if release, valid := schema.ParseRelease(f.Settings.KubernetesVersion); valid {
			return release
		}
	}
	return schema.Latest
}

// Kinds lists the built-in kinds that the file's Kubernetes version serves and
// the custom ones known so far, by name, each with its best version first.
func Kinds(f *workspace.File) []schema.Kind {
	kinds := slices.Concat(schema.Kinds(Release(f)), f.CustomKinds())
	kinds = append(kinds, schema.Kind{APIVersion: "v1", Name: "List"}, schema.Kind{APIVersion: "template.openshift.io/v1", Name: "Template"})
	slices.SortFunc(kinds, schema.Kind.Compare)
	return slices.Compact(kinds)
}

// OfKind returns the schema of a built-in or custom kind, or nil.
func OfKind(f *workspace.File, apiVersion, name string) *schema.Schema {
	kind := schema.Kind{APIVersion: apiVersion, Name: name}
	envelope, _ := schema.Envelope(kind)
	if s := cmp.Or(schema.Builtin(kind), envelope); s != nil {
		return s
	}
	if d, _ := f.Definition(kind); d != nil {
		return d.Schema()
	}
	return nil
}

// Source names the schema of a document for people, or returns "".
func Source(f *workspace.File, d *syntax.Document) string {
	switch root := placesOf(f, d).roots[0]; {
	case root.Choice.Schema != nil && f.Kind == workspace.SettingsFile:
		return "kyaml settings"
	case root.Choice.Source == schemas.KustomizationSource:
		return "Kustomization"
	case root.Choice.Source == schemas.ChartSource:
		return "Helm chart"
	case root.Choice.Schema != nil:
		return filepath.Base(root.Choice.Source)
	case root.Schema == nil || root.Guessed:
		return ""
	case root.Definition != nil:
		return root.Kind.APIVersion + " " + root.Kind.Name + " (CRD)"
	default:
		return root.Kind.APIVersion + " " + root.Kind.Name
	}
}
