package lint

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/typing"
	"github.com/kyaml/kyaml/schema"
)

// schemaRules share one validation of each document, which the first one's hook runs.
func schemaRules() []*Rule {
	first := unknownFieldRule
	first.document, first.context = checkSchemas, selectedLabels
	return []*Rule{
		&first, &misplacedFieldRule, &wrongTypeRule, &invalidValueRule, &missingFieldRule, &deprecatedFieldRule,
		&removedAPIRule, &deprecatedAPIRule, &unreleasedAPIRule, &unknownKindRule,
		&mismatchedSelectorRule, &undefinedVolumeRule, &unavailableSchemaRule,
	}
}

// Looking for a near name or a better place costs more than validation, so a
// subject's later problems get neither.
const mostSearches = 200

// An inspection turns the problems of one subject into findings.
type inspection struct {
	*pass
	subject  *typing.Subject
	searches int
	// explained holds the fields that are absent only because they are misspelt
	// or misplaced, and scrambled says that there may be any.
	explained []fieldOf
	scrambled bool
	partial   *bool // once known
}

type fieldOf struct {
	holder syntax.Node
	name   string
}

func checkSchemas(p *pass) {
	subjects := typing.Subjects(p.file, p.doc)
	for i := range subjects {
		in := inspection{pass: p, subject: &subjects[i], searches: mostSearches}
		in.checkSource()
		in.reportProblems(in.subject.Problems())
		if in.subject.Kind.Name != "" {
			in.checkKind()
			in.checkName()
			in.checkWorkload()
		} else {
			in.checkIdentity()
		}
	}
}

func (in *inspection) reportProblems(problems []schema.Problem) {
	if len(problems) == 0 {
		return
	}
	// Missing fields come last, since the other problems may explain them.
	var missing []schema.Problem
	type identity struct {
		fault schema.Fault
		node  schema.Node
		name  string
	}
	seen := map[identity]bool{} // aliases and allOf bring a node more than once
	for _, problem := range problems {
		id := identity{problem.Fault, problem.Node, strings.Join(problem.Names, ",")}
		if seen[id] {
			continue
		}
		seen[id] = true
		switch n := in.doc.Node(int(problem.Node)); problem.Fault {
		case schema.UnknownField:
			in.reportUnknownField(n, problem)
		case schema.Swallowed:
			in.reportSwallowed(n)
		case schema.WrongType:
			in.reportWrongType(n, problem.Schema)
		case schema.NotListed:
			in.reportUnlisted(n, problem.Schema)
		case schema.InvalidValue:
			in.reportInvalid(n, problem)
		case schema.Deprecated:
			in.reportDeprecatedField(n, problem.Detail)
		case schema.TooComplex:
			in.reportTooComplex()
		case schema.MissingField:
			missing = append(missing, problem)
		}
	}
	if len(missing) > 0 && !in.isPartial() {
		for _, problem := range missing {
			in.reportMissing(in.doc.Node(int(problem.Node)), problem)
		}
	}
}

// maySearch spends one of the subject's searches.
func (in *inspection) maySearch() bool { return in.maySearchAmong(0) }

// maySearchAmong spends more for a search through many names.
func (in *inspection) maySearchAmong(names int) bool {
	allowed := in.searches > 0
	in.searches -= 1 + names/200
	return allowed
}

// isEnvelope reports whether the subject is a List or a Template.
func (in *inspection) isEnvelope() bool {
	envelope, _ := schema.Envelope(in.subject.Kind)
	return envelope != nil && in.subject.Choice.Schema == nil
}

// isPartial reports whether the subject is merged into something else before it
// is used. It may look at the disk.
func (in *inspection) isPartial() bool {
	if in.partial == nil {
		in.partial = new(in.looksPartial())
	}
	return *in.partial
}

func (in *inspection) looksPartial() bool {
	if in.subject.Choice.Overlay || in.subject.Node.Get("$patch").Exists() {
		return true
	}
	words := strings.FieldsFunc(strings.ToLower(filepath.Base(in.file.Path)), func(r rune) bool { return r == '.' || r == '-' || r == '_' })
	return in.subject.Kind.Name != "" && (slices.Contains(words, "patch") || in.file.IsKustomizePatch())
}

// label names a value in a message: `replicas`, or `ports[1]`.
func label(n syntax.Node) string {
	switch parent := n.Parent(); {
	case n.IsKey():
		return "The key " + code(n.Resolve().Value())
	case !parent.Exists():
		return "The document"
	case parent.Kind() == syntax.Map:
		return code(n.Key().Resolve().Value())
	}
	return code(shortPath(n))
}

// shortPath keeps the last steps of a node's path.
func shortPath(n syntax.Node) string {
	const longest = 56
	path := n.Path()
	for len(path) > longest {
		_, rest, found := strings.Cut(path, ".")
		if !found {
			break
		}
		path = rest
	}
	return path
}

// mark returns what to underline for a value: itself, or for a collection or an
// empty value its key, its first key or its dash.
func mark(n syntax.Node) syntax.Span {
	switch {
	case !n.IsCollection() && !n.IsEmpty():
		return head(n)
	case n.Key().Exists():
		return head(n.Key())
	case n.Kind() == syntax.Map && n.First().Exists():
		return head(n.First())
	case n.IsEmpty() && n.Indicator() >= 0:
		return syntax.Span{Start: n.Indicator(), End: n.Indicator() + 1}
	}
	start := n.Content().Start
	return syntax.Span{Start: start, End: min(start+1, n.Content().End)}
}
