package templatefeatures

import (
	"cmp"
	"iter"
	"strconv"
	"strings"
	"unicode"

	"github.com/kyaml/kyaml/analysis/edit"
	"github.com/kyaml/kyaml/analysis/internal/markdown"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/template"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// An extractor turns values of a manifest into parameters.
type extractor struct {
	file     *workspace.File
	template *template.Template // nil until the file has a parameters list
	stack    bool
}

// A candidate is a parameter that is about to be declared.
type candidate struct {
	name, displayName string
	typ               template.Type
	value             string
}

func newExtractor(file *workspace.File, d syntax.Placed) (extractor, bool) {
	t := template.For(file.File, d)
	x := extractor{file: file, template: t, stack: file.Kind == workspace.Compose || t != nil && t.Stack}
	if t != nil {
		return x, t.Certain && t.Document.Sound() && t.CanDeclare()
	}
	return x, template.IsManifest(d.Root()) && (file.Kind == workspace.Generic || x.stack) && template.Of(file.File) == nil
}

func (x extractor) isOpenShift() bool {
	return x.template != nil && x.template.Shape == template.OpenShift
}

func (x extractor) extractions(d syntax.Placed, selection syntax.Span) []Refactoring {
	n := d.NodeAt(selection.Start)
	p, ok := x.candidateOf(n)
	if !ok || selection.End > n.Span().End {
		return nil
	}
	if before, after, partial := splitAround(n, selection); partial {
		p.typ, p.value = template.String, selection.In(d.Text())
		return []Refactoring{{"Extract the selection into a parameter", "refactor.extract", func() []syntax.Edit {
			p.name = freeName(p.name, x.takenNames())
			text := edit.Scalar(n, edit.String(before+"${"+p.name+"}"+after))
			return append(x.declare(p), syntax.Edit{Span: n.Content().Shift(d.Offset), Text: text})
		}}}
	}
	if template.HasPlaceholder(p.value) {
		return nil
	}
	extract := func(everywhere bool) []syntax.Edit {
		p := p
		p.name = freeName(p.name, x.takenNames())
		edits := x.declare(p)
		for d, other := range x.values() {
			if same, ok := x.candidateOf(other); other == n || everywhere && ok && same.value == p.value && same.typ == p.typ {
				edits = append(edits, x.refer(d, other, p))
			}
		}
		return edits
	}
	actions := []Refactoring{{"Extract into a parameter", "refactor.extract", func() []syntax.Edit { return extract(false) }}}
	if x.recurs(n.Value()) {
		actions = append(actions, Refactoring{"Extract every equal value into a parameter", "refactor.extract", func() []syntax.Edit { return extract(true) }})
	}
	return actions
}

// recurs reports whether the file spells a text twice.
func (x extractor) recurs(text string) bool {
	count := 0
	for d := range x.file.Documents() {
		if count += strings.Count(d.Text(), text); count > 1 {
			return true
		}
	}
	return false
}

// splitAround returns the text on both sides of a selected part of a scalar,
// if the scalar is spelled as it reads and the part holds no placeholder.
func splitAround(n syntax.Node, part syntax.Span) (before, after string, ok bool) {
	inner := n.Content()
	if !n.IsPlain() {
		inner = syntax.Span{Start: inner.Start + 1, End: inner.End - 1}
	}
	text := n.Document().Text()
	if part.Len() == 0 || part == inner || part.Start < inner.Start || part.End > inner.End || inner.In(text) != n.Value() ||
		n.IsPlain() && !scalar.IsString(n.Value()) {
		return "", "", false
	}
	for p := range template.Placeholders(n.Value()) {
		if p := p.Shift(inner.Start); p.Start < part.End && part.Start < p.End {
			return "", "", false
		}
	}
	return text[inner.Start:part.Start], text[part.End:inner.End], true
}

// values yields the scalars of the documents that the template serves, or would.
func (x extractor) values() iter.Seq2[syntax.Placed, syntax.Node] {
	return func(yield func(syntax.Placed, syntax.Node) bool) {
		for d := range x.file.Documents() {
			if !d.Sound() || x.isOpenShift() && d.Index != x.template.Document.Index {
				continue
			}
			for n := range d.Nodes() {
				if n.Kind() == syntax.Scalar && !n.IsKey() && !yield(d, n) {
					return
				}
			}
		}
	}
}

// candidateOf returns the parameter that would render as n, if there can be one.
func (x extractor) candidateOf(n syntax.Node) (candidate, bool) {
	if tag, _ := n.Tag(); n.Kind() != syntax.Scalar || n.IsKey() || tag != "" || n.Value() == "" || !x.isFilled(n) {
		return candidate{}, false
	}
	p := candidate{typ: template.String, value: n.Value()}
	if strings.Contains(p.value, "\n") {
		p.typ = template.Text
	}
	if n.IsPlain() {
		switch x.file.Reader.TypeOf(p.value) {
		case scalar.String:
		case scalar.Int:
			p.typ = template.Integer
		case scalar.Float:
			p.typ = template.Number
		case scalar.Bool:
			p.typ = template.Boolean
		default:
			return candidate{}, false
		}
	}
	var err error
	p.value, err = p.typ.Literal(p.value)
	p.name, p.displayName = namesFrom(purposeOf(n))
	// In a stack, a $ is Docker's until it comes from a value.
	return p, err == nil && (!x.stack || !strings.Contains(p.value, "$"))
}

// isFilled reports whether a placeholder could stand in n's place.
func (x extractor) isFilled(n syntax.Node) bool {
	if key := n.Key().Value(); key == "apiVersion" || key == "kind" || !n.Parent().Exists() {
		return false
	}
	if x.isOpenShift() {
		root := n.Document().Root()
		return root.Get("objects").Span().Holds(n.Span().Start) || n.Parent() == root.Get("labels")
	}
	return x.template == nil || !x.template.InList(n)
}

// purposeOf returns the word that says best what a value is.
func purposeOf(n syntax.Node) string {
	key := n.Key().Value()
	if sibling := n.Parent().Get("name").Value(); key == "value" && sibling != "" {
		return sibling
	}
	if key == "" {
		return n.Parent().Key().Value()
	}
	return key[strings.LastIndexByte(key, '/')+1:]
}

// namesFrom turns containerPort into CONTAINER_PORT and "Container port".
func namesFrom(label string) (name, displayName string) {
	var spaced strings.Builder
	previous := ' '
	for _, r := range label {
		switch {
		case r > unicode.MaxASCII || !markdown.IsAlphanumeric(byte(r)):
			r = ' '
		case unicode.IsUpper(r) && unicode.IsLower(previous):
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	words := cmp.Or(strings.Join(strings.Fields(spaced.String()), " "), "value")
	return strings.ToUpper(strings.ReplaceAll(words, " ", "_")), strings.ToUpper(words[:1]) + words[1:]
}

// takenNames includes the variables of scripts, which a new parameter would capture.
func (x extractor) takenNames() map[string]bool {
	taken := map[string]bool{}
	for d := range x.file.Documents() {
		for p := range template.Placeholders(d.Text()) {
			taken[p.Name] = true
		}
	}
	if x.template != nil {
		for _, name := range x.template.Names() {
			taken[name] = true
		}
	}
	return taken
}

func freeName(name string, taken map[string]bool) string {
	free := name
	for number := 2; taken[free]; number++ {
		free = name + "_" + strconv.Itoa(number)
	}
	return free
}

func (p candidate) isString() bool { return p.typ == template.String || p.typ == template.Text }

// refer returns the edit that puts p's placeholder in n's place.
func (x extractor) refer(d syntax.Placed, n syntax.Node, p candidate) syntax.Edit {
	placeholder := "${" + p.name + "}"
	if x.isOpenShift() && !p.isString() {
		placeholder = "${{" + p.name + "}}"
	}
	return syntax.Edit{Span: n.Content().Shift(d.Offset), Text: edit.Scalar(n, edit.String(placeholder))}
}

func (x extractor) entryOf(p candidate) edit.Value {
	entry := edit.Map{{Key: "name", Value: edit.String(p.name)}, {Key: "displayName", Value: edit.String(p.displayName)}}
	if !x.isOpenShift() && p.typ != "" {
		entry = append(entry, edit.Entry{Key: "type", Value: edit.String(p.typ)})
	}
	switch {
	case p.value == "":
		return append(entry, edit.Entry{Key: "required", Value: edit.Literal("true")})
	case p.isString() || x.isOpenShift():
		return append(entry, edit.Entry{Key: "value", Value: edit.String(p.value)})
	}
	return append(entry, edit.Entry{Key: "value", Value: edit.Literal(p.value)})
}

// declare returns the edits of the file that declare the parameters. A file of
// several objects gets its new list as a document of its own.
func (x extractor) declare(candidates ...candidate) []syntax.Edit {
	entries := make([]edit.Value, len(candidates))
	for i, p := range candidates {
		entries[i] = x.entryOf(p)
	}
	if x.template != nil {
		return syntax.ShiftEdits(template.DeclareWith(x.file.Writer(), x.template.Document.Root(), entries...), x.template.Document.Offset)
	}
	last := x.file.Document(x.file.NumDocuments() - 1)
	if last.Index == 0 && !last.Root().Get("parameters").Exists() {
		return template.DeclareWith(x.file.Writer(), last.Root(), entries...)
	}
	text := "---\nparameters:\n"
	if x.file.Document(0).Root().Style() == syntax.Flow {
		text = "---\n{\n  parameters: [],\n}\n"
	}
	text = syntax.Apply(text, template.DeclareWith(x.file.Writer(), syntax.Parse(text, syntax.YAML).Document(0).Root(), entries...))
	if !strings.HasSuffix(last.Text(), "\n") {
		text = "\n" + text
	}
	return []syntax.Edit{syntax.Insert(x.file.Len(), strings.ReplaceAll(text, "\n", last.LineBreak()))}
}
