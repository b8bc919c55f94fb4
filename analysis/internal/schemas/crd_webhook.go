package schemas

import (
	"path/filepath"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// ownCRDFolder is where Kubebuilder puts the CRDs that it makes from an operator's code.
const ownCRDFolder = "/config/crd/bases/"

// HasMutatingWebhook reports whether the operator that d belongs to changes its objects
// before the API server validates them, and so may add a required field.
func HasMutatingWebhook(r *store.Reader, d *Definition) bool {
	found := lookups.Get(r, d.Kind)
	operator, _, isOwn := strings.Cut(filepath.ToSlash(found.path), ownCRDFolder)
	if found.definition != d || !isOwn {
		return false
	}
	webhooks := disk.Tree(r, filepath.FromSlash(operator+"/config/webhook/manifests.yaml"), syntax.YAML)
	if webhooks == nil {
		return false
	}
	spec := d.root.Lookup("spec")
	for doc := range webhooks.Documents() {
		if doc.Root().Get("kind").Value() == "MutatingWebhookConfiguration" &&
			intercepts(doc.Root(), spec.Lookup("group").Value(), spec.Lookup("names").Lookup("plural").Value()) {
			return true
		}
	}
	return false
}

func intercepts(configuration syntax.Node, group, plural string) bool {
	for webhook := range configuration.Get("webhooks").Items() {
		for rule := range webhook.Get("rules").Items() {
			if lists(rule.Get("apiGroups"), group) && lists(rule.Get("resources"), plural) && lists(rule.Get("operations"), "CREATE") {
				return true
			}
		}
	}
	return false
}

func lists(list syntax.Node, wanted string) bool {
	for item := range list.Items() {
		if item.Value() == wanted || item.Value() == "*" {
			return true
		}
	}
	return false
}
