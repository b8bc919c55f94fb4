package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/cmd/kyaml/internal/report"
	"github.com/kyaml/kyaml/format"
)

type formatter struct {
	batch
	style       format.Style
	check, diff bool

	changed, unchanged, skipped int
}

func fmtCommand() *cobra.Command {
	var f formatter
	cmd := &cobra.Command{
		Use:        "fmt [PATH...]",
		SuggestFor: []string{"format"},
		Short:      "Format files in place, never changing a value",
		Long: `Format files, or the YAML files below folders, in place. No path means the
current folder, and - prints standard input formatted.

Each changed document is read again and compared, comments included, before it
is written. A file with a syntax error is left alone.`,
		Example: `  kyaml fmt
  kyaml fmt --check
  kyaml fmt --style kyaml --diff deploy/`,
		RunE: f.run,
	}
	choiceFlag(cmd, &f.style, "style", "", "the style to write (default: the settings', or keep)", "", format.Keep, format.KYAML, format.Block)
	cmd.Flags().BoolVar(&f.check, "check", false, "write nothing; list the files that would change, and exit with 1 if any")
	cmd.Flags().BoolVar(&f.diff, "diff", false, "like --check, and print the changes as a patch")
	f.register(cmd)
	return cmd
}

func (f *formatter) run(cmd *cobra.Command, arguments []string) error {
	if err := f.prepare(cmd, arguments); err != nil {
		return err
	}
	f.check = f.check || f.diff
	f.changedBuilds = format.ChangedBuilds(cmd.Context(), f.workspace, f.paths(), func(file *workspace.File) (format.Result, error) {
		return format.Format(cmd.Context(), file, f.style)
	})
	f.batch.run("Formatting", f.format)

	var summary report.Summary
	if !f.readsStdin() {
		summary = report.Summary{}
		if f.check {
			summary.Count(f.changed, "file", "would be formatted")
		} else {
			summary.Count(f.changed, "file", "formatted")
		}
		summary.Count(f.unchanged, "file", "already formatted")
		summary.Count(f.skipped, "file", "left as written")
	}
	return f.conclude(summary, f.check && f.changed > 0)
}

func (f *formatter) format(ctx context.Context, t *task) func() {
	text, changed, count := t.source.Text, false, &f.unchanged
	if f.wouldChangeBuild(t) {
		count = &f.skipped
	} else if !t.excluded {
		result, err := format.Format(ctx, t.file, f.style)
		if err != nil {
			t.fail(err)
			return nil
		}
		explains := !f.quiet && !t.stdin && (len(f.inputs) == 1 || t.file.Dialect() != syntax.Helm) // a chart may hold hundreds of templates
		t.tellNotices(result, func(kind format.NoticeKind) bool { return kind == format.Skipped && !explains })
		if changed = result.Changed(); changed {
			text, count = result.Text(), &f.changed
		} else if skipped(result) {
			count = &f.skipped
		}
	}

	var output string
	switch {
	case f.check && changed:
		output = f.proposal(t, text, f.diff)
	case f.check:
	case t.stdin:
		output = t.source.Encode(text)
	case changed && !t.write(text):
		return nil
	}
	t.prints = output != ""
	return func() {
		f.print(output)
		if changed || !t.failed {
			*count++
		}
	}
}

// skipped reports whether the file, or part of it, is left as it is on purpose.
func skipped(result format.Result) bool {
	for _, notice := range result.Notices {
		if notice.Kind == format.Skipped {
			return true
		}
	}
	return false
}
