package lint

import (
	"slices"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/spell"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/schema"
)

var unknownFieldRule = Rule{
	Name:     "unknown-field",
	Severity: Error,
	Summary:  "A map has a key that its schema does not allow.",
	Doc: "The API server refuses the object, or with validation off drops the field without a word. Where a field of\n" +
		"nearly that name exists, the fix writes it.",
	Bad:  "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop\n  lables: {}\n",
	Good: "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop\n  labels: {}\n",
}

func (in *inspection) reportUnknownField(key syntax.Node, problem schema.Problem) {
	in.scrambled = true
	name, holder := problem.Names[0], key.Parent()
	f := Finding{Rule: "unknown-field", Span: head(key), Message: "Unknown field " + code(name)}
	if in.isEnvelope() {
		f.Severity = Warning // only its objects reach the server
	}
	if in.searches <= 0 || !in.maySearchAmong(holder.Len()) {
		in.report(f)
		return
	}
	if holder.Parent().Exists() {
		f.Message += " in " + code(shortPath(holder))
	}
	absent := slices.DeleteFunc(problem.Schema.FieldNames(), func(name string) bool { return holder.Get(name).Exists() })
	near, isMisspelt := spell.Nearest(name, absent)
	free, followsFreeMap := in.freeMapBefore(key, problem.Schema)
	best, hasHome := in.findHome(key)
	if followsFreeMap && free.holder.IsEmpty() && !isMisspelt && (!hasHome || !best.isNext()) {
		best, hasHome = free, true
	}
	switch {
	case hasHome && (!isMisspelt || best.isNext()):
		in.reportMisplaced(key, best, Error)
		return
	case isMisspelt:
		in.explained = append(in.explained, fieldOf{holder, near})
		f.Message += ": did you mean " + code(near) + "?"
		f.Fixes = []Fix{respellFix(key, near).preferred()}
	case followsFreeMap:
		f.Fixes = moveFixes(key, free, "into "+label(free.holder))
	}
	in.report(f)
}

// respellFix writes another string in a scalar's place, quoted if that was.
func respellFix(n syntax.Node, text string) Fix {
	written := text
	if !n.IsPlain() || !scalar.CanBePlain(text) || n.InFlow() && !scalar.CanBeBareKey(text) {
		written = scalar.Quote(text)
	}
	return replaceFix("Write "+code(text), n.Content(), written)
}
