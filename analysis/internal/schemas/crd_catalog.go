package schemas

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/settings"
	"github.com/kyaml/kyaml/schema"
)

const publicCRDCatalog = "https://raw.githubusercontent.com/datreeio/CRDs-catalog/main"

// MayBeInCatalog reports whether a CRD can define a kind. The names become a URL
// and a path, so no others are let through.
func MayBeInCatalog(kind schema.Kind) bool {
	group, version, _ := strings.Cut(kind.APIVersion, "/")
	if !strings.Contains(group, ".") || strings.HasSuffix(group, "config.k8s.io") {
		return false
	}
	_, isBuiltin := schema.LifecycleOf(kind)
	envelope, _ := schema.Envelope(kind)
	return !isBuiltin && envelope == nil && isCRDName(group) && isCRDName(strings.ToLower(kind.Name)+"."+version)
}

// catalogEntryOf returns where the CRD catalog would have a kind.
func catalogEntryOf(s *settings.Settings, kind schema.Kind) string {
	group, version, _ := strings.Cut(kind.APIVersion, "/")
	catalog := cmp.Or(settings.InternalOf(s).CRDCatalogURL, publicCRDCatalog)
	return strings.TrimSuffix(catalog, "/") + "/" + group + "/" + strings.ToLower(kind.Name) + "_" + version + ".json"
}

// catalogDefinition takes a kind from the saved copies, or from the catalog if that is turned on.
func (f File) catalogDefinition(kind schema.Kind) (*Definition, error) {
	list, err := f.saved()
	source := list.urlOf(kind)
	if source != "" {
		source = settings.Resolve(f.loadOptions().savedIn, source)
	} else if settings.InternalOf(f.Settings).CRDCatalog && MayBeInCatalog(kind) {
		source = catalogEntryOf(f.Settings, kind)
	}
	if source == "" && err != nil {
		return nil, fmt.Errorf("the saved schemas: %w", err)
	} else if source == "" {
		return nil, nil
	}
	d, err := catalogDefinitions(f, kind.APIVersion+" "+kind.Name+" "+source)
	if isMissing(err) || errors.Is(err, ErrOffline) {
		return nil, nil
	}
	return d, crdFailure(source, err)
}

func isMissing(err error) bool { return errors.Is(err, errNotFound) || errors.Is(err, fs.ErrNotExist) }

// The key is an apiVersion, a kind and a source, between spaces.
var catalogDefinitions = loadedFrom(func(l loader, key string) (*Definition, error) {
	parts := strings.SplitN(key, " ", 3)
	text, err := l.text(parts[2])
	if err != nil {
		return nil, err
	}
	body, err := decodeText(text)
	if err != nil {
		return nil, err
	}
	keepFreeFormFields(body)
	kind := schema.Kind{APIVersion: parts[0], Name: parts[1]}
	_, version, _ := strings.Cut(kind.APIVersion, "/")
	// A catalog does not say whether the server drops status on create. Nearly all kinds do.
	return &Definition{Kind: kind, Stored: kind, decoded: map[string]any{"spec": map[string]any{
		"names": map[string]any{"kind": kind.Name},
		"versions": []any{map[string]any{
			"name": version, "schema": map[string]any{"openAPIV3Schema": body}, "subresources": map[string]any{"status": map[string]any{}},
		}},
	}}}, nil
})

// keepFreeFormFields opens each map that lists no field. In a CRD that would be
// an empty one, but a catalog's schemas come from several generators.
func keepFreeFormFields(value any) {
	node, _ := value.(map[string]any)
	properties, lists := node["properties"].(map[string]any)
	if node["type"] == "object" && !lists && node["additionalProperties"] == nil {
		node["x-kubernetes-preserve-unknown-fields"] = true
	}
	for _, property := range properties {
		keepFreeFormFields(property)
	}
	for _, keyword := range []string{"items", "additionalProperties"} {
		if node[keyword] != nil {
			keepFreeFormFields(node[keyword])
		}
	}
}
