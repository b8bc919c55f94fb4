package deploy

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"
)

// A stackFile holds the sections that make objects in a swarm. Volumes are left out: they belong to its nodes.
type stackFile struct {
	Services                   map[string]map[string]any
	Networks, Configs, Secrets map[string]map[string]any
}

func parseStack(documents []json.RawMessage) (stackFile, error) {
	var file stackFile
	if len(documents) == 1 {
		_ = json.Unmarshal(documents[0], &file) // Docker names a section of the wrong shape better.
	}
	if len(file.Services) == 0 {
		return file, errors.New("a Swarm stack is one document with a `services` map")
	}
	return file, nil
}

// objects names what docker stack deploy makes of the file, in the order that it does.
func (f stackFile) objects(stack string) []planned {
	var objects []planned
	add := func(kind string, definitions map[string]map[string]any) {
		for _, key := range slices.Sorted(maps.Keys(definitions)) {
			definition := definitions[key]
			if external := definition["external"]; external == nil || external == false {
				name, _ := definition["name"].(string)
				objects = append(objects, planned{reference: reference{Kind: kind, Name: cmp.Or(name, stack+"_"+key)}, fields: definition})
			}
		}
	}
	add("network", f.usedNetworks())
	add("secret", f.Secrets)
	add("config", f.Configs)
	add("service", f.Services)
	return objects
}

func (f stackFile) usedNetworks() map[string]map[string]any {
	used := map[string]map[string]any{}
	for _, service := range f.Services {
		joined, _ := service["networks"].(map[string]any)
		names := slices.Collect(maps.Keys(joined))
		listed, _ := service["networks"].([]any)
		for _, item := range listed {
			name, _ := item.(string)
			names = append(names, name)
		}
		if len(names) == 0 {
			names = []string{"default"}
		}
		for _, name := range names {
			used[name] = f.Networks[name]
		}
	}
	return used
}
