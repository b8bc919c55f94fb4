package schemas

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/disk"
)

// checkDownload refuses what servers send with status 200 in place of the file,
// such as a login page or a note about a rate limit. That would replace a good
// copy, and most of it would pass for a schema that allows anything.
func checkDownload(text string) error {
	start := strings.TrimSpace(strings.TrimPrefix(text, disk.ByteOrderMark))
	if strings.HasPrefix(start, "<") {
		return errors.New("the server sent a web page, not JSON or YAML")
	}
	if strings.Contains(text, crdKind) && !strings.HasPrefix(start, "{") {
		return nil // a bundle, whose first document may be anything
	}
	value, err := decodeText(text)
	if _, isBoolean := value.(bool); err != nil || isBoolean || holdsKeyword(value) {
		return err
	}
	return fmt.Errorf("the server sent %.60q, which is no schema", strings.Join(strings.Fields(start), " "))
}

// holdsKeyword reports whether any map in a value speaks of a schema, or of a catalog of them.
func holdsKeyword(value any) bool {
	if items, isList := value.([]any); isList {
		return slices.ContainsFunc(items, holdsKeyword)
	}
	entries, _ := value.(map[string]any)
	for key, member := range entries {
		switch key {
		case "$schema", "$ref", "$defs", "definitions", "properties", "patternProperties", "additionalProperties", "required", "items",
			"allOf", "anyOf", "oneOf", "not", "if", "enum", "const", "pattern", "minimum", "maximum", "minLength", "maxLength", "schemas":
			return true
		case "type": // an error in RFC 9457's form has one too
			name, isText := member.(string)
			if !isText || slices.Contains([]string{"object", "array", "string", "integer", "number", "boolean", "null"}, name) {
				return true
			}
		}
		if holdsKeyword(member) {
			return true
		}
	}
	return false
}
