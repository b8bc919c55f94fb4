package lint

import (
	"github.com/kyaml/kyaml/analysis/internal/filekind"
	"github.com/kyaml/kyaml/analysis/internal/subtree"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// isRechecked reports whether a document is a large one of an editor's, of which
// a keystroke checks only the maps that have changed or have findings.
func isRechecked(f *workspace.File, doc *syntax.Document) bool {
	return subtree.Divides(doc) && f.Reads().Live() && !filekind.IsBuilt(f.Kind)
}

// subtreeContext stands for all that a hook may know of its file and its document,
// beyond the map that it runs in and the keys above that.
func (p *pass) subtreeContext(key cacheKey) uint64 {
	// The file's own revision changes with each edit to a CRD.
	key.revision, key.role = p.file.Reads().Revision(), p.role
	root := p.doc.Root()
	return subtree.Mix(subtree.Mix(0, key), [...]bool{
		p.doc.Sound(), p.doc.IsFirst(), p.doc.StartMarker() < 0, p.isKYAML(), p.isJSON(), isReadAsYAMLByKubernetes(p),
		root.Style() == syntax.Flow, root.Get("apiVersion").Exists(), p.file.FirstReader() == p.file.Reader,
	})
}

// finishPlan remembers the maps in which nothing was found.
func (p *pass) finishPlan() {
	if p.plan == nil {
		return
	}
	for _, f := range p.findings {
		p.faults = append(p.faults, f.Start)
	}
	p.plan.Finish(p.faults)
}
