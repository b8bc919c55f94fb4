package objects

import (
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/typing"
)

// A Part is a sort of thing that has a name.
type Part uint8

// The parts.
const (
	Whole         Part = iota // the object itself
	DataKey                   // of a ConfigMap or a Secret
	ServicePort               // by name or by number
	ContainerPort             // by name
	Volume                    // of a pod
	PodLabel
	ServiceLabel
	Folder // of the repository; no object declares one
)

// IsLabel reports whether names of the part have a key as well as a value.
func (p Part) IsLabel() bool { return p == PodLabel || p == ServiceLabel }

// A Name is what an object declares, and a reference asks for.
type Name struct {
	Part       Part
	Key, Value string // only a label has a key
}

// A Mention is a place that declares a name or refers to it.
type Mention struct {
	Name
	Node syntax.Node // a scalar or an alias
	// Object is the one that has the name. Where a Selector picks the objects, it holds only the namespace.
	Object   ID
	Selector []Name
	Declares bool
	// Local marks a reference to a part of the object that it is written in.
	Local bool
}

func mentionOf(part Part, n syntax.Node, object ID) Mention {
	return Mention{Name: Name{Part: part, Value: n.Resolve().Value()}, Node: n, Object: object}
}

// Span covers the name, without quotes and without the rest of a generator's key=value.
func (m Mention) Span() syntax.Span {
	span := m.Node.Content()
	if text := m.Node.Document().Text()[span.Start:span.End]; m.Node.Kind() == syntax.Scalar {
		at := strings.Index(text, m.Value)
		if !strings.Contains(text, "=") {
			at = strings.LastIndex(text, m.Value) // a file's name ends its path
		}
		if at >= 0 {
			return syntax.Span{Start: span.Start + at, End: span.Start + at + len(m.Value)}
		}
	}
	return span
}

// IsVague reports whether another tool, or the user, is still to fill in the name.
func (m Mention) IsVague() bool { return isVagueName(m.Name, m.Node) }

func isVagueName(name Name, n syntax.Node) bool {
	isUsual := func(c byte) bool { return 'a' <= c && c <= 'z' || '0' <= c && c <= '9' || c == '-' || c == '.' }
	text := name.Value
	for text != "" && isUsual(text[0]) {
		text = text[1:]
	}
	if text == "" && name.Value != "" && n.Kind() == syntax.Scalar && !n.HasProperties() && !n.Templated() {
		return false
	}
	// People replace these by hand or with sed. No valid name is written so.
	isCapitals := name.Part != DataKey && len(text) > 2 && name.Value == strings.ToUpper(name.Value)
	return isCapitals || strings.ContainsAny(text, "$<[%@ ") || strings.Contains(text, "__") || typing.IsVague(n.Resolve())
}

// isVagueCollection reports whether a list or a map may have more than is written.
func isVagueCollection(n syntax.Node) bool {
	return n.Exists() && (typing.IsVague(n) || n.Value() != "")
}

// TakesPort reports whether a reference to a [ServicePort] may give it by number, or else by name.
func (m Mention) TakesPort(byNumber bool) bool {
	field := m.Node.Key().Value()
	return field == "servicePort" || byNumber != (field == "name" || m.Selector != nil)
}

// Reaches reports whether the mention is of a part of an object.
func (m Mention) Reaches(s *Summary) bool {
	if m.Selector == nil {
		return m.Object.Matches(s.ID)
	}
	return mayEqual(m.Object.Namespace, s.Namespace) && !slices.ContainsFunc(m.Selector, func(label Name) bool { return !s.Has(label) })
}

// At returns the mention that n is, even if nothing is written there yet.
func At(n syntax.Node) (Mention, bool) {
	if !n.Exists() {
		return Mention{}, false
	}
	for m := range Around(n).Declarations() {
		if m.Node == n {
			return m, true
		}
	}
	return referenceAt(n)
}
