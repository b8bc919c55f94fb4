package completion

import (
	"cmp"
	"slices"

	"github.com/kyaml/kyaml/analysis/internal/feature"
	"github.com/kyaml/kyaml/analysis/internal/fragment"
	"github.com/kyaml/kyaml/analysis/internal/markdown"
	"github.com/kyaml/kyaml/analysis/lint"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/typing"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/schema"
)

// A keyChoice is a key that a map may get.
type keyChoice struct {
	schema.Field
	deprecated bool
	// Without a schema, the key has a value of its own and says where it is from.
	given  fragment.Node
	origin string
	about  func() string // its documentation, if it has some
}

func givenKey(name string, value fragment.Node, origin string) keyChoice {
	return keyChoice{Field: schema.Field{Name: name}, given: value, origin: origin}
}

func (k keyChoice) value() fragment.Node {
	if k.Schema == nil {
		return k.given
	}
	return skeleton(k.Schema, skeletonDepth)
}

func (k keyChoice) item() feature.Completion {
	item := feature.Completion{Label: k.Name, Kind: feature.CompleteKey, Detail: k.origin, Deprecated: k.deprecated, Documentation: k.about}
	item.Continues = k.Name == "apiVersion" || k.Name == "kind"
	if k.Schema == nil {
		return item
	}
	if item.Detail = k.Schema.TypeName(); k.Required {
		item.Detail += ", required"
	}
	item.Documentation = func() string {
		if k.about != nil {
			return markdown.Paragraphs(Describe(k.Schema), k.about())
		}
		return Describe(k.Schema)
	}
	types := k.Schema.Types() &^ schema.Null
	item.Continues = item.Continues || types == schema.Boolean || len(k.Schema.Values()) > 0
	return item
}

// keys offers the keys that the probe's map lacks.
func (b *builder) keys(p probe) {
	holder := p.node.Parent()
	place, value := typing.At(p.file, holder), holder.After(p.node)
	keys := keysFor(p, holder, place)
	b.items = slices.Grow(b.items, len(keys))
	for _, key := range keys {
		switch item := key.item(); {
		case b.hasColon():
			item.Continues = false
			b.addKey(item, key.Name)
		case value.IsEmpty():
			b.addEntries(item, fragment.MapOf(key.Name, key.value()))
		case key.Schema.Types().Has(typesOf(value)):
			// The lines below become its value.
			item.Continues = false
			b.addKey(item, key.Name)
		}
	}
	if !b.hasColon() && value.IsEmpty() {
		b.entrySnippets(holder, place)
		b.objectEntries(p)
	}
}

func typesOf(n syntax.Node) schema.Types {
	switch n.Kind() {
	case syntax.Map:
		return schema.Object
	case syntax.Seq:
		return schema.Array
	}
	return schema.Any &^ (schema.Object | schema.Array)
}

// entrySnippets offers those of a schema's defaultSnippets that add to a map.
func (b *builder) entrySnippets(holder syntax.Node, place *schema.Schema) {
	isWritten := func(entry []fragment.Node) bool { return holder.Get(entry[0].Text).Exists() }
	for _, snippet := range place.Snippets() {
		d := nodeOfJSON(snippet.Body, fragment.Pattern)
		if d.Kind == fragment.Mapping && len(d.Children) > 0 && !slices.ContainsFunc(slices.Collect(slices.Chunk(d.Children, 2)), isWritten) {
			b.addEntries(snippetItem(snippet, d), d)
		}
	}
}

// keysFor lists, best first, the keys that n may get. It is a map in the probe's
// tree, or the probe where a map may start.
func keysFor(p probe, n syntax.Node, place *schema.Schema) []keyChoice {
	fields := place.Fields()
	keys := make([]keyChoice, 0, len(fields))
	for _, field := range fields {
		keys = append(keys, keyChoice{Field: field, deprecated: field.Schema.Deprecation() != ""})
	}
	slices.SortStableFunc(keys, func(a, b keyChoice) int { return cmp.Compare(a.rank(), b.rank()) })
	if keys = withChartKeys(p, n, keys); len(keys) == 0 && place.Types().Has(schema.Object) {
		keys = slices.Concat(objectKeys(p, n), conventionalKeys(p, n), ruleKeys(p, n), siblingKeys(n))
	}
	if len(keys) == 0 {
		return nil
	}
	// A key that a merge brings in may be overridden, so only n's own count.
	taken := map[string]bool{}
	for key := range n.Entries() {
		if key != p.node && (!key.Conditional() || key.SameBranch(p.node)) {
			taken[key.Value()] = true
		}
	}
	return slices.DeleteFunc(keys, func(k keyChoice) bool {
		repeated := taken[k.Name]
		taken[k.Name] = true
		return repeated
	})
}

func (k keyChoice) rank() int {
	const group = 100
	switch {
	case k.deprecated:
		return group
	case k.Required && k.Name != "spec":
		return keyRank(k.Name) - group
	case isUsual(k.Name):
		return 0
	case keyRank(k.Name) < 0:
		return keyRank(k.Name)
	}
	return keyRank(k.Name) + 1
}

// keyRank is below zero for the keys that people write first, and above it for
// those that the cluster fills in.
func keyRank(name string) int {
	first := [...]string{"apiVersion", "kind", "metadata", "name", "namespace", "labels", "annotations", "image", "value", "spec"}
	if i := slices.Index(first[:], name); i >= 0 {
		return i - len(first)
	}
	switch name {
	case "status", "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds", "generation",
		"managedFields", "resourceVersion", "selfLink", "uid":
		return 1
	}
	return 0
}

// isUsual reports whether a Kubernetes field is written far more often than most beside it.
func isUsual(name string) bool {
	switch name {
	case "matchLabels", "resources", "requests", "readinessProbe", "livenessProbe", "volumeMounts", "volumes", "ports",
		"replicas", "serviceAccountName", "securityContext", "nodeSelector", "tolerations", "affinity", "restartPolicy",
		"configMap", "secret", "secretKeyRef", "emptyDir", "persistentVolumeClaim", "hostPath", "subPath", "readOnly",
		"httpGet", "runAsNonRoot", "runAsUser", "storageClassName", "selector", "targetPort", "type", "args", "command", "env":
		return true
	}
	return false
}

// maxSiblings bounds the items that are read for their keys.
const maxSiblings = 200

// siblingKeys lists the keys of the other maps in n's list, for want of a schema.
func siblingKeys(n syntax.Node) []keyChoice {
	var keys []keyChoice
	count := 0
	for item := range n.Parent().Items() {
		for key, value := range item.Entries() {
			if item != n && key.Value() != "" && !key.IsMergeKey() && !key.Templated() {
				keys = append(keys, givenKey(key.Value(), holeLike(value), "as in other items"))
			}
		}
		if count++; count == maxSiblings {
			break
		}
	}
	return keys
}

// SetsRules reports whether n stands where settings give the rules' severities.
func SetsRules(file *workspace.File, n syntax.Node) bool {
	return file.Kind == workspace.SettingsFile && n.Key().Value() == "rules"
}

// ruleKeys lists the rules, which the schema of settings does not name.
func ruleKeys(p probe, n syntax.Node) []keyChoice {
	if !SetsRules(p.file, n) {
		return nil
	}
	var keys []keyChoice
	for _, rule := range lint.Rules() {
		keys = append(keys, givenKey(rule.Name, fragment.Node{Kind: fragment.StringHole}, rule.Summary))
	}
	return keys
}
