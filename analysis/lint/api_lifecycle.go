package lint

import (
	"fmt"
	"strings"

	"github.com/kyaml/kyaml/analysis/typing"
	"github.com/kyaml/kyaml/schema"
)

var removedAPIRule = Rule{
	Name:     "removed-api",
	Severity: Error,
	Summary:  "The configured version of Kubernetes no longer serves this `apiVersion` of the kind.",
	Doc: "The fix writes the version that replaces it; fields that changed with it are then reported in turn. Set\n" +
		"`kubernetesVersion` to your cluster's. An `apiVersion` inside a Helm branch is not reported. A version that its CRD\n" +
		"marks `served: false` gets a warning.",
	Bad:    "apiVersion: policy/v1beta1\nkind: PodDisruptionBudget\nmetadata:\n  name: shop\n",
	Good:   "apiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata:\n  name: shop\n",
	object: (*inspection).checkVersion,
}

var deprecatedAPIRule = Rule{
	Name:     "deprecated-api",
	Severity: Warning,
	Summary:  "This `apiVersion` of the kind is deprecated, in the configured version of Kubernetes or by its CRD.",
	Doc:      "It still works. The finding names the replacement, and the release that removes it if one is set.",
	Bad:      "apiVersion: resource.k8s.io/v1beta2\nkind: DeviceClass\nmetadata:\n  name: gpu\n",
	Good:     "apiVersion: resource.k8s.io/v1\nkind: DeviceClass\nmetadata:\n  name: gpu\n",
}

var unreleasedAPIRule = Rule{
	Name:         "unreleased-api",
	Severity:     Warning,
	Summary:      "This `apiVersion` of the kind came after the version of Kubernetes that `kubernetesVersion` names.",
	Doc:          "The fix writes a version that the release serves, if there is one.",
	Bad:          "apiVersion: policy/v1\nkind: PodDisruptionBudget\nmetadata:\n  name: shop\n",
	Good:         "apiVersion: policy/v1beta1\nkind: PodDisruptionBudget\nmetadata:\n  name: shop\n",
	ExampleFiles: map[string]string{".kyaml.yaml": "kubernetesVersion: \"1.20\"\n"},
}

func (in *inspection) checkVersion() {
	switch lifecycle, isBuiltin := schema.LifecycleOf(in.subject.Kind); {
	case in.subject.VersionNode.Conditional():
	case in.subject.Definition != nil:
		in.checkCustomVersion()
	case isBuiltin:
		in.checkLifecycle(lifecycle)
	}
}

func (in *inspection) checkLifecycle(l schema.Lifecycle) {
	kind, release := in.subject.Kind, typing.Release(in.file)
	var f Finding
	switch {
	case l.IsRemoved(release):
		f = Finding{Message: fmt.Sprintf("was removed in Kubernetes %s", l.Removed)}
	case l.IsDeprecated(release):
		f = Finding{Rule: deprecatedAPIRule.Name, Message: fmt.Sprintf("is deprecated since Kubernetes %s", l.Deprecated), Deprecated: true}
		if l.Removed != 0 {
			f.Message += fmt.Sprintf(" and goes in %s", l.Removed)
		}
	case l.Introduced > release:
		f = Finding{Rule: unreleasedAPIRule.Name, Message: fmt.Sprintf("came in Kubernetes %s, after %s", l.Introduced, release)}
	default:
		return
	}
	next, found := schema.Replacement(kind, release)
	// A version that still works is better than one that clusters leave turned off.
	if f.Deprecated && strings.Contains(next.APIVersion, "alpha") && !strings.Contains(kind.APIVersion, "alpha") {
		next = schema.Kind{}
	}
	if !found && kind.Name == "PodSecurityPolicy" {
		f.Message += ": use Pod Security Admission"
	}
	in.reportVersion(f, next)
}

func (in *inspection) checkCustomVersion() {
	d := in.subject.Definition
	switch {
	case d.Unserved:
		in.reportVersion(Finding{Severity: Warning, Message: "is not served by its CRD"}, d.Stored)
	case d.Deprecated:
		f := Finding{Rule: deprecatedAPIRule.Name, Message: "is deprecated by its CRD", Deprecated: true}
		if d.Warning != "" {
			f.Message += " (" + strings.Join(strings.Fields(d.Warning), " ") + ")"
		}
		in.reportVersion(f, d.Stored)
	}
}

// reportVersion puts the kind before a finding's message, and any replacement after it.
func (in *inspection) reportVersion(f Finding, next schema.Kind) {
	s := in.subject
	f.Span, f.Message = head(s.VersionNode), code(s.Kind.APIVersion)+" "+s.Kind.Name+" "+f.Message
	switch {
	case next.Name == "" || next == s.Kind:
	case next.Name != s.Kind.Name:
		f.Message += ": use " + code(next.APIVersion) + " " + next.Name
	default:
		f.Message += ": use " + code(next.APIVersion)
		f.Fixes = []Fix{respellFix(s.VersionNode, next.APIVersion).preferred()}
	}
	in.report(f)
}
