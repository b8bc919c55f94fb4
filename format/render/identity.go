package render

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
)

func revisionOf(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))) }

// Identity returns what a deployment of the manifest is called and where it is,
// unless the user says: the first object's name, and the namespace of the first
// that can have one. Each is empty if the manifest does not tell.
func (r *Result) Identity() (name, namespace string) {
	var objects []syntax.Node
	for d := range r.file.Documents() {
		if hasContent(d.Document) {
			objects = append(objects, flattened(d.Root())...)
		}
	}
	if len(objects) > 0 {
		name = objects[0].Lookup("metadata").Lookup("name").Value()
	}
	if at := slices.IndexFunc(objects, func(o syntax.Node) bool { return !isClusterWide(o.Lookup("kind").Value()) }); at >= 0 {
		namespace = objects[at].Lookup("metadata").Lookup("namespace").Value()
	}
	return name, namespace
}

// isClusterWide knows the kinds that templates commonly have. Only a cluster knows all.
func isClusterWide(kind string) bool {
	return slices.Contains([]string{"Namespace", "CustomResourceDefinition", "PersistentVolume", "APIService", "Project", "ProjectRequest"}, kind) ||
		strings.HasPrefix(kind, "Cluster") && kind != "Cluster" || strings.HasSuffix(kind, "Class") || strings.HasSuffix(kind, "WebhookConfiguration")
}
