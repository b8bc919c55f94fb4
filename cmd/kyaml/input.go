package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kyaml/kyaml/analysis/lint"
	"github.com/kyaml/kyaml/analysis/workspace"
)

const (
	stdinArgument = "-"
	stdinLabel    = "<stdin>"
)

// An input is one file that the arguments stand for.
type input struct {
	name  string // as the user would write it
	path  string // absolute
	stdin bool
	err   error // why the argument gave no file
}

func inputNamed(argument, stdinName string) input {
	in := input{name: argument, stdin: argument == stdinArgument}
	if in.stdin {
		in.name = cmp.Or(stdinName, stdinLabel)
	}
	in.path, in.err = filepath.Abs(in.name)
	return in
}

func (in input) read(cmd *cobra.Command) (*workspace.Source, error) {
	switch {
	case in.err != nil:
		return nil, in.err
	case in.stdin:
		return workspace.ReadStream(cmd.InOrStdin())
	}
	return workspace.ReadSource(in.name)
}

// openInput reads the file that one argument names, which may be "-".
func openInput(cmd *cobra.Command, argument, stdinName string) (*workspace.File, error) {
	in := inputNamed(argument, stdinName)
	source, err := in.read(cmd)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", in.name, err)
	}
	ws := newWorkspace(cmd, in.name)
	file := ws.Open(in.name, "", source.Text)
	if mistakes := file.Settings.Errors; len(mistakes) > 0 {
		return nil, mistakes[0]
	}
	if in.stdin {
		ws.SetBuffer(file)
	}
	return file, nil
}

// findInputs expands folders, and lists each file once however it is reached.
func findInputs(ctx context.Context, ws *workspace.Workspace, arguments []string, stdinName string) []input {
	var inputs []input
	for _, argument := range arguments {
		if info, err := os.Stat(argument); argument == stdinArgument || err != nil || !info.IsDir() {
			inputs = append(inputs, inputNamed(argument, stdinName))
			continue
		}
		top, _ := filepath.Abs(argument)
		named := func(path string) string { return filepath.Join(argument, strings.TrimPrefix(path, top)) }
		paths, failures := ws.Discover(ctx, argument)
		for _, err := range failures {
			if failure, ok := errors.AsType[*fs.PathError](err); ok {
				inputs = append(inputs, input{name: named(failure.Path), path: failure.Path, err: fmt.Errorf("cannot be listed: %w", failure.Err)})
			}
		}
		for _, path := range paths {
			inputs = append(inputs, input{name: named(path), path: path})
		}
	}
	return distinct(inputs)
}

// distinct drops repeats, and links to a file that is listed too, which two
// workers would otherwise write at once.
func distinct(inputs []input) []input {
	if len(inputs) < 2 {
		return inputs
	}
	resolve := func(path string) string {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return resolved
		}
		return path
	}
	folders, chosen := map[string]string{}, map[string]int{}
	identities := make([]string, len(inputs))
	for i, in := range inputs {
		dir, name := filepath.Split(in.path)
		if folders[dir] == "" {
			folders[dir] = resolve(dir)
		}
		identities[i] = filepath.Join(folders[dir], name)
		info, err := os.Lstat(in.name)
		isLink := err == nil && info.Mode()&fs.ModeSymlink != 0
		if isLink {
			identities[i] = resolve(in.path)
		}
		if first, seen := chosen[identities[i]]; !seen || !isLink && inputs[first].path != in.path {
			chosen[identities[i]] = i
		}
	}
	var kept []input
	for i, in := range inputs {
		if chosen[identities[i]] == i {
			kept = append(kept, in)
		}
	}
	return kept
}

// newWorkspace returns a workspace whose roots, where CRDs are looked for, are
// the projects that hold the paths.
func newWorkspace(cmd *cobra.Command, paths ...string) *workspace.Workspace {
	return workspace.New(workspaceOptions(cmd, paths...))
}

func workspaceOptions(cmd *cobra.Command, paths ...string) workspace.Options {
	var roots []string
	projects := map[string]string{}
	for _, path := range paths {
		dir := path
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			dir = filepath.Dir(path)
		}
		if _, known := projects[dir]; !known {
			projects[dir] = projectOf(dir)
		}
		roots = append(roots, cmp.Or(projects[dir], path))
	}
	slices.Sort(roots)
	return workspace.Options{Roots: slices.Compact(roots), RuleNames: ruleNames, SettingsFile: flagValue(cmd, configFlag)}
}

// projectOf returns "" for a folder that holds everything, which is not worth
// a search for the sake of one file in it.
func projectOf(dir string) string {
	dir, _ = filepath.Abs(dir)
	home, _ := os.UserHomeDir()
	for _, candidate := range []string{workspace.ProjectRoot(dir), dir} {
		if !slices.Contains([]string{"", home, filepath.Clean(os.TempDir()), filepath.Dir(candidate)}, candidate) {
			return candidate
		}
	}
	return ""
}

func ruleNames() []string {
	var names []string
	for _, rule := range lint.Rules() {
		names = append(names, rule.Name)
	}
	return names
}
