package chart

import (
	"maps"
	"strings"
)

// Override returns base with the values of top, as a second -f gives them. It changes neither.
func Override(base, top map[string]any) map[string]any {
	if len(base) == 0 && top != nil {
		return top
	}
	merged := make(map[string]any, len(base))
	maps.Copy(merged, base)
	for key, value := range top {
		below, wasMap := merged[key].(map[string]any)
		if above, isMap := value.(map[string]any); isMap && wasMap {
			value = Override(below, above)
		}
		merged[key] = value
	}
	return merged
}

// Copy returns a value that shares no map or list with v.
func Copy(v any) any {
	switch v := v.(type) {
	case map[string]any:
		return copyMap(v)
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = Copy(item)
		}
		return list
	}
	return v
}

func copyMap(m map[string]any) map[string]any {
	copied := make(map[string]any, len(m))
	for key, value := range m {
		copied[key] = Copy(value)
	}
	return copied
}

// At returns the value at a path of keys and indexes.
func At(v any, path []any) (any, bool) {
	for _, step := range path {
		found := false
		switch step := step.(type) {
		case string:
			m, _ := v.(map[string]any)
			v, found = m[step]
		case int:
			list, _ := v.([]any)
			if found = step < len(list); found {
				v = list[step]
			}
		}
		if !found {
			return nil, false
		}
	}
	return v, true
}

// Steps splits a dotted path, as Chart.yaml writes them.
func Steps(dotted string) []any { return anyList(strings.Split(dotted, ".")) }

// nulls says what a merge does with a null.
type nulls bool

const (
	keepNulls nulls = true  // a later merge still needs them
	dropNulls nulls = false // a null removes the default below it
)

// fill adds to values a copy of what only defaults has.
func fill(values, defaults map[string]any, mode nulls) {
	for key, fallback := range defaults {
		value, given := values[key]
		inner, isMap := value.(map[string]any)
		innerDefaults, hasMap := fallback.(map[string]any)
		switch {
		case fallback == nil && mode == dropNulls:
		case !given:
			values[key] = copyDefault(fallback, mode)
		case value == nil && mode == dropNulls:
			delete(values, key)
		case isMap && hasMap:
			fill(inner, innerDefaults, mode)
		}
	}
}

func copyDefault(fallback any, mode nulls) any {
	m, isMap := fallback.(map[string]any)
	if !isMap || mode == keepNulls {
		return Copy(fallback)
	}
	copied := make(map[string]any, len(m))
	for key, value := range m {
		if value != nil {
			copied[key] = copyDefault(value, mode)
		}
	}
	return copied
}

// pruned returns a copy of a map and of the maps in it, with only some keys.
func pruned(m map[string]any, keys map[string]bool) map[string]any {
	kept := map[string]any{}
	for key, value := range m {
		if inner, isMap := value.(map[string]any); isMap && keys[key] {
			kept[key] = pruned(inner, keys)
		} else if keys[key] {
			kept[key] = value
		}
	}
	return kept
}

// handDownGlobals puts a parent's globals over those of a subchart.
func handDownGlobals(parent, child map[string]any) {
	from, fromIsMap := parent["global"].(map[string]any)
	to, toIsMap := child["global"].(map[string]any)
	_, parentHas := parent["global"]
	if _, childHas := child["global"]; parentHas && !fromIsMap || childHas && !toIsMap {
		return
	}
	if to == nil {
		to = map[string]any{}
		child["global"] = to
	}
	for key, value := range from {
		own, has := to[key]
		ownMap, ownIsMap := own.(map[string]any)
		above, isMap := value.(map[string]any)
		if has && isMap != ownIsMap {
			continue
		}
		if isMap {
			above = maps.Clone(above)
			fill(above, ownMap, keepNulls)
			value = above
		}
		to[key] = value
	}
}
