package lint

import (
	"errors"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/spell"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/typing"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/schema"
)

var unknownKindRule = Rule{
	Name:     "unknown-kind",
	Severity: Hint,
	Summary:  "No schema is known for an object's `apiVersion` and `kind`, so its fields are not checked.",
	Doc: "Put its CRD anywhere in the workspace, name it under `crds` in the settings, or run `kyaml schema fetch` or `pull`. Where a\n" +
		"built-in kind is nearly the same, the fix writes that, and the finding is an error if no CRD could be meant.",
	Bad:    "apiVersion: v1\nkind: Configmap\nmetadata:\n  name: shop\n",
	Good:   "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: shop\n",
	object: (*inspection).checkKind,
}

// groupsWithoutCRD are those of files that a program reads for itself.
var groupsWithoutCRD = []string{"audit.k8s.io", "backstage.io", "eksctl.io", "k3d.io", "kind.x-k8s.io", "kubeadm.k8s.io"}

func (in *inspection) checkKind() {
	s := in.subject
	if s.Kind.Name == "" || s.Schema != nil || s.Definition != nil || s.Choice.Source != "" || s.VersionNode.Conditional() {
		return
	}
	if _, isBuiltin := schema.LifecycleOf(s.Kind); isBuiltin {
		return
	}
	group, _, hasGroup := strings.Cut(s.Kind.APIVersion, "/")
	// Such objects configure a tool and never reach a cluster, so they have no CRD.
	isToolConfig := strings.HasSuffix(group, "config.k8s.io") || s.Kind.APIVersion == "builtin" || s.Kind.Name == "Config"
	if errors.Is(s.Err, workspace.ErrIndexing) || isToolConfig {
		return
	}
	if s.Err != nil {
		in.reportUnavailable(head(s.KindNode), "Cannot load "+s.Err.Error(), s.Err)
		return
	}
	f := Finding{Span: head(s.KindNode), Message: "No schema for " + code(s.Kind.Name) + " in " + code(s.Kind.APIVersion)}
	if n, meant := in.meantBuiltin(); n.Exists() {
		f.Message += ": did you mean " + code(meant) + "?"
		f.Fixes = []Fix{respellFix(n, meant)}
		if in.isServedNowhere(n, meant) {
			f.Span, f.Severity, f.Fixes[0] = head(n), Error, f.Fixes[0].preferred()
			f.Message = "Kubernetes has no " + code(s.Kind.Name) + " in " + code(s.Kind.APIVersion) + ": did you mean " + code(meant) + "?"
		}
	} else if version := in.otherCustomVersion(group); version != "" {
		f.Message += ": its CRD has " + code(version)
		f.Fixes = []Fix{respellFix(s.VersionNode, version)}
	} else if hasGroup && strings.Contains(group, ".") && !slices.Contains(groupsWithoutCRD, group) {
		f.Message += ": add its CRD to the workspace, or run `kyaml schema fetch`"
	}
	in.report(f)
}

// isServedNowhere reports whether a near miss of a built-in kind cannot be a custom kind.
func (in *inspection) isServedNowhere(misspelt syntax.Node, meant string) bool {
	s := in.subject
	group, _, _ := strings.Cut(s.Kind.APIVersion, "/")
	switch {
	case in.isPartial(), s.Kind.APIVersion == "v1" && misspelt == s.VersionNode && s.Node != in.doc.Root():
		return false // A patch's target outranks its kind, and OpenShift took v1 for all in a Template.
	case misspelt == s.KindNode, !strings.Contains(group, "."):
		return true
	}
	// A vendor's group may be as near as networking.gke.io.
	meantGroup, _, _ := strings.Cut(meant, "/")
	return changedSpan(group, meantGroup).Len() <= 2 && changedSpan(meantGroup, group).Len() <= 2 && !strings.HasSuffix(group, ".x-k8s.io")
}

// otherCustomVersion returns the best apiVersion that a known CRD has for the kind, or "".
func (in *inspection) otherCustomVersion(group string) string {
	kinds := slices.DeleteFunc(in.file.CustomKinds(), func(kind schema.Kind) bool {
		return kind.Name != in.subject.Kind.Name || !strings.HasPrefix(kind.APIVersion, group+"/")
	})
	if len(kinds) == 0 {
		return ""
	}
	return slices.MinFunc(kinds, schema.Kind.Compare).APIVersion
}

// meantBuiltin returns the kind or the apiVersion that may be misspelt, and what was meant.
func (in *inspection) meantBuiltin() (syntax.Node, string) {
	s := in.subject
	var names, versions []string
	for _, kind := range schema.Kinds(typing.Release(in.file)) {
		if kind.APIVersion == s.Kind.APIVersion {
			names = append(names, kind.Name)
		} else if kind.Name == s.Kind.Name {
			versions = append(versions, kind.APIVersion)
		}
	}
	if near, found := spell.Nearest(s.Kind.APIVersion, versions); found {
		return s.VersionNode, near
	}
	// A group with a dot may be a custom one that reuses the kind's name.
	if len(versions) > 0 && !strings.Contains(s.Kind.APIVersion, ".") {
		return s.VersionNode, versions[0]
	}
	if near, found := spell.Nearest(s.Kind.Name, names); found {
		return s.KindNode, near
	}
	return syntax.Node{}, ""
}
