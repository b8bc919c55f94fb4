package kustomize

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/kyaml/kyaml/analysis/internal/build"
	"github.com/kyaml/kyaml/analysis/internal/layers"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// pause is how long typing must rest before a server looks at other files.
const pause = 150 * time.Millisecond

// Scalars names some scalars of one file. It goes by objects and paths, so it outlasts most edits.
type Scalars struct{ names string }

// Any reports whether there is one at all.
func (s Scalars) Any() bool { return s.names != "" }

// Has reports whether a scalar is one of them.
func (s Scalars) Has(n syntax.Node) bool {
	return s.Any() && !n.IsKey() && strings.Contains(s.names, "\n"+nameOf(n)+"\n")
}

func nameOf(n syntax.Node) string {
	id := layers.IDOf(layers.Node{Node: n.Document().Root()})
	return id.Kind + " " + id.Namespace + " " + id.Name + " " + n.Path()
}

// A scalarQuery picks scalars from the plans of the builds that read a file. It runs no build.
type scalarQuery struct {
	byFile store.Query[build.Target, map[string][]string]
	last   store.Query[string, Scalars]
}

func newScalarQuery(pick func(*layers.Plan) iter.Seq[layers.Node]) *scalarQuery {
	q := &scalarQuery{}
	q.byFile.Equal = func(a, b map[string][]string) bool { return maps.EqualFunc(a, b, slices.Equal) }
	q.byFile.Compute = func(r *store.Reader, t build.Target) map[string][]string {
		names := map[string][]string{}
		for n := range pick(kept(r, &plans, t)) {
			if !n.Host().Exists() {
				names[n.Path()] = append(names[n.Path()], nameOf(n.Node))
			}
		}
		return names
	}
	q.last = store.Query[string, Scalars]{Pause: pause, Equal: store.Same[Scalars], Compute: q.now}
	return q
}

func (q *scalarQuery) now(r *store.Reader, path string) Scalars {
	var names []string
	for _, byFile := range q.byFile.GetAll(r, Builder{}.Targets(r, path)) {
		names = append(names, byFile[path]...)
	}
	if slices.Sort(names); len(names) == 0 {
		return Scalars{}
	}
	return Scalars{"\n" + strings.Join(slices.Compact(names), "\n") + "\n"}
}

var (
	spellings = newScalarQuery((*layers.Plan).Spellings)
	replaced  = newScalarQuery((*layers.Plan).Replaced)
)

// SpellingsOf names the scalars that must stay as they are spelled, or a build would change.
func SpellingsOf(r *store.Reader, path string) Scalars { return spellings.now(r, path) }

// LastSpellingsOf is [SpellingsOf] for a keystroke: a server gives what it last knew.
func LastSpellingsOf(r *store.Reader, path string) Scalars { return spellings.last.Get(r, path) }

// LastReplacedIn names the values that some build writes over, as far as a server knows.
func LastReplacedIn(r *store.Reader, path string) Scalars { return replaced.last.Get(r, path) }
