package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"

	"github.com/sourcegraph/conc/pool"
	"github.com/spf13/cobra"

	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/cmd/kyaml/internal/report"
)

// A batch is one run of check, fmt or convert: it works on files in parallel,
// and prints what each gave in the order of the files.
type batch struct {
	stdinName string
	color     report.ColorMode
	quiet     bool

	expandsAliases bool
	overrides      string // settings from flags

	cmd       *cobra.Command
	options   workspace.Options
	workspace *workspace.Workspace
	inputs    []input
	// The palettes of standard output and standard error.
	outColors, errColors report.Palette

	// changedBuilds says, for each path that must not be rewritten, what that would change.
	changedBuilds map[string]string

	done, failed, excluded int
	toldSettings           map[*workspace.SettingsError]bool
	outputErr              error
}

func (b *batch) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&b.stdinName, "stdin-filename", "", "the `path` that standard input stands for")
	choiceFlag(cmd, &b.color, "color", "", "when to use colour", report.ColorAuto, report.ColorAlways, report.ColorNever)
	cmd.Flags().BoolVarP(&b.quiet, "quiet", "q", false, "print no progress and no summary")
	cmd.ValidArgsFunction = cobra.FixedCompletions([]string{"yaml", "yml", "kyaml", "json"}, cobra.ShellCompDirectiveFilterFileExt)
}

// prepare finds the files, and the projects around them.
func (b *batch) prepare(cmd *cobra.Command, arguments []string) error {
	switch {
	case len(arguments) == 0 && b.stdinName != "":
		arguments = []string{stdinArgument}
	case len(arguments) == 0:
		arguments = []string{"."}
	case b.stdinName != "" && !slices.Contains(arguments, stdinArgument):
		return errors.New("--stdin-filename names standard input, so one path must be -")
	case len(arguments) > 1 && slices.Contains(arguments, stdinArgument):
		return errors.New("- stands for standard input, and cannot be given with other paths")
	}
	var projects []string
	for _, argument := range arguments {
		projects = append(projects, inputNamed(argument, b.stdinName).name)
	}
	if b.expandsAliases {
		collectEagerly()
	} else {
		postponeCollection(batchHeadroom)
	}
	b.options = workspaceOptions(cmd, projects...)
	b.options.Overrides = b.overrides
	b.cmd, b.workspace = cmd, workspace.New(b.options)
	b.outColors, b.errColors = report.NewPalette(b.color, cmd.OutOrStdout()), report.NewPalette(b.color, cmd.ErrOrStderr())
	b.inputs = findInputs(cmd.Context(), b.workspace, arguments, b.stdinName)
	b.toldSettings = map[*workspace.SettingsError]bool{}
	return nil
}

func (b *batch) readsStdin() bool { return len(b.inputs) == 1 && b.inputs[0].stdin }

// paths leaves out standard input, whose result is not written.
func (b *batch) paths() []string {
	paths := []string{}
	for _, in := range b.inputs {
		if !in.stdin && in.err == nil {
			paths = append(paths, in.path)
		}
	}
	return paths
}

// wouldChangeBuild reports whether a file has to be left alone, and tells why.
func (b *batch) wouldChangeBuild(t *task) bool {
	change, found := b.changedBuilds[t.path]
	if found {
		t.messages = t.colors.AppendMessage(t.messages, report.Place{Path: t.name}, report.Note, "left as it is, because "+change)
	}
	return found
}

// A worker does one file's job, on any goroutine. The function that it returns,
// if any, runs in the order of the files, and may print and count.
type worker func(context.Context, *task) (finish func())

// run calls work for each file. Excluded files are left out, but for standard
// input, which a filter has to pass on.
func (b *batch) run(verb string, work worker) {
	workers := pool.New().WithMaxGoroutines(runtime.GOMAXPROCS(0))
	// The queue bounds how much output waits for a slow file before it.
	queue := make(chan *task, 16*workers.MaxGoroutines())
	go func() {
		defer close(queue)
		for _, in := range b.inputs {
			t := &task{input: in, colors: b.errColors, ready: make(chan struct{})}
			queue <- t
			workers.Go(func() { b.perform(t, work) })
		}
		workers.Wait()
	}()

	progress := report.NewProgress(b.cmd.ErrOrStderr(), verb, len(b.inputs), b.quiet || b.readsStdin())
	defer progress.Clear()
	for t := range queue {
		progress.Await(t.ready, t.name)
		if t.prints || len(t.messages) > 0 || len(t.settingsErrors) > 0 {
			progress.Clear()
		}
		b.finish(t)
	}
}

func (b *batch) perform(t *task, work worker) {
	defer close(t.ready)
	defer func() {
		if cause := recover(); cause != nil {
			t.fail(fmt.Errorf("kyaml has a bug, please report it with this file: %v", cause))
			t.messages = append(t.messages, debug.Stack()...)
		}
		t.source, t.file = nil, nil
	}()
	settings := b.workspace.SettingsOf(t.path)
	if t.settingsErrors = settings.Errors; len(t.settingsErrors) > 0 {
		t.failed = true
		return
	}
	if t.excluded = settings.Excluded; t.excluded && !t.stdin {
		return
	}
	var err error
	if t.source, err = t.read(b.cmd); err != nil {
		t.fail(err)
		return
	}
	t.file = b.workspace.Open(t.path, "", t.source.Text)
	if t.stdin {
		b.workspace.SetBuffer(t.file)
	}
	t.finish = work(b.cmd.Context(), t)
}

func (b *batch) finish(t *task) {
	for _, mistake := range t.settingsErrors {
		if !b.toldSettings[mistake] {
			b.toldSettings[mistake] = true
			place := report.Place{Path: shortPath(mistake.Path), Line: mistake.Line, Column: mistake.Column}
			t.messages = b.errColors.AppendMessage(t.messages, place, report.Failure, mistake.Message)
		}
	}
	if t.finish != nil {
		t.finish()
	}
	if len(t.messages) > 0 {
		b.cmd.ErrOrStderr().Write(t.messages) //nolint:errcheck // there is nowhere left to tell
	}
	switch {
	case t.failed:
		b.failed++
	case t.excluded:
		b.excluded++
	default:
		b.done++
	}
}

// proposal shows a change that is not written: as a patch, or by the file's name.
func (b *batch) proposal(t *task, text string, asPatch bool) string {
	if asPatch {
		return b.outColors.Diff(t.name, t.source.Text, text)
	}
	return report.Printable(t.name) + "\n"
}

// print writes to standard output, and remembers the first failure.
func (b *batch) print(text string) {
	if b.outputErr == nil && text != "" {
		_, b.outputErr = io.WriteString(b.cmd.OutOrStdout(), text)
	}
}

// conclude prints the summary, if there is one, and returns the exit status.
func (b *batch) conclude(summary report.Summary, found bool) error {
	if b.outputErr != nil {
		return fmt.Errorf("the output is incomplete: %w", b.outputErr)
	}
	if len(b.inputs) == 0 {
		summary = report.Summary{"No YAML files found"}
	}
	if !b.quiet && summary != nil {
		summary.Count(b.excluded, "file", "excluded by settings")
		summary.Count(b.failed, "file", "failed")
		fmt.Fprintln(b.cmd.ErrOrStderr(), summary)
	}
	switch {
	case b.failed > 0:
		return statusFailure
	case found:
		return statusFindings
	}
	return nil
}

// shortPath returns an absolute path as seen from the current folder.
func shortPath(path string) string {
	if here, err := os.Getwd(); err == nil {
		if relative, err := filepath.Rel(here, path); err == nil && len(relative) < len(path) {
			return relative
		}
	}
	return path
}
