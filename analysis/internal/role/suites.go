package role

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/filekind"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/syntax"
)

var chainsawNames = []string{"chainsaw-test.yaml", "chainsaw-test.yml"}

func isSuiteFolder(name string) bool {
	return strings.Contains(name, "kuttl") || strings.Contains(name, "chainsaw")
}

// A test follows the steps of one Chainsaw or kuttl test, in order.
type test struct {
	reads *store.Reader
	made  mentions
	// seen holds the kind and name of each object so far. An assertion may leave out the name.
	seen map[[2]string]bool
}

// mutator stands in seen for any policy or webhook that changes objects before the API server judges them.
var mutator = [2]string{"", "mutator"}

func isMutator(object syntax.Node) bool {
	for rule := range object.Lookup("spec").Lookup("rules").Items() {
		if rule.Lookup("mutate").Exists() {
			return true
		}
	}
	return strings.HasPrefix(object.Lookup("kind").Value(), "Mutating") || strings.HasPrefix(object.Lookup("apiVersion").Value(), "mutations.gatekeeper.sh/")
}

func newTest(r *store.Reader, made mentions) test { return test{r, made, map[[2]string]bool{}} }

// meet adds an object, and reports whether an earlier step has made or seen it.
func (t test) meet(object syntax.Node) bool {
	kind, name := object.Lookup("kind").Value(), object.Lookup("metadata").Lookup("name").Value()
	known := kind != "" && (t.seen[[2]string{kind, name}] || t.seen[[2]string{kind, ""}])
	t.seen[[2]string{kind, name}] = true
	t.seen[mutator] = t.seen[mutator] || isMutator(object)
	return known
}

// use gives a role to the file at path, which by has under a verb such as apply or assert.
func (t test) use(by, verb, path string) {
	known, mutated := false, t.seen[mutator]
	if tree := disk.Parse(t.reads, path, syntax.YAML); tree != nil {
		for d := range tree.Documents() {
			known = !strings.HasPrefix(d.Root().Get("apiVersion").Value(), "kuttl.dev/") && t.meet(d.Root()) || known
		}
	}
	switch {
	case verb == "expect":
		t.made.add(path, unapplied(by+" expects an error from it"))
	case verb != "apply" && verb != "create":
		t.made.add(path, given(Partial, by+" has it under `"+verb+"`"))
	case known && verb == "apply":
		t.made.add(path, given(Partial, by+" applies it to an object of an earlier step"))
	case mutated:
		t.made.add(path, unapplied(by+" creates its objects after a policy that changes them"))
	default:
		t.made.add(path, Role{Name: Object, Reason: by + " creates its objects", Tested: true})
	}
}

func (t test) useAll(from, verb string, name syntax.Node) {
	for _, path := range filesNamed(t.reads, from, name.Value()) {
		t.use(shown(from, path), verb, path)
	}
}

// filesNamed returns the YAML files that a name, a glob or a folder stands for in the file at from.
func filesNamed(r *store.Reader, from, name string) (paths []string) {
	if name == "" {
		return nil
	}
	pattern := filepath.Join(filepath.Dir(from), name)
	if disk.Stat(r, pattern) == disk.Folder {
		pattern = disk.Child(pattern, "*")
	}
	dir, last := filepath.Dir(pattern), filepath.Base(pattern)
	names, _ := fs.Glob(disk.FS(r, dir), last) // a bad pattern matches nothing
	for _, name := range names {
		if filekind.HasYAMLName(name) {
			paths = append(paths, disk.Child(dir, name))
		}
	}
	return paths
}

func addChainsawTest(r *store.Reader, path string, made mentions) {
	tree := disk.Parse(r, path, syntax.YAML)
	if tree == nil {
		return
	}
	t, verbs := newTest(r, made), []string{"apply", "create", "assert", "error", "patch", "update", "delete"}
	for d := range tree.Documents() {
		for n := range d.Nodes() {
			if verb := n.Key().Value(); n.Kind() == syntax.Map && slices.Contains(verbs, verb) {
				t.meet(n.Lookup("resource"))
				if n.Lookup("expect").Exists() && strings.Contains(n.Lookup("expect").Text(), "$error") {
					verb = "expect"
				}
				t.useAll(path, verb, n.Lookup("file"))
			}
		}
	}
}

var (
	kuttlStep = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\d+-.*\.ya?ml$`)
	})
	kuttlCheck = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\d+-(assert|errors?)\b`)
	})
)

func isKuttlStep(name string) bool  { return name[0] <= '9' && kuttlStep().MatchString(name) }
func isKuttlCheck(name string) bool { return kuttlCheck().MatchString(name) }

// kuttlMentions follows the numbered files of a folder that has a numbered check or a TestStep.
var kuttlMentions = store.Query[string, mentions]{Equal: mentions.equal, Compute: func(r *store.Reader, dir string) mentions {
	entries, _ := disk.List(r, dir) // one that cannot be read holds no test
	var steps []string
	for _, entry := range entries {
		if isKuttlStep(entry.Name()) {
			steps = append(steps, entry.Name())
		}
	}
	hasTestStep := func(name string) bool {
		text, _ := disk.SavedText(r, disk.Child(dir, name))
		return strings.Contains(text, "kuttl.dev/")
	}
	if !slices.ContainsFunc(steps, isKuttlCheck) && !slices.ContainsFunc(steps, hasTestStep) ||
		disk.Stat(r, disk.Child(dir, chainsawNames[0])) == disk.File {
		return nil
	}
	slices.SortStableFunc(steps, func(a, b string) int { return cmp.Compare(kuttlOrder(a), kuttlOrder(b)) })
	t := newTest(r, mentions{})
	for _, name := range steps {
		t.kuttlStep(disk.Child(dir, name))
	}
	return t.made
}}

// kuttlOrder puts a step's checks after it.
func kuttlOrder(name string) int {
	digits, _, _ := strings.Cut(name, "-")
	number, _ := strconv.Atoi(digits) // too many digits give the largest number
	if isKuttlCheck(name) {
		return 2*number + 1
	}
	return 2 * number
}

func (t test) kuttlStep(path string) {
	if isKuttlCheck(filepath.Base(path)) {
		t.use("a kuttl test", "assert", path)
		return
	}
	t.use("a kuttl test", "apply", path)
	tree := disk.Parse(t.reads, path, syntax.YAML)
	if tree == nil {
		return
	}
	for d := range tree.Documents() {
		for _, verb := range []string{"apply", "assert", "error"} {
			for item := range d.Root().Get(verb).Items() {
				t.useAll(path, verb, cmp.Or(item.Get("file"), item))
			}
		}
	}
}

// IsExpression reports whether Chainsaw computes a key or a value, or matches it as a wildcard.
func IsExpression(text string) bool {
	return strings.HasPrefix(text, "(") && strings.Contains(text, ")") || strings.HasPrefix(text, "~") && strings.Contains(text, ".") ||
		strings.Contains(text, "*")
}
