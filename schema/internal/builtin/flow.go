package builtin

import (
	"strings"

	flowcontrolv1 "k8s.io/api/flowcontrol/v1"
)

func flowRules(t table) {
	on[flowcontrolv1.FlowSchemaSpec](t, fields{"matchingPrecedence": all(between(1, 10000), func(v value) {
		if v.Int() == 1 && v.Root().Get("metadata", "name").Text() != "exempt" {
			v.Invalid("must be at least 2, since 1 is kept for the schema `exempt`")
		}
	})})
	on[flowcontrolv1.PriorityLevelConfigurationReference](t, fields{"name": is(subdomain)})
	on[flowcontrolv1.FlowDistinguisherMethod](t, fields{"type": among("ByUser", "ByNamespace")})
	on[flowcontrolv1.PolicyRulesWithSubjects](t, nil, anyOf("resourceRules", "nonResourceRules"))
	on[flowcontrolv1.Subject](t, fields{"kind": among("ServiceAccount", "User", "Group")},
		chosenBy("kind", "ServiceAccount", "serviceAccount", "User", "user", "Group", "group"))
	on[flowcontrolv1.ServiceAccountSubject](t, fields{"name": orStar(is(subdomain)), "namespace": is(dnsLabel)})
	verbs := all(starAlone, each(among("*", "get", "list", "watch", "create", "update", "patch", "delete", "deletecollection", "proxy")))
	on[flowcontrolv1.ResourcePolicyRule](t, fields{
		"verbs": verbs, "apiGroups": starAlone, "resources": starAlone, "namespaces": all(starAlone, each(orStar(is(dnsLabel)))),
	}, anyOf("namespaces", "clusterScope"))
	on[flowcontrolv1.NonResourcePolicyRule](t, fields{"verbs": verbs, "nonResourceURLs": all(starAlone, each(orStar(is(requestPath))))})

	on[flowcontrolv1.PriorityLevelConfigurationSpec](t, fields{"type": func(v value) {
		if v.Root().Get("metadata", "name").Text() != "exempt" {
			amongFor("in any level but `exempt`", "Limited")(v)
		}
	}, "exempt": onlyWith("type", "Exempt")}, chosenBy("type", "Limited", "limited"))
	on[flowcontrolv1.LimitedPriorityLevelConfiguration](t, fields{
		"nominalConcurrencyShares": notNegative, "lendablePercent": between(0, 100), "borrowingLimitPercent": notNegative,
	})
	on[flowcontrolv1.LimitResponse](t, fields{"type": among("Queue", "Reject")}, chosenBy("type", "Queue", "queuing"))
	on[flowcontrolv1.QueuingConfiguration](t, fields{"queues": between(1, 10_000_000), "queueLengthLimit": atLeast(1), "handSize": all(atLeast(1), func(v value) {
		if queues := v.Beside("queues"); queues.Int() > 0 && v.Int() > queues.Int() {
			v.Invalid("must be at most %d, like `queues`", queues.Int())
		}
	})})
}

func orStar(r rule) rule {
	return func(v value) {
		if v.Text() != "*" {
			r(v)
		}
	}
}

func requestPath(text string) string {
	if rest := strings.TrimSuffix(text, "/*"); strings.ContainsAny(rest, "* ") || strings.Contains(text, "//") {
		return "must have no space and no `//`, and `*` only as its whole last step"
	}
	return startsWith("/")(text)
}
