package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/edit"
	"github.com/kyaml/kyaml/analysis/internal/filekind"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/typing"
	"github.com/kyaml/kyaml/schema"
)

var missingFieldRule = Rule{
	Name:     "missing-field",
	Severity: Error,
	Summary:  "A map lacks a field that its schema or the API server requires.",
	Doc: "The fix adds the field for you to fill in, or gives a workload the selector of its pod template's labels.\n" +
		"Where a dash too many or a lack of braces parts a list item from the field, it joins them.\n" +
		"Patches, test assertions, a chart's extra values files and maps that a Helm action adds to are not asked for required\n" +
		"fields, and a kustomization's resources only once they are built. A CRD's field with a default is never missing.\n" +
		"An object with no `apiVersion` or `kind` gets a warning. A custom kind with no `metadata` at all may be a\n" +
		"program's configuration file, and gets information.",
	Bad:      "apiVersion: v1\nkind: Service\nmetadata:\n  name: shop\nspec:\n  ports:\n    - name: http\n",
	Good:     "apiVersion: v1\nkind: Service\nmetadata:\n  name: shop\nspec:\n  ports:\n    - name: http\n      port: 80\n",
	needs:    knownParent | allFields,
	problems: problemHooks{schema.MissingField: (*inspection).reportMissing},
	object:   (*inspection).checkName,
}

func (in *inspection) reportMissing(n syntax.Node, problem schema.Problem) {
	holder, name := n.Resolve(), problem.Names[0]
	if in.isExplained(holder, problem.Names) {
		return
	}
	const mostNamed = 6
	var names []string
	for _, name := range problem.Names[:min(len(problem.Names), mostNamed)] {
		names = append(names, code(name))
	}
	if more := len(problem.Names) - mostNamed; more > 0 {
		names = append(names, fmt.Sprintf("one of %d more", more))
	}
	if last := len(names) - 1; last > 1 {
		names = []string{strings.Join(names[:last], ", "), names[last]}
	}
	f := Finding{Span: mark(n), Message: in.describe(n) + " needs the field " + strings.Join(names, " or ") + reason(problem)}
	if key, _ := holder.Entry(name); key.Exists() {
		f.Span, f.Message = head(key), code(name)+" is required, and must have a value"
	} else if n == holder && !n.IsBarePair() && !hasActions(in.doc) {
		f.Fixes = []Fix{in.addFieldFix(holder, name, problem.Schema.Field(name))}
		if meant, found := problem.Meant.(string); found {
			writer := in.writer
			f.Fixes[0] = newFix("Add "+code(name+": "+meant), func() []syntax.Edit {
				return writer.Set(holder, edit.Entry{Key: name, Value: edit.String(meant)})
			})
		}
	}
	if n.Parent().Kind() == syntax.Seq && !hasActions(in.doc) && in.maySearch() {
		in.blameDash(&f, n, name)
		in.blameBraces(&f, n, name)
	}
	if isOfferedInComment(holder, name) {
		f.Severity, f.Message = Information, toFillIn+f.Message
	}
	in.report(f)
}

func (in *inspection) describe(n syntax.Node) string {
	if n == in.subject.Node && in.subject.Kind.Name != "" {
		return "This " + in.subject.Kind.Name
	}
	return label(n)
}

// isExplained reports whether a field, or one in it, is written under another
// name or in another place.
func (in *inspection) isExplained(holder syntax.Node, names []string) bool {
	return slices.ContainsFunc(in.explained, func(field fieldOf) bool {
		return field.holder == holder && slices.Contains(names, field.name) ||
			field.holder.IsEmpty() && field.holder.Parent() == holder && slices.Contains(names, field.holder.Key().Value())
	})
}

func (p *pass) addFieldFix(holder syntax.Node, name string, place *schema.Schema) Fix {
	labels := holder.Get("template").Get("metadata").Get("labels")
	if name != "selector" || !place.Names("matchLabels") || !labels.First().Exists() {
		return newFix("Add "+code(name), func() []syntax.Edit {
			return p.writer.Set(holder, edit.Entry{Key: name, Value: blankValue(place, 3)})
		})
	}
	var pairs edit.Map
	for key, value := range labels.MergedEntries() {
		pairs = append(pairs, edit.Entry{Key: key.Value(), Value: edit.String(value.Resolve().Value())})
	}
	return p.setFix("Select the pod template's labels", holder, edit.Entry{Key: name, Value: edit.Map{{Key: "matchLabels", Value: pairs}}})
}

// setFix returns the fix that gives a map an entry.
func (p *pass) setFix(title string, holder syntax.Node, entry edit.Entry) Fix {
	return newFix(title, func() []syntax.Edit { return p.writer.Set(holder, entry) })
}

// blankValue has the shape of a place, with its required fields down to a depth.
func blankValue(place *schema.Schema, depth int) edit.Value {
	if values := place.Values(); len(values) > 0 {
		if text, ok := values[0].Value.(string); ok {
			return edit.String(text)
		}
	}
	switch types := place.Types(); {
	case types.Has(schema.String):
		return edit.String("")
	case types.Has(schema.Number):
		return edit.Literal("0")
	case types.Has(schema.Boolean):
		return edit.Literal("false")
	case types.Has(schema.Array) && depth > 0:
		return edit.List{blankValue(place.Item(0), depth-1)}
	case types.Has(schema.Array):
		return edit.List{}
	}
	var entries edit.Map
	for _, field := range place.Fields() {
		if field.Required && depth > 0 {
			entries = append(entries, edit.Entry{Key: field.Name, Value: blankValue(field.Schema, depth-1)})
		}
	}
	return entries
}

// checkName asks for what no schema does: a stored object needs a name.
func (in *inspection) checkName() {
	s := in.subject
	if s.Kind.Name == "" {
		in.checkIdentity()
		return
	}
	metadata := s.Node.Lookup("metadata")
	if s.Schema == nil || in.scrambled || in.isNamedBy(metadata.Lookup("name")) || in.isNamedBy(metadata.Lookup("generateName")) {
		return
	}
	isRequest := strings.HasSuffix(s.Kind.Name, "Review") || s.Kind.Name == "TokenRequest"
	if in.isEnvelope() || isRequest || s.Choice.Schema != nil || typing.IsVague(s.Node) || typing.IsVague(metadata) {
		return
	}
	f := Finding{Span: mark(s.Node), Message: "This " + s.Kind.Name + " needs the field `metadata.name`"}
	holder, entry := metadata, edit.Entry{Key: "name", Value: edit.String("")}
	if s.Definition != nil && !metadata.Exists() && !filekind.IsBuilt(in.file.Kind) {
		f.Severity, f.Message = Information, f.Message+", if it is meant for a cluster"
	}
	if s.Kind.Name == "LimitRange" {
		f.Severity = Warning // the server makes one up, though kubectl apply needs one
	}
	switch key, _ := metadata.Entry("name"); {
	case key.Exists():
		in.report(Finding{Severity: f.Severity, Span: head(key), Message: "`name` is required, and must have a value"})
		return
	case metadata.Kind() == syntax.Map:
		f.Span = mark(metadata)
	case !metadata.Exists() || metadata.IsEmpty():
		holder, entry = s.Node, edit.Entry{Key: "metadata", Value: edit.Map{entry}}
	default:
		return
	}
	if !hasActions(in.doc) {
		f.Fixes = []Fix{in.setFix("Add `name`", holder, entry)}
	}
	in.report(f)
}

func (in *inspection) isNamedBy(name syntax.Node) bool {
	if !name.Exists() {
		return false
	}
	has := in.subject.TypeOf(name)
	return typing.IsVague(name) || has != schema.Null && (has != schema.String || name.Value() != "")
}
