package review

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/format"
)

const (
	secret     = "hunter2OfTheTest"
	secretHead = "apiVersion: v1\nkind: Secret\nmetadata: {name: db}\n"
	podHead    = "apiVersion: v1\nkind: Pod\nmetadata: {name: db}\nspec:\n  containers:\n"
)

var seeds = []string{
	"", "a: [\n", "a: 1\n---\n- b\n", "a: 1.0\nb: 0x10\nc: ~\nd: 'NO'\n? [e]\n: !Ref f\n",
	"base: &b {x: 1, list: [1, 2, 2]}\nown:\n  <<: *b\n  x: 2\ntext: |\n  one\n  two\n",
	podHead + "  - {name: a, ports: [{containerPort: 80}]}\n  - name: b\n    env: [{name: PASSWORD, value: " + secret + "}]\n",
	podHead + "  - {name: b, env: [{name: USER, value: shop}]}\n",
	secretHead,
	secretHead + "stringData: {user: shop, key: " + secret + "}\n",
	secretHead + "stringData:\n  key: |\n    one\n    " + secret + "\n",
	secretHead + "<<: {data: {key: [" + secret + "]}}\n",
	"{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: Secret, metadata: {name: db}, data: {key: " + secret + "}}]}\n",
}

func addPairs(f *testing.F) {
	f.Setenv("KYAML_OFFLINE", "1")
	for i, seed := range seeds {
		f.Add(seed, seeds[(i+1)%len(seeds)])
		f.Add(seed, strings.ReplaceAll(seed, secret, "other"))
	}
}

func open(text string) *workspace.File { return workspace.New(workspace.Options{}).Open("", "", text) }

// changesBetween reports whether both files could be read.
func changesBetween(old, now *workspace.File) ([]Change, bool) {
	changes, failures := Compare([]*Source{{Name: "old", File: old}}, []*Source{{Name: "new", File: now}}, false)
	return changes, len(failures) == 0
}

// kubernetesReads returns what Kubernetes gets from a file of one sound document.
func kubernetesReads(f *workspace.File) (object map[string]any, ok bool) {
	ok = f.NumDocuments() == 1 && f.Document(0).Sound() && yaml.UnmarshalStrict([]byte(f.Text()), &object) == nil
	return object, ok && object["apiVersion"] == "v1" && slices.Contains([]any{"Pod", "Secret", "List"}, object["kind"])
}

func FuzzSameValuesAreNoChange(f *testing.F) {
	addPairs(f)
	f.Fuzz(func(t *testing.T, text, _ string) {
		file := open(text)
		if changes, _ := changesBetween(file, open(text)); len(changes) > 0 {
			t.Fatalf("%q differs from itself: %+v", text, changes)
		}
		converted, err := format.Convert(t.Context(), file, format.ConvertOptions{To: format.KYAML})
		if err != nil || len(converted.Notices) > 0 {
			return
		}
		if changes, _ := changesBetween(file, open(converted.Text())); len(changes) > 0 {
			t.Fatalf("%q differs from its KYAML %q: %+v", text, converted.Text(), changes)
		}
	})
}

func FuzzChangesAreFoundAndSecretsMasked(f *testing.F) {
	addPairs(f)
	f.Fuzz(func(t *testing.T, a, b string) {
		old, now := open(a), open(b)
		changes, readable := changesBetween(old, now)
		back, _ := changesBetween(now, old)
		shown, err := json.Marshal(slices.Concat(changes, back))
		if err != nil || (len(changes) == 0) != (len(back) == 0) {
			t.Fatalf("from %q to %q and back: %s, %v", a, b, shown, err)
		}
		before, oldOK := kubernetesReads(old)
		after, nowOK := kubernetesReads(now)
		if !readable || !oldOK || !nowOK {
			return
		}
		// A List is only a way to write its items.
		if len(changes) == 0 && before["kind"] != "List" && after["kind"] != "List" && !reflect.DeepEqual(before, after) {
			t.Fatalf("no change from %q to %q", a, b)
		}
		if isOnlyInSecrets(a, before) && isOnlyInSecrets(b, after) && strings.Contains(string(shown), secret) {
			t.Fatalf("from %q to %q the secret is shown: %s", a, b, shown)
		}
	})
}

func isOnlyInSecrets(text string, object map[string]any) bool {
	all := strings.Count(fmt.Sprint(object), secret)
	return all == strings.Count(text, secret) && all == countInSecrets(object)
}

// countInSecrets counts the secret in the values of a Secret's data, and of a variable called PASSWORD.
func countInSecrets(value any) (count int) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			count += countInSecrets(item)
		}
	case map[string]any:
		for key, inner := range value {
			data, _ := inner.(map[string]any)
			switch {
			case value["kind"] == "Secret" && (key == "data" || key == "stringData"):
				for _, each := range data {
					count += strings.Count(fmt.Sprint(each), secret)
				}
			case value["name"] == "PASSWORD" && key == "value" && inner == secret:
				count++
			default:
				count += countInSecrets(inner)
			}
		}
	}
	return count
}
