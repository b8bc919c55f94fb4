package kustomize

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/kyaml/kyaml/analysis/internal/build"
	"github.com/kyaml/kyaml/analysis/internal/layers"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// Spellings names the scalars of one file that must stay as they are spelled, or
// a build would change. It goes by objects and paths, so it outlasts most edits.
type Spellings struct{ names string }

// Has reports whether a scalar is one of them.
func (s Spellings) Has(n syntax.Node) bool {
	return s.names != "" && !n.IsKey() && strings.Contains(s.names, "\n"+nameOf(n)+"\n")
}

func nameOf(n syntax.Node) string {
	id := layers.IDOf(layers.Node{Node: n.Document().Root()})
	return id.Kind + " " + id.Namespace + " " + id.Name + " " + n.Path()
}

var spellingsByFile = store.Query[build.Target, map[string][]string]{
	Equal: func(a, b map[string][]string) bool { return maps.EqualFunc(a, b, slices.Equal) },
	Compute: func(r *store.Reader, t build.Target) map[string][]string {
		names := map[string][]string{}
		for n := range kept(r, &plans, t).Spellings() {
			if !n.Host().Exists() {
				names[n.Path()] = append(names[n.Path()], nameOf(n.Node))
			}
		}
		return names
	},
}

// SpellingsOf plans the builds that read a file, but runs none.
func SpellingsOf(r *store.Reader, path string) Spellings {
	var names []string
	for _, byFile := range spellingsByFile.GetAll(r, Builder{}.Targets(r, path)) {
		names = append(names, byFile[path]...)
	}
	if slices.Sort(names); len(names) == 0 {
		return Spellings{}
	}
	return Spellings{"\n" + strings.Join(slices.Compact(names), "\n") + "\n"}
}

var lastSpellings = store.Query[string, Spellings]{Pause: 150 * time.Millisecond, Equal: store.Same[Spellings], Compute: SpellingsOf}

// LastSpellingsOf is [SpellingsOf] for a keystroke: a server gives what it last knew.
func LastSpellingsOf(r *store.Reader, path string) Spellings { return lastSpellings.Get(r, path) }
