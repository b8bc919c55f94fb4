package schema

import (
	"errors"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"sigs.k8s.io/yaml"

	"github.com/kyaml/kyaml/.ci/testenv"
)

var metaschemaURIs = map[string]string{
	"draft4":       "http://json-schema.org/draft-04/schema#",
	"draft6":       "http://json-schema.org/draft-06/schema#",
	"draft7":       "http://json-schema.org/draft-07/schema#",
	"draft2019-09": "https://json-schema.org/draft/2019-09/schema",
	"draft2020-12": "https://json-schema.org/draft/2020-12/schema",
}

func readDecoded(t testing.TB, path string) any {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return decoded(t, string(text))
}

// eachSuiteGroup visits each schema of a draft's required tests, with its cases.
func eachSuiteGroup(t *testing.T, draft string, visit func(name string, group keywords)) {
	paths, _ := filepath.Glob(filepath.Join(testenv.Data(t, "json-schema-test-suite", "tests", draft), "*.json"))
	if len(paths) == 0 {
		t.Fatal("the suite has no tests for", draft)
	}
	for _, path := range paths {
		for _, group := range readDecoded(t, path).([]any) {
			visit(filepath.Base(path)+": "+asKeywords(group).text("description"), asKeywords(group))
		}
	}
}

// settled reads the strings that jsonTree would take as unknown as they are.
type settled struct{ *jsonTree }

func (s settled) Type(n Node) Types { return TypeOf(s.values[n]) }
func (settled) IsVague(Node) bool   { return false }

func TestJSONSchemaTestSuite(t *testing.T) {
	remotes := testenv.Data(t, "json-schema-test-suite", "remotes")
	for draft, metaschema := range metaschemaURIs {
		t.Run(draft, func(t *testing.T) {
			cases := 0
			eachSuiteGroup(t, draft, func(name string, group keywords) {
				if root := group.child("schema"); root != nil && !root.has("$schema") {
					root["$schema"] = metaschema
				}
				s, err := Compile(rootURI, func(uri string) (any, error) {
					if path, isRemote := strings.CutPrefix(uri, "http://localhost:1234/"); isRemote {
						return readDecoded(t, filepath.Join(remotes, path)), nil
					} else if uri != rootURI {
						return nil, errors.New("there is nothing at " + uri)
					}
					return group["schema"], nil
				})
				if err != nil {
					t.Errorf("%s: %v", name, err)
					return
				}
				for _, test := range group.list("tests") {
					test := asKeywords(test)
					problems := s.Validate(settled{treeOf(test["data"])}, 0)
					valid := !slices.ContainsFunc(problems, func(p Problem) bool { return p.Fault != Deprecated })
					expect(t, name+": "+test.text("description"), valid, test.isTrue("valid"))
					cases++
				}
			})
			t.Logf("%d cases", cases)
		})
	}
}

// The oracle has the real metaschemas. The values are the suite's schemas, each
// as it is and with one part spoilt.
func TestStandInMetaschemasAgreeWithTheRealOnes(t *testing.T) {
	for draft, uri := range metaschemaURIs {
		random := rand.New(rand.NewPCG(1, 2))
		oracle, ours := jsonschema.NewCompiler().MustCompile(uri), compiled(t, `{"$ref": "`+uri+`"}`)
		refused, caught := 0, 0
		eachSuiteGroup(t, draft, func(name string, group keywords) {
			for _, value := range []any{group["schema"], spoil(random, group["schema"])} {
				if oracle.Validate(value) == nil {
					expect(t, name+": "+jsonText(value), problemsOf(ours, value), "")
				} else if refused++; !isValid(ours, value) {
					caught++
				}
			}
		})
		if t.Logf("%s: %d of %d bad schemas caught", draft, caught, refused); caught < refused*9/10 {
			t.Errorf("%s: too few", draft)
		}
	}
}

// spoil returns a copy of a value with one part replaced, removed or added.
func spoil(random *rand.Rand, value any) any {
	switch value := value.(type) {
	case map[string]any:
		if names := slices.Sorted(maps.Keys(value)); len(names) > 0 && random.IntN(12) > 0 {
			spoilt, name := maps.Clone(value), names[random.IntN(len(names))]
			switch random.IntN(10) {
			case 0:
				delete(spoilt, name)
			case 1:
				spoilt[name+"x"] = value[name]
			default:
				spoilt[name] = spoil(random, value[name])
			}
			return spoilt
		}
	case []any:
		if len(value) > 0 && random.IntN(6) > 0 {
			spoilt, at := slices.Clone(value), random.IntN(len(value))
			spoilt[at] = spoil(random, value[at])
			return spoilt
		}
	}
	others := []any{nil, true, 7.0, -1.5, "", "word", []any{}, []any{"word"}, map[string]any{}, map[string]any{"word": 1.0}}
	return others[random.IntN(len(others))]
}

func TestRealSchemasAgreeWithAnotherValidator(t *testing.T) {
	samples := map[string][]string{"github-workflow.json": testenv.YAMLFiles(t, "corpus", "other", "github-workflows")}
	for _, path := range testenv.YAMLFiles(t, "corpus", "manifests") {
		if filepath.Base(path) == "kustomization.yaml" {
			samples["kustomization.json"] = append(samples["kustomization.json"], path)
		}
	}
	for name, paths := range samples {
		source := testenv.Data(t, "jsonschemas", "schemastore", name)
		oracle := jsonschema.NewCompiler().MustCompile(source)
		ours, err := compileAlone(readDecoded(t, source))
		if err != nil {
			t.Fatal(err)
		}
		random, verdicts := rand.New(rand.NewPCG(3, 4)), map[bool]int{}
		for _, path := range paths {
			var original any
			if text, _ := os.ReadFile(path); yaml.Unmarshal(text, &original) != nil {
				continue
			}
			if root := asKeywords(original); root.has("true") { // how this reader takes `on`
				root["on"] = root["true"]
				delete(root, "true")
			}
			for value, i := original, 0; i < 20; value, i = spoil(random, original), i+1 {
				valid := oracle.Validate(value) == nil
				verdicts[valid]++
				expect(t, path+" as "+jsonText(value), isValid(ours, value), valid)
			}
		}
		if t.Logf("%s: %d valid, %d invalid", name, verdicts[true], verdicts[false]); len(verdicts) < 2 {
			t.Errorf("%s: every verdict is the same", name)
		}
	}
}
