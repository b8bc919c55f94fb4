package render

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/template"
)

func revisionOf(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))) }

// Identity returns what a deployment of the manifest is called and where it is,
// unless the user says: the name that tells it from the template's other deployments, and
// the namespace of the first object that can have one. Each is empty if the manifest does not tell.
func (r *Result) Identity() (name, namespace string) {
	var objects []syntax.Node
	for d := range r.file.Documents() {
		if hasContent(d.Document) {
			objects = append(objects, flattened(d.Root())...)
		}
	}
	if len(objects) > 0 {
		name = nameOf(r.namesake(objects))
	}
	if at := slices.IndexFunc(objects, func(o syntax.Node) bool { return !isClusterWide(o.Lookup("kind").Value()) }); at >= 0 {
		namespace = objects[at].Lookup("metadata").Lookup("namespace").Value()
	}
	return name, namespace
}

func nameOf(object syntax.Node) string { return object.Lookup("metadata").Lookup("name").Value() }

// namesake prefers an object whose name the user chooses, and then one that is
// no Namespace, which deployments often share.
func (r *Result) namesake(objects []syntax.Node) syntax.Node {
	var written []syntax.Node
	if r.template != nil {
		for _, object := range r.template.objects() {
			written = append(written, flattened(object.Resolve())...)
		}
	}
	rank := func(i int) (rank int) {
		if objects[i].Lookup("kind").Value() != "Namespace" {
			rank++
		}
		if len(written) != len(objects) { // A value has brought objects of its own.
			return rank
		}
		chosen := false
		for p := range template.Placeholders(written[i].Lookup("metadata").Lookup("name").Resolve().Value()) {
			if slices.Contains(r.Generated, p.Name) || r.template.passwords[p.Name] {
				return rank - 2 // The next run could not find the name, or it would show a password.
			}
			chosen = chosen || r.template.source.Lookup(p.Name) != nil
		}
		if chosen {
			rank += 2
		}
		return rank
	}
	best := 0
	for i := range objects {
		if rank(i) > rank(best) {
			best = i
		}
	}
	return objects[best]
}

// isClusterWide knows the kinds that templates commonly have. Only a cluster knows all.
func isClusterWide(kind string) bool {
	return slices.Contains([]string{"Namespace", "CustomResourceDefinition", "PersistentVolume", "APIService", "Project", "ProjectRequest"}, kind) ||
		strings.HasPrefix(kind, "Cluster") && kind != "Cluster" || strings.HasSuffix(kind, "Class") || strings.HasSuffix(kind, "WebhookConfiguration")
}
