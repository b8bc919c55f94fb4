package builtin

import (
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"strings"

	certificatesv1 "k8s.io/api/certificates/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"

	"github.com/kyaml/kyaml/schema/internal/kube/apiregistration"
	"github.com/kyaml/kyaml/schema/internal/verdict"
)

func clusterRules(t table) {
	on[corev1.NamespaceSpec](t, fields{"finalizers": each(knownFinalizer)})
	on[corev1.NodeSpec](t, fields{"taints": unique("key", "effect"), "podCIDR": addressRange, "podCIDRs": all(each(addressRange), dualStack)})
	on[schedulingv1.PriorityClass](t, nil, func(v value) {
		switch name := v.Get("metadata", "name"); {
		case !strings.HasPrefix(name.Text(), "system-"):
			at("value", atMost(1_000_000_000))(v)
		case name.Text() != "system-node-critical" && name.Text() != "system-cluster-critical":
			name.Invalid("must not start with `system-`, which Kubernetes keeps for its own classes")
		}
	})
	on[nodev1.Overhead](t, fields{"podFixed": containerResourceList})
	on[nodev1.Scheduling](t, fields{"nodeSelector": labels, "tolerations": unique("key", "operator", "value", "effect")})
	on[coordinationv1.LeaseSpec](t, fields{"leaseDurationSeconds": atLeast(1), "leaseTransitions": notNegative})
	on[certificatesv1.CertificateSigningRequestSpec](t, fields{
		"signerName": is(signerName), "expirationSeconds": atLeast(600), "usages": unique(), "request": signingRequest,
	}, need("usages"))

	on[apiregistration.APIService](t, nil, need("spec"), func(v value) {
		if version := v.Get("spec", "version"); version.IsSet() {
			nameIs(v, version.Text()+"."+v.Get("spec", "group").Text(), "its version and its group")
		}
	})
	served := needsBeside("service")
	on[apiregistration.APIServiceSpec](t, fields{
		"group": is(subdomain), "version": is(letterLabel), "groupPriorityMinimum": between(1, 20000), "versionPriority": between(1, 1000),
		"caBundle": served, "insecureSkipTLSVerify": all(served, notWith("caBundle")),
	}, need("version"), func(v value) {
		if v.Get("version").Text() != "v1" {
			v.Need("", "group")
		}
	})
	on[apiregistration.ServiceReference](t, fields{"port": portNumber}, need("name", "namespace"))
}

// nameIs holds an object to a name that follows from its spec.
func nameIs(object value, want, parts string) {
	if name := object.Get("metadata", "name"); name.IsSet() && name.Text() != want {
		name.Report(verdict.Finding{Detail: "must be `" + want + "`: " + parts, Meant: want})
	}
}

func signerName(text string) string {
	domain, name, _ := strings.Cut(text, "/")
	if name == "" {
		return "must be a domain and a name, as in `example.com/signer`"
	}
	if fault := fullDomain(domain); fault != "" {
		return "has a domain that " + fault
	}
	if fault := subdomain(name); fault != "" {
		return "has a name, after the `/`, that " + fault
	}
	return ""
}

func signingRequest(v value) {
	text, _ := base64.StdEncoding.DecodeString(v.Text())
	if block, _ := pem.Decode(text); block != nil && block.Type == "CERTIFICATE REQUEST" {
		if _, err := x509.ParseCertificateRequest(block.Bytes); err == nil {
			return
		}
	}
	v.Invalid("must be the base64 of a certificate request in PEM")
}
