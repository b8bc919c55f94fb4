package schema

import (
	"cmp"
	"slices"
	"sync"

	"github.com/kyaml/kyaml/schema/internal/builtin"
	"github.com/kyaml/kyaml/schema/internal/verdict"
)

// Judge returns the problems for which the API server of a release refuses to
// create an object. They are those of [Schema.Validate] and, if the schema is
// that of a built-in or a custom kind, those of the kind's own rules.
func (s *Schema) Judge(tree Tree, n Node, release Release) []Problem {
	if s == nil || s.builtin == nil && s.custom == nil || tree.Type(n) != Object {
		return s.Validate(tree, n)
	}
	from := sources.Get().(*source)
	from.tree = tree
	if partial, ok := tree.(partialTree); ok && partial.IsPartial() {
		from.partial = partial
	}
	// Aliases may bring a value to many places, but not to any number.
	object := verdict.New(from, int32(n), verdict.Map, baseSteps+4*tree.Size())
	defer func() {
		object.Close()
		*from = source{}
		sources.Put(from)
	}()
	object.Release = int(release)
	if s.custom != nil {
		s.custom.Shape.Complete(object.Root())
	}
	problems := s.Validate(objectTree{object, from}, 0)
	for i := range problems {
		blame(object, &problems[i])
	}
	if s.custom != nil {
		s.custom.Check(object.Root())
	} else {
		builtin.Check(object.Root(), s.builtin)
	}
	for _, f := range object.Findings {
		problems = append(problems, s.problemOf(f))
	}
	if object.Exhausted && !slices.ContainsFunc(problems, func(p Problem) bool { return p.Fault == TooComplex }) {
		problems = append(problems, Problem{Fault: TooComplex, Node: n})
	}
	return problems
}

// blame keeps the rules from a value that has a problem, and gives the problem the tree's own node.
func blame(object *verdict.Object, p *Problem) {
	isKey := p.Node < 0
	v := object.At(int32(max(p.Node, ^p.Node)))
	switch {
	case p.Fault == MissingField:
		v.BlameAbsence(p.Names[0])
	case p.Fault >= Swallowed:
	case isKey:
		v.BlameKey()
	default:
		v.Blame()
	}
	p.Node = Node(v.Node(isKey))
}

func (s *Schema) problemOf(f verdict.Finding) Problem {
	faults := [...]Fault{
		verdict.Invalid: InvalidValue, verdict.Unlisted: NotListed, verdict.Missing: MissingField,
		verdict.Conflict: Conflict, verdict.Duplicate: Duplicate, verdict.Failed: FailedRule, verdict.Skipped: TooComplex,
	}
	p := Problem{
		Fault: faults[f.Fault], Node: Node(f.At.Node(f.OnKey)), Schema: s.placeOf(f.At),
		Detail: f.Detail, Meant: f.Meant, Incomplete: f.Incomplete,
	}
	for _, ground := range f.Grounds {
		p.Grounds = append(p.Grounds, Node(ground.Node(false)))
	}
	switch f.Fault {
	case verdict.Missing:
		p.Names = f.Names
	case verdict.Unlisted:
		p.Schema = &Schema{}
		for _, name := range f.Names {
			p.Schema.enum = append(p.Schema.enum, name)
		}
	case verdict.Invalid:
		p.Schema = anything // its format is not at fault
	}
	return p
}

func (s *Schema) placeOf(v verdict.Value) *Schema {
	switch {
	case v.ID() == 0:
		return s
	case v.Parent().Peek() == verdict.List:
		return cmp.Or(s.placeOf(v.Parent()).Item(0), anything)
	}
	return cmp.Or(s.placeOf(v.Parent()).Field(v.Name()), anything)
}

var typesOfKind = [...]Types{
	verdict.Unknown: Any, verdict.Null: Null, verdict.String: String, verdict.Integer: Integer,
	verdict.Float: Float, verdict.Boolean: Boolean, verdict.Map: Object, verdict.List: Array,
}

var kindOfTypes = [Any + 1]verdict.Type{
	Null: verdict.Null, String: verdict.String, Integer: verdict.Integer,
	Float: verdict.Float, Boolean: verdict.Boolean, Object: verdict.Map, Array: verdict.List,
}

// A partialTree knows maps that have been judged before, and had no problem.
type partialTree interface {
	IsPartial() bool
	Skips(Node) bool
	DigestOf(Node) uint64
}

// A source feeds a tree to an object.
type source struct {
	tree    Tree
	partial partialTree // may be nil
	scratch [16]Child
}

var sources = sync.Pool{New: func() any { return new(source) }}

func (s *source) AddChildren(o *verdict.Object, node int32) {
	for _, child := range s.tree.AppendChildren(s.scratch[:0], Node(node)) {
		kind := verdict.Map
		if s.partial == nil || !s.partial.Skips(child.Value) {
			kind = kindOfTypes[s.tree.Type(child.Value)]
		}
		o.Add(child.Name, int32(child.Key), int32(child.Value), kind)
	}
}

func (s *source) Skipped(node int32) (digest uint64, skipped bool) {
	if s.partial == nil || !s.partial.Skips(Node(node)) {
		return 0, false
	}
	return s.partial.DigestOf(Node(node)), true
}

func (s *source) IsVague(node int32) bool   { return s.tree.IsVague(Node(node)) }
func (s *source) Text(node int32) string    { return s.tree.Text(Node(node)) }
func (s *source) Number(node int32) float64 { return s.tree.Number(Node(node)) }
func (s *source) Bool(node int32) bool      { return s.tree.Bool(Node(node)) }

// An objectTree shows the validator an object with its defaults, so that the tree
// is read once for it and the rules. A key's node is the complement of its value's.
type objectTree struct {
	object *verdict.Object
	from   *source
}

func (t objectTree) at(n Node) verdict.Value { return t.object.At(int32(max(n, ^n))) }

func (t objectTree) Size() int             { return t.from.tree.Size() }
func (t objectTree) Type(n Node) Types     { return typesOfKind[t.at(n).Peek()] }
func (t objectTree) IsVague(n Node) bool   { return t.at(n).IsVague() }
func (t objectTree) Text(n Node) string    { return t.at(n).RawText() }
func (t objectTree) Number(n Node) float64 { return t.at(n).RawNumber() }
func (t objectTree) Bool(n Node) bool      { return t.at(n).RawBool() }

func (t objectTree) AppendChildren(dst []Child, n Node) []Child {
	for id, end := t.at(n).Span(); id < end; id++ {
		if child := t.object.At(id); t.from.partial == nil || !t.from.partial.Skips(Node(child.Node(false))) {
			dst = append(dst, Child{child.Name(), ^Node(id), Node(id)})
		}
	}
	return dst
}
