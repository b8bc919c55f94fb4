package main

import (
	"context"
	"errors"
	"slices"

	"github.com/sourcegraph/conc/iter"

	"github.com/kyaml/kyaml/analysis/lint"
	"github.com/kyaml/kyaml/cmd/kyaml/internal/review"
)

// checkRevision returns the findings that the arguments' files had at the
// revision, with those of files that are gone, which may have been renamed.
func (c *checker) checkRevision(ctx context.Context, arguments []string) ([]review.Checked, error) {
	if c.readsStdin() {
		return nil, errors.New("--since compares files with a revision, and cannot take standard input")
	}
	old, err := openRevision(ctx, c.since, arguments, c.options)
	if err != nil {
		return nil, err
	}
	defer old.Close()
	c.top = old.Top
	paths := slices.Concat(old.paths, old.Gone())
	slices.Sort(paths)
	paths = slices.Compact(paths)
	all := iter.Map(paths, func(path *string) (checked review.Checked) {
		if file, err := old.workspace.Read(*path); err == nil {
			if findings, _ := lint.Check(ctx, file); len(findings) > 0 {
				checked = review.Checked{File: file, Root: old.Dir, Findings: findings}
			}
		}
		return checked
	})
	for file, findings := range lint.Elsewhere(ctx, old.workspace, append([]string{}, paths...)) {
		all = append(all, review.Checked{File: file, Root: old.Dir, Findings: findings})
	}
	return all, ctx.Err()
}
