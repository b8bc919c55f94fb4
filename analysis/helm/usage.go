package helm

import "slices"

// A Usage says what a template does with values, anywhere in it.
type Usage struct {
	tested map[string]bool // has every path that is read
	set    map[string]bool
}

// Usage returns the template's usage, which is worked out on first use.
func (t *Template) Usage() Usage {
	t.usageOnce.Do(func() {
		t.usage = Usage{map[string]bool{}, map[string]bool{}}
		for _, s := range t.Statements {
			t.usage.add(s)
		}
	})
	return t.usage
}

func (u Usage) add(s *Statement) {
	tests := s.Opens() || s.Keyword == "else"
	for e := range s.Expr.All() {
		tests = tests || slices.Contains([]string{"default", "coalesce", "or", "empty"}, e.Calls())
		if e.Calls() == "set" && len(e.Args) > 1 {
			key, _ := e.Args[1].Literal()
			u.set[key] = true
		}
		for i := range e.Fields {
			path := s.PathTo(e, i+1).String()
			u.tested[path] = u.tested[path] || tests && i == len(e.Fields)-1
		}
	}
}

// Reads reports whether the template names a path.
func (u Usage) Reads(path Path) bool {
	_, found := u.tested[path.String()]
	return found
}

// Tests reports whether the template allows for a path to be absent.
func (u Usage) Tests(path Path) bool { return u.tested[path.String()] }

// Sets reports whether the template adds a key of that name to some map.
func (u Usage) Sets(key string) bool { return u.set[key] }
