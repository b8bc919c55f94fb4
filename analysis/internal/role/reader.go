package role

import (
	"github.com/kyaml/kyaml/analysis/internal/filekind"
	"github.com/kyaml/kyaml/analysis/internal/settings"
	"github.com/kyaml/kyaml/analysis/scalar"
)

// Reader returns whose reading of unquoted scalars a rewrite keeps. Where the
// reader is unknown it is Kubernetes', which takes the most spellings for no string.
func Reader(k filekind.Kind, s *settings.Settings) scalar.Reader {
	chosen := settings.InternalOf(s)
	switch {
	case chosen.Reader != nil:
		return *chosen.Reader
	case chosen.Role != "" && !isOpaque(Name(chosen.Role)):
		return scalar.Kubernetes
	case k == filekind.Compose:
		return scalar.GoYAML3
	case k == filekind.Workflow, k == filekind.SettingsFile:
		return scalar.YAML12
	case k == filekind.Ansible:
		return scalar.YAML11
	}
	return scalar.Kubernetes
}

// isOpaque reports whether a role leaves open who reads the file.
func isOpaque(name Name) bool { return name == Config || Role{Name: name}.IsFrozen() }

// DescribeReader names the reader of a file that has this role, and gives the reason.
func DescribeReader(r Role, k filekind.Kind, s *settings.Settings) (name, reason string) {
	reader := Reader(k, s)
	switch {
	case settings.InternalOf(s).Reader != nil:
		return reader.String(), "the `reader` setting says so"
	case r.UnknownReader:
		return "unknown", "nothing tells which program parses it"
	case reader != scalar.Kubernetes && kindReasons[k] != "":
		return reader.String(), kindReasons[k]
	case reader != scalar.Kubernetes:
		return reader.String(), r.Reason
	case r.Kustomized:
		return reader.String(), "Kustomize parses it, and hands the result to Kubernetes"
	case r.Name == Values, k == filekind.HelmChart, k == filekind.HelmTemplate:
		return reader.String(), "Helm parses YAML as Kubernetes does"
	}
	return reader.String(), "it holds Kubernetes objects"
}
