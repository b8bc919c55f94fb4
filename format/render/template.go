// Package render fills templates. [Open] checks a template, [Template.Form]
// describes what it asks for, and [Template.Render] makes the manifest.
//
// Each value goes into a decoded scalar, which is quoted anew and spliced over
// the old one. The result is parsed and compared with the template, so no value
// can add a key or a document.
package render

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/template"
	"github.com/kyaml/kyaml/analysis/typing"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/format"
	"github.com/kyaml/kyaml/schema"
)

// ErrNotTemplate is the error for a file that is neither shape of template.
var ErrNotTemplate = errors.New("is no template: it needs a top-level `parameters` list in its last document, or to be an OpenShift Template")

// A Target is what a manifest is deployed to.
type Target string

// The targets.
const (
	Kubernetes Target = "kubernetes"
	Swarm      Target = "swarm"
)

// A Template is ready to be filled. It is safe for concurrent use.
type Template struct {
	name, title string
	revision    string
	file        *workspace.File
	source      *template.Template
	slots       []slot
	warnings    []string
	passwords   map[string]bool
	conditional bool
}

// A slot is a scalar that holds declared placeholders.
type slot struct {
	doc  syntax.Placed
	node syntax.Node
	// whole is the parameter that is all of the scalar, or nil.
	whole *template.Parameter
	json  bool          // whole stands in ${{ }}
	typ   template.Type // what whole becomes otherwise
}

// Open checks that a file is a sound template. The error lists each mistake with its place.
func Open(file *workspace.File) (*Template, error) {
	t := &Template{file: file, source: template.Of(file.File), name: "untitled", revision: revisionOf(file.Text())}
	if file.Path != "" {
		t.name = filepath.Base(file.Path)
	}
	if err := t.checkSyntax(); err != nil {
		return nil, err
	}
	if t.source == nil || !t.source.Certain {
		return nil, fmt.Errorf("%s %w", t.shownPath(), ErrNotTemplate)
	}
	if err := errors.Join(t.checkList(), t.checkObjects()); err != nil {
		return nil, err
	}
	t.noteStrays()
	t.conditional = t.hasConditions()
	if err := t.expandAliases(); err != nil {
		return nil, err
	}
	t.findSlots()
	t.findPasswords()
	return t, nil
}

// documents returns those that the template serves.
func (t *Template) documents() []syntax.Placed {
	if t.source != nil && t.source.Shape == template.OpenShift {
		return []syntax.Placed{t.source.Document}
	}
	return slices.Collect(t.file.Documents())
}

func (t *Template) shownPath() string {
	if t.file.Path == "" {
		return t.name
	}
	if dir, err := os.Getwd(); err == nil {
		if path, err := filepath.Rel(dir, t.file.Path); err == nil && filepath.IsLocal(path) {
			return path
		}
	}
	return t.file.Path
}

func (t *Template) errorAt(offset int, message string) error {
	return errors.New(t.placed(offset, message))
}

func (t *Template) placed(offset int, message string) string {
	at := t.file.Position(offset, syntax.UTF32)
	return fmt.Sprintf("%s:%d:%d: %s", t.shownPath(), at.Line+1, at.Column+1, message)
}

// mostListed bounds a list of mistakes or warnings: kyaml check gives them all.
const mostListed = 20

func (t *Template) checkSyntax() error {
	var faults []error
	for _, d := range t.documents() {
		for _, problem := range d.Problems() {
			if problem.Class != syntax.Nonstandard && len(faults) < mostListed {
				faults = append(faults, t.errorAt(d.Offset+problem.Start, problem.Message))
			}
		}
	}
	return errors.Join(faults...)
}

func (t *Template) checkList() error {
	var faults []error
	for _, fault := range t.source.Faults() {
		if fault.Gravity == template.Fatal && len(faults) < mostListed {
			faults = append(faults, t.errorAt(t.source.Document.Offset+fault.Start, fault.Message))
		}
	}
	for d, fault := range t.source.MergeFaults() {
		if len(faults) < mostListed {
			faults = append(faults, t.errorAt(d.Offset+fault.Start, fault.Message))
		}
	}
	return errors.Join(faults...)
}

func (t *Template) checkObjects() error {
	home, count := t.source.Document, 0
	if t.source.Shape == template.OpenShift {
		if objects := home.Root().Get("objects"); objects.Resolve().Kind() != syntax.Seq && !objects.IsEmpty() {
			return t.errorAt(home.Offset+home.Root().Span().Start, "an OpenShift Template needs a list of `objects`")
		}
	}
	if t.source.Shape == template.Trailing && resemblesOpenShift(home.Root()) {
		return t.errorAt(home.Offset+home.Root().Span().Start, "an OpenShift Template needs exactly `apiVersion: template.openshift.io/v1` and `kind: Template`")
	}
	for d, object := range t.objects() {
		at := d.Offset + object.Span().Start
		if count++; object.Resolve().Kind() != syntax.Map {
			return t.errorAt(at, "this is no object: it must be a map")
		}
		if t.source.Stack && count > 1 {
			return t.errorAt(at, "a stack must be one document: Docker would silently drop this one")
		}
	}
	return nil
}

// resemblesOpenShift catches a Template with a slip in its header, which would
// otherwise be filled and printed as one object.
func resemblesOpenShift(root syntax.Node) bool {
	return root.Get("objects").Kind() == syntax.Seq &&
		(strings.EqualFold(root.Get("kind").Value(), "Template") || strings.HasPrefix(root.Get("apiVersion").Value(), "template.openshift.io"))
}

// objects yields the root of each object that the template makes.
func (t *Template) objects() iter.Seq2[syntax.Placed, syntax.Node] {
	return func(yield func(syntax.Placed, syntax.Node) bool) {
		home := t.source.Document
		if t.source.Shape == template.OpenShift {
			for object := range home.Root().Lookup("objects").Items() {
				if !yield(home, object) {
					return
				}
			}
			return
		}
		for d := range t.file.Documents() {
			if hasContent(d.Document) && (d.Index != home.Index || d.Root().Len() > 1) && !yield(d, d.Root()) {
				return
			}
		}
	}
}

func hasContent(d *syntax.Document) bool { return d.Root().Exists() && !d.Root().IsEmpty() }

func (t *Template) noteStrays() {
	for d, stray := range t.source.Strays() {
		if len(t.warnings) == mostListed {
			break
		}
		message := fmt.Sprintf("%s is no parameter, and stays as written", stray.In(d.Text()))
		if stray.Near != "" {
			message += fmt.Sprintf("; did you mean %s?", stray.Near)
		}
		t.warnings = append(t.warnings, t.placed(d.Offset+stray.Start, message))
	}
	if t.source.Shape == template.OpenShift {
		for d := range t.file.Documents() {
			if d.Index != t.source.Document.Index && hasContent(d.Document) {
				t.warnings = append(t.warnings, t.placed(d.Offset, "only the file's first Template is rendered; other documents are left out"))
				break
			}
		}
	}
}

// expandAliases writes aliases out where rendering would cut them from their
// anchors, or must treat the copies differently. Other templates keep theirs.
// It leaves the template in KYAML, as conditions need it.
func (t *Template) expandAliases() error {
	if !t.conditional && !slices.ContainsFunc(t.documents(), t.needsExpanding) {
		return nil
	}
	options := format.ConvertOptions{To: format.KYAML, Ambiguous: format.KeepSpelled, ExpandAliases: true}
	expanded, err := format.Convert(context.Background(), t.file, options)
	if err == nil {
		err = unsupported(expanded.Notices)
	}
	if refusal, refused := errors.AsType[*format.Refusal](err); refused {
		return t.errorAt(refusal.Start, refusal.Message)
	} else if err != nil {
		return err
	}
	t.file = t.file.WithText(expanded.Text())
	if t.source = template.Of(t.file.File); t.source == nil {
		return fmt.Errorf("%s %w", t.shownPath(), ErrNotTemplate)
	}
	return nil
}

func (t *Template) needsExpanding(d syntax.Placed) bool {
	if !strings.Contains(d.Text(), "*") {
		return false
	}
	for n := range d.Nodes() {
		if n.Kind() != syntax.Alias || t.source.InList(n) {
			continue
		}
		_, whole := template.Whole(n.Target().Value())
		if whole || t.source.Shape == template.OpenShift || t.source.InList(n.Target()) {
			return true
		}
	}
	return false
}

// A typedUse is a placeholder with the types that its field takes.
type typedUse struct {
	template.Use
	whole   bool
	allowed schema.Types
}

// A fieldsKey is all that the choice of schemas depends on.
type fieldsKey struct {
	path       string
	settings   *workspace.Settings
	generation uint64
}

var documentFields template.Digest[fieldsKey, typedUse]

func (t *Template) fieldsIn(d *syntax.Document) []typedUse {
	uses := t.source.Uses(d)
	fields := make([]typedUse, len(uses))
	for i, use := range uses {
		fields[i] = typedUse{use, use.IsWhole(), schema.String}
		if fields[i].whole && !use.Double && t.source.Shape == template.Trailing {
			fields[i].allowed = t.source.FieldTypes(use.Node, typing.At(t.file, use.Node).Types())
		}
	}
	return fields
}

func (t *Template) findSlots() {
	key := fieldsKey{t.file.Path, t.file.Settings, t.file.Revision()}
	count := 0
	for range t.source.AllUses() {
		count++
	}
	t.slots = make([]slot, 0, count)
	for d, f := range documentFields.Of(t.source, key, t.fieldsIn) {
		p := t.source.Lookup(f.Name)
		if p == nil || len(t.slots) > 0 && t.slots[len(t.slots)-1].node == f.Node {
			continue
		}
		s := slot{doc: d, node: f.Node, typ: template.String}
		if f.whole {
			s.whole, s.json, s.typ = p, f.Double, p.TypeIn(f.allowed)
		}
		t.slots = append(t.slots, s)
	}
}

func (t *Template) target() Target {
	if t.source.Stack {
		return Swarm
	}
	return Kubernetes
}

// Dir returns the folder of the template's file, or "" if it has none.
func (t *Template) Dir() string {
	if t.file.Path == "" {
		return ""
	}
	return filepath.Dir(t.file.Path)
}
