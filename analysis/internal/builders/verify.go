package builders

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/decode"
	"github.com/kyaml/kyaml/analysis/internal/build"
	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// A Rewrite is a file's text before and after a change that must not show in any build.
type Rewrite struct{ Before, After string }

// objects holds a build's objects as values, or nil if it fails.
var objects = store.Query[build.Target, []any]{Compute: func(r *store.Reader, t build.Target) []any {
	out, _ := t.Builder.Objects(r, t)
	if out.Origin == nil {
		return nil
	}
	values := []any{}
	for doc := range syntax.Parse(out.Text, syntax.YAML).Documents() {
		if value, _ := (decode.Decoder{}).Value(doc.Root()); value != nil {
			values = append(values, value)
		}
	}
	return values
}}

// Verify builds with and without the rewrites, which are given by path. For each
// one that has to be dropped for all builds to stay the same, it says what would change.
func Verify(r *store.Reader, rewrites map[string]Rewrite) map[string]string {
	paths := slices.Sorted(maps.Keys(rewrites))
	before, after := r.Store().Fork().Reader(r.Context()), r.Store().Fork().Reader(r.Context())
	put := func(in *store.Reader, rewritten bool, paths ...string) {
		buffers := map[string]disk.Buffer{}
		for _, path := range paths {
			text := rewrites[path].Before
			if rewritten {
				text = rewrites[path].After
			}
			buffers[path] = disk.Buffer{Tree: syntax.Parse(text, syntax.YAML)}
		}
		disk.SetBuffers(in.Store(), buffers)
	}
	put(before, false, paths...)
	put(after, true, paths...)

	var targets []build.Target
	reads := map[build.Target][]string{}
	for _, path := range paths {
		for _, t := range Targets(before, path) {
			if reads[t] = append(reads[t], path); len(reads[t]) == 1 {
				targets = append(targets, t)
			}
		}
	}
	wanted, dropped := objects.GetAll(before, targets), map[string]string{}
	// Dropping a file for one build may change another that has been passed.
	for count := -1; count < len(dropped) && r.Context().Err() == nil; {
		count = len(dropped)
		objects.GetAll(after, targets)
		for i, t := range targets {
			change := describeChange(wanted[i], objects.Get(after, t))
			if change == "" {
				continue
			}
			suspects := slices.DeleteFunc(slices.Clone(reads[t]), func(path string) bool { return dropped[path] != "" })
			culprits := map[string]string{}
			for _, path := range suspects {
				put(before, true, path)
				if own := describeChange(wanted[i], objects.Get(before, t)); own != "" {
					culprits[path] = own
				}
				put(before, false, path)
			}
			if len(culprits) == 0 { // It takes several of them.
				for _, path := range suspects {
					culprits[path] = change
				}
			}
			for path, change := range culprits {
				dropped[path] = fmt.Sprintf("the build of %s would change: %s", Name(r, t), change)
				put(after, false, path)
			}
		}
	}
	return dropped
}

// describeChange names the first difference. A build that fails has nothing to keep.
func describeChange(before, after []any) string {
	switch {
	case before == nil || reflect.DeepEqual(before, after):
		return ""
	case after == nil:
		return "it would fail"
	case len(before) != len(after):
		return fmt.Sprintf("it would give %d objects instead of %d", len(after), len(before))
	}
	at := 0
	for reflect.DeepEqual(before[at], after[at]) {
		at++
	}
	object, _ := before[at].(map[string]any)
	metadata, _ := object["metadata"].(map[string]any)
	// The values stay out of the message, as they may be a Secret's.
	return fmt.Sprintf("`%s` of %v/%v", strings.TrimPrefix(differingPath(before[at], after[at]), "."), object["kind"], metadata["name"])
}

func differingPath(before, after any) string {
	switch old := before.(type) {
	case map[string]any:
		now, _ := after.(map[string]any)
		for _, key := range slices.Concat(slices.Sorted(maps.Keys(old)), slices.Sorted(maps.Keys(now))) {
			_, had := old[key]
			if value, has := now[key]; now != nil && (had != has || !reflect.DeepEqual(old[key], value)) {
				return "." + key + differingPath(old[key], value)
			}
		}
	case []any:
		now, _ := after.([]any)
		for i := range min(len(old), len(now)) {
			if !reflect.DeepEqual(old[i], now[i]) {
				return fmt.Sprintf("[%d]%s", i, differingPath(old[i], now[i]))
			}
		}
	}
	return ""
}
