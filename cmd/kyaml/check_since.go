package main

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/sourcegraph/conc/iter"

	"github.com/kyaml/kyaml/analysis/lint"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/cmd/kyaml/internal/review"
)

// openSince returns nil without --since.
func (c *checker) openSince(ctx context.Context, arguments []string) (*revision, error) {
	switch {
	case c.since == "":
		return nil, nil
	case c.readsStdin():
		return nil, errors.New("--since compares files with a revision, and cannot take standard input")
	}
	return openRevision(ctx, c.since, arguments, c.options)
}

// dropOld takes from the held findings those that the revision had: in the
// arguments' files, and in the changed ones, which objects may have come from.
func (c *checker) dropOld(ctx context.Context, old *revision) {
	paths := slices.Concat(old.paths, old.Changed())
	slices.Sort(paths)
	paths = slices.Compact(paths)
	before := iter.Map(paths, func(path *string) (checked review.Checked) {
		if file, err := old.workspace.Read(*path); err == nil {
			if findings, _ := lint.Check(ctx, file); len(findings) > 0 {
				checked = review.Checked{File: file, Findings: findings}
			}
		}
		return checked
	})
	for file, findings := range lint.Elsewhere(ctx, old.workspace, append([]string{}, paths...)) {
		before = append(before, review.Checked{File: file, Findings: findings})
	}
	before = slices.DeleteFunc(before, func(checked review.Checked) bool { return checked.File == nil })
	place := func(all []review.Checked, root, otherRoot string, other *workspace.Workspace) {
		iter.ForEach(all, func(checked *review.Checked) {
			checked.Root = root
			checked.Other, _ = other.Read(otherRoot + strings.TrimPrefix(checked.File.Path, root))
		})
	}
	place(before, old.Dir, old.Top, c.workspace)
	place(c.held, old.Top, old.Dir, old.workspace)
	c.old = review.DropOld(before, c.held)
}
