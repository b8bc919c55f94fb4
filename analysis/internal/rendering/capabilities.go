package rendering

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/kyaml/kyaml/schema"
)

// These are what a template gets as .Capabilities.
type (
	capabilities struct {
		KubeVersion kubeVersion
		APIVersions apiVersions
		HelmVersion helmVersion
	}
	kubeVersion struct{ Version, Major, Minor string }
	helmVersion struct{ Version, GitCommit, GitTreeState, GoVersion, KubeClientVersion string }
	apiVersions []string
)

func (v kubeVersion) String() string { return v.Version }

func (v kubeVersion) Method(name string) any {
	if name != "GitVersion" {
		return nil
	}
	return v.String
}

func (all apiVersions) Method(name string) any {
	if name != "Has" {
		return nil
	}
	return func(version string) bool { return slices.Contains(all, version) }
}

func newCapabilities(options Options, settings []Setting) capabilities {
	release := options.Kubernetes
	versions := slices.Clip(servedVersions(release))
	if options.Offline {
		versions = slices.Clip(compiledVersions())
	}
	for _, s := range settings {
		if s.Place == nil {
			versions = append(versions, s.API)
		}
	}
	return capabilities{kubeVersion{"v" + release.String() + ".0", "1", strconv.Itoa(int(release))}, versions, helmVersion{Version: "v4.2.0"}}
}

var served sync.Map // of apiVersions, by release

// servedVersions lists what Helm learns from a cluster: each version, alone and with each of its kinds.
func servedVersions(release schema.Release) apiVersions {
	if known, found := served.Load(release); found {
		return known.(apiVersions)
	}
	var versions apiVersions
	for _, kind := range schema.Kinds(release) {
		if !strings.Contains(kind.APIVersion, "alpha") { // a cluster serves those only on request
			versions = append(versions, kind.APIVersion, kind.APIVersion+"/"+kind.Name)
		}
	}
	slices.Sort(versions)
	versions = slices.Compact(versions)
	served.Store(release, versions)
	return versions
}

// compiledVersions lists what Helm assumes without a cluster: the versions that
// Kubernetes' Go client has, removed ones included, and no kinds.
var compiledVersions = sync.OnceValue(func() apiVersions {
	const oldest = 15
	var versions apiVersions
	for release := schema.Release(oldest); release <= schema.Latest; release++ {
		for _, kind := range schema.Kinds(release) {
			if !strings.HasPrefix(kind.APIVersion, "apiregistration.") && !strings.HasPrefix(kind.APIVersion, "autoscaling/v2beta") {
				versions = append(versions, kind.APIVersion)
			}
		}
	}
	slices.Sort(versions)
	return slices.Compact(versions)
})

// isOptional reports whether a cluster of the same release may have an API that this one lacks.
func isOptional(api string) bool {
	group, _, _ := strings.Cut(api, "/")
	return strings.Contains(group, ".") && !slices.ContainsFunc(compiledVersions(), func(v string) bool { return strings.HasPrefix(v, group+"/") })
}
