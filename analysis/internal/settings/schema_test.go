package settings

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestSettingsSchemaListsEveryField(t *testing.T) {
	var schema struct {
		Properties map[string]struct {
			Items struct{ Properties map[string]any }
		}
	}
	if err := json.Unmarshal([]byte(Schema), &schema); err != nil {
		t.Fatal(err)
	}
	names := func(fields []field, extra string) []string {
		all := []string{extra}
		for _, f := range fields {
			all = append(all, f.name)
		}
		return slices.Sorted(slices.Values(all))
	}
	listed := [][]string{slices.Sorted(maps.Keys(schema.Properties)), slices.Sorted(maps.Keys(schema.Properties["overrides"].Items.Properties))}
	if diff := cmp.Diff([][]string{names(projectFields(), "$schema"), names(overridableFields(), "files")}, listed); diff != "" {
		t.Errorf("(-fields +schema):\n%s", diff)
	}
}
