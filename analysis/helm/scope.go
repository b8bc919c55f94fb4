package helm

import (
	"slices"
	"strings"
)

// A Path leads from a template's root object to a value, as Values, image, tag
// does. It is nil where the value is not known.
type Path []string

// Each is the step of a [Path] into every item of a list or a map.
const Each = "[]"

// These bound the work on nesting and variables that no real chart reaches.
const (
	maxSteps = 64
	maxChain = 256
)

// String returns the path as a template writes it.
func (p Path) String() string {
	return strings.ReplaceAll("."+strings.Join(p, "."), "."+Each, Each)
}

// InValues reports whether the path is .Values or lies below it.
func (p Path) InValues() bool { return len(p) > 0 && p[0] == "Values" }

// To returns the path of a field of p. An unknown object with a field such as
// Values or Release is taken for the root, which charts pass around under many names.
func (p Path) To(field string) Path {
	if p == nil && IsRootField(field) {
		return Path{field}
	}
	if field == "AsMap" && len(p) == 1 && p.InValues() {
		return p // the same values, in the type that dig asks for
	}
	if p == nil || len(p) == maxSteps {
		return nil
	}
	return append(slices.Clip(p), field)
}

func (p Path) toKey(key *Expr) Path {
	if name, isName := key.Literal(); isName {
		return p.To(name)
	}
	return p.To(Each)
}

// A scope is what the dot and the variables stand for.
type scope struct {
	dot, root   Path
	variables   *Binding
	typeTested  bool // a condition around it asks for some value's type
	comparisons *comparison
}

// A comparison is one of a value with a string, in a condition.
type comparison struct {
	path Path
	text string
	next *comparison
}

// A Binding is a variable.
type Binding struct {
	Name
	By   *Statement
	Path Path
	next *Binding
}

// Variables lists the variables that s can use, the nearest first.
func (s *Statement) Variables() []*Binding {
	var all []*Binding
	for b, steps := s.scope.variables, 0; b != nil && steps < maxChain; b, steps = b.next, steps+1 {
		if !slices.ContainsFunc(all, func(nearer *Binding) bool { return nearer.Text == b.Text }) {
			all = append(all, b)
		}
	}
	return all
}

// Variable returns the variable that a name, with its $, means in s, or nil.
func (s *Statement) Variable(name string) *Binding {
	for b, steps := s.scope.variables, 0; b != nil && steps < maxChain; b, steps = b.next, steps+1 {
		if b.Text == name {
			return b
		}
	}
	return nil
}

// bind returns the scope after s, whose last target gets the value at path.
func (s *Statement) bind(path Path) scope {
	after := s.scope
	for i, name := range s.Targets {
		if !s.Declares {
			if b := s.Variable(name.Text); b != nil {
				b.Path = nil // it now depends on which branches run
			}
			continue
		}
		after.variables = &Binding{Name: name, By: s, next: after.variables}
		if i == len(s.Targets)-1 {
			after.variables.Path = path
		}
	}
	return after
}

// enter returns the scope in the body that s opens, and the one in its else.
func (s *Statement) enter() (body, otherwise scope) {
	word, path := s.lastKeyword(), s.PathOf(s.Expr)
	switch word {
	case "define", "block":
		return scope{}, scope{}
	case "range":
		path = path.To(Each)
	}
	otherwise = s.bind(path)
	for e := range s.Expr.All() {
		otherwise.typeTested = otherwise.typeTested || slices.Contains([]string{"kindIs", "kindOf", "typeIs", "typeIsLike", "typeOf"}, e.Calls())
		if (e.Calls() == "eq" || e.Calls() == "ne") && len(e.Args) == 2 {
			for i, argument := range e.Args {
				if text, isString := argument.Literal(); isString {
					otherwise.comparisons = &comparison{s.PathOf(e.Args[1-i]), text, otherwise.comparisons}
				}
			}
		}
	}
	if body = otherwise; word == "range" || word == "with" {
		body.dot = path
	}
	return body, otherwise
}

// PathOf returns the value that an expression of s stands for.
func (s *Statement) PathOf(e *Expr) Path {
	if e == nil || e.Kind != Function && e.Kind != Group && len(e.Args) > 0 {
		return nil
	}
	return s.PathTo(e, len(e.Fields))
}

// PathTo returns the value of e with only so many of its fields.
func (s *Statement) PathTo(e *Expr, fields int) Path {
	var path Path
	switch e.Kind {
	case Dot:
		if path = s.scope.dot; e.Len() == len(".") {
			return path
		}
	case Variable:
		if b := s.Variable(e.Head.Text); b != nil {
			path = b.Path
		} else if e.Head.Text == "$" {
			path = s.scope.root
		}
	case Group:
		path = s.PathOf(e.Input())
	case Function:
		path = s.pathOfCall(e)
	}
	if names := e.names[:fields:fields]; path != nil && len(path) == 0 && fields > 0 && fields <= maxSteps && !slices.Contains(names, "AsMap") {
		return names
	}
	for _, field := range e.Fields[:fields] {
		path = path.To(field.Text)
	}
	return path
}

func (s *Statement) pathOfCall(e *Expr) Path {
	if len(e.Args) == 0 {
		return nil
	}
	switch e.Calls() {
	case "default", "required", "deepCopy", "mustDeepCopy":
		return s.PathOf(e.Input())
	case "first", "last":
		return s.PathOf(e.Input()).To(Each)
	case "dig":
		// The keys come first, then a fallback, then the map.
		path := s.PathOf(e.Input())
		for _, key := range e.Args[:max(len(e.Args)-2, 0)] {
			path = path.toKey(key)
		}
		return path
	case "index", "get":
		path := s.PathOf(e.Args[0])
		for _, key := range e.Args[1:] {
			path = path.toKey(key)
		}
		return path
	}
	return nil
}
