package deploy

import (
	"context"
	"encoding/json"
	"regexp"
	"strings"
)

// undeclaredFields reads the paths, such as .spec.ports[name="web"].colour, of the fields that the cluster does not know.
func undeclaredFields(err error) (paths []string) {
	if err == nil {
		return nil
	}
	for _, match := range regexp.MustCompile(`(?:^|\s)(\.\S+): field not declared in schema`).FindAllStringSubmatch(err.Error(), -1) {
		paths = append(paths, match[1])
	}
	return paths
}

// applyKnown is apply, but drops the fields that the cluster refuses as unknown, if it may.
// Our own check has dropped the others, but has no schema for most custom kinds.
func (r *clusterRollout) applyKnown(ctx context.Context, o *object) (stored object, warnings string, err error) {
	for {
		stored, warnings, err = r.apply(ctx, *o)
		dropped := false
		for _, path := range undeclaredFields(err) {
			if r.options.allows(DropUnknownFields) && dropField(o.fields, path) {
				dropped, r.notes = true, append(r.notes, droppedNote(o.String()+" "+path[1:]))
			}
		}
		if !dropped {
			return stored, warnings, err
		}
		if o.json, err = json.Marshal(o.fields); err != nil {
			return object{}, "", err
		}
	}
}

// dropField takes a field out of every item of a list on its path, since they share a schema.
func dropField(value any, path string) (dropped bool) {
	switch value := value.(type) {
	case map[string]any:
		for key, field := range value {
			if rest, found := strings.CutPrefix(path, "."+key); found && rest == "" {
				delete(value, key)
				return true
			} else if found && dropField(field, rest) {
				return true
			}
		}
	case []any:
		if _, rest, found := strings.Cut(path, "]"); found && path[0] == '[' {
			for _, item := range value {
				dropped = dropField(item, rest) || dropped
			}
		}
	}
	return dropped
}

func droppedNote(field string) string { return "Dropped the unknown field " + field + "." }
