package builtin

import (
	"strings"

	resourcev1 "k8s.io/api/resource/v1"

	"github.com/kyaml/kyaml/schema/internal/expression"
)

// Most limits of these kinds are declared in their tags.
func deviceRules(t table) {
	mode, count := among("ExactCount", "All"), all(atLeast(1), onlyWith("allocationMode", "", "ExactCount"))
	on[resourcev1.ResourceClaimTemplateSpec](t, fields{"metadata": templateMetadata})
	on[resourcev1.DeviceRequest](t, fields{"name": is(dnsLabel)}, exactlyOne("exactly", "firstAvailable"))
	on[resourcev1.ExactDeviceRequest](t, fields{"deviceClassName": is(subdomain), "allocationMode": mode, "count": count})
	on[resourcev1.DeviceSubRequest](t, fields{"name": is(dnsLabel), "allocationMode": mode, "count": count})
	on[resourcev1.DeviceSelector](t, nil, need("cel"))
	on[resourcev1.CELDeviceSelector](t, fields{"expression": func(v value) { compiles(v, expression.Boolean, "device") }})
	on[resourcev1.DeviceConstraint](t, fields{"requests": each(requestName)}, exactlyOnePointer("matchAttribute", "distinctAttribute"))
	on[resourcev1.DeviceClaimConfiguration](t, fields{"requests": each(requestName)})
	on[resourcev1.DeviceConfiguration](t, nil, need("opaque"))
}

func requestName(v value) {
	requests := v.Parent().Parent().Parent().Beside("requests")
	name, part, hasPart := strings.Cut(v.Text(), "/")
	request, found := named(name, requests)
	if found && hasPart {
		_, found = named(part, request.Get("firstAvailable"))
	}
	if !found {
		v.Invalid("must name one of the claim's `requests`")
	}
}

func attributeName(text string) string {
	domain, name, _ := strings.Cut(text, "/")
	if strings.Contains(name, "/") {
		return "" // the server does not look into such a name
	}
	if name == "" {
		return "must be a domain and a name, as in `example.com/model`"
	}
	if fault := driverName(domain); fault != "" {
		return "has a domain that " + fault
	}
	if fault := both(identifier, longest(32))(name); fault != "" {
		return "has a name, after the `/`, that " + fault
	}
	return ""
}
