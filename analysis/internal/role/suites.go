package role

import (
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/syntax"
)

var chainsawNames = []string{"chainsaw-test.yaml", "chainsaw-test.yml"}

// A history holds the kind and name of each object that a test has made or seen so far.
type history map[[2]string]bool

// meet adds an object, and reports whether it was there.
func (h history) meet(object syntax.Node) bool {
	id := [2]string{object.Lookup("kind").Value(), object.Lookup("metadata").Lookup("name").Value()}
	known := h[id]
	h[id] = id[1] != ""
	return known
}

// meetFile is meet for all the objects in a file.
func (h history) meetFile(r *store.Reader, path string) (known bool) {
	if tree := disk.Parse(r, path, syntax.YAML); tree != nil {
		for d := range tree.Documents() {
			known = h.meet(d.Root()) || known
		}
	}
	return known
}

func addChainsawTest(r *store.Reader, test string, made mentions) {
	tree := disk.Parse(r, test, syntax.YAML)
	if tree == nil {
		return
	}
	seen := history{}
	for d := range tree.Documents() {
		for n := range d.Nodes() {
			verb := n.Key().Value()
			applies := verb == "apply" || verb == "create"
			if n.Kind() != syntax.Map || !applies && !slices.Contains([]string{"assert", "error", "patch", "update", "delete"}, verb) {
				continue
			}
			seen.meet(n.Lookup("resource"))
			for _, path := range filesMatching(r, filepath.Dir(test), n.Lookup("file").Value()) {
				switch known := seen.meetFile(r, path); {
				case !applies:
					made.add(path, given(Partial, shown(test, path)+" has it under `"+verb+"`"))
				case known && verb == "apply":
					made.add(path, given(Partial, shown(test, path)+" applies it to an object of an earlier step"))
				}
			}
		}
	}
}

func filesMatching(r *store.Reader, dir, pattern string) (paths []string) {
	if pattern == "" {
		return nil
	}
	folder, last := filepath.Split(filepath.Join(dir, pattern))
	if !strings.ContainsAny(last, "*?[") {
		return []string{folder + last}
	}
	names, _ := fs.Glob(disk.FS(r, filepath.Clean(folder)), last) // a bad pattern matches nothing
	for _, name := range names {
		paths = append(paths, folder+name)
	}
	return paths
}

var (
	kuttlStep  = regexp.MustCompile(`^\d+-.*\.ya?ml$`)
	kuttlCheck = regexp.MustCompile(`^\d+-(assert|errors?)\b`)
)

func isKuttlCheck(name string) bool { return kuttlCheck.MatchString(name) }

// addKuttlSteps finds the numbered steps that update an object, in a folder that has a numbered check.
func addKuttlSteps(r *store.Reader, dir string, made mentions) {
	entries, _ := disk.List(r, dir) // one that cannot be read holds no test
	if !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return isKuttlCheck(e.Name()) }) {
		return
	}
	var steps []string
	for _, entry := range entries {
		if kuttlStep.MatchString(entry.Name()) {
			steps = append(steps, entry.Name())
		}
	}
	// A step's checks run after it.
	order := func(name string) string {
		number, _, _ := strings.Cut(name, "-")
		if number = strings.Repeat("0", max(9-len(number), 0)) + number; isKuttlCheck(name) {
			return number + "check"
		}
		return number
	}
	slices.SortStableFunc(steps, func(a, b string) int { return strings.Compare(order(a), order(b)) })
	seen := history{}
	for _, name := range steps {
		path := disk.Child(dir, name)
		if known := seen.meetFile(r, path); isKuttlCheck(name) {
			made.add(path, given(Partial, "kuttl and Chainsaw match a file of this name against live objects"))
		} else if known {
			made.add(path, given(Partial, "it is a kuttl step that updates an object of an earlier step"))
		}
	}
}

// IsExpression reports whether Chainsaw computes a key or a value, or matches it as a wildcard.
func IsExpression(text string) bool {
	return strings.HasPrefix(text, "(") && strings.Contains(text, ")") || strings.HasPrefix(text, "~") && strings.Contains(text, ".") ||
		strings.Contains(text, "*")
}
