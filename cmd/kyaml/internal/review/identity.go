package review

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// An identity is what the API server knows an object by. It is zero for any other document.
type identity struct{ group, kind, namespace, name string }

func identify(n syntax.Node) identity {
	kind, version := n.Lookup("kind"), n.Lookup("apiVersion")
	if kind.Kind() != syntax.Scalar || version.Kind() != syntax.Scalar {
		return identity{}
	}
	metadata := n.Lookup("metadata")
	return identity{path.Dir(version.Value()), kind.Value(), metadata.Lookup("namespace").Value(), metadata.Lookup("name").Value()}
}

// String gives Kind/name or Kind/namespace/name.
func (id identity) String() string {
	return strings.Join(slices.DeleteFunc([]string{id.kind, id.namespace, id.name}, func(part string) bool { return part == "" }), "/")
}

// listedIn returns the items of a List, or no node. An object of a kind such as AllowList has a name.
func listedIn(root syntax.Node) syntax.Node {
	items := root.Get("items")
	if items.Kind() != syntax.Seq {
		return syntax.Node{}
	}
	if id := identify(root); id.kind == "List" || strings.HasSuffix(id.kind, "List") && id.name == "" && items.First().Lookup("metadata").Exists() {
		return items
	}
	return syntax.Node{}
}

// objectAround returns the root above n, or the item of a List.
func objectAround(n syntax.Node) syntax.Node {
	if !n.Exists() {
		return n
	}
	items := listedIn(n.Document().Root())
	for n.Parent().Exists() && n.Parent() != items {
		n = n.Parent()
	}
	return n
}

// mergeKeys returns the fields that may tell the items under a key apart, the best first.
func mergeKeys(key string) []string {
	switch key {
	case "ports":
		return []string{"containerPort", "port", "name"}
	case "volumeMounts":
		return []string{"mountPath"}
	case "volumeDevices":
		return []string{"devicePath"}
	case "hostAliases":
		return []string{"ip"}
	case "topologySpreadConstraints":
		return []string{"topologyKey"}
	case "conditions":
		return []string{"type"}
	case "ownerReferences":
		return []string{"uid"}
	}
	return []string{"name", "id", "key", "path", "host"}
}

// pathWithin names items by their merge key where they have one.
func pathWithin(object, n syntax.Node) (path string) {
	for ; n != object && n.Parent().Exists(); n = n.Parent() {
		if n.Parent().Kind() == syntax.Map && n.IsKey() {
			path = keyStep(n.Value()) + path
			continue
		} else if n.Parent().Kind() == syntax.Map {
			path = keyStep(n.Key().Value()) + path
			continue
		}
		step := fmt.Sprintf("[%d]", n.Index())
		for _, field := range slices.Backward(mergeKeys(n.Parent().Key().Value())) {
			if name := n.Lookup(field).Value(); name != "" {
				step = itemStep(field, name)
			}
		}
		path = step + path
	}
	return path
}

func keyStep(key string) string {
	if key == "" || strings.ContainsAny(key, ".[]\" \t\r\n") {
		return "[" + scalar.Quote(key) + "]"
	}
	return "." + key
}

func itemStep(field, value string) string { return "[" + field + "=" + value + "]" }
