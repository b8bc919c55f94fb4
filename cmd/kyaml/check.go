package main

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/kyaml/kyaml/analysis"
	"github.com/kyaml/kyaml/analysis/lint"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/cmd/kyaml/internal/report"
)

type checker struct {
	batch
	output           report.Format
	fix, unsafeFixes bool

	repository string // the top of the one around the current folder, or ""
	report     *report.Report
	fixed      int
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
  helm template . | kyaml check -
  kyaml check --output sarif > kyaml.sarif`,
		RunE: c.run,
	}
	cmd.Flags().BoolVar(&c.fix, "fix", false, "apply the safe fixes, then report what is left")
	cmd.Flags().BoolVar(&c.unsafeFixes, "unsafe-fixes", false, "like --fix, and also apply the fixes that guess at what was meant")
	choiceFlag(cmd, &c.output, "output", "o", "the form of the report", report.Text, report.JSON, report.GitHub, report.SARIF)
	c.register(cmd)
	return cmd
}

func (c *checker) run(cmd *cobra.Command, arguments []string) error {
	if err := c.prepare(cmd, arguments); err != nil {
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
		c.report.Add(report.NewSection(c.report.NameOf(file.Path), file.File, slices.Values(findings)))
	}
	if err := c.report.Close(); c.outputErr == nil {
		c.outputErr = err
	}
	return c.conclude(c.summary(), c.report.Tally.Failing())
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
	var section report.Section
	var schemaless int
	if !t.excluded {
		findings, err := lint.Findings(ctx, t.file)
		if err != nil {
			t.fail(err)
			return nil
		}
		section = report.NewSection(c.reportedName(t.input), t.file.File, findings)
		schemaless = len(analysis.MissingSchemas(t.file))
	}
	t.prints = !section.Empty()
	return func() {
		c.print(filtered)
		c.report.Add(section)
		c.fixed += fixed
		c.schemaless += schemaless
	}
}

// reportedName counts from the top of the repository where a code host reads
// the report, since it finds a file by no other path.
func (c *checker) reportedName(in input) string {
	if c.output != report.GitHub && c.output != report.SARIF || in.name == stdinLabel || c.repository == "" {
		return in.name
	}
	if name, err := filepath.Rel(c.repository, in.path); err == nil && filepath.IsLocal(name) {
		return name
	}
	return in.name
}

func (c *checker) fixAll(ctx context.Context, file *workspace.File) (lint.Fixed, error) {
	if planned, found := c.planned.Load(file.Path); found {
		return planned.(lint.Fixed), nil
	}
	if c.unsafeFixes {
		return lint.FixAll(ctx, file, lint.UnsafeFixes)
	}
	return lint.FixAll(ctx, file, lint.SafeFixes)
}

// planFixes works out the fixes to the files of builds first, so that they can
// be verified together, and every later build sees all of them.
func (c *checker) planFixes(ctx context.Context) {
	c.changedBuilds = analysis.ChangedBuilds(ctx, c.workspace, c.paths(), func(file *workspace.File) (meant, written string) {
		findings, _ := lint.Check(ctx, file)
		fixed, err := c.fixAll(ctx, file)
		if err != nil || fixed.Count == 0 {
			return "", ""
		}
		c.planned.Store(file.Path, fixed)
		// Mending an error, or taking a guess, is meant to change the build.
		if c.unsafeFixes || slices.ContainsFunc(findings, isSafelyFixedError) {
			return fixed.File.Text(), fixed.File.Text()
		}
		return file.Text(), fixed.File.Text()
	})
	for path, fixed := range c.planned.Range {
		if c.changedBuilds[path.(string)] == "" {
			c.workspace.SetBuffer(fixed.(lint.Fixed).File)
		}
	}
}

func isSafelyFixedError(finding lint.Finding) bool {
	fix, _ := finding.Preferred()
	return finding.Severity == lint.Error && fix.Safe
}

// applyFixes returns how many findings are gone from the file.
func (c *checker) applyFixes(ctx context.Context, t *task) int {
	fixed, err := c.fixAll(ctx, t.file)
	if err != nil {
		t.fail(err)
		return 0
	}
	if fixed.Count == 0 || !t.stdin && !t.write(fixed.File.Text()) {
		return 0
	}
	t.file = fixed.File
	return fixed.Count
}

func (c *checker) summary() report.Summary {
	tally := c.report.Tally
	summary := report.Summary{"Checked " + report.Plural(c.done, "file") + ": " + tally.String()}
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
