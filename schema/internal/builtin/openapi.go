package builtin

import (
	"errors"
	"hash/maphash"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/schema/internal/expression"
	"github.com/kyaml/kyaml/schema/internal/verdict"
)

// A CRD's schema must be structural: it gives each field's type outside any
// allOf, anyOf, oneOf or not, which may only narrow the values.

const (
	intOrString     = "x-kubernetes-int-or-string"
	preservesFields = "x-kubernetes-preserve-unknown-fields"
	embedsResource  = "x-kubernetes-embedded-resource"
	listType        = "x-kubernetes-list-type"
	listKeys        = "x-kubernetes-list-map-keys"
	mapType         = "x-kubernetes-map-type"
	validations     = "x-kubernetes-validations"
)

func checkRootSchema(root value) {
	checkSchema(root, true)
	atRoot := ifSet(forbid("at the top of a schema"))
	all(at("type", ifSet(amongFor("at the top of a schema", "object"))), at("nullable", atRoot), at("additionalProperties", atRoot), objectFields)(root)
	if root.Parent().Beside("subresources", "status").Exists() {
		for _, name := range [...]string{"allOf", "anyOf", "oneOf", "not", "enum", "default", "minProperties", "maxProperties", embedsResource, mapType} {
			root.Apply(at(name, ifSet(forbid("at the top of a schema whose `status` is a subresource"))))
		}
	}
	for entry := range root.Get("properties", "metadata").Each() {
		if entry.Name() == "properties" {
			for property := range entry.Each() {
				if name := property.Name(); name != "name" && name != "generateName" {
					property.InvalidKey("cannot be described under `metadata`, where only `name` and `generateName` can")
				}
			}
		} else if entry.Name() != "type" && entry.IsSet() {
			forbid("on `metadata`, which Kubernetes itself describes")(entry)
		}
	}
}

// objectFields checks the fields that every Kubernetes object has.
func objectFields(schema value) {
	for name, kind := range map[string]string{"apiVersion": "string", "kind": "string", "metadata": "object"} {
		schema.Get("properties", name).Apply(at("type", amongFor("for an object's `"+name+"`", kind)))
	}
}

var fingerprintSeed = maphash.MakeSeed()

// checkSchema returns a hash of the names and the types in the schema. It is
// paired unless it is in a list whose old and new items the server cannot match.
func checkSchema(schema value, paired bool) (fingerprint uint64) {
	if schema.Peek() != verdict.Map {
		return uint64(schema.Peek())
	}
	if digest, skipped := schema.Skipped(); skipped {
		return digest
	}
	mix := func(name string, part uint64) {
		fingerprint += maphash.Comparable(fingerprintSeed, [2]uint64{maphash.String(fingerprintSeed, name), part})
	}
	typed := false
	for entry := range schema.Each() {
		switch name := entry.Name(); name {
		case "description":
			continue
		case "type", "format", embedsResource:
			typed = typed || name == "type" && entry.IsSet()
			mix(name, maphash.String(fingerprintSeed, entry.Key()))
		case "properties":
			for property := range entry.Each() {
				mix("."+property.Name(), checkSchema(property, paired))
			}
		case "additionalProperties":
			mix(name, checkSchema(entry, paired))
		case "items":
			mix(name, checkSchema(entry, paired && schema.Get(listType).Peek() == verdict.String && schema.Get(listType).RawText() == "map"))
		}
		if entry.Peek() > verdict.Null {
			checkKeyword(entry)
		}
	}
	if !typed {
		schema.Apply(func(v value) {
			if v.Get(embedsResource).IsTrue() || !v.Get(intOrString).IsTrue() && !v.Get(preservesFields).IsTrue() {
				v.Need("", "type")
			}
		})
	}
	for validation := range schema.Get(validations).Each() {
		checkValidation(validation, schema, fingerprint, paired)
	}
	return fingerprint
}

func checkKeyword(v value) {
	switch schema := v.Parent(); v.Name() {
	case "type":
		switch v.Text() {
		case "array":
			if !schema.Has("items") {
				schema.Lacks(when(v), "items")
			}
		case "", "string", "object", "integer", "boolean", "number":
		default:
			v.Unlisted("", "array", "boolean", "integer", "number", "object", "string")
		}
	case "items":
		if v.Peek() == verdict.List && v.IsSet() {
			v.Invalid("must be one schema, for all items, and no list")
		}
	case "additionalProperties":
		if properties := v.Beside("properties"); properties.IsSet() && !v.IsTrue() {
			v.Conflict(properties, "cannot be set together with `properties`: keep one of them")
		}
	case "default":
		checkDefault(v, schema)
	case "allOf", "anyOf", "oneOf", "not":
		checkJunctor(v, schema)
	case preservesFields:
		if v.IsFalse() {
			v.Conflict(v, "can only be true: leave it out")
		} else {
			notWith(intOrString)(v)
		}
	case embedsResource:
		if v.IsTrue() {
			all(at("type", amongFor("for an embedded object", "object")), objectFields, anyOf("properties", preservesFields))(schema)
		}
	case mapType:
		all(among("granular", "atomic"), onlyWith("type", "object"))(v)
	case listType:
		all(among("atomic", "set", "map"), onlyWith("type", "array"), checkListType)(v)
	case listKeys:
		ifSet(all(onlyWith(listType, "map"), unique(), each(checkListKey)))(v)
	default:
		checkAnywhere(v)
	}
}

// checkAnywhere checks a keyword that means the same inside a junctor.
func checkAnywhere(v value) {
	switch v.Name() {
	case "$ref", "$schema", "id", "definitions", "dependencies", "patternProperties", "additionalItems":
		if v.IsSet() || v.Name() == "$ref" || v.Name() == "additionalItems" {
			forbid("in a CRD, whose schema has only a part of JSON Schema")(v)
		}
	case "uniqueItems":
		ifSet(forbid("in a CRD: use `" + listType + ": set`"))(v)
	case "pattern":
		var cause *syntax.Error
		if _, err := syntax.Parse(v.Text(), syntax.Perl); errors.As(err, &cause) {
			v.Invalid("is not a regular expression of Go, which has no lookaround and no back references: %s in `%s`", cause.Code, cause.Expr)
		}
	}
}

// checkJunctor checks the branches of an allOf, anyOf, oneOf or not on a schema.
func checkJunctor(junctor, schema value) {
	if junctor.Name() == "not" {
		checkBranch(junctor, schema)
		return
	}
	// The two types of a number or a string may be spelled out.
	if junctor.Name() == "anyOf" && junctor.Item(0).Get("type").Text() == "integer" && junctor.Item(1).Get("type").Text() == "string" && junctor.Len() == 2 {
		return
	}
	for branch := range junctor.Each() {
		checkBranch(branch, schema)
	}
}

func checkBranch(branch, schema value) {
	for entry := range branch.Each() {
		switch name := entry.Name(); {
		case slices.Contains([]string{"allOf", "anyOf", "oneOf", "not"}, name):
			checkJunctor(entry, schema)
		case name == "items":
			checkBranch(entry, schema.Get("items"))
		case name == "properties":
			for property := range entry.Each() {
				checkBranch(property, schema.Get("properties", property.Name()))
			}
		case slices.Contains([]string{"type", "title", "description", "nullable", "default", "additionalProperties"}, name), strings.HasPrefix(name, "x-kubernetes-"):
			if entry.IsSet() || name == "default" && entry.Exists() {
				forbid("inside `allOf`, `anyOf`, `oneOf` or `not`: set it outside")(entry)
			}
		default:
			checkAnywhere(entry)
		}
	}
}

func checkListType(v value) {
	items := v.Beside("items")
	switch v.Text() {
	case "map":
		v.Parent().Need(when(v), listKeys)
		at("type", amongFor(when(v), "object"))(items)
	case "set":
		if kind := items.Get("type").Text(); kind == "object" && items.Get(mapType).Text() != "atomic" {
			v.Invalid("can be `set` for maps only if they have `%s: atomic`", mapType)
		} else if kind == "array" && items.Has(listType) && items.Get(listType).Text() != "atomic" {
			v.Invalid("can be `set` for lists only if they are atomic")
		}
	default:
		return
	}
	at("nullable", ifSet(forbid(when(v))))(items)
}

func checkListKey(key value) {
	items := key.Parent().Beside("items")
	property := items.Get("properties", key.Text())
	if kind := property.Get("type").Text(); !property.Exists() || kind == "array" || kind == "object" {
		key.Invalid("must name one of the items' `properties` that is a scalar")
	} else if _, required := itemWith(items.Get("required"), key.Text()); !required && !property.Has("default") || property.Get("nullable").IsTrue() {
		key.Invalid("must name a field that each item has: make it required or give it a default, and not nullable")
	}
}

// checkDefault holds a default to the types, the values and the fields of its schema.
func checkDefault(v, schema value) {
	fits := map[string][]verdict.Type{
		"string": {verdict.String}, "integer": {verdict.Integer}, "number": {verdict.Integer, verdict.Float},
		"boolean": {verdict.Boolean}, "object": {verdict.Map}, "array": {verdict.List},
	}
	if kind := schema.Get("type").Text(); fits[kind] != nil && v.Exists() && !slices.Contains(fits[kind], v.Type()) {
		v.Invalid("must be of the type `%s`, like the field", kind)
	}
	v.Apply(func(v value) {
		listed := !schema.Get("enum").IsSet() || !v.Exists()
		for choice := range schema.Get("enum").All() {
			listed = listed || choice.Key() == v.Key()
		}
		if !listed {
			v.Invalid("must be one of the values of the field's `enum`")
		}
	})
	if v.Peek() == verdict.Integer || v.Peek() == verdict.Float {
		if least, most := schema.Get("minimum"), schema.Get("maximum"); least.Exists() && v.Number() < least.Number() || most.Exists() && v.Number() > most.Number() {
			v.Invalid("must be within the field's `minimum` and `maximum`")
		}
	}
	for child := range v.Each() {
		switch inner := schema.Get("properties", child.Name()); {
		case v.Peek() == verdict.List:
			checkDefault(child, schema.Get("items"))
		case inner.Exists():
			checkDefault(child, inner)
		case schema.Has("additionalProperties"):
			checkDefault(child, schema.Get("additionalProperties"))
		case schema.Has("properties") && !schema.Has(preservesFields) && !schema.Has(embedsResource):
			child.InvalidKey("is not one of the field's `properties`")
		}
	}
}

func checkValidation(v, schema value, fingerprint uint64, paired bool) {
	optional := v.Get("optionalOldSelf")
	check := func(result expression.Result, then func(source value, usage expression.Usage)) rule {
		return func(source value) {
			if is(notBlank)(source); !source.IsSure(0) {
				return
			}
			if usage := expression.CheckRule(source.Text(), result, schema, fingerprint, optional.IsTrue()); usage.Fault != "" {
				source.Invalid("%s", usage.Fault)
			} else if then != nil {
				then(source, usage)
			}
		}
	}
	all(
		at("rule", check(expression.Boolean, func(source value, usage expression.Usage) {
			switch {
			case usage.OldSelf && !paired:
				source.Invalid("cannot use `oldSelf` inside a list, unless that has `%s: map`", listType)
			case !usage.OldSelf && optional.Exists():
				optional.Conflict(source, "can be set only on a rule that uses `oldSelf`")
			case oneLine(source.Text()) != "":
				v.Need("for a rule of several lines", "message")
			}
		})),
		at("messageExpression", ifSet(check(expression.Text, nil))),
		at("message", ifSet(is(oneLine))),
		at("reason", among("FieldValueInvalid", "FieldValueForbidden", "FieldValueRequired", "FieldValueDuplicate")),
		at("fieldPath", ifSet(func(path value) {
			if _, found := schemaAt(schema, path.Text()); !found {
				path.Invalid("must be the path of a field below the rule's place, as in `.limits.cpu`")
			}
		})),
	)(v)
}
