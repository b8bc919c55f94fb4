package lint

import (
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/fragment"
	"github.com/kyaml/kyaml/analysis/internal/role"
	"github.com/kyaml/kyaml/analysis/internal/schemas"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/spell"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/typing"
	"github.com/kyaml/kyaml/schema"
)

var unknownFieldRule = Rule{
	Name:     "unknown-field",
	Severity: Error,
	Summary:  "A map has a key that its schema does not allow.",
	Doc: "The API server refuses the object, or with validation off drops the field without a word. Where a field of\n" +
		"nearly that name exists, the fix writes it. Where the key is a field with a no-break space beside it, or one that\n" +
		"has run into its value for want of a colon, the finding says that.\n\n" +
		"It is information where the CRD may be an old copy: one from another part of the project, which has several\n" +
		"releases of it or keeps it among examples or tests. The `crds` setting names the one to trust.",
	Bad:      "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop\n  lables: {}\n",
	Good:     "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop\n  labels: {}\n",
	needs:    knownParent | knownSchema,
	problems: problemHooks{schema.UnknownField: (*inspection).reportUnknownField},
}

func (in *inspection) reportUnknownField(key syntax.Node, problem schema.Problem) {
	name, holder := problem.Names[0], key.Parent()
	if name == "sops" && holder == in.subject.Node && holder.After(key).Get("mac").Exists() {
		return // decryption removes it
	}
	if in.subject.Choice.Source == schemas.KustomizationSource && slices.ContainsFunc(problem.Schema.FieldNames(), func(field string) bool { return strings.EqualFold(field, name) }) {
		return // Kustomize reads its own fields in any letter case
	}
	if value := holder.After(key); in.role.Name == role.Patch && !value.IsEmpty() && in.subject.TypeOf(value) == schema.Null {
		return // it removes the field
	}
	in.scrambled = true
	f := Finding{Span: head(key), Message: "Unknown field " + code(name)}
	if in.isEnvelope() {
		f.Severity = Warning // only its objects reach the server
	}
	if in.searches <= 0 || !in.maySearchAmong(holder.Len()) {
		in.report(f)
		return
	}
	if in.reportMistypedKey(f, key, problem.Schema) {
		return
	}
	if holder.Parent().Exists() {
		f.Message += " in " + code(shortPath(holder))
	}
	absent := slices.DeleteFunc(problem.Schema.FieldNames(), func(name string) bool { return holder.Get(name).Exists() })
	near, isMisspelt := spell.Nearest(name, absent)
	if !isMisspelt && in.reportCommonMistake(f, key, problem.Schema) {
		return
	}
	free, followsFreeMap := in.freeMapBefore(key, problem.Schema)
	best, hasTarget := in.findMoveTarget(key)
	if followsFreeMap && free.holder.IsEmpty() && !isMisspelt && (!hasTarget || !best.isAdjacent()) {
		best, hasTarget = free, true
	}
	switch {
	case hasTarget && (!isMisspelt || best.isAdjacent()):
		in.reportMisplaced(key, best, Error)
		return
	case isMisspelt:
		in.explained = append(in.explained, fieldOf{holder, near})
		f.Message += ": did you mean " + code(near) + "?"
		f.Fixes = []Fix{respellFix(key, near).preferred()}
	case followsFreeMap:
		f.Fixes = in.moveFixes(key, free, "into "+label(free.holder))
	default:
		in.doubtDefinition(&f, key)
	}
	in.report(f)
}

// doubtDefinition lowers a finding on a field that a later release of the subject's CRD may have.
func (in *inspection) doubtDefinition(f *Finding, key syntax.Node) {
	d, holder := in.subject.Definition, key.Parent()
	if d == nil || holder == in.subject.Node || holder == in.subject.Node.Get("metadata") {
		return
	}
	if way := schemas.DoubtfulCRD(in.file.Reads(), in.file.Path, d); way != "" {
		f.Severity = Information
		f.Message += ", by " + way + ", which may be older than the cluster's CRD: name the right one in the `crds` setting"
	}
}

// renamedFields holds, by type, the fields that a move to a stable API leaves behind.
var renamedFields = map[[2]string]string{
	{"IngressSpec", "backend"}:                           "defaultBackend",
	{"IngressBackend", "serviceName"}:                    "service.name",
	{"IngressBackend", "servicePort"}:                    "service.port.number",
	{"ResourceMetricSource", "targetAverageUtilization"}: "target.averageUtilization",
	{"ResourceMetricSource", "targetAverageValue"}:       "target.averageValue",
}

// reportCommonMistake completes and reports the finding if the key is one of the
// usual mistakes that are neither a misspelling nor a wrong indent.
func (in *inspection) reportCommonMistake(f Finding, key syntax.Node, place *schema.Schema) bool {
	holder := key.Parent()
	if renamed := renamedFields[[2]string{place.TypeName(), key.Value()}]; renamed != "" {
		first, _, _ := strings.Cut(renamed, ".")
		in.explained = append(in.explained, fieldOf{holder, first})
		f.Message += ": in this `apiVersion` it is " + code(renamed)
	} else if f.Fixes = in.nameAndValueFixes(key, place); f.Fixes != nil {
		in.explained = append(in.explained, fieldOf{holder, "name"})
		f.Message += ": an item here has a `name` and a `value`"
	} else if in.holdsBareLabels(holder, place) {
		if key != holder.First() {
			return true
		}
		f.Message += ": a selector's labels go under `matchLabels`"
		f.Fixes = in.matchLabelsFixes(holder)
	} else {
		return false
	}
	in.report(f)
	return true
}

// holdsBareLabels recognises a label selector that is written like a Service's.
func (in *inspection) holdsBareLabels(selector syntax.Node, place *schema.Schema) bool {
	if !place.Names("matchLabels") {
		return false
	}
	for key, value := range selector.Entries() {
		if place.Names(key.Value()) || value.Kind() != syntax.Scalar || value.IsEmpty() || typing.At(in.file, selector.Parent()).Names(key.Value()) {
			return false
		}
	}
	return true
}

func (p *pass) matchLabelsFixes(selector syntax.Node) []Fix {
	if hasActions(p.doc) || selector.IsBarePair() {
		return nil
	}
	labels := fragment.Source(selector.Content(), selector)
	if selector.Style() == syntax.Block {
		labels = fragment.Entries(selector.Content(), selector)
	}
	return p.rewriteFixes("Put the labels under `matchLabels`", selector, fragment.MapOf("matchLabels", labels))
}

// respellFix writes another string in a scalar's place, quoted if that was.
func respellFix(n syntax.Node, text string) Fix {
	written := text
	if !n.IsPlain() || !scalar.CanBePlain(text) || n.InFlow() && !scalar.CanBeBareKey(text) {
		written = scalar.Quote(text)
	}
	return replaceFix("Write "+code(text), n.Content(), written)
}
