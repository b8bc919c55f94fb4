package main

import (
	"context"
	"slices"

	"github.com/kyaml/kyaml/analysis"
	"github.com/kyaml/kyaml/analysis/lint"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/cmd/kyaml/internal/report"
)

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
	if role := t.file.Role(); role.IsFrozen() {
		if findings, _ := lint.Check(ctx, t.file); len(findings) > 0 {
			t.messages = t.colors.AppendMessage(t.messages, report.Place{Path: t.name}, report.Note, "left as it is: "+role.WhyFrozen())
		}
		return 0
	}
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
