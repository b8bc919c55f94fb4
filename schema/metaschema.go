package schema

import "strings"

// standInMetaschema returns what a draft's own metaschema says of a schema, for when
// that cannot be fetched, or nil for any other URI. Many schemas refer to it.
func standInMetaschema(uri string) any {
	d, name := draftAt(uri)
	if d == undeclared || !strings.HasSuffix(uri, name+"/schema") {
		return nil
	}
	type k = map[string]any
	either := func(a, b k) k { return k{"anyOf": []any{a, b}} }
	listOf := func(item k) k { return k{"type": "array", "items": item} }
	mapOf := func(value k) k { return k{"type": "object", "additionalProperties": value} }
	var (
		self, text, flag, number = k{"$ref": "#"}, k{"type": "string"}, k{"type": "boolean"}, k{"type": "number"}
		size                     = k{"type": "integer", "minimum": 0.0}
		texts                    = k{"type": "array", "items": text, "uniqueItems": true}
		schemas                  = k{"type": "array", "items": self, "minItems": 1.0}
		typeName                 = k{"enum": []any{"array", "boolean", "integer", "null", "number", "object", "string"}}
		shapes                   = []any{"object", "boolean"}
	)
	properties := k{}
	since := func(first draft, value k, names string) {
		for name := range strings.FieldsSeq(names) {
			if d >= first {
				properties[name] = value
			}
		}
	}
	since(draft4, text, "$schema $ref title description pattern format")
	since(draft4, k{}, "default")
	since(draft4, number, "minimum maximum")
	since(draft4, k{"type": "number", "exclusiveMinimum": 0.0}, "multipleOf")
	since(draft4, size, "minLength maxLength minItems maxItems minProperties maxProperties")
	since(draft4, flag, "uniqueItems exclusiveMinimum exclusiveMaximum")
	since(draft4, texts, "required")
	since(draft4, k{"type": "array"}, "enum")
	since(draft4, either(typeName, listOf(typeName)), "type")
	since(draft4, self, "not")
	since(draft4, schemas, "allOf anyOf oneOf")
	since(draft4, either(self, schemas), "items")
	since(draft4, either(flag, self), "additionalItems additionalProperties")
	since(draft4, mapOf(self), "definitions properties patternProperties")
	since(draft4, mapOf(either(self, texts)), "dependencies")
	since(draft6, text, "$id")
	since(draft6, k{}, "const")
	since(draft6, k{"type": "array"}, "examples")
	since(draft6, number, "exclusiveMinimum exclusiveMaximum")
	since(draft6, self, "contains propertyNames additionalItems additionalProperties")
	since(draft7, text, "$comment contentMediaType contentEncoding")
	since(draft7, flag, "readOnly writeOnly")
	since(draft7, self, "if then else")
	since(draft2019, text, "$anchor")
	since(draft2019, flag, "deprecated")
	since(draft2019, size, "minContains maxContains")
	since(draft2019, self, "unevaluatedItems unevaluatedProperties contentSchema")
	since(draft2019, mapOf(self), "$defs dependentSchemas")
	since(draft2019, mapOf(texts), "dependentRequired")
	since(draft2020, text, "$dynamicAnchor $dynamicRef")
	since(draft2020, self, "items")
	since(draft2020, schemas, "prefixItems")
	if d == draft4 {
		properties["id"], shapes = text, shapes[:1]
	}
	return k{
		"$schema": "http://json-schema.org/draft-07/schema", "type": shapes, "properties": properties,
		"definitions": k{
			"schemaArray": schemas, "stringArray": texts, "simpleTypes": typeName,
			"positiveInteger": size, "positiveIntegerDefault0": size, "nonNegativeInteger": size, "nonNegativeIntegerDefault0": size,
		},
	}
}
