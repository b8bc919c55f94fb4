package template

import (
	"iter"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/spell"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// A Stray is a placeholder that names no parameter, and so stays as written.
type Stray struct {
	Use
	Near string // the parameter that it may misspell, or ""
	// InScript means that a shell or another program may be meant to fill it.
	InScript bool
}

var documentStrays Digest[string, Stray]

// Strays yields the undeclared placeholders in order. Those in scripts count only
// if they nearly match a parameter and are no variable that their document sets.
func (t *Template) Strays() iter.Seq2[syntax.Placed, Stray] {
	return documentStrays.Of(t, t.allNames, t.straysIn)
}

func (t *Template) straysIn(d *syntax.Document) []Stray {
	var strays []Stray
	var variables map[string]bool
	var script scriptMemo
	mayNest := hasNestedTemplate(d)
	for _, use := range t.Uses(d) {
		if t.Lookup(use.Name) != nil || mayNest && inNestedTemplate(use.Node) {
			continue
		}
		near := t.Nearest(use.Name)
		stray := Stray{use, near, script.holds(use.Node) && !use.IsWhole()}
		if stray.InScript && (near == "" || strings.EqualFold(near, use.Name)) {
			continue
		}
		if stray.InScript && variables == nil {
			variables = variablesOf(d)
		}
		if !stray.InScript || !variables[use.Name] {
			strays = append(strays, stray)
		}
	}
	return strays
}

// Nearest returns the parameter that a name may misspell, or "".
func (t *Template) Nearest(name string) string {
	// The bound keeps the time linear in a file of many parameters and many strays.
	const mostCompared = 500
	if len(t.Parameters) > mostCompared {
		return ""
	}
	if near, known := t.nearest.Load(name); known {
		return near.(string)
	}
	near, _ := spell.Nearest(name, slices.DeleteFunc(t.Names(), func(other string) bool { return !IsName(other) }))
	t.nearest.Store(strings.Clone(name), near) // a copy, lest it keep its document alive
	return near
}

// hasNestedTemplate spares most documents a walk up from each placeholder.
func hasNestedTemplate(d *syntax.Document) bool {
	for at := range d.Occurrences("Template") {
		if n := d.NodeBefore(at); n.Value() == "Template" && n.Parent() != d.Root() {
			return true
		}
	}
	return false
}

// inNestedTemplate reports whether n is in a Template that the template makes,
// whose placeholders are filled later.
func inNestedTemplate(n syntax.Node) bool {
	for ; n.Parent().Exists(); n = n.Parent() {
		if key := n.Key().Value(); (key == "objects" || key == "labels" || key == "message") && n.Parent().Parent().Exists() && isOpenShift(n.Parent()) {
			return true
		}
	}
	return false
}

// A scriptMemo keeps the last answer, since a long script has many placeholders.
type scriptMemo struct {
	node   syntax.Node
	script bool
}

func (m *scriptMemo) holds(n syntax.Node) bool {
	if m.node != n {
		m.node, m.script = n, IsScript(n)
	}
	return m.script
}

// IsScript reports whether a scalar is a command or its options, or text of several lines such
// as an embedded file, whose ${NAME} may be meant for another program.
func IsScript(n syntax.Node) bool {
	key := n.Key()
	if n.Parent().Kind() == syntax.Seq {
		key = n.Parent().Key()
	}
	switch key.Value() {
	case "command", "args", "entrypoint", "test", "script", "run", "cmd", "dockerfile", "jenkinsfile":
		return true
	}
	// An entry point's script expands the options that a variable holds.
	isOptions := key.Value() == "value" && strings.HasPrefix(n.Value(), "-") && strings.Contains(n.Value(), " ")
	return isOptions || strings.Contains(n.Value(), "\n")
}

// variablesOf returns the names that a document gives to environment variables,
// and those that its scripts assign.
func variablesOf(d *syntax.Document) map[string]bool {
	variables := map[string]bool{}
	for n := range d.Nodes() {
		switch {
		case n.Kind() != syntax.Scalar:
		case n.Key().Value() == "name" && n.Parent().Parent().Key().Value() == "env",
			n.IsKey() && n.Parent().Key().Value() == "environment":
			variables[n.Value()] = true
		case strings.Contains(n.Text(), "="):
			for part := range strings.SplitAfterSeq(n.Value(), "=") {
				if before, assigns := strings.CutSuffix(part, "="); assigns {
					variables[before[len(strings.TrimRight(before, alphanumerics+"_")):]] = true
				}
			}
		}
	}
	return variables
}
