package schema

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

// A jsonTree shows decoded JSON to the validator. The string "?" has an unknown
// type, and a string that ends in "…" is vague.
type jsonTree struct {
	values   []any
	paths    []string
	children [][]Child
}

func treeOf(value any) *jsonTree {
	t := &jsonTree{}
	t.add(value, "")
	return t
}

func (t *jsonTree) add(value any, path string) Node {
	n := Node(len(t.values))
	t.values, t.paths, t.children = append(t.values, value), append(t.paths, path), append(t.children, nil)
	var children []Child
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			children = append(children, Child{Value: t.add(item, fmt.Sprint(path, "/", i))})
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			children = append(children, Child{name, t.add(name, path+"/"+name), t.add(value[name], path+"/"+name)})
		}
	}
	t.children[n] = children
	return n
}

func (t *jsonTree) Size() int { return len(t.values) }

func (t *jsonTree) Type(n Node) Types {
	if t.values[n] == "?" {
		return Any
	}
	return TypeOf(t.values[n])
}

func (t *jsonTree) IsVague(n Node) bool {
	text, _ := t.values[n].(string)
	return strings.HasSuffix(text, "…")
}

func (t *jsonTree) Text(n Node) string    { return t.values[n].(string) }
func (t *jsonTree) Number(n Node) float64 { return t.values[n].(float64) }
func (t *jsonTree) Bool(n Node) bool      { return t.values[n].(bool) }

func (t *jsonTree) AppendChildren(dst []Child, n Node) []Child { return append(dst, t.children[n]...) }

func decoded(t testing.TB, text string) (value any) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return value
}

const rootURI = "https://example.com/root.json"

// compileAlone compiles a schema that can load no other.
func compileAlone(document any) (*Schema, error) {
	return Compile(rootURI, func(uri string) (any, error) {
		if uri != rootURI {
			return nil, errors.New("there is nothing at " + uri)
		}
		return document, nil
	})
}

func compiled(t testing.TB, text string) *Schema {
	t.Helper()
	s, err := compileAlone(decoded(t, text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func isValid(s *Schema, value any) bool {
	return !slices.ContainsFunc(s.Validate(treeOf(value), 0), func(p Problem) bool { return p.Fault < Swallowed })
}

// problemsOf spells each problem as its place, its fault and its details.
func problemsOf(s *Schema, value any) string {
	faults := [...]string{"type", "invalid", "unlisted", "unknown", "missing", "swallowed", "deprecated", "too complex"}
	tree := treeOf(value)
	var all []string
	for _, p := range s.Validate(tree, 0) {
		detail := p.Detail
		switch p.Fault {
		case WrongType:
			detail = p.Schema.Types().String()
		case NotListed:
			detail = ListValues(p.Schema.Values())
		case MissingField:
			detail = strings.Join(p.Names, "|")
		}
		all = append(all, strings.TrimSpace(tree.paths[p.Node]+" "+faults[p.Fault]+" "+detail))
	}
	return strings.Join(all, "; ")
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}
