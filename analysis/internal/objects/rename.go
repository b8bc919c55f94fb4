package objects

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// CanBeRenamed reports whether a name is one whose uses are all in the table.
// A label also stands in expressions and affinities, and a port's number is no name.
func (m Mention) CanBeRenamed() bool {
	return !m.Part.IsLabel() && m.Part != Folder && !m.IsVague() && (m.Part != ServicePort || !IsNumber(m.Value))
}

// Rename returns, by file, the edits that give what o names another name. It
// leaves alone what only has the same name, as in another environment. The
// edits are a guess if they reach files that no folder or build ties to the
// declaration. An error is meant for the user.
func (o Occurrence) Rename(ctx context.Context, to string) (edits map[*workspace.File][]syntax.Edit, guessed bool, err error) {
	if rule := o.ruleBrokenBy(to); rule != "" {
		return nil, false, fmt.Errorf("`%s` cannot be the name: %s", to, rule)
	}
	scopes, r := map[string]map[string]bool{}, o.File.Reads().Store().Reader(ctx)
	sees := func(from, other string) bool {
		if _, known := scopes[from]; !known {
			scopes[from] = scopeOf(r, from)
		}
		return from == other || scopes[from][other]
	}
	meet := func(a, b Occurrence) bool { return sees(a.File.Path, b.File.Path) || sees(b.File.Path, a.File.Path) }
	all := namesakes(filesMentioning(ctx, o.File, o.Value), o.Name)
	group, guessed, err := o.group(all, meet)
	if err != nil {
		return nil, false, err
	}
	for _, taken := range namesakes(filesMentioning(ctx, o.File, to), Name{Part: o.Part, Value: to}) {
		if to != o.Value && slices.ContainsFunc(group, func(g Occurrence) bool { return g.clashesWith(taken) && meet(g, taken) }) {
			return nil, false, fmt.Errorf("`%s` is already declared in %s", to, filepath.Base(taken.File.Path))
		}
	}
	edits = map[*workspace.File][]syntax.Edit{}
	for _, member := range group {
		if why := member.obstacle(group); why != "" {
			return nil, false, fmt.Errorf("`%s` cannot be renamed in %s: %s", o.Value, filepath.Base(member.File.Path), why)
		}
		if edit, needed := member.edit(to, group); needed && !slices.Contains(edits[member.File], edit) {
			edits[member.File] = append(edits[member.File], edit)
		}
	}
	return edits, guessed, ctx.Err()
}

// group returns the occurrences that must keep the same name as o.
func (o Occurrence) group(all []Occurrence, meet func(a, b Occurrence) bool) (group []Occurrence, guessed bool, err error) {
	declares := func(other Occurrence) bool { return other.Declares }
	near := linked(o, all, meet)
	far := linked(o, all, func(_, _ Occurrence) bool { return true })
	first := slices.IndexFunc(far, declares)
	if first < 0 {
		return nil, false, fmt.Errorf("`%s` is not declared in this project, so only its uses would be renamed", o.Value)
	}
	// With one declaration, or one and its patches, uses elsewhere can mean no other.
	declared := linked(far[first], all, meet)
	if !slices.ContainsFunc(far, func(f Occurrence) bool { return f.Declares && !f.isAmong(declared) }) {
		return far, len(far) > len(declared), nil
	}
	if !slices.ContainsFunc(near, declares) {
		return nil, false, fmt.Errorf("`%s` is declared in several folders; rename it where it is declared", o.Value)
	}
	return near, false, nil
}

// linked returns the occurrences that a chain of links leads to from one of them.
func linked(from Occurrence, all []Occurrence, meet func(a, b Occurrence) bool) []Occurrence {
	group, rest := []Occurrence{from}, slices.Clone(all)
	for i := 0; i < len(group); i++ {
		rest = slices.DeleteFunc(rest, func(other Occurrence) bool {
			joins := group[i].links(other) && meet(group[i], other)
			if joins {
				group = append(group, other)
			}
			return joins
		})
	}
	return group[1:] // from is among all
}

func (o Occurrence) isAmong(group []Occurrence) bool { return hasNode(group, o.Node) }

func hasNode(group []Occurrence, n syntax.Node) bool {
	return slices.ContainsFunc(group, func(other Occurrence) bool { return other.Node == n })
}

func (o Occurrence) clashesWith(other Occurrence) bool {
	return o.Declares && other.Declares && o.Object.IsLike(other.Object) && (o.Part == Whole || o.Object.Name == other.Object.Name)
}

// ruleBrokenBy says what is wrong with a new name, or returns "".
func (m Mention) ruleBrokenBy(name string) string {
	check, rule := validation.IsDNS1123Subdomain, "use small letters, digits, `-` and `.`"
	switch kind := m.Object.Kind; {
	case m.Part == DataKey:
		check, rule = validation.IsConfigMapKey, "use letters, digits, `-`, `_` and `.`"
	case m.Part == ContainerPort:
		check, rule = validation.IsValidPortName, "use at most 15 small letters, digits and `-`"
	case m.Part != Whole || kind == "Service" || kind == "Namespace":
		check, rule = validation.IsDNS1123Label, "use at most 63 small letters, digits and `-`"
	case strings.HasSuffix(kind, "Role") || strings.HasSuffix(kind, "RoleBinding"):
		check, rule = content.IsPathSegmentName, "leave out `/` and `%`"
	}
	if name == "" || len(check(name)) > 0 {
		return rule
	}
	return ""
}

// obstacle says why an edit here would break something, or returns "".
func (o Occurrence) obstacle(group []Occurrence) string {
	doc := o.Node.Document()
	switch anchor, _ := o.Node.Anchor(); {
	case doc.Root().Get("sops").Get("mac").Exists():
		return "SOPS has signed the file"
	case o.Declares && Around(o.Node).Kind == "SealedSecret":
		return "the name is part of the encryption"
	case anchor != "":
		for n := range doc.Nodes() {
			if n.Kind() == syntax.Alias && n.Target() == o.Node && !hasNode(group, n) {
				return "the anchor `&" + anchor + "` gives it to other fields too"
			}
		}
	}
	return ""
}

func (o Occurrence) edit(to string, group []Occurrence) (edit syntax.Edit, needed bool) {
	n, span := o.Node, o.Span()
	switch isWhole := n.Resolve().Value() == o.Value; {
	case n.Kind() == syntax.Alias && hasNode(group, n.Target()):
		return syntax.Edit{}, false
	case o.Part == DataKey && o.Declares && FieldOf(n) == "files" && !strings.Contains(n.Value(), "="):
		// The key is the name of a file, which stays.
		if span.Start = n.Content().Start + o.Offset; !n.IsPlain() {
			span.Start++
		}
		return syntax.Insert(span.Start, to+"="), true
	case isWhole && span == n.Content().Shift(o.Offset):
		if n.Style() != syntax.Plain && n.Kind() == syntax.Scalar || !scalar.CanBePlain(to) || n.InFlow() && !scalar.CanBeBareKey(to) {
			to = scalar.Quote(to)
		}
	}
	return syntax.Edit{Span: span, Text: to}, true
}
