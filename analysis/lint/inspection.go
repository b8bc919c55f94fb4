package lint

import (
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/typing"
	"github.com/kyaml/kyaml/schema"
)

// Looking for a near name or a better place costs more than validation, so a
// subject's later problems get neither.
const mostSearches = 200

// An inspection is a pass over one subject: a value with a schema of its own.
type inspection struct {
	*pass
	subject  *typing.Subject
	searches int
	// explained holds the fields that are absent only because they are misspelt
	// or misplaced, and scrambled says that there may be any.
	explained []fieldOf
	scrambled bool
	problems  []schema.Problem
	// needs is what the problem at hand adds to its rule's needs.
	needs   facts
	repeats map[syntax.Node]bool // the items that have been reported as copies

	template      syntax.Node // see podTemplate
	knowsTemplate bool
}

type fieldOf struct {
	holder syntax.Node
	name   string
}

// inspectSubjects validates each subject once, for the problem and object hooks of all rules.
// It takes the memory for the first inspection.
func inspectSubjects(p *pass, subjects []typing.Subject, in *inspection) {
	for i := range subjects {
		if i > 0 {
			in = new(inspection) // the last one's fixes may refer to it
		}
		*in = inspection{pass: p, subject: &subjects[i], searches: mostSearches}
		in.run()
	}
}

func (in *inspection) run() {
	p := in.pass
	in.problems = distinct(in.subject.Problems())
	for _, problem := range in.problems {
		in.addToPlan(problem)
		if in.needs = 0; problem.Incomplete {
			in.needs = allFields
		}
		if problem.Incomplete && in.scrambled || in.spansBranches(problem) {
			continue
		}
		for _, rule := range rulesWith.problems {
			if hook := rule.problems[problem.Fault]; hook != nil && p.enter(rule) {
				hook(in, p.doc.Node(int(problem.Node)), problem)
			}
		}
	}
	in.needs = 0
	for _, rule := range rulesWith.object {
		if p.enter(rule) {
			rule.object(in)
		}
	}
}

// addToPlan keeps the maps around a problem from being taken for clean.
func (in *inspection) addToPlan(problem schema.Problem) {
	const mostProblems = 1000 // past some number, validation leaves some out
	switch {
	case in.plan == nil:
	case problem.Fault == schema.TooComplex || len(in.problems) > mostProblems:
		in.plan.Abandon(in.subject.Node)
	default:
		in.faults = append(in.faults, in.doc.Node(int(problem.Node)).Span().Start)
	}
}

// spansBranches reports whether a problem rests on values that Helm may never print together.
func (in *inspection) spansBranches(problem schema.Problem) bool {
	n := in.doc.Node(int(problem.Node))
	return slices.ContainsFunc(problem.Grounds, func(id schema.Node) bool {
		ground := in.doc.Node(int(id))
		return !ground.SameBranch(n) && !encloses(ground, n)
	})
}

// hasProblemIn reports whether validation found fault with a value or a part of it.
func (in *inspection) hasProblemIn(n syntax.Node) bool {
	return n.Exists() && slices.ContainsFunc(in.problems, func(p schema.Problem) bool {
		return p.Fault != schema.Deprecated && p.Fault != schema.Swallowed && encloses(n, in.doc.Node(int(p.Node)))
	})
}

func encloses(outer, n syntax.Node) bool {
	return outer.ID() <= n.ID() && n.ID() < outer.ID()+outer.Size()
}

// distinct drops the repeats that aliases and allOf bring. It puts missing fields
// last, since the other problems may explain them.
func distinct(problems []schema.Problem) []schema.Problem {
	type identity struct {
		fault schema.Fault
		node  schema.Node
		name  string
	}
	var missing []schema.Problem
	seen := map[identity]bool{}
	others := slices.DeleteFunc(problems, func(problem schema.Problem) bool {
		id := identity{problem.Fault, problem.Node, strings.Join(problem.Names, ",")}
		repeated := seen[id]
		if seen[id] = true; problem.Fault == schema.MissingField && !repeated {
			missing = append(missing, problem)
		}
		return repeated || problem.Fault == schema.MissingField
	})
	return append(others, missing...)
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
