package role

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/kyaml/kyaml/analysis/internal/discover"
	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/kustomization"
	"github.com/kyaml/kyaml/analysis/internal/store"
)

// mentions holds, by path, the roles that some files give to those that they name.
type mentions map[string]Role

// byStrength settles two mentions of one file: the one that forbids more comes later.
var byStrength = []Name{"", Object, Config, Values, Partial, Resource, Patch, Payload}

func stronger(a, b Role) Role {
	if slices.Index(byStrength, b.Name) > slices.Index(byStrength, a.Name) || b.Secret && !a.Secret {
		return b
	}
	return a
}

func (m mentions) add(path string, role Role) { m[path] = stronger(m[path], role) }

func (m mentions) equal(other mentions) bool { return maps.Equal(m, other) }

// shown returns the way to a file from the folder of the one that it names.
func shown(path, from string) string {
	if way, err := filepath.Rel(filepath.Dir(from), path); err == nil {
		return filepath.ToSlash(way)
	}
	return path
}

func ofLink(link kustomization.Link) Role {
	by := shown(link.From, link.To)
	switch link.Use {
	case kustomization.Resource:
		return given(Resource, by+" lists it as a resource")
	case kustomization.Patch, kustomization.JSONPatch:
		role := given(Patch, by+" names it as a patch")
		role.Targeted = link.Targeted
		return role
	case kustomization.GeneratorInput:
		if link.Secret {
			return Role{Name: Payload, Reason: by + " makes a Secret of it", Secret: true}
		}
		return given(Payload, by+" makes a ConfigMap of it")
	case kustomization.ChartValues:
		return given(Values, by+" gives it to a chart")
	default:
		return Role{Name: Config, Reason: by + " takes settings from it", Kustomized: true}
	}
}

// madeIn holds the mentions that one folder's kustomization and tests make.
var madeIn = store.Query[string, mentions]{Equal: mentions.equal, Compute: func(r *store.Reader, dir string) mentions {
	made := mentions{}
	if file := kustomization.FileIn(r, dir); file != "" {
		for _, link := range kustomization.Links(r, file) {
			if made.add(link.To, ofLink(link)); link.Use == kustomization.Plugin {
				addPolicyInputs(r, link.To, made)
			}
		}
	}
	for _, name := range chainsawNames {
		if path := disk.Child(dir, name); disk.Stat(r, path) == disk.File {
			addChainsawTest(r, path, made)
		}
	}
	for _, name := range policyTestNames {
		if path := disk.Child(dir, name); disk.Stat(r, path) == disk.File {
			addPolicyTest(r, path, made)
		}
	}
	return made
}}

// madeFor holds the mentions of one folder's files that come from it and from the folders above.
var madeFor = store.Query[string, mentions]{Equal: mentions.equal, Compute: func(r *store.Reader, dir string) mentions {
	made := mentions{}
	take := func(all mentions) {
		for path, role := range all {
			if filepath.Dir(path) == dir {
				made.add(path, role)
			}
		}
	}
	for above := range disk.Upward(dir) {
		take(madeIn.Get(r, above))
	}
	take(kuttlMentions.Get(r, dir))
	return made
}}

// nearMention needs no walk of the project. It is enough for Kustomize's default,
// which refuses a file outside the kustomization's folder.
var nearMention = store.Query[string, Role]{Equal: store.Same[Role], Compute: func(r *store.Reader, path string) Role {
	return stronger(madeFor.Get(r, filepath.Dir(path))[path], inChartFiles(r, path))
}}

// farMentions holds those that lead out of their own folder, as Flux, Chainsaw and kuttl allow.
var farMentions = store.Query[struct{}, mentions]{Equal: mentions.equal, Compute: func(r *store.Reader, _ struct{}) mentions {
	var folders, tests []string
	for _, path := range discover.Files(r) {
		if name := filepath.Base(path); kustomization.IsFileName(name) || slices.Contains(chainsawNames, name) || slices.Contains(policyTestNames, name) {
			folders = append(folders, filepath.Dir(path))
		} else if isKuttlStep(name) {
			tests = append(tests, filepath.Dir(path))
		}
	}
	far, tests := mentions{}, slices.Compact(tests)
	for i, made := range kuttlMentions.GetAll(r, tests) {
		for path, role := range made {
			if filepath.Dir(path) != tests[i] {
				far.add(path, role)
			}
		}
	}
	for i, made := range madeIn.GetAll(r, folders) {
		for path, role := range made {
			if !strings.HasPrefix(path, disk.Child(folders[i], "")) {
				far.add(path, role)
			}
		}
	}
	return far
}}

// The pause keeps a server's walk behind its first findings.
var lastFarMentions = store.Query[struct{}, mentions]{
	Pause: 50 * time.Millisecond, Equal: mentions.equal,
	Compute: farMentions.Get,
}

var knownMentions = store.Query[string, Role]{Equal: store.Same[Role], Compute: func(r *store.Reader, path string) Role {
	return stronger(nearMention.Get(r, path), lastFarMentions.Get(r, struct{}{})[path])
}}

func knownMention(r *store.Reader, path string) Role { return knownMentions.Get(r, path) }

func certainMention(r *store.Reader, path string) Role {
	// This handle records nothing, lest a later keystroke wait for the walk.
	r = r.Store().Reader(r.Context())
	near := r
	if r.Live() {
		near = r.Fresh() // The client may watch no files.
	}
	return stronger(nearMention.Get(near, path), farMentions.Get(r, struct{}{})[path])
}
