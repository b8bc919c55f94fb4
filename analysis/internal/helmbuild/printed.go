package helmbuild

import (
	"slices"

	"github.com/kyaml/kyaml/analysis/internal/build"
	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/gotemplate"
	"github.com/kyaml/kyaml/analysis/internal/store"
)

// An actionKey is an action by its file and its start.
type actionKey struct {
	path   string
	offset int
}

// mostPrints bounds the different texts that are kept of one action.
const mostPrints = 4

var prints = store.Query[build.Target, map[actionKey][]string]{Compute: func(r *store.Reader, t build.Target) map[actionKey][]string {
	c := newChecker(r, t.Path, asPrinted, nil)
	given, readable := c.givenTo(t)
	if !readable || !c.checkFiles() {
		return nil
	}
	// The second rendering has the stand-ins from the start.
	settings := c.Render(given, nil).Settings
	bySite := map[gotemplate.Site][]string{}
	c.Machine.OnPrint = func(at gotemplate.Site, text string) {
		if known := bySite[at]; len(known) < mostPrints && !slices.Contains(known, text) {
			bySite[at] = append(known, text)
		}
	}
	c.Render(given, settings)
	all := map[actionKey][]string{}
	for at, texts := range bySite {
		all[actionKey{at.File.Path, at.Action().Start}] = texts
	}
	return all
}}

// Prints returns the first few different texts of the action that starts at an
// offset of a template of the chart in dir. They are for the chart's defaults
// or, if those do not reach it, for the first values file that does, which is returned too.
func Prints(r *store.Reader, dir, path, text string, offset int) (texts []string, values string) {
	const mostFiles = 8
	if known, _ := disk.Text(r, path); known != text { // the offset is in another text
		return nil, ""
	}
	top := Top(r, dir)
	files := valuesFiles.Get(r, top)
	for _, values := range append([]string{""}, files[:min(len(files), mostFiles)]...) {
		if texts := prints.Get(r, build.Target{Builder: Builder{}, Path: top, Variant: values})[actionKey{path, offset}]; texts != nil {
			return texts, values
		}
	}
	return nil, ""
}
