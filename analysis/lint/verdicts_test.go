package lint

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/kyaml/kyaml/analysis/workspace"
)

// ownObjects returns the objects of testdata/objects, which between them use
// nearly every field that has a rule, and a workspace that knows their CRDs.
func ownObjects(t *testing.T) (objects []map[string]any, w *workspace.Workspace, folder string) {
	t.Setenv("KYAML_OFFLINE", "1")
	folder, _ = filepath.Abs("testdata/objects")
	w = workspace.New(workspace.Options{Roots: []string{folder}})
	paths, _ := filepath.Glob(filepath.Join(folder, "*.yaml"))
	for _, path := range paths {
		f, err := w.Read(path)
		if err != nil {
			t.Fatal(err)
		}
		for doc := range f.Documents() {
			var object map[string]any
			if err := yaml.UnmarshalStrict([]byte(doc.Text()), &object); err != nil {
				t.Fatal(err)
			}
			objects = append(objects, object)
		}
	}
	if len(objects) == 0 {
		t.Fatal("no objects")
	}
	return objects, w, folder
}

// errorsIn returns the errors of an object, saved at a path.
func errorsIn(t *testing.T, w *workspace.Workspace, path string, object map[string]any) (errs []string) {
	text, err := json.Marshal(object)
	if err != nil {
		t.Fatal(err)
	}
	for _, f := range check(t, w.Open(path, "", string(text))) {
		if f.Severity == Error {
			errs = append(errs, f.Rule+": "+f.Message)
		}
	}
	return errs
}

// leftOut stands for no value at all.
var leftOut = new(int)

// eachValue visits the values below a collection. Until a visit ends, set puts another in the value's place.
func eachValue(collection any, place string, visit func(place string, value any, set func(any))) {
	switch collection := collection.(type) {
	case []any:
		for i, item := range collection {
			visit(place+"[]", item, func(other any) {
				if collection[i] = other; other == leftOut {
					collection[i] = item // its list is emptied instead
				}
			})
			collection[i] = item
			eachValue(item, place+"[]", visit)
		}
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(collection)) {
			value := collection[name]
			if place == "" && (name == "apiVersion" || name == "kind" || name == "status") {
				continue
			}
			visit(place+"."+name, value, func(other any) {
				if collection[name] = other; other == leftOut {
					delete(collection, name)
				}
			})
			collection[name] = value
			eachValue(value, place+"."+name, visit)
		}
	}
}

func TestNoRuleConcludesFromAPlaceholder(t *testing.T) {
	objects, w, folder := ownObjects(t)
	for _, object := range objects {
		eachValue(object, "", func(place string, value any, set func(any)) {
			unknown := "${UNKNOWN}"
			if text, isText := value.(string); isText && len(text)%2 == 0 {
				unknown = "Part of ${UNKNOWN}"
			}
			set(unknown)
			if errs := errorsIn(t, w, filepath.Join(folder, "object.yaml"), object); errs != nil {
				t.Errorf("%s%s as a placeholder: %s", object["kind"], place, errs)
			}
		})
	}
}

func TestAPatchMayLeaveOutAnyField(t *testing.T) {
	objects, w, folder := ownObjects(t)
	for _, object := range objects {
		eachValue(object, "", func(place string, _ any, set func(any)) {
			set(leftOut)
			if errs := errorsIn(t, w, filepath.Join(folder, "patch.yaml"), object); errs != nil {
				t.Errorf("%s without %s: %s", object["kind"], place, errs)
			}
		})
	}
}
