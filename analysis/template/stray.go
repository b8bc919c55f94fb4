package template

import (
	"iter"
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

type straysKey struct {
	fingerprint string
	stack       bool
	list        syntax.Node // only for the document that holds it
}

var documentStrays syntax.Cache[straysKey, []Stray]

// Strays yields the undeclared placeholders in order. Those in scripts count only
// if they nearly match a parameter and are no variable that their document sets.
func (t *Template) Strays() iter.Seq2[syntax.Placed, Stray] {
	return func(yield func(syntax.Placed, Stray) bool) {
		for d := range t.UsesByDocument() {
			key := straysKey{fingerprint: t.fingerprint, stack: t.Stack}
			if d.Document == t.Document.Document {
				key.list = t.List
			}
			strays, _ := documentStrays.Get(d.Document, key, func(d *syntax.Document) ([]Stray, bool) { return t.straysIn(d), true })
			for _, stray := range strays {
				if !yield(d, stray) {
					return
				}
			}
		}
	}
}

func (t *Template) straysIn(d *syntax.Document) []Stray {
	var strays []Stray
	var names []string
	var variables map[string]bool
	var script scriptMemo
	nearest := map[string]string{}
	for _, use := range t.Uses(d) {
		if t.Lookup(use.Name) != nil || inNestedTemplate(use.Node) {
			continue
		}
		if names == nil {
			names, variables = t.Names(), variablesOf(d)
		}
		near, known := nearest[use.Name]
		if !known {
			near, _ = spell.Nearest(use.Name, names)
			nearest[use.Name] = near
		}
		stray := Stray{use, near, script.holds(use.Node) && !use.IsWhole()}
		if !stray.InScript || near != "" && !variables[use.Name] && !strings.EqualFold(near, use.Name) {
			strays = append(strays, stray)
		}
	}
	return strays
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

// IsScript reports whether a scalar is a command, or text of several lines such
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
	return strings.Contains(n.Value(), "\n")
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
