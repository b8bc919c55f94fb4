package render

import (
	"slices"

	"github.com/kyaml/kyaml/analysis/edit"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/template"
)

// isCondition leaves out the root of an OpenShift Template, which is no object.
func (t *Template) isCondition(use template.Use) bool {
	return template.IsCondition(use.Node.Key()) && t.source.Lookup(use.Name) != nil &&
		(t.source.Shape == template.Trailing || use.Node.Parent().Parent().Exists())
}

func (t *Template) hasConditions() bool {
	for _, use := range t.source.AllUses() {
		if t.isCondition(use) {
			return true
		}
	}
	return false
}

// decided returns the template without its conditions, and without the parts that the
// values turn off. It runs before any value is filled in, so no value can bring a condition.
// A part stays if its parameter has no value yet.
func (t *Template) decided(values map[string]string) *Template {
	if !t.conditional {
		return t
	}
	rest := *t
	for edits := rest.decisions(values); len(edits) > 0; edits = rest.decisions(values) {
		rest.file = rest.file.WithText(syntax.Apply(rest.file.Text(), edits))
		rest.source = template.Of(rest.file.File)
		rest.source.Stack = t.source.Stack // It may have no service left.
	}
	rest.findSlots()
	return &rest
}

// decisions returns edits for those conditions that are clear of each other: a
// removal depends on its entry's neighbours.
func (t *Template) decisions(values map[string]string) (edits []syntax.Edit) {
	reached := -1
	var last syntax.Node
	for d, use := range t.source.AllUses() {
		if !t.isCondition(use) {
			continue
		}
		value, known := values[use.Name]
		changed, decision := t.decide(use.Node, !known || t.source.Lookup(use.Name).Satisfies(use.Node.Key(), value))
		if decision.Span = decision.Shift(d.Offset); decision.Start > reached && (!last.Exists() || changed.Parent() != last.Parent() || !follows(changed, last)) {
			edits, reached, last = append(edits, decision), decision.End, changed
		}
	}
	return edits
}

// follows reports whether n is the value or item after another.
func follows(n, earlier syntax.Node) bool {
	if key := n.Key(); key.Exists() {
		n = key
	}
	return n.Previous() == earlier
}

// decide returns the node that one condition changes, and the edit of its document.
// The document is in KYAML, where a value can take a map's place as it stands.
func (t *Template) decide(condition syntax.Node, holds bool) (syntax.Node, syntax.Edit) {
	part := condition.Parent()
	switch then := template.Then(part); {
	case holds && then.Exists() && part.Len() == 2:
		return part, syntax.Edit{Span: part.Span(), Text: then.Span().In(then.Document().Text())}
	case holds:
		return condition, edit.Remove(condition)
	case part.Parent().Exists():
		return part, edit.Remove(part)
	case part.Document() == t.source.Document.Document:
		return part, syntax.Edit{Span: part.Span(), Text: "{parameters: " + t.source.List.Span().In(part.Document().Text()) + "}"}
	}
	return part, syntax.Edit{Span: syntax.Span{End: len(part.Document().Text())}}
}

// excuseUnused lets a required value be missing if all that it fills is left out.
func (b *binding) excuseUnused(whole *Template) {
	before, after := whole.usedNames(), b.template.usedNames()
	b.errors = slices.DeleteFunc(b.errors, func(e ValueError) bool {
		excused := e.Missing && before[e.Name] && !after[e.Name]
		if excused {
			b.values[e.Name] = ""
		}
		return excused
	})
}

// usedNames is false for a condition's parameter, which is needed whatever it leaves out.
func (t *Template) usedNames() map[string]bool {
	used := map[string]bool{}
	for _, use := range t.source.AllUses() {
		if earlier, seen := used[use.Name]; earlier || !seen {
			used[use.Name] = !t.isCondition(use)
		}
	}
	return used
}
