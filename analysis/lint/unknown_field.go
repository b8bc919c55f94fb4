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
	if holder.Parent().Exists() && in.searches > 0 {
		f.Message += " in " + code(shortPath(holder))
	}
	if in.maySearch() {
		absent := slices.DeleteFunc(problem.Schema.FieldNames(), func(name string) bool { return holder.Get(name).Exists() })
		near, isMisspelt := spell.Nearest(name, absent)
		if home, found := in.findHome(key); found && (!isMisspelt || home.isNext()) {
			in.reportMisplaced(key, home, Error)
			return
		}
		if isMisspelt {
			in.explained = append(in.explained, fieldOf{holder, near})
			f.Message += ": did you mean " + code(near) + "?"
			f.Fixes = []Fix{respellFix(key, near).preferred()}
		}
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
