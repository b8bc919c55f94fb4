package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/cmd/kyaml/internal/report"
	"github.com/kyaml/kyaml/cmd/kyaml/internal/review"
)

type differ struct {
	since, stdinName   string
	built, showSecrets bool
	output             report.Format
	color              report.ColorMode
}

func diffCommand() *cobra.Command {
	var d differ
	cmd := &cobra.Command{
		Use:   "diff A B | diff --since REV [PATH...]",
		Short: "Compare what files mean, whatever their style",
		Long: `Compare two files or folders, or the work tree with a git revision. One of A and
B may be - for standard input. Style, quotes, key order and comments are no change.

The exit status is 0 for no change, 1 for changes, and 2 for trouble, such as a
file that does not parse.`,
		Example: `  kyaml diff old.yaml new.yaml
  kyaml diff --since origin/main
  kyaml diff --since origin/main --built -o markdown`,
		RunE: d.run,
	}
	cmd.Flags().StringVar(&d.since, "since", "", "compare the work tree with this git `revision`")
	cmd.Flags().BoolVar(&d.built, "built", false, "compare what the kustomizations and charts build, in place of their files")
	cmd.Flags().BoolVar(&d.showSecrets, "show-secrets", false, "show the values of Secrets, passwords and tokens")
	cmd.Flags().StringVar(&d.stdinName, "stdin-filename", "", "the `path` that standard input stands for")
	choiceFlag(cmd, &d.output, "output", "o", "the form of the report", report.Text, report.JSON, report.Markdown)
	choiceFlag(cmd, &d.color, "color", "", "when to use colour", report.ColorAuto, report.ColorAlways, report.ColorNever)
	return cmd
}

func (d *differ) run(cmd *cobra.Command, arguments []string) error {
	postponeCollection(batchHeadroom)
	sides := d.namedSides
	if d.since != "" {
		sides = d.revisionSides
	}
	old, now, release, err := sides(cmd, arguments)
	if err != nil {
		return err
	}
	defer release()
	var before, after []*review.Source
	if d.built {
		before, after = buildBoth(cmd, old, now)
	}
	files, newFiles := readBoth(cmd, old, now)
	changes, failures := review.Compare(append(before, files...), append(after, newFiles...), d.showSecrets)
	if failures = slices.Concat(old.failures, now.failures, failures); len(failures) > 0 && len(changes) == 0 {
		return errors.Join(failures...) // An empty report would say that nothing changed.
	}
	if _, err := cmd.OutOrStdout().Write(report.Changes(changes, d.output, report.NewPalette(d.color, cmd.OutOrStdout()))); err != nil {
		return fmt.Errorf("the output is incomplete: %w", err)
	}
	switch {
	case len(failures) > 0:
		return errors.Join(failures...)
	case len(changes) > 0:
		return statusFindings
	case d.output == report.Text:
		fmt.Fprintln(cmd.ErrOrStderr(), "No value changes.")
	}
	return nil
}

func (d *differ) namedSides(cmd *cobra.Command, arguments []string) (old, now *side, release func(), err error) {
	if len(arguments) != 2 {
		return nil, nil, nil, errors.New("diff takes two files or folders, or --since and a git revision")
	}
	var sides [2]*side
	var folders [2]bool
	for i, argument := range arguments {
		info, err := os.Stat(argument)
		if err != nil && argument != stdinArgument {
			return nil, nil, nil, fmt.Errorf("%s: %w", argument, errors.Unwrap(err))
		}
		// Standard input has the reader and the settings of the other file.
		name := cmp.Or(d.stdinName, arguments[1-i])
		s := &side{workspace: newWorkspace(cmd, inputNamed(argument, name).name)}
		s.inputs = findInputs(cmd.Context(), s.workspace, []string{argument}, name)
		if folders[i] = err == nil && info.IsDir(); folders[i] {
			s.top, _ = filepath.Abs(argument)
			s.label = argument
		} else if s.named = true; argument == stdinArgument {
			s.inputs[0].name = stdinLabel
		}
		sides[i] = s
	}
	switch {
	case arguments[0] == stdinArgument && arguments[1] == stdinArgument:
		err = errors.New("only one side can be standard input")
	case d.built && (!folders[0] || !folders[1]):
		err = errors.New("--built compares two folders, or the work tree with a revision")
	}
	return sides[0], sides[1], func() {}, err
}

func (d *differ) revisionSides(cmd *cobra.Command, arguments []string) (old, now *side, release func(), err error) {
	if len(arguments) == 0 {
		arguments = []string{"."}
	} else if slices.Contains(arguments, stdinArgument) {
		return nil, nil, nil, errors.New("--since compares files with a revision, and cannot take standard input")
	}
	options := workspaceOptions(cmd, arguments...)
	past, err := openRevision(cmd.Context(), d.since, arguments, options)
	if err != nil {
		return nil, nil, nil, err
	}
	old = &side{workspace: past.workspace, top: past.Dir, label: past.Top, suffix: " at " + d.since}
	now = &side{workspace: workspace.New(options), top: past.Top, label: old.label}
	for _, path := range past.paths {
		old.inputs = append(old.inputs, input{name: path, path: path})
	}
	// A path that only the revision has stands for what was deleted.
	present := slices.DeleteFunc(slices.Clone(arguments), func(argument string) bool {
		path, _ := past.Path(argument)
		_, then := os.Stat(path)
		_, err := os.Stat(argument)
		return err != nil && then == nil
	})
	now.inputs = findInputs(cmd.Context(), now.workspace, present, "")
	return old, now, past.Close, nil
}
