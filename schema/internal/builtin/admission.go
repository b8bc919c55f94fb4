package builtin

import (
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/kyaml/kyaml/schema/internal/expression"
)

func webhookRules(t table) {
	hook := fields{
		"name":                    is(domainOf(3, "pods.example.com")),
		"sideEffects":             among("None", "NoneOnDryRun"),
		"timeoutSeconds":          between(1, 30),
		"admissionReviewVersions": reviewVersions,
		"matchConditions":         matchConditions,
	}
	on[admissionv1.ValidatingWebhookConfiguration](t, fields{"webhooks": unique("name")})
	on[admissionv1.MutatingWebhookConfiguration](t, fields{"webhooks": unique("name")})
	on[admissionv1.ValidatingWebhook](t, hook)
	on[admissionv1.MutatingWebhook](t, hook)
	on[admissionv1.WebhookClientConfig](t, fields{"url": is(webhookURL)}, exactlyOnePointer("service", "url"))
	on[admissionv1.ServiceReference](t, fields{"path": is(webhookPath), "port": portNumber})
	on[admissionv1.MatchCondition](t, fields{"name": is(labelKey)}, need("name", "expression"))
	on[admissionv1.RuleWithOperations](t, fields{"operations": starAlone}, need("operations"))
	on[admissionv1.Rule](t, fields{
		"apiGroups": starAlone, "apiVersions": all(starAlone, each(notEmpty)), "resources": all(each(notEmpty), resourcesOnce),
	}, need("apiGroups", "apiVersions", "resources"))
}

func reviewVersions(v value) {
	all(each(is(letterLabel)), unique())(v)
	for version := range v.All() {
		if version.Text() == "v1" || version.Text() == "v1beta1" {
			return
		}
	}
	v.Invalid("must list `v1` or `v1beta1`, which are the versions that the server speaks")
}

func starAlone(v value) {
	if star, found := itemWith(v, "*"); found && v.Item(1).Exists() {
		star.Invalid("is `*`, which covers everything, and so must be the only item")
	}
}

// resourcesOnce refuses a resource that a wildcard covers. The server looks for
// the wildcard of a subresource only among the earlier items, and at `*` only
// from the last item that has no subresource.
func resourcesOnce(v value) {
	var earlier []string
	last := v
	for item := range v.All() {
		text := item.Text()
		resource, part, hasPart := strings.Cut(text, "/")
		if text == "*/*" && v.Len() > 1 {
			item.Invalid("is `*/*`, which covers everything, and so must be the only item")
		}
		if !hasPart {
			last = item
		} else if slices.Contains(earlier, resource+"/*") || slices.Contains(earlier, "*/"+part) {
			item.Conflict(item, "is covered by a `*` in an earlier item")
		}
		if strings.Contains(text, "*") && !slices.Contains(earlier, text) {
			earlier = append(earlier, text)
		}
	}
	if last != v && last.Text() != "*" && slices.Contains(earlier, "*") {
		last.Conflict(last, "is covered by the `*` in this list")
	}
}

func policyRules(t table) {
	text := func(v value) { policyExpression(v, expression.Text) }
	on[admissionv1.ValidatingAdmissionPolicy](t, nil, need("spec"))
	on[admissionv1.ValidatingAdmissionPolicySpec](t, fields{
		"matchConditions": matchConditions, "auditAnnotations": all(mostItems(20), unique("key")),
	}, need("matchConstraints.resourceRules"), anyOf("validations", "auditAnnotations"))
	on[admissionv1.Validation](t, fields{
		"expression": func(v value) { policyExpression(v, expression.Boolean) }, "messageExpression": text,
		"message": is(oneLine), "reason": among("Forbidden", "Invalid", "RequestEntityTooLarge"),
	})
	anything := func(v value) { policyExpression(v, expression.Anything) }
	on[admissionv1.Variable](t, fields{"name": is(identifier), "expression": anything})
	on[admissionv1.AuditAnnotation](t, fields{"valueExpression": anything, "key": is(both(noSlash, labelKey))})
	on[admissionv1.ParamKind](t, fields{"apiVersion": is(groupVersion), "kind": is(caseless(letterLabel))}, need("apiVersion", "kind"))
	on[admissionv1.NamedRuleWithOperations](t, fields{"resourceNames": all(each(is(pathSegment)), unique())})

	on[admissionv1.ValidatingAdmissionPolicyBindingSpec](t, fields{"policyName": is(subdomain), "validationActions": all(unique(), excluding("Deny", "Warn"))})
	on[admissionv1.ParamRef](t, fields{"name": is(pathSegment), "parameterNotFoundAction": among("Allow", "Deny")},
		exactlyOne("name", "selector"), need("parameterNotFoundAction"))

	on[admissionv1.MutatingAdmissionPolicySpec](t, fields{"matchConditions": matchConditions},
		need("matchConstraints.resourceRules", "mutations", "reinvocationPolicy"))
	on[admissionv1.Mutation](t, nil, chosenBy("patchType", "ApplyConfiguration", "applyConfiguration", "JSONPatch", "jsonPatch"))
	on[admissionv1.MutatingAdmissionPolicyBindingSpec](t, fields{"policyName": is(subdomain)}, need("policyName"))
}

func matchConditions(v value) {
	all(mostItems(64), unique("name"), each(at("expression", func(v value) { policyExpression(v, expression.Boolean) })))(v)
}

func policyExpression(v value, result expression.Result) {
	spec := v.Root().Get("spec")
	names := []string{"object", "oldObject", "request", "namespaceObject", "authorizer"}
	// A mistake in either list must not make its name unknown as well.
	if spec.Entry("paramKind").Name() != "" || spec.IsVague() {
		names = append(names, "params")
	}
	for variable := range spec.Get("variables").All() {
		if variable == v.Parent() {
			break // it can use only those before it
		}
		names = append(names, "variables."+variable.Get("name").Text())
	}
	compiles(v, result, names...)
}

// compiles checks a CEL expression that can use the names.
func compiles(v value, result expression.Result, names ...string) {
	if is(notBlank)(v); v.IsSure(0) {
		if fault := expression.Check(v.Text(), result, names); fault != "" {
			v.Invalid("%s", fault)
		}
	}
}

func identifier(text string) string {
	if text != "" && '0' <= text[0] && text[0] <= '9' {
		return "must not start with a digit"
	}
	return characters(text, true, "_", len(text))
}

func groupVersion(text string) string {
	group, version, grouped := strings.Cut(text, "/")
	if !grouped {
		return letterLabel(text)
	}
	if fault := orEmpty(subdomain)(group); fault != "" {
		return "has a group that " + fault
	}
	if fault := letterLabel(version); fault != "" {
		return "has a version that " + fault
	}
	return ""
}
