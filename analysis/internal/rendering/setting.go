package rendering

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/gotemplate"
	"github.com/kyaml/kyaml/schema"
)

// A Setting is one value that an installer could give, or one more API in the cluster.
type Setting struct {
	Place *gotemplate.Place // nil for an API
	Value any               // a scalar, or a [gotemplate.StandIn]
	API   string
	// Replaces says that a stand-in takes the place of a real value, as any other one.
	Replaces bool
	// Part says that the value is only the text that a real one would contain.
	Part bool
}

// StandsIn reports whether the setting says only that the value is set, and not to what.
func (s Setting) StandsIn() bool {
	_, is := s.Value.(gotemplate.StandIn)
	return is
}

// String spells the setting for a message, after "with".
func (s Setting) String() string {
	switch {
	case s.Place == nil:
		return "`" + s.API + "` in the cluster"
	case s.Replaces:
		return "another `" + s.Place.String() + "`"
	case s.StandsIn():
		return "`" + s.Place.String() + "` set"
	}
	value, _ := json.Marshal(s.Value) // it is a scalar
	return fmt.Sprintf("`%s: %s`", s.Place, value)
}

// Describe lists settings for a message, after "with".
func Describe(settings []Setting) string {
	parts := make([]string, len(settings))
	for i, s := range settings {
		parts[i] = s.String()
	}
	if last := len(parts) - 1; last > 0 {
		return strings.Join(parts[:last], ", ") + " and " + parts[last]
	}
	return strings.Join(parts, "")
}

// apply returns values with settings. It copies only the maps and lists on the way to each.
func apply(values map[string]any, settings []Setting) map[string]any {
	copied := map[*gotemplate.Place]bool{}
	for _, s := range settings {
		if s.Place != nil && s.Place.Parent != nil {
			var way []*gotemplate.Place
			for at := s.Place; at != nil; at = at.Parent {
				way = append(way, at)
			}
			values, _ = with(values, way, s.Value, copied).(map[string]any)
		}
	}
	return values
}

// with sets the value at the first place of a way, whose last place is that of owner.
func with(owner any, way []*gotemplate.Place, value any, copied map[*gotemplate.Place]bool) any {
	at, way := way[len(way)-1], way[:len(way)-1]
	if len(way) == 0 {
		return value
	}
	step := way[len(way)-1].Step
	if index, isIndex := step.(int); isIndex {
		list, _ := owner.([]any)
		if index >= len(list) {
			return owner
		}
		list = slices.Clone(list)
		list[index] = with(list[index], way, value, copied)
		return list
	}
	entries, _ := owner.(map[string]any)
	if entries == nil {
		entries = map[string]any{}
	} else if !copied[at] {
		entries = maps.Clone(entries)
	}
	key := step.(string)
	entries[key], copied[at] = with(entries[key], way, value, copied), true
	return entries
}

// standIns returns values for those that a rendering asks its installer for, and the faults by which it asks.
func (r *Renderer) standIns(result *Rendering) (settings []Setting, requests []gotemplate.Fault) {
	add := func(more ...Setting) (added bool) {
		for _, s := range more {
			isSame := func(other Setting) bool { return other.Place == s.Place }
			if !slices.ContainsFunc(result.Settings, isSame) && !slices.ContainsFunc(settings, isSame) {
				settings, added = append(settings, s), true
			}
		}
		return added
	}
	for _, v := range result.Violations {
		if v.Fault == schema.MissingField {
			add(Setting{Place: r.Values.Below(v.Path).Key(v.Names[0]), Value: gotemplate.AnyScalar})
		}
	}
	for _, o := range result.Outputs {
		for _, f := range o.Faults {
			if add(Request(f, len(result.Given) == 0)...) {
				requests = append(requests, f)
			}
		}
	}
	return settings, requests
}

// Request returns the values that a required or a fail asks for, if all that it
// takes to pass is to give some that are empty. A switch that is off may count as empty.
func Request(f gotemplate.Fault, switches bool) []Setting {
	s := solver{onlyGives: true, switches: switches}
	// A required of a written nil is a fail by another name.
	isFail := f.Kind == gotemplate.Refused || f.Kind == gotemplate.Required && isConstant(f.Value)
	if f.Kind == gotemplate.Required && !isFail {
		settings, _ := s.solve(f.Value, true)
		return settings
	}
	// A fail at the end of a chain of else is asked for by any link of it.
	for guard := f.Guard; guard != nil && isFail; guard = guard.Outer {
		if settings, found := s.solve(guard.Test, !guard.Taken); found && len(settings) > 0 {
			return settings
		}
		if guard.Taken {
			break
		}
	}
	return nil
}
