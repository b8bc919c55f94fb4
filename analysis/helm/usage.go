package helm

import (
	"slices"
	"sync"
)

// A Usage says what a template does with values, anywhere in it.
type Usage struct {
	tested func() map[string]bool // has every path that is read
	set    map[string]bool
	// By path: the maps that may get the keys of another, and those that may get its values too.
	widened, overwritten map[string]bool
}

// Usage returns the template's usage, which is worked out on first use.
func (t *Template) Usage() Usage {
	t.usageOnce.Do(func() {
		t.usage = Usage{sync.OnceValue(t.testedPaths), map[string]bool{}, map[string]bool{}, map[string]bool{}}
		for _, s := range t.Statements {
			for e := range s.Expr.All() {
				if len(e.Args) > 1 {
					t.usage.addCall(s, e)
				}
			}
		}
	})
	return t.usage
}

func (t *Template) testedPaths() map[string]bool {
	tested := map[string]bool{}
	for _, s := range t.Statements {
		tests := s.Opens() || s.Keyword == "else"
		for e := range s.Expr.All() {
			tests = tests || e.ChoosesAmong() || e.Calls() == "empty"
			if e.Calls() == "hasKey" && len(e.Args) > 1 {
				key, _ := e.Args[1].Literal()
				tested[s.PathOf(e.Args[0]).To(key).String()] = true
			}
			for i := range e.Fields {
				path := s.PathTo(e, i+1).String()
				tested[path] = tested[path] || tests && i == len(e.Fields)-1
			}
		}
	}
	return tested
}

func (u Usage) addCall(s *Statement, e *Expr) {
	note := func(paths map[string]bool, of *Expr) {
		if path := s.PathOf(of); path != nil {
			paths[path.String()] = true
		}
	}
	switch key, _ := e.Args[1].Literal(); e.Calls() {
	case "set":
		u.set[key] = true
	case "mergeOverwrite", "mustMergeOverwrite":
		note(u.overwritten, e.Args[0])
		fallthrough
	case "merge", "mustMerge":
		note(u.widened, e.Args[0])
	case "default":
		if s.PathOf(e.Args[0]) != nil {
			note(u.widened, e.Args[1])
		}
	}
}

// ChoosesAmong reports whether e gives the first of its arguments that is set.
func (e *Expr) ChoosesAmong() bool {
	return slices.Contains([]string{"default", "coalesce", "or"}, e.Calls())
}

// Reads reports whether the template names a path.
func (u Usage) Reads(path Path) bool {
	_, found := u.tested()[path.String()]
	return found
}

// Tests reports whether the template allows for a path to be absent.
func (u Usage) Tests(path Path) bool { return u.tested()[path.String()] }

// Widens reports whether the map at path may have the keys of another: the
// template merges one into it, or falls back on one.
func (u Usage) Widens(path Path) bool { return holdsPrefix(u.widened, path) }

// Overwrites reports whether the template merges another map over the value at path.
func (u Usage) Overwrites(path Path) bool { return holdsPrefix(u.overwritten, path) }

// holdsPrefix leaves out the root, as what is merged into that rarely reaches the values.
func holdsPrefix(paths map[string]bool, path Path) bool {
	for ; len(paths) > 0; path = path[:len(path)-1] {
		if paths[path.String()] {
			return true
		}
		if len(path) <= 1 {
			break
		}
	}
	return false
}
