// Package template reads manifests that have ${NAME} placeholders and a list of
// parameters: what they declare, where each parameter is used, and which values
// it takes. Package format/render fills them.
//
// Nodes and spans are relative to their document, as in package syntax.
package template

import (
	"context"
	"iter"
	"strings"
	"sync"

	"github.com/kyaml/kyaml/analysis/edit"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// A Shape is one of the two ways to write a template.
type Shape uint8

// The shapes.
const (
	// Trailing is Kubernetes objects or a Swarm stack, with a top-level
	// parameters list in the last document that serves the whole file.
	Trailing Shape = iota
	// OpenShift is one document of kind Template.
	OpenShift
)

// A Template is a parameters list with the documents that it serves.
type Template struct {
	*declaration
	// Document holds the parameters list.
	Document syntax.Placed
	// Certain is false for a list that may be another tool's, such as an Azure
	// pipeline's. That earns completion, but no findings.
	Certain bool
	// Stack reports whether the manifest is a Swarm stack.
	Stack bool

	file        *syntax.File
	landed      sync.Once
	filledKinds map[string]fieldKinds
}

// A declaration is the part of a template that one document settles.
type declaration struct {
	Shape Shape
	// List is the value of the parameters key. An OpenShift Template may lack it.
	List syntax.Node
	// Parameters holds the entries that have a name, duplicates included.
	Parameters []*Parameter

	byName   map[string]*Parameter
	nearest  sync.Map // of undeclared names, which scripts repeat
	allNames string   // joined, as a key for caches
	salvaged bool     // a syntax error hides whether List is at the top level
}

var declarations, openShiftTemplates syntax.Cache[struct{}, *declaration]

// Of returns the file's template, or nil: its trailing block, or else its first
// OpenShift Template. After an edit it reads only the documents that changed.
func Of(file *syntax.File) *Template {
	for t := range All(file) {
		return t
	}
	return nil
}

// All yields the file's trailing-block template, or else each of its OpenShift Templates.
func All(file *syntax.File) iter.Seq[*Template] {
	return func(yield func(*Template) bool) {
		if file.Dialect() == syntax.Helm {
			return
		}
		if t := trailing(file); t != nil {
			yield(t)
			return
		}
		found, _ := openShiftTemplates.Collect(context.Background(), file, struct{}{}, func(d *syntax.Document) (*declaration, bool) {
			if !isOpenShift(d.Root()) {
				return nil, false
			}
			return declarations.Get(d, struct{}{}, declare)
		})
		for d, declared := range found {
			if !yield(&Template{declaration: declared, Document: d, Certain: true, file: file}) {
				return
			}
		}
	}
}

// For returns the template that serves one document of the file, or nil. It
// differs from [Of] where an OpenShift Template shares its file.
func For(file *syntax.File, d syntax.Placed) *Template {
	if t := trailing(file); t != nil || file.Dialect() == syntax.Helm || !isOpenShift(d.Root()) {
		return t
	}
	declared, _ := declarations.Get(d.Document, struct{}{}, declare)
	return &Template{declaration: declared, Document: d, Certain: true, file: file}
}

// Lookup returns the parameter with the given name, or nil. Of duplicates, the
// last counts.
func (t *Template) Lookup(name string) *Parameter { return t.byName[name] }

// Names returns each parameter's name once, in the order of the list.
func (t *Template) Names() []string {
	names := make([]string, 0, len(t.byName))
	for _, p := range t.Parameters {
		if t.byName[p.Name] == p {
			names = append(names, p.Name)
		}
	}
	return names
}

// CanDeclare reports whether [Declare] has a place for an entry: `parameters` is
// a list that is written out, or holds nothing.
func (t *Template) CanDeclare() bool {
	list := t.Document.Root().Get("parameters")
	return !list.Exists() || list.Kind() == syntax.Seq || list.IsPlain() && scalar.Kubernetes.TypeOf(list.Value()) == scalar.Null
}

// Declare returns the edits that add entries to the parameters list of a root
// map, and the list itself if need be.
func Declare(root syntax.Node, entries ...edit.Value) []syntax.Edit {
	return DeclareWith(edit.Writer{}, root, entries...)
}

// DeclareWith is [Declare] with a file's writer.
func DeclareWith(w edit.Writer, root syntax.Node, entries ...edit.Value) []syntax.Edit {
	if list := root.Get("parameters"); list.First().Exists() || list.Kind() == syntax.Seq && root.Style() == syntax.Flow {
		return w.Append(list, entries...)
	}
	return w.Set(root, edit.Entry{Key: "parameters", Value: edit.List(entries)})
}

// Removal returns the edit of the list's document that takes the parameter out.
// The last one takes the list with it.
func (p *Parameter) Removal() syntax.Edit {
	list, doc := p.Node.Parent(), p.Node.Document()
	switch {
	case list.Len() > 1:
		return edit.Remove(p.Node)
	case list.Parent() == doc.Root() && doc.Root().Len() == 1:
		return syntax.Edit{Span: syntax.Span{End: len(doc.Text())}}
	}
	return edit.Remove(list)
}

// InList reports whether n is the parameters key, the list, or a part of it.
func (t *Template) InList(n syntax.Node) bool {
	return t.List.Exists() && n.Document() == t.List.Document() && n.ID() >= t.List.ID()-1 && n.ID() < t.List.ID()+t.List.Size()
}

func trailing(file *syntax.File) *Template {
	if file.Dialect() == syntax.Helm {
		return nil
	}
	last := nearestWithContent(file, file.NumDocuments()-1, -1)
	declared, found := declarations.Get(last.Document, struct{}{}, declare)
	if !found || declared.Shape != Trailing {
		return nil
	}
	t := &Template{declaration: declared, Document: last, file: file}
	first := nearestWithContent(file, 0, 1).Root()
	t.Stack = isStack(first)
	t.Certain = !declared.salvaged && (t.Stack || isObject(first) || isObject(last.Root()) || t.usesAny())
	if len(t.Parameters) == 0 && !t.Certain {
		return nil
	}
	return t
}

// nearestWithContent steps over the empty documents at either end of a file.
func nearestWithContent(file *syntax.File, index, step int) syntax.Placed {
	const mostEmpty = 16
	d := file.Document(index)
	for range mostEmpty {
		if index += step; d.Root().Exists() && !d.Root().IsEmpty() || index < 0 || index >= file.NumDocuments() {
			break
		}
		d = file.Document(index)
	}
	return d
}

func (t *Template) usesAny() bool {
	for _, use := range t.AllUses() {
		if t.Lookup(use.Name) != nil {
			return true
		}
	}
	return false
}

// IsManifest reports whether a document's root is a Kubernetes object or a stack.
func IsManifest(root syntax.Node) bool { return isObject(root) || isStack(root) }

func isObject(root syntax.Node) bool {
	return root.Get("apiVersion").Exists() || root.Get("kind").Exists()
}

// isStack tells a stack's services from a pipeline's, which are names of containers.
func isStack(root syntax.Node) bool {
	for _, service := range root.Get("services").Entries() {
		if service.Resolve().Kind() == syntax.Map {
			return !isObject(root)
		}
	}
	return false
}

func isOpenShift(root syntax.Node) bool {
	if root.Get("kind").Value() != "Template" {
		return false
	}
	version := root.Get("apiVersion").Value()
	return version == "template.openshift.io/v1" || version == "v1"
}

func declare(d *syntax.Document) (*declaration, bool) {
	root := d.Root()
	list, shape, salvaged := root.Get("parameters"), Trailing, false
	if !list.Exists() && !d.Sound() {
		list = salvageList(d)
		salvaged = list.Exists()
	}
	if isOpenShift(root) {
		shape = OpenShift
	} else if !isParameterList(list) {
		return nil, false
	}
	declared := &declaration{Shape: shape, List: list, byName: map[string]*Parameter{}, salvaged: salvaged}
	var names strings.Builder
	for entry := range list.Items() {
		if p := readParameter(entry, shape); p != nil {
			declared.Parameters = append(declared.Parameters, p)
			declared.byName[p.Name] = p
			names.WriteString(p.Name + "\n")
		}
	}
	declared.allNames = names.String()
	return declared, true
}

// isParameterList also takes a list whose entries have yet to be named.
func isParameterList(list syntax.Node) bool {
	foreign := list.Kind() != syntax.Seq
	for entry := range list.Items() {
		if entry.Lookup("name").Exists() {
			return true
		}
		foreign = foreign || entry.Kind() != syntax.Map && !entry.IsEmpty()
	}
	return !foreign
}

// salvageList finds the list where a half-typed placeholder has opened a bracket
// or a quote, and so moved the list away from the top level.
func salvageList(d *syntax.Document) (list syntax.Node) {
	if !d.Contains("${") {
		return list
	}
	for n := range d.Nodes() {
		if value := n.Get("parameters"); value.First().Get("name").Exists() {
			list = value
		}
	}
	return list
}
