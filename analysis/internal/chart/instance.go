package chart

import (
	"fmt"
	"slices"
	"strings"
)

// An Instance is a chart in its place in a release. A subchart with two aliases has two.
type Instance struct {
	*Chart
	Key      string // its alias, or its name
	Parent   *Instance
	Children []*Instance // those that are turned on
	// Path leads from the values of the release to this chart's.
	Path []any

	declared *Dependency
	enabled  []Dependency
	object   map[string]any
	defaults map[string]any // with what is imported
}

// maxInstances bounds what aliases of aliases can multiply to.
const maxInstances = 2000

// A ShapeError says that something other than a map stands where a subchart's values go.
type ShapeError struct{ Path []any }

func (e *ShapeError) Error() string {
	return fmt.Sprintf("`%v` holds the values of a subchart, so it must be a map", e.Path[len(e.Path)-1])
}

// ErrTooManySubcharts says that a release is past the limit.
var ErrTooManySubcharts = fmt.Errorf("the chart has more than %d subcharts, the limit", maxInstances)

// Instances returns the chart with all its subcharts, whether they are on or off.
func (c *Chart) Instances() (*Instance, error) {
	root, count := &Instance{Chart: c, Key: c.Name}, 0
	if root.addChildren(&count); count > maxInstances {
		return root, ErrTooManySubcharts
	}
	return root, nil
}

// Merge returns the charts that the given values turn on, and the values that
// the release gets. Those share nothing with the chart's or the given ones.
func (c *Chart) Merge(given map[string]any) (*Instance, map[string]any, error) {
	root, err := c.Instances()
	if err != nil {
		return root, nil, err
	}
	if len(c.Dependencies) > 0 {
		values, err := root.switches(given)
		if err != nil {
			return root, nil, err
		}
		root.dropDisabled(values)
	}
	if err := root.importValues(); err != nil {
		return root, nil, err
	}
	values := copyMap(given)
	return root, values, root.coalesce(values, dropNulls)
}

// switches merges as much of the values as decides which subcharts are on.
func (in *Instance) switches(given map[string]any) (map[string]any, error) {
	keys := map[string]bool{"global": true, "tags": true}
	for _, each := range in.All() {
		keys[each.Key] = true
		for _, d := range each.Dependencies {
			for _, key := range slices.Concat(strings.Split(strings.ReplaceAll(strings.TrimSpace(d.Condition), ",", "."), "."), d.Tags) {
				keys[key] = true
			}
		}
	}
	for _, each := range in.All() {
		each.defaults = pruned(each.defaults, keys)
		defer func() { each.defaults = each.Defaults.Values }()
	}
	values := pruned(given, keys)
	return values, in.coalesce(values, dropNulls)
}

// AllDefaults returns the chart's defaults with those of its subcharts, whether they are on or off.
func (in *Instance) AllDefaults() map[string]any {
	values := map[string]any{}
	// On an error, what has been merged so far is still of use.
	if in.importValues() == nil {
		_ = in.coalesce(values, keepNulls)
	}
	return values
}

func (in *Instance) addChildren(count *int) {
	in.defaults, in.enabled = in.Defaults.Values, in.Dependencies
	add := func(c *Chart, key string, declared *Dependency) {
		if *count++; *count <= maxInstances {
			child := &Instance{Chart: c, Key: key, Parent: in, Path: append(slices.Clip(in.Path), key), declared: declared}
			in.Children = append(in.Children, child)
			child.addChildren(count)
		}
	}
	for _, sub := range in.Subcharts {
		if !slices.ContainsFunc(in.Dependencies, func(d Dependency) bool { return d.accepts(sub) }) {
			add(sub, sub.Name, nil)
		}
	}
	for i, d := range in.Dependencies {
		if at := slices.IndexFunc(in.Subcharts, d.accepts); at >= 0 {
			add(in.Subcharts[at], d.Key(), &in.Dependencies[i])
		}
	}
}

// All lists the instance and every one below it.
func (in *Instance) All() []*Instance {
	all := []*Instance{in}
	for _, child := range in.Children {
		all = append(all, child.All()...)
	}
	return all
}

// Child returns the subchart whose values are under a key, or nil.
func (in *Instance) Child(key any) *Instance {
	for _, child := range in.Children {
		if child.Key == key {
			return child
		}
	}
	return nil
}

// Owner returns the innermost chart whose values hold a path.
func (in *Instance) Owner(path []any) *Instance {
	for len(path) > len(in.Path) && in.Child(path[len(in.Path)]) != nil {
		in = in.Child(path[len(in.Path)])
	}
	return in
}

// FullName returns the folder under which Helm names the chart's templates.
func (in *Instance) FullName() string {
	if in.Parent == nil {
		return in.Key
	}
	return in.Parent.FullName() + "/charts/" + in.Key
}

// Switch returns the path of a value that turns the subchart on, or nil if it is always on.
func (in *Instance) Switch() []any {
	switch d := in.declared; {
	case d == nil:
	case strings.TrimSpace(d.Condition) != "":
		first, _, _ := strings.Cut(strings.TrimSpace(d.Condition), ",")
		return slices.Concat(in.Parent.Path, Steps(first))
	case len(d.Tags) > 0:
		return []any{"tags", d.Tags[0]}
	}
	return nil
}

func (in *Instance) dropDisabled(values map[string]any) {
	in.enabled = nil
	for _, d := range in.Dependencies {
		if in.isOn(d, values) {
			in.enabled = append(in.enabled, d)
		} else {
			in.Children = slices.DeleteFunc(in.Children, func(child *Instance) bool { return child.Key == d.Key() })
		}
	}
	for _, child := range in.Children {
		child.dropDisabled(values)
	}
}

// isOn follows the first condition that has a value, or else the tags.
func (in *Instance) isOn(d Dependency, values map[string]any) bool {
	for condition := range strings.SplitSeq(strings.TrimSpace(d.Condition), ",") {
		if value, _ := At(values, slices.Concat(in.Path, Steps(condition))); value == true || value == false {
			return value == true
		}
	}
	on := true
	for _, tag := range d.Tags {
		value, found := At(values, []any{"tags", tag})
		for outer := in; !found && outer != nil; outer = outer.Parent {
			value, found = At(outer.defaults, []any{"tags", tag})
		}
		if value == true {
			return true
		}
		on = on && value != false
	}
	return on
}

// importValues makes each parent's defaults whole: with those of its subcharts, and what it imports from them.
func (in *Instance) importValues() error {
	for _, child := range in.Children {
		if err := child.importValues(); err != nil {
			return err
		}
	}
	if len(in.enabled) == 0 {
		return nil
	}
	values, imported := map[string]any{}, map[string]any{}
	if err := in.coalesce(values, keepNulls); err != nil {
		return err
	}
	for _, d := range in.enabled {
		for _, entry := range d.ImportValues {
			from, to := importPaths(entry)
			table, _ := At(values[d.Key()], from)
			if m, isMap := table.(map[string]any); isMap && from != nil {
				fill(imported, Nest(to, m), keepNulls)
			}
		}
	}
	fill(values, imported, keepNulls)
	in.defaults = values
	return nil
}

func importPaths(entry any) (from, to []any) {
	switch entry := entry.(type) {
	case string:
		return Steps("exports." + entry), nil
	case map[string]any:
		if parent := fmt.Sprint(entry["parent"]); parent != "." {
			to = Steps(parent)
		}
		return Steps(fmt.Sprint(entry["child"])), to
	}
	return nil, nil
}

// Nest returns a map that has values at a path of keys.
func Nest(path []any, values map[string]any) map[string]any {
	for _, key := range slices.Backward(path) {
		values = map[string]any{fmt.Sprint(key): values}
	}
	return values
}

// coalesce completes values with the defaults of the chart and of its subcharts.
func (in *Instance) coalesce(values map[string]any, mode nulls) error {
	for key, fallback := range in.defaults {
		value, given := values[key]
		inner, isMap := value.(map[string]any)
		innerDefaults, hasMap := fallback.(map[string]any)
		innerMode := mode
		if isMap && in.Child(key) != nil {
			innerMode = keepNulls // they are for the subchart's own defaults
		}
		switch {
		case mode == dropNulls && value == nil && (given || fallback == nil):
			delete(values, key)
		case !given:
			values[key] = copyDefault(fallback, mode)
		case isMap && hasMap:
			fill(inner, innerDefaults, innerMode)
		}
	}
	for _, child := range in.Children {
		if _, given := values[child.Key]; !given {
			values[child.Key] = map[string]any{}
		}
		own, isMap := values[child.Key].(map[string]any)
		if !isMap {
			return &ShapeError{child.Path}
		}
		handDownGlobals(values, own)
		if err := child.coalesce(own, mode); err != nil {
			return err
		}
	}
	return nil
}

// An Offer is a place in a file's values that may give a value of the release.
type Offer struct {
	Layer Layer
	Path  []any
}

// Offers lists where the value at a path may come from, the strongest first:
// the given layers from the last, then the defaults of each chart on the way to it.
func (in *Instance) Offers(given []Layer, path []any) []Offer {
	var offers []Offer
	owner := in.Owner(path)
	own := path[len(owner.Path):]
	if len(own) > 0 && own[0] == "global" && owner.Parent != nil {
		offers = in.Offers(given, slices.Concat(owner.Parent.Path, own))
	}
	for _, layer := range slices.Backward(given) {
		offers = append(offers, Offer{layer, path})
	}
	for at := in; ; at = at.Child(path[len(at.Path)]) {
		offers = append(offers, Offer{at.Defaults, path[len(at.Path):]})
		if at == owner {
			break
		}
	}
	if len(own) == 0 {
		return offers
	}
	for _, d := range owner.Dependencies {
		for _, entry := range d.ImportValues {
			from, to := importPaths(entry)
			if child := owner.Child(d.Key()); child != nil && from != nil && len(own) >= len(to) && slices.Equal(own[:len(to)], to) {
				offers = append(offers, Offer{owner.Defaults, slices.Concat([]any{d.Key()}, from, own[len(to):])},
					Offer{child.Defaults, slices.Concat(from, own[len(to):])})
			}
		}
	}
	return offers
}
