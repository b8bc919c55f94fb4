package template

import (
	"slices"
	"sync"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/schema"
)

// An entryKey is one that an entry of a parameters list may have.
type entryKey struct {
	name      string
	jsonType  string // "" for any
	openShift bool   // oc process knows it
	doc       string
}

var entryKeys = []entryKey{
	{"name", "string", true, "The name in `${NAME}`: letters, digits and `_`."},
	{"displayName", "string", true, "What the form and the error messages call the parameter."},
	{"description", "string", true, "What the parameter does, in the words of the people who fill it in."},
	{"group", "string", false, "The heading that the form shows the parameter under."},
	{"type", "string", false, "Picks the form control and the check of a value."},
	{"value", "", true, "The default."},
	{"required", "boolean", true, "Whether the value must not be empty. Numbers, booleans and enums are required unless this is `false`."},
	{"options", "array", false, "The values that an `enum` may have."},
	{"pattern", "string", false, "A regular expression that must match the whole value."},
	{"patternHint", "string", false, "The pattern in words, such as `lower-case letters`. An error then says \"must be\" and this, instead of the pattern."},
	{"minimum", "number", false, "The least value of an `integer` or a `number`."},
	{"maximum", "number", false, "The greatest value of an `integer` or a `number`."},
	{"generate", "string", true, "`expression` makes a random value from `from` where there is no other."},
	{"from", "string", true, "What a generated value looks like. Each `[class]{length}` becomes random characters."},
}

// keyNamed takes displayName in either of its spellings.
func keyNamed(name string) (entryKey, bool) {
	if name == "displayname" {
		name = "displayName"
	}
	if at := slices.IndexFunc(entryKeys, func(k entryKey) bool { return k.name == name }); at >= 0 {
		return entryKeys[at], true
	}
	return entryKey{}, false
}

// ListSchema describes the parameters list of a document's root, for completion
// and hover. [Template.Faults] does the checking.
func ListSchema(root syntax.Node) *schema.Schema {
	if isOpenShift(root) {
		return openShiftListSchema()
	}
	return trailingListSchema()
}

var (
	trailingListSchema  = sync.OnceValue(func() *schema.Schema { return listSchema(Trailing) })
	openShiftListSchema = sync.OnceValue(func() *schema.Schema { return listSchema(OpenShift) })
)

func listSchema(shape Shape) *schema.Schema {
	properties := map[string]any{}
	for _, key := range entryKeys {
		property := map[string]any{"description": key.doc}
		if key.jsonType != "" {
			property["type"] = key.jsonType
		} else if shape == OpenShift {
			property["type"] = "string"
		}
		switch key.name {
		case "type":
			property["enum"] = []any{"string", "text", "password", "integer", "number", "boolean", "enum"}
			property["enumDescriptions"] = []any{
				"One line of text.", "Several lines of text.", "Text that is hidden in the form and in messages.",
				"A whole number.", "A number.", "True or false.", "One of the options.",
			}
		case "generate":
			property["enum"] = []any{"expression"}
		case "from":
			property["examples"] = []any{"[a-zA-Z0-9]{24}"}
		}
		if key.openShift || shape == Trailing {
			properties[key.name] = property
		}
	}
	list := map[string]any{
		"type": "array", "description": "What the template asks for. Each `${NAME}` takes the value of one entry.",
		"items": map[string]any{"type": "object", "required": []any{"name"}, "properties": properties},
	}
	compiled, _ := schema.Compile("kyaml:parameters", func(string) (any, error) { return list, nil }) // a test compiles both
	return compiled
}
