package role

import (
	"path/filepath"
	"slices"

	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// policyTestNames are the tests of Kyverno's command and of Gatekeeper's gator, which run a policy on files with no cluster.
var policyTestNames = []string{"kyverno-test.yaml", "kyverno-test.yml", "suite.yaml"}

var policyTestFields = []string{
	"resources", "targetResources", "patchedResource", "patchedResources", "generatedResource", "cloneSourceResource",
	"object", "inventory",
}

func addPolicyTest(r *store.Reader, path string, made mentions) {
	tree := disk.Parse(r, path, syntax.YAML)
	if tree == nil {
		return
	}
	for d := range tree.Documents() {
		if filepath.Base(path) == "suite.yaml" && d.Root().Get("kind").Value() != "Suite" {
			continue
		}
		for n := range d.Nodes() {
			key := n.Key()
			if n.Parent().Kind() == syntax.Seq {
				key = n.Parent().Key()
			}
			if n.Kind() == syntax.Scalar && !n.IsKey() && slices.Contains(policyTestFields, key.Value()) {
				named := filepath.Join(filepath.Dir(path), n.Value())
				made.add(named, unapplied(shown(path, named)+" tests a policy on it"))
			}
		}
	}
}

// addPolicyInputs follows a PolicyGenerator to its manifests, which a policy compares with live objects or merges into them.
func addPolicyInputs(r *store.Reader, path string, made mentions) {
	tree := disk.Parse(r, path, syntax.YAML)
	if tree == nil {
		return
	}
	for d := range tree.Documents() {
		if d.Root().Get("kind").Value() != "PolicyGenerator" {
			continue
		}
		for policy := range d.Root().Get("policies").Items() {
			for manifest := range policy.Get("manifests").Items() {
				for _, input := range filesNamed(r, path, manifest.Get("path").Value()) {
					made.add(input, given(Partial, shown(path, input)+" makes a policy of it"))
				}
			}
		}
	}
}
