package kustomize

import (
	"encoding/json"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/provider"
	"sigs.k8s.io/kustomize/api/resource"

	"github.com/kyaml/kyaml/analysis/internal/kustomization"
	"github.com/kyaml/kyaml/analysis/internal/layers"
)

// plugins returns the settings of the built-in plugins among the entries, inline.
// Their files and folders are read here, since a layer could patch a URL into them.
func (e entries) plugins(list []string) ([]string, error) {
	var inline []string
	for _, first := range []bool{true, false} {
		for _, entry := range list {
			if kustomization.IsInlineText(entry) != first {
				continue
			}
			plugins, err := e.loadPlugins(entry)
			if err != nil {
				return nil, err
			}
			for _, plugin := range plugins {
				if !layers.IsBuiltin(plugin.GetApiVersion(), plugin.GetKind()) {
					continue
				}
				settings, err := plugin.Map()
				if err != nil {
					return nil, err
				}
				text, err := json.Marshal(localSettings(settings, ""))
				if err != nil {
					return nil, err
				}
				inline = append(inline, string(text))
			}
		}
	}
	return inline, nil
}

func (e entries) loadPlugins(entry string) ([]*resource.Resource, error) {
	if !kustomization.IsInlineText(entry) {
		path, found := e.files.Resolve(kustomization.Ref{Path: localFolder(entry)}.In(e.dir))
		if found == layers.Folder && !slices.Contains(e.nested, path) {
			e.nested = append(e.nested, path)
			defer func() { e.nested = e.nested[:len(e.nested)-1] }()
			built, err := e.build(path, krusty.ReorderOptionNone)
			if err != nil {
				return nil, err
			}
			return built.Resources(), nil
		}
		var err error
		if entry, err = e.read(path); err != nil {
			return nil, err
		}
	}
	return provider.NewDepProvider().GetResourceFactory().SliceFromBytes([]byte(entry))
}

// localSettings applies localFile to each path in a plugin's settings, whose keys may have any case.
func localSettings(value any, key string) any {
	isOneOf := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, key) })
	}
	switch value := value.(type) {
	case map[string]any:
		if key == "" || isOneOf("replacements") {
			for name, inner := range value {
				value[name] = localSettings(inner, name)
			}
		}
	case []any:
		for i, item := range value {
			value[i] = localSettings(item, key)
		}
	case string:
		if isOneOf("files") {
			return localInput(value)
		} else if isOneOf("path", "paths", "envs", "env", "targetFilePath") {
			return localFile(value)
		}
	}
	return value
}
