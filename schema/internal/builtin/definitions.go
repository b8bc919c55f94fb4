package builtin

import (
	"slices"
	"strings"

	"github.com/kyaml/kyaml/schema/internal/kube/apiextensions"
	"github.com/kyaml/kyaml/schema/internal/structural"
)

func definitionRules(t table) {
	on[apiextensions.CustomResourceDefinition](t, nil, approval, func(v value) {
		if plural, group := v.Get("spec", "names", "plural"), v.Get("spec", "group"); plural.IsSet() && group.IsSet() {
			nameIs(v, plural.Text()+"."+group.Text(), "its plural and its group")
		}
	})
	on[apiextensions.CustomResourceDefinitionSpec](t, fields{
		"group":                 is(domainOf(2, "example.com")),
		"versions":              all(unique("name"), storedVersion),
		"preserveUnknownFields": forbid("in a new CRD: put `x-kubernetes-preserve-unknown-fields: true` in its schema"),
	})
	name, kind := is(letterLabel), is(caseless(letterLabel))
	on[apiextensions.CustomResourceDefinitionNames](t, fields{
		"plural": name, "singular": name, "shortNames": each(name), "categories": each(name), "kind": kind,
		"listKind": all(kind, func(v value) {
			if v.Text() == v.Beside("kind").Text() {
				v.Conflict(v.Beside("kind"), "must differ from `kind`")
			}
		}),
	})
	on[apiextensions.CustomResourceDefinitionVersion](t, fields{
		"name":             name,
		"selectableFields": since(31, mostItems(8), unique("jsonPath"), each(at("jsonPath", selectable))),
		"deprecationWarning": all(notEmpty, is(longest(256)), func(v value) {
			if !v.Beside("deprecated").IsTrue() {
				v.Conflict(v.Beside("deprecated"), "can be set only with `deprecated: true`")
			}
		}),
	}, need("schema.openAPIV3Schema"))
	on[apiextensions.CustomResourceValidation](t, fields{"openAPIV3Schema": checkRootSchema})
	on[apiextensions.CustomResourceColumnDefinition](t, fields{
		"type":     among("string", "integer", "number", "boolean", "date"),
		"format":   among("int32", "int64", "float", "double", "byte", "date", "date-time", "password"),
		"jsonPath": is(startsWith(".")),
	})
	on[apiextensions.CustomResourceSubresourceScale](t, fields{
		"specReplicasPath": is(startsWith(".spec.")), "statusReplicasPath": is(startsWith(".status.")),
		"labelSelectorPath": is(orEmpty(startsWith(".spec.", ".status."))),
	})
	on[apiextensions.CustomResourceConversion](t, nil, func(v value) {
		if strategy := v.Get("strategy"); strategy.Text() == "Webhook" {
			v.Need(when(strategy), "webhook", "clientConfig")
		} else {
			at("webhook", ifSet(onlyWith("strategy", "Webhook")))(v)
		}
	})
	on[apiextensions.WebhookConversion](t, fields{"conversionReviewVersions": reviewVersions})
	on[apiextensions.WebhookClientConfig](t, fields{"url": is(webhookURL)}, exactlyOnePointer("service", "url"))
	on[apiextensions.ServiceReference](t, fields{"path": is(webhookPath), "port": portNumber})
}

func approval(crd value) {
	const key = "api-approved.kubernetes.io"
	if !isReserved(crd.Get("spec", "group").Text()) {
		return
	}
	crd.Need("for a group of Kubernetes' own", "metadata", "annotations", key)
	if text := crd.Get("metadata", "annotations", key); text.IsSet() && !strings.HasPrefix(text.Text(), "unapproved") && !strings.Contains(text.Text(), "://") {
		text.Invalid("must be the URL of the approval, or start with `unapproved`")
	}
}

func storedVersion(versions value) {
	versions.Apply(uniqueBy("is true for an earlier version too, and only one can be stored", func(version value) (string, value) {
		if storage := version.Get("storage"); storage.IsTrue() {
			return "stored", storage
		}
		return "", version
	}))
	for version := range versions.All() {
		if version.Get("storage").IsTrue() {
			return
		}
	}
	versions.Invalid("must have one version with `storage: true`")
}

// schemaAt finds the schema of a path such as .spec.size.
func schemaAt(schema value, path string) (inner value, found bool) {
	steps, valid := structural.SplitPath(path)
	for _, step := range steps {
		if schema.Has("properties") {
			schema = schema.Get("properties", step)
		} else {
			schema = schema.Get("additionalProperties")
		}
	}
	return schema, valid && schema.Exists()
}

func selectable(path value) {
	schema, found := schemaAt(path.Parent().Parent().Beside("schema", "openAPIV3Schema"), path.Text())
	if !found || strings.HasPrefix(path.Text(), ".metadata") || !slices.Contains([]string{"string", "boolean", "integer"}, schema.Get("type").Text()) {
		path.Invalid("must be the path of a string, a boolean or an integer of the schema, outside `metadata`, as in `.spec.colour`")
	}
}
