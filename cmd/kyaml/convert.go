package main

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/cmd/kyaml/internal/report"
	"github.com/kyaml/kyaml/format"
)

type converter struct {
	batch
	conversion         format.ConvertOptions
	write, check, diff bool

	printed                                    bool
	changed, unchanged, skipped, reinterpreted int
}

func convertCommand() *cobra.Command {
	var c converter
	cmd := &cobra.Command{
		Use:   "convert [PATH...]",
		Short: "Convert YAML or JSON to KYAML, or back to block YAML",
		Long: `Settle ambiguous scalars such as NO and 1.20, then restyle. The result is printed
unless -w is given. Each value whose meaning changes is listed on standard error.

--ambiguous says how to settle them:
  infer    by the field's type where a schema gives one, else by the likely intent
  quote    as the string that was written: "NO"
  resolve  as the value that is read today: false
  keep     not at all`,
		Example: `  kyaml convert deployment.yaml
  kyaml convert -w --ambiguous resolve deploy/
  kubectl get service web -o json | kyaml convert --to block -`,
		RunE: c.run,
	}
	choiceFlag(cmd, &c.conversion.To, "to", "", "the style to write", format.KYAML, format.Block)
	cmd.Flags().BoolVarP(&c.write, "write", "w", false, "change the files in place")
	cmd.Flags().BoolVar(&c.check, "check", false, "write nothing; list the files that would change, and exit with 1 if any")
	cmd.Flags().BoolVar(&c.diff, "diff", false, "like --check, and print the changes as a patch")
	choiceFlag(cmd, &c.conversion.Ambiguous, "ambiguous", "", "how to settle ambiguous scalars", format.Infer, format.Quote, format.Resolve, format.KeepSpelled)
	cmd.Flags().BoolVar(&c.conversion.SortKeys, "sort-keys", false, "sort the keys of maps, except where their order matters")
	cmd.Flags().BoolVar(&c.conversion.ExpandAliases, "expand-aliases", false, "replace aliases and merges with what they stand for")
	c.register(cmd)
	return cmd
}

func (c *converter) run(cmd *cobra.Command, arguments []string) error {
	c.expandsAliases = c.conversion.ExpandAliases
	if err := c.prepare(cmd, arguments); err != nil {
		return err
	}
	c.check = c.check || c.diff
	c.write = c.write && !c.readsStdin() && !c.check
	if c.write || c.check {
		c.changedBuilds = format.ChangedBuilds(cmd.Context(), c.workspace, c.paths(), func(file *workspace.File) (format.Result, error) {
			return format.Convert(cmd.Context(), file, c.conversion)
		})
	}
	c.batch.run("Converting", c.convert)

	var summary report.Summary
	if len(c.inputs) > 1 || (c.write || c.check || c.excluded > 0) && !c.readsStdin() {
		summary = report.Summary{}
		if c.check {
			summary.Count(c.changed, "file", "would be converted")
			summary.Count(c.reinterpreted, "value", "would change meaning")
		} else {
			summary.Count(c.changed, "file", "converted")
			summary.Count(c.reinterpreted, "value", "changed meaning")
		}
		summary.Count(c.unchanged, "file", "needed no change")
		summary.Count(c.skipped, "file", "left as written")
	}
	return c.conclude(summary, c.check && c.changed > 0)
}

func (c *converter) convert(ctx context.Context, t *task) func() {
	if t.excluded && c.check {
		return nil
	} else if t.excluded {
		text := t.source.Encode(t.source.Text)
		return func() { c.print(text) }
	}
	if c.wouldChangeBuild(t) {
		return func() { c.skipped++ }
	}
	result, err := format.Convert(ctx, t.file, c.conversion)
	if err != nil {
		t.fail(err)
		return nil
	}
	var output string
	switch {
	case c.check && !result.Changed():
	case c.check:
		output = c.proposal(t, result.Text(), c.diff)
	case t.stdin:
		output = t.source.Encode(result.Text())
	case !c.write:
		output = result.Text()
	case !result.Changed():
	case !t.write(result.Text()):
		return nil
	case strings.EqualFold(filepath.Ext(t.name), ".json"):
		t.tell(0, report.Caution, "the file is no longer JSON; rename it to end in .yaml")
	}
	t.tellNotices(result, func(kind format.NoticeKind) bool { return c.quiet && kind == format.Settled })

	count, reinterpreted := &c.unchanged, 0
	if result.Changed() {
		count = &c.changed
	} else if skipped(result) {
		count = &c.skipped
	}
	for _, notice := range result.Notices {
		if notice.Kind == format.Reinterpreted {
			reinterpreted++
		}
	}
	t.prints = output != ""
	counts := result.Changed() || !t.failed
	return func() {
		c.printFile(output)
		c.reinterpreted += reinterpreted
		if counts {
			*count++
		}
	}
}

// printFile joins the files into one stream, in which each starts a document.
func (c *converter) printFile(text string) {
	if len(c.inputs) == 1 || text == "" || c.check {
		c.print(text)
		return
	}
	text = strings.TrimPrefix(text, "\ufeff")
	if c.printed {
		c.print(separatorBefore(text))
	}
	c.print(text)
	if !strings.HasSuffix(text, "\n") {
		c.print("\n")
	}
	c.printed = true
}

func separatorBefore(text string) string {
	for line := range strings.Lines(text) {
		switch words := strings.Fields(line); {
		case len(words) == 0, words[0][0] == '#':
		case line[0] == '%':
			return "...\n"
		case line[0] == '-' && words[0] == "---":
			return ""
		default:
			return "---\n"
		}
	}
	return ""
}
