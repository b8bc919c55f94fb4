package lint

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kyaml/kyaml/.ci/testenv"
)

// TestRulesAgreeWithAnAPIServer sends our own objects to a real API server as a
// strict dry run, with each value in turn replaced by each slip of its type.
func TestRulesAgreeWithAnAPIServer(t *testing.T) {
	objects, w, folder := ownObjects(t)
	cluster := testenv.StartCluster(t)
	isServed := func(object map[string]any) bool {
		spec, _ := object["spec"].(map[string]any)
		return object["kind"] == "CustomResourceDefinition" && spec["group"] == "bakery.example.com"
	}
	definition, _ := json.Marshal(objects[slices.IndexFunc(objects, isServed)])
	if _, err := cluster.Kubectl(string(definition), "create", "--filename", "-"); err != nil {
		t.Fatal(err)
	}
	if _, err := cluster.Kubectl("", "wait", "--for=condition=Established", "--timeout=120s", "crd", "--all"); err != nil {
		t.Fatal(err)
	}
	server, path := dialServer(t, cluster), filepath.Join(folder, "object.yaml")
	others := valuesByPlace(objects)
	counts, tried := map[string]int{}, map[string]bool{}
	for _, object := range slices.DeleteFunc(objects, isServed) {
		if refusal, errs := server.refusal(t, object), errorsIn(t, w, path, object); refusal != "" || errs != nil {
			t.Fatalf("%s %v: the server says %q, and we say %s", object["kind"], object["metadata"], refusal, errs)
		}
		family := "built-in"
		if object["kind"] == "Loaf" {
			family = "custom"
		}
		eachValue(object, "", func(place string, value any, set func(any)) {
			for _, slip := range slips(value, others[lastSteps(place)]) {
				change := fmt.Sprintf("%s%s, %.200v as %.200v", object["kind"], place, fmt.Sprint(value), fmt.Sprint(slip))
				if tried[change] || place == ".metadata.namespace" || place == ".metadata" && family == "custom" {
					continue // the namespace is always default, and a custom kind with no metadata may be no object
				}
				tried[change] = true
				set(slip)
				switch refusal, errs := server.refusal(t, object), errorsIn(t, w, path, object); {
				case dependsOnCluster(refusal):
				case refusal == "" && errs != nil && !isDroppedKeyword(object, errs):
					t.Errorf("%s: the server accepts it, but we report %s", change, errs)
				case refusal == "":
					counts[family+" accepted"]++
				case errs != nil:
					counts[family+" refused by both"]++
				default:
					counts[family+" refused by the server alone"]++
					t.Logf("%s: only the server says %.300s", change, refusal)
				}
			}
		})
	}
	t.Log(counts)
	for _, family := range []string{"built-in", "custom"} {
		if caught := counts[family+" refused by both"]; caught == 0 || counts[family+" refused by the server alone"] > caught/100 {
			t.Errorf("we miss more than 1%% of the %s refusals", family)
		}
	}
}

// slips lists what a person might write for a value, given what others have in its place.
func slips(value any, others []any) []any {
	found := []any{leftOut}
	switch value := value.(type) {
	case bool:
		return append(found, !value)
	case float64:
		found = append(found, -1, 0, value+1, 100_001)
	case string:
		found = append(found, "", strings.ToUpper(value), value+"_", "/"+value, value+" "+value, value+strings.Repeat("a", 64))
	case []any:
		return append(found, []any{}, slices.Concat(value, value))
	case map[string]any:
		found = append(found, map[string]any{})
	}
	const mostOthers = 2
	others = slices.DeleteFunc(slices.Clone(others), func(other any) bool {
		return fmt.Sprintf("%T", other) != fmt.Sprintf("%T", value) || fmt.Sprint(other) == fmt.Sprint(value)
	})
	for _, other := range others[:min(len(others), mostOthers)] {
		if entries, isMap := other.(map[string]any); isMap {
			entries = maps.Clone(entries)
			maps.Copy(entries, value.(map[string]any))
			other = entries
		}
		found = append(found, other)
	}
	return found
}

// valuesByPlace gives copies of the different values that the objects have at each kind of place.
func valuesByPlace(objects []map[string]any) map[string][]any {
	values, seen := map[string][]any{}, map[string]bool{}
	for _, object := range objects {
		eachValue(object, "", func(place string, value any, _ func(any)) {
			text, _ := json.Marshal(value)
			var copied any
			if place = lastSteps(place); !seen[place+string(text)] && json.Unmarshal(text, &copied) == nil {
				values[place], seen[place+string(text)] = append(values[place], copied), true
			}
		})
	}
	return values
}

func lastSteps(place string) string {
	steps := strings.Split(place, ".")
	return strings.Join(steps[max(len(steps)-2, 0):], ".")
}

// dependsOnCluster reports whether a refusal follows from one server's flags, contents or failure.
func dependsOnCluster(refusal string) bool {
	return refusal != "" && !strings.HasPrefix(refusal, "400") && !strings.HasPrefix(refusal, "422") ||
		slices.ContainsFunc([]string{"failed to allocate", "provided port is", "configured"}, func(part string) bool { return strings.Contains(refusal, part) })
}

// isDroppedKeyword reports whether we found only unknown fields in a CRD, which
// the server drops without a word below items and additionalProperties.
func isDroppedKeyword(object map[string]any, errs []string) bool {
	return object["kind"] == "CustomResourceDefinition" && !slices.ContainsFunc(errs, func(text string) bool { return !strings.HasPrefix(text, "unknown-field") })
}
