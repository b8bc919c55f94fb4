package deploy

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/template"
)

// A Change is a field that a deployment would add, remove or set to another value.
type Change struct {
	// Path is as in spec.containers[web].image. An item goes by its name if all have one.
	Path string `json:"path"`
	// Before and After are JSON, and absent where the field is. A secret is hiddenValue.
	Before json.RawMessage `json:"before,omitempty"`
	After  json.RawMessage `json:"after,omitempty"`
}

const hiddenValue = `"********"`

// A comparison finds the changes between two decoded JSON values.
type comparison struct {
	mask    func(string) string
	changes []Change
}

// compare hides the values of the top-level fields that are named secret, and each that holds a password.
func compare(before, after map[string]any, mask func(string) string, secret ...string) []Change {
	c := comparison{mask: mask}
	for _, key := range keysOf(before, after) {
		c.add(key, before[key], after[key], slices.Contains(secret, key))
	}
	return c.changes
}

func keysOf(a, b map[string]any) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b)))))
}

func (c *comparison) add(path string, before, after any, secret bool) {
	if reflect.DeepEqual(before, after) {
		return
	}
	for _, split := range []func(any) (map[string]any, bool){fieldsOf, itemsByName, itemsByIndex} {
		a, splitsBefore := split(before)
		b, splitsAfter := split(after)
		if (splitsBefore || before == nil) && (splitsAfter || after == nil) && len(a)+len(b) > 0 && !reflect.DeepEqual(a, b) {
			for _, step := range keysOf(a, b) {
				c.add(path+step, a[step], b[step], secret)
			}
			return
		}
	}
	// The other side of a password is likely one too, though no record may know it.
	secret = secret || c.holdsSecret(path, before) || c.holdsSecret(path, after)
	c.changes = append(c.changes, Change{Path: c.mask(path), Before: shown(before, secret), After: shown(after, secret)})
}

func fieldsOf(value any) (map[string]any, bool) {
	fields, isMap := value.(map[string]any)
	steps := map[string]any{}
	for key, field := range fields {
		if strings.ContainsAny(key, ".[] ") {
			steps[fmt.Sprintf("[%q]", key)] = field
		} else {
			steps["."+key] = field
		}
	}
	return steps, isMap
}

func itemsByName(value any) (map[string]any, bool) {
	items, isList := value.([]any)
	steps := map[string]any{}
	for _, item := range items {
		fields, _ := item.(map[string]any)
		if name, named := fields["name"].(string); named {
			if fields = maps.Clone(fields); len(fields) > 1 {
				delete(fields, "name") // The path shows it.
			}
			steps["["+name+"]"] = fields
		}
	}
	return steps, isList && len(steps) == len(items)
}

// itemsByIndex leaves a list of scalars whole, since a password among a command's arguments may have moved.
func itemsByIndex(value any) (map[string]any, bool) {
	items, isList := value.([]any)
	steps := map[string]any{}
	for i, item := range items {
		if _, isMap := item.(map[string]any); isMap {
			steps[fmt.Sprintf("[%d]", i)] = item
		}
	}
	return steps, isList && len(steps) == len(items)
}

// holdsSecret also goes by the field's name, for a password that is no parameter.
func (c *comparison) holdsSecret(path string, value any) bool {
	switch value := value.(type) {
	case nil, bool:
		return false
	case map[string]any:
		return slices.ContainsFunc(keysOf(value, nil), func(key string) bool { return c.holdsSecret(key, value[key]) || c.holdsSecret("", key) })
	case []any:
		return slices.ContainsFunc(value, func(item any) bool { return c.holdsSecret(path, item) })
	}
	name := strings.NewReplacer("-", "_", ".", "_", "[", "_").Replace(strings.TrimRight(strings.TrimSuffix(path, ".value"), `"]`))
	text := string(shown(value, false))
	return (&template.Parameter{Name: name}).Control() == template.Password || c.mask(text) != text
}

func shown(value any, secret bool) json.RawMessage {
	if value == nil {
		return nil
	} else if secret {
		return json.RawMessage(hiddenValue)
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // It was decoded from JSON.
	return json.RawMessage(strings.TrimSpace(text.String()))
}

// changesFrom compares the object with what the cluster holds, which has no fields if it is new.
func (o object) changesFrom(held object, mask func(string) string) []Change {
	content := func(o object) map[string]any {
		if o.fields == nil {
			return nil
		}
		fields := o.without("name", "namespace", "resourceVersion", "managedFields", "generation")
		metadata, _ := fields["metadata"].(map[string]any)
		annotations, _ := metadata["annotations"].(map[string]any)
		annotations = maps.Clone(annotations)
		// It is a copy of the whole object, a Secret's data included.
		delete(annotations, "kubectl.kubernetes.io/last-applied-configuration")
		if metadata["annotations"] = annotations; len(annotations) == 0 {
			delete(metadata, "annotations")
		}
		if len(metadata) == 0 {
			delete(fields, "metadata")
		}
		for _, key := range []string{"apiVersion", "kind", "status"} {
			delete(fields, key)
		}
		return fields
	}
	if o.groupKind() == "Secret." {
		return compare(content(held), content(o), mask, "data", "stringData")
	}
	return compare(content(held), content(o), mask)
}
