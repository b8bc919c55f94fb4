package kustomize

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/build"
	"github.com/kyaml/kyaml/analysis/internal/layers"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// Builder is the [build.Builder] for kustomizations, and for the folders that Flux and Argo CD deploy.
type Builder struct{}

var (
	plans = store.Query[build.Target, *layers.Plan]{Compute: func(r *store.Reader, t build.Target) *layers.Plan {
		p := projectOf(r, t.Path)
		return layers.Load(p, t.Path, deliveryOf(p, t))
	}}
	results = store.Query[build.Target, *Result]{Compute: func(r *store.Reader, t build.Target) *Result {
		plan := kept(r, &plans, t)
		result, err := Build(r.Context(), projectOf(r, t.Path), plan)
		if err != nil {
			result = failed()
		}
		result.plan = plan
		return result
	}}
)

// kept stores a value only in a server. A command asks once for each of what may be thousands of builds.
func kept[V any](r *store.Reader, q *store.Query[build.Target, *V], t build.Target) *V {
	if r.Live() {
		if value := q.Get(r, t); value != nil {
			return value
		}
	}
	return q.Compute(r, t)
}

// Objects implements [build.Builder].
func (Builder) Objects(r *store.Reader, t build.Target) (build.Output, []build.Fault) {
	result := kept(r, &results, t)
	var faults []build.Fault
	for _, f := range result.Faults {
		if f.Rule != layers.UnmatchedEntry && f.Rule != layers.OutsideFolder {
			fault := faultOf(r, f)
			if fault.Severity = build.Error; f.Rule == layers.UnreadInput {
				fault.Severity = build.Information
			}
			faults = append(faults, fault)
		}
	}
	// What stops a build is not to be lost among the parts that it would have gone on without.
	if slices.ContainsFunc(faults, func(f build.Fault) bool { return f.Severity == build.Error }) {
		faults = slices.DeleteFunc(faults, func(f build.Fault) bool { return f.Severity != build.Error })
	}
	return result.output(), faults
}

func (result *Result) output() build.Output {
	if result.Failed {
		return build.Output{Open: result.plan.Open}
	}
	out := build.Output{Open: result.plan.Open, Origin: func(span syntax.Span) (places []build.Place) {
		for _, origin := range result.origins(span, "") {
			if place := origin.Place(); !slices.Contains(places, place) {
				places = append(places, place)
			}
		}
		return places
	}}
	out.Text = result.Output.Text()
	return out
}

// at returns the built node that a span starts with, and its object.
func (result *Result) at(span syntax.Span) (syntax.Node, *layers.Object) {
	d := result.Output.DocumentAt(span.Start)
	if d.Index >= len(result.Objects) {
		return syntax.Node{}, nil
	}
	return d.NodeBefore(span.Start - d.Offset), result.Objects[d.Index]
}

// origins finds the sources of a span. A fault about what a map lacks is marked on
// the map's key, or for an item on its first key, so lacking holds its message.
func (result *Result) origins(span syntax.Span, lacking string) []layers.Origin {
	n, object := result.at(span)
	if object == nil || !n.Exists() {
		return nil
	}
	if holder := n.Parent(); lacking != "" && n.IsKey() {
		value := holder.After(n)
		if n == holder.First() && !holder.Key().Exists() && (value.Kind() != syntax.Map || !strings.Contains(lacking, "`"+n.Value()+"`")) {
			n = holder
		} else if value.IsCollection() {
			n = value
		}
	}
	return object.Origins(n.Document().Root(), n)
}

// Check implements [build.Builder].
func (Builder) Check(r *store.Reader, t build.Target, judge build.Judge) (faults []build.Fault) {
	result := kept(r, &results, t)
	for _, f := range slices.Concat(result.Faults, refusalsBelow(r, result.plan, map[string]bool{})) {
		if !f.Linted {
			faults = append(faults, faultOf(r, f))
		}
	}
	faults = append(faults, result.checkLoosePatches(r, t.Path, judge)...)
	// A Component that nothing uses gives no finished objects.
	if result.Failed || result.plan.Root.IsComponent() {
		return faults
	}
	out := result.output()
	found := judge(r, t.Path, out)
	faults = append(faults, result.missingVersions(found)...)
	scrambled := map[*layers.Object]bool{}
	for _, f := range found {
		if _, object := result.at(f.Span); f.Rule == "unknown-field" || f.Rule == "misplaced-field" {
			scrambled[object] = true
		}
	}
	for _, f := range found {
		// What seems to be missing may be the field that is misspelt or misplaced.
		_, object := result.at(f.Span)
		if object == nil || object.Unsure || result.Unsure[object] || f.Incomplete && scrambled[object] {
			continue
		}
		// Kustomize lets an object through twice only in two versions, as an operator's samples have it.
		if group, _ := object.ID().GroupVersion(); f.Rule == "duplicate-object" && strings.Contains(group, ".") && !strings.HasSuffix(group, ".k8s.io") {
			f.Severity = max(f.Severity, build.Information)
		}
		if traced, ok := result.trace(r, out, f); ok {
			faults = append(faults, traced)
		}
	}
	return faults
}

// refusalsBelow runs the bases of a build that cannot start, and returns what Kustomize refuses in them whatever uses them.
func refusalsBelow(r *store.Reader, plan *layers.Plan, seen map[string]bool) (faults []*layers.Fault) {
	if !plan.Broken || plan.Root == nil {
		return nil
	}
	for _, step := range plan.Root.Steps {
		if step.Child == nil || seen[step.Child.Dir] {
			continue
		}
		seen[step.Child.Dir] = true
		base := kept(r, &results, folderTarget(step.Child.Dir))
		faults = append(faults, refusalsBelow(r, base.plan, seen)...)
		for _, f := range base.Faults {
			// Vars are settled last, by the outermost kustomization.
			isVar := slices.ContainsFunc(base.plan.Vars, func(v *layers.Step) bool {
				return v.Node.Path() == f.Path && v.Node.PlaceOf(v.Node.Span()).Holds(f.Start)
			})
			if f.Rule != layers.UnreadInput && !isVar && !slices.Contains(base.plan.Faults, f) {
				faults = append(faults, f)
			}
		}
	}
	return faults
}

// missingVersions finds the objects that Kustomize passes on with no apiVersion, and that no rule has a word for.
func (result *Result) missingVersions(found []build.Fault) (faults []build.Fault) {
	for i, o := range result.Objects {
		d := result.Output.Document(i)
		if o == nil || o.Unsure || d.Root().Get("apiVersion").Value() != "" || slices.ContainsFunc(found, func(f build.Fault) bool { return d.Span().Holds(f.Start) }) {
			continue
		}
		lack := layers.LacksField(o.Source, "apiVersion", "A Kubernetes object needs the field `apiVersion`")
		faults = append(faults, build.Fault{Place: lack.Place, Rule: "missing-field", Message: lack.Message})
	}
	return faults
}

func (result *Result) trace(r *store.Reader, out build.Output, f build.Fault) (build.Fault, bool) {
	lacking := ""
	if f.Incomplete {
		lacking = f.Message
	}
	origins, others := result.origins(f.Span, lacking), out.Origin
	out.Origin = func(span syntax.Span) (places []build.Place) {
		if span != f.Span {
			return others(span)
		}
		for _, origin := range origins {
			places = append(places, origin.Place())
		}
		return slices.Compact(places)
	}
	traced, ok := out.Trace(r, f)
	if !ok || !origins[0].Same {
		return traced, ok
	}
	// The output has quotes where the source may have none.
	if len(traced.Fixes) == 0 && len(f.Fixes) > 0 && len(f.Fixes[0].Edits) == 1 && f.Fixes[0].Edits[0].Span == f.Span && origins[0].Kind() == syntax.Scalar {
		if word, err := strconv.Unquote(f.Fixes[0].Edits[0].Text); err == nil && strconv.Quote(origins[0].Value()) == f.In(out.Text) {
			traced.Fixes = respell(r, traced.Place, word)
		}
	}
	built, _ := result.at(f.Span)
	if last := origins[0]; len(origins) > 1 && !built.IsPlain() && layers.IsBareNonString(last.Node.Node) && !origins[len(origins)-1].IsPlain() {
		traced.Message += ". Kustomize keeps the quotes of the value that a patch replaces, so take them off there"
		traced.Fixes = nil
	}
	return traced, true
}

// checkLoosePatches judges the inline patches that reach no finished object, by their own text.
func (result *Result) checkLoosePatches(r *store.Reader, dir string, judge build.Judge) (faults []build.Fault) {
	for step := range result.plan.Patches() {
		patch, kind := step.Node, step.Entry.Field("target", "kind").Value()
		isJudged := !result.Failed && slices.ContainsFunc(step.Objects, func(o *layers.Object) bool { return !o.Unsure && !result.Unsure[o] })
		if !patch.Host().Exists() || isJudged || patch.Get("op").Exists() || kind != "" && kind != layers.IDOf(patch).Kind {
			continue
		}
		for _, f := range judge(r, dir, build.Output{Text: patch.Document().Text(), Open: true}) {
			isDirective := strings.HasPrefix(strings.Trim(f.In(patch.Document().Text()), `"'`), "$")
			if !isDirective && (f.Rule == "unknown-field" || f.Rule == "misplaced-field" || f.Rule == "wrong-type") {
				faults = append(faults, build.Fault{Place: patch.PlaceOf(f.Span), Rule: f.Rule, Severity: f.Severity, Message: f.Message})
			}
		}
	}
	return faults
}

func faultOf(r *store.Reader, f *layers.Fault) build.Fault {
	fault := build.Fault{Place: f.Place, Rule: f.Rule, Message: f.Message, Related: f.Related, InAllBuilds: f.Shared, Fixes: respell(r, f.Place, f.Near)}
	if f.Mild {
		fault.Severity = build.Information
	}
	return fault
}

// respell returns the fix that puts a word in the place of a scalar, inside any quotes that it has.
func respell(r *store.Reader, at build.Place, word string) []build.Fix {
	if word == "" || at.Len() == 0 || strings.ContainsAny(word, "\"'\\,[]{}") {
		return nil
	}
	text := build.SourceText(r, at.Path)
	if at.End > len(text) {
		return nil
	}
	old := at.In(text)
	start := strings.IndexFunc(old, func(c rune) bool { return !strings.ContainsRune(`\"'`, c) })
	if start < 0 || start == 0 && !scalar.CanBePlain(word) {
		return nil
	}
	span := syntax.Span{Start: at.Start + start, End: at.Start + len(strings.TrimRight(old, `\"'`))}
	return []build.Fix{{Title: "Write " + layers.Code(word), Edits: []syntax.Edit{{Span: span, Text: word}}}}
}
