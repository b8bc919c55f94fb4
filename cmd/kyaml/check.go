package main

import (
	"context"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/kyaml/kyaml/analysis"
	"github.com/kyaml/kyaml/analysis/lint"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/cmd/kyaml/internal/report"
	"github.com/kyaml/kyaml/cmd/kyaml/internal/review"
)

type checker struct {
	batch
	output                   report.Format
	fix, unsafeFixes         bool
	rules                    ruleChoice
	leastShown, leastFailing string
	since                    string

	repository string // the top of the one around the current folder, or ""
	report     *report.Report
	fixed      int
	failing    bool
	// held is set with --since, where findings wait until all are known.
	held       []review.Checked
	old        int // findings that the revision had too
	schemaless int // documents that a catalog may have a schema for
	// planned holds, by path, the lint.Fixed of each file that a build reads.
	planned sync.Map
}

func checkCommand() *cobra.Command {
	var c checker
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Find mistakes, and fix those that are certain",
		Long: `Check files, or the YAML files below folders. No path means the current folder,
and - means standard input. The exit status is 1 if there are errors or warnings.`,
		Example: `  kyaml check
  kyaml check --fix deploy/
  kyaml check --since origin/main
  kyaml check --kubernetes-version 1.35 --select removed-api,deprecated-api
  kyaml check --output sarif > kyaml.sarif`,
		RunE: c.run,
	}
	cmd.Flags().BoolVar(&c.fix, "fix", false, "apply the safe fixes, then report what is left")
	cmd.Flags().BoolVar(&c.unsafeFixes, "unsafe-fixes", false, "like --fix, and also apply the fixes that guess at what was meant")
	choiceFlag(cmd, &c.output, "output", "o", "the form of the report", report.Text, report.JSON, report.GitHub, report.SARIF, report.JUnit, report.GitLab)
	cmd.Flags().StringVar(&c.since, "since", "", "report only the findings that this git `revision` did not have")
	choiceFlag(cmd, &c.leastShown, "min-severity", "", "the least severity to show", "hint", "information", "warning", "error")
	choiceFlag(cmd, &c.leastFailing, "fail-on", "", "the least severity that gives exit status 1", "warning", "error", "information", "hint", "never")
	c.rules.register(cmd)
	c.register(cmd)
	return cmd
}

func (c *checker) run(cmd *cobra.Command, arguments []string) (err error) {
	if c.overrides, err = c.rules.overrides(); err != nil {
		return err
	}
	if err := c.prepare(cmd, arguments); err != nil {
		return err
	}
	old, err := c.openSince(cmd.Context(), arguments)
	if err != nil {
		return err
	}
	c.fix = c.fix || c.unsafeFixes
	if top := workspace.ProjectRoot("."); top != "" {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			c.repository = top
		}
	}
	out, colors := cmd.OutOrStdout(), c.outColors
	if c.fix && c.readsStdin() {
		out, colors = cmd.ErrOrStderr(), c.errColors // standard output is for the fixed text
	}
	c.report = report.New(out, c.output, colors, cmd.Root().Version)
	c.report.NameOf = func(path string) string { return c.reportedName(input{name: shortPath(path), path: path}) }
	if c.fix {
		c.planFixes(cmd.Context())
	}
	c.batch.run("Checking", c.check)
	for file, findings := range lint.Elsewhere(cmd.Context(), c.workspace, c.paths()) {
		c.take(c.report.NameOf(file.Path), file, slices.Values(findings))()
	}
	if old != nil {
		c.dropOld(cmd.Context(), old)
		old.Close()
	}
	for _, checked := range c.held {
		c.show(checked.Name, checked.File, slices.Values(checked.Findings))()
	}
	if err := c.report.Close(); c.outputErr == nil {
		c.outputErr = err
	}
	return c.conclude(c.summary(), c.failing)
}

// take returns the function that adds a file's findings, in the order of the files.
func (c *checker) take(name string, file *workspace.File, findings iter.Seq[lint.Finding]) (add func()) {
	if c.since == "" {
		return c.show(name, file, findings)
	}
	checked := review.Checked{Name: name, File: file, Findings: slices.Collect(findings)}
	return func() {
		if len(checked.Findings) > 0 {
			c.held = append(c.held, checked)
		}
	}
}

func (c *checker) show(name string, file *workspace.File, findings iter.Seq[lint.Finding]) (add func()) {
	// What fails the run is always shown.
	failing := severityNamed(c.leastFailing)
	least := max(severityNamed(c.leastShown), failing)
	if c.cmd.Flags().Changed("min-severity") && !c.cmd.Flags().Changed("fail-on") {
		least = severityNamed(c.leastShown)
	}
	section := report.NewSection(name, file.File, func(yield func(lint.Finding) bool) {
		for finding := range findings {
			if finding.Severity <= least && !yield(finding) {
				return
			}
		}
	})
	return func() {
		c.report.Add(section)
		c.failing = c.report.Tally.AtLeast(failing) > 0
	}
}

// severityNamed gives 0, which no finding has, for any other name.
func severityNamed(name string) lint.Severity {
	for severity := lint.Error; severity <= lint.Hint; severity++ {
		if severity.String() == name {
			return severity
		}
	}
	return 0
}

func (c *checker) check(ctx context.Context, t *task) func() {
	var fixed int
	var filtered string
	if c.fix && !t.excluded && !c.wouldChangeBuild(t) {
		fixed = c.applyFixes(ctx, t)
	}
	if c.fix && t.stdin && !t.failed {
		filtered = t.source.Encode(t.file.Text())
	}
	add := func() {}
	var schemaless int
	if !t.excluded {
		findings, err := lint.Findings(ctx, t.file)
		if err != nil {
			t.fail(err)
			return nil
		}
		add = c.take(c.reportedName(t.input), t.file, findings)
		for range findings {
			t.prints = true
			break
		}
		schemaless = len(analysis.MissingSchemas(t.file))
	}
	if t.stdin && !hasContent(t.file) {
		t.tell(0, report.Caution, "the input is empty, so nothing was checked; did the command before this one fail?")
	}
	return func() {
		c.print(filtered)
		add()
		c.fixed += fixed
		c.schemaless += schemaless
	}
}

func hasContent(f *workspace.File) bool {
	for doc := range f.Documents() {
		if root := doc.Root(); root.Exists() && !root.IsEmpty() || !doc.Sound() {
			return true
		}
	}
	return false
}

// reportedName counts from the top of the repository where a code host reads
// the report, since it finds a file by no other path.
func (c *checker) reportedName(in input) string {
	if !slices.Contains([]report.Format{report.GitHub, report.SARIF, report.GitLab}, c.output) || in.name == stdinLabel || c.repository == "" {
		return in.name
	}
	if name, err := filepath.Rel(c.repository, in.path); err == nil && filepath.IsLocal(name) {
		return name
	}
	return in.name
}

func (c *checker) summary() report.Summary {
	tally := c.report.Tally
	summary := report.Summary{"Checked " + report.Plural(c.done, "file") + ": " + tally.String()}
	summary.Count(c.old, "finding", "already in "+report.Printable(c.since)+" left out")
	if total := tally.AtLeast(lint.Hint); c.output == report.SARIF && total > report.MostSARIFResults {
		summary = append(summary, report.SARIFOmission(total))
	}
	summary.Count(c.fixed, "finding", "fixed")
	if !c.fix {
		summary.Count(tally.Safe, "finding", "can be fixed with --fix")
	}
	if !c.unsafeFixes {
		summary.Count(tally.Unsafe, "finding", "can be fixed with --unsafe-fixes")
	}
	summary.Count(c.schemaless, "document", "had no schema: run `kyaml schema fetch`")
	return summary
}
