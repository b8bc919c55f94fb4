package lint

import (
	"regexp"
	"strings"
	"sync"

	"github.com/kyaml/kyaml/analysis/internal/filekind"
	"github.com/kyaml/kyaml/analysis/internal/objects"
	"github.com/kyaml/kyaml/analysis/internal/typo"
)

var misspeltReferenceRule = Rule{
	Name:     "misspelt-reference",
	Severity: Warning,
	Summary:  "No object has the name that a field refers to, and one of that kind has nearly that name.",
	Doc: "An object may be made outside the repository, so a name that is only absent is not reported. Nor is one that differs\n" +
		"by a word or a digit. In a Kustomize build, the rule also reports a field that Kustomize does not know to be a\n" +
		"reference, and so leaves without the suffix of a generated name. [References](references.md) lists the fields.",
	Bad:          "apiVersion: v1\nkind: Pod\nmetadata:\n  name: shop\nspec:\n  serviceAccountName: cashiar\n  containers:\n    - {name: shop, image: shop}\n",
	Good:         "apiVersion: v1\nkind: Pod\nmetadata:\n  name: shop\nspec:\n  serviceAccountName: cashier\n  containers:\n    - {name: shop, image: shop}\n",
	ExampleFiles: map[string]string{"account.yaml": "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: cashier\n"},
	needs:        allFields | allObjects,
	project:      onReferences(checkReferredName, objects.Whole),
}

// generatedSuffix matches the hash that Kustomize adds to the name of a ConfigMap or a Secret.
var generatedSuffix = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`-[bcdfghkmt24-9]{10}$`)
})

func checkReferredName(p *projectPass, m objects.Mention) {
	if p.set.MayHave(m.Object) {
		return
	}
	owner := objects.Around(m.Node)
	for _, other := range few(p.set.Like(m.Object)) {
		if other.Matches(owner.ID) && other.Name == owner.Name {
			continue // an object hardly means itself
		}
		spellings := []string{other.Name}
		if filekind.IsBuilt(p.file.Kind) {
			spellings = namesBeforeBuild(other.Name, owner.Name)
		}
		for _, name := range spellings {
			f := Finding{Span: head(m.Node), Message: "No " + m.Object.Kind + " here is named " + code(m.Value)}
			switch {
			case name == m.Value && other.Namespace == m.Object.Namespace && generatedSuffix().MatchString(other.Name):
				f.Message = "The build names this " + m.Object.Kind + " " + code(other.Name) + ", but does not change this field: " +
					"list the field under `nameReference` in `configurations`, or set `disableNameSuffixHash`"
			case typo.IsInName(m.Value, name):
				f.Message += ": did you mean " + code(name) + "?"
				f.Fixes = respellFixes(m, name)
			default:
				continue
			}
			p.report(projectFinding{Finding: f, other: other, note: "the " + titleOf(other.ID)})
			return
		}
	}
}

// namesBeforeBuild returns what a built name may have been written as: without
// a hash, and without the words that namePrefix and nameSuffix gave the referring object too.
func namesBeforeBuild(built, referrer string) (names []string) {
	words, others := strings.Split(generatedSuffix().ReplaceAllString(built, ""), "-"), strings.Split(referrer, "-")
	const longestAffix = 4
	for front := 0; front <= longestAffix && front < min(len(words), len(others)); front++ {
		for back := 0; back <= longestAffix && front+back < min(len(words), len(others)); back++ {
			names = append(names, strings.Join(words[front:len(words)-back], "-"))
			if words[len(words)-1-back] != others[len(others)-1-back] {
				break
			}
		}
		if words[front] != others[front] {
			break
		}
	}
	return names
}

// respellFixes leaves an alias alone, whose anchor may serve other fields.
func respellFixes(m objects.Mention, name string) []Fix {
	if m.Node.Resolve() != m.Node {
		return nil
	}
	return []Fix{respellFix(m.Node, name).preferred()}
}
