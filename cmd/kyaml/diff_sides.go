package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"
	"github.com/spf13/cobra"

	"github.com/kyaml/kyaml/analysis"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/cmd/kyaml/internal/report"
	"github.com/kyaml/kyaml/cmd/kyaml/internal/review"
)

// A side is the files that diff takes as old, or as new.
type side struct {
	workspace *workspace.Workspace
	inputs    []input
	// top is the folder that files are matched from, and label the user's name for it. A single file has neither.
	top, label string
	named      bool // it is a single file
	suffix     string
	failures   []error
}

// source gives the key and the name of a path.
func (s *side) source(path, name string) *review.Source {
	if s.named {
		return &review.Source{Name: name}
	}
	key, _ := filepath.Rel(s.top, path)
	if name = filepath.Join(s.label, key); filepath.IsAbs(name) {
		name = shortPath(name)
	}
	return &review.Source{Key: key, Name: name, Suffix: s.suffix}
}

// readBoth leaves out the files of folders that are the same on both sides, byte for byte.
func readBoth(cmd *cobra.Command, old, now *side) (before, after []*review.Source) {
	type file struct {
		side   *side
		input  input
		source *review.Source
		text   string
		err    error
	}
	var files []file
	for _, s := range []*side{old, now} {
		for _, in := range s.inputs {
			files = append(files, file{side: s, input: in, source: s.source(in.path, in.name)})
		}
	}
	iter.ForEach(files, func(f *file) {
		if mistakes := f.side.workspace.SettingsOf(f.input.path).Errors; len(mistakes) > 0 && f.side.suffix == "" {
			f.err = mistakes[0]
		} else if read, err := f.input.read(cmd); err != nil {
			f.err = fmt.Errorf("%s%s: %w", f.source.Name, f.side.suffix, err)
		} else {
			f.text = read.Text
		}
	})
	copies, failed := map[[2]string]int{}, map[string]bool{}
	for _, f := range files {
		if copies[[2]string{f.source.Key, f.text}]++; f.err != nil {
			failed[f.source.Key] = true
			f.side.failures = slices.Compact(append(f.side.failures, f.err))
		}
	}
	files = slices.DeleteFunc(files, func(f file) bool {
		return failed[f.source.Key] || !f.side.named && copies[[2]string{f.source.Key, f.text}] > 1
	})
	iter.ForEach(files, func(f *file) {
		f.source.File = f.side.workspace.Open(f.input.path, "", f.text)
		f.source.Text, f.source.Secret = readAsText(f.source.File)
	})
	for _, f := range files {
		if f.side == old {
			before = append(before, f.source)
		} else {
			after = append(after, f.source)
		}
	}
	return before, after
}

// readAsText reports whether a file's reader gets its bytes, and whether they may be secret.
func readAsText(f *workspace.File) (text, secret bool) {
	role := f.Role()
	text = f.Dialect() == syntax.Helm
	for doc := range f.Documents() {
		text = text || role.In(doc.Document).IsText()
	}
	return text, role.Secret
}

// buildBoth runs the builds that read any file of either side, and takes off the
// sides the files of which the builds show all.
func buildBoth(cmd *cobra.Command, old, now *side) (before, after []*review.Source) {
	ctx, wanted, built := cmd.Context(), map[string]bool{}, map[string][]string{}
	sides := []*side{old, now}
	for _, s := range sides {
		for _, in := range s.inputs {
			for _, environment := range analysis.Environments(ctx, s.workspace, in.path) {
				// Two folders of one project are not compared by the builds around them.
				if key := s.environment(environment).Key; filepath.IsLocal(key) {
					file := s.source(in.path, "").Key
					wanted[key], built[file] = true, append(built[file], key)
				}
			}
		}
	}
	var results [2]map[string]*analysis.Build
	var sources [2]map[string]*review.Source
	for i, s := range sides {
		results[i], sources[i] = map[string]*analysis.Build{}, map[string]*review.Source{}
		paths, _ := s.workspace.Discover(ctx, s.top)
		chosen := slices.DeleteFunc(analysis.Environments(ctx, s.workspace, paths...), func(e analysis.Environment) bool { return !wanted[s.environment(e).Key] })
		for j, result := range iter.Map(chosen, func(e *analysis.Environment) *analysis.Build { return e.Build() }) {
			source := s.environment(chosen[j])
			source.File = result.Objects
			results[i][source.Key], sources[i][source.Key] = result, source
		}
	}
	isPartial := func(key string) bool {
		return slices.ContainsFunc(results[:], func(all map[string]*analysis.Build) bool {
			return all[key] != nil && (all[key].Objects == nil || all[key].Open)
		})
	}
	for _, s := range sides {
		s.inputs = slices.DeleteFunc(s.inputs, func(in input) bool {
			file := s.source(in.path, "").Key
			return len(built[file]) > 0 && !slices.ContainsFunc(built[file], isPartial) && !isChartCRD(in.path)
		})
	}
	for _, key := range slices.Sorted(maps.Keys(wanted)) {
		var causes [2]string
		for i, s := range sides {
			if result := results[i][key]; result != nil && result.Objects == nil {
				causes[i] = "it fails"
				if len(result.Faults) > 0 {
					causes[i] = strings.ReplaceAll(result.Faults[0].Message, s.top, s.label)
				}
			}
		}
		switch a, b := sources[0][key], sources[1][key]; {
		case causes[0] != "" && causes[0] == causes[1]:
			fmt.Fprintln(cmd.ErrOrStderr(), report.Printable(b.Name+": warning: its files are compared, as it builds on neither side: "+causes[1]))
		case causes[1] != "":
			now.failures = append(now.failures, fmt.Errorf("%s does not build: %s", b.Name, causes[1]))
		case causes[0] != "":
			old.failures = append(old.failures, fmt.Errorf("%s%s does not build: %s", a.Name, old.suffix, causes[0]))
		default:
			before, after = append(before, a), append(after, b)
		}
	}
	absent := func(s *review.Source) bool { return s == nil }
	return slices.DeleteFunc(before, absent), slices.DeleteFunc(after, absent)
}

// isChartCRD reports whether Helm installs a file without printing it.
func isChartCRD(path string) bool {
	chart, _, found := strings.Cut(filepath.ToSlash(path), "/crds/")
	_, err := os.Stat(filepath.Join(chart, "Chart.yaml"))
	return found && err == nil
}

func (s *side) environment(e analysis.Environment) *review.Source {
	source := s.source(e.Path, "")
	if source.Build = true; e.Variant != "" {
		source.Name += " (" + e.Variant + ")"
	}
	source.Key = filepath.Join(source.Key, "<build>"+e.Variant)
	return source
}
