package kustomize

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"github.com/kyaml/kyaml/analysis/internal/kustomization"
)

// joinPatches makes one JSON patch of each long row of them with one target. The library
// notes each such patch in the object, which makes every later one slower.
func (e entries) joinPatches(patches []types.Patch) (joined []types.Patch) {
	for len(patches) > 0 {
		first := patches[0]
		length := slices.IndexFunc(patches, func(p types.Patch) bool { return !reflect.DeepEqual(p.Target, first.Target) })
		if length < 0 {
			length = len(patches)
		}
		row := patches[:length]
		if patches = patches[length:]; length > batchSize && first.Target != nil {
			if text, ok := e.operationsOf(row); ok {
				row = []types.Patch{{Target: first.Target, Patch: text}}
			}
		}
		joined = append(joined, row...)
	}
	return joined
}

// operationsOf returns the patches as one, if they are JSON patches that cannot change what a target selects.
func (e entries) operationsOf(patches []types.Patch) (string, bool) {
	var all []string
	for _, patch := range patches {
		text := strings.TrimSpace(patch.Patch)
		if patch.Path != "" {
			text, _ = e.read(kustomization.Ref{Path: patch.Path}.In(e.dir))
		}
		var operations []json.RawMessage
		if yaml.Unmarshal([]byte(text), &operations) != nil || len(operations) == 0 || text[0] == '[' && !json.Valid([]byte(text)) {
			return "", false
		}
		for _, operation := range operations {
			var does struct{ Op, Path string }
			_ = json.Unmarshal(operation, &does)
			field, _, _ := strings.Cut(strings.TrimPrefix(does.Path, "/"), "/")
			if !slices.Contains([]string{"add", "replace", "remove"}, does.Op) || slices.Contains([]string{"", "apiVersion", "kind", "metadata"}, field) {
				return "", false
			}
			all = append(all, string(operation))
		}
	}
	return "[" + strings.Join(all, ",") + "]", true
}
