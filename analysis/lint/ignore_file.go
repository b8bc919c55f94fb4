package lint

import (
	"context"
	"iter"
	"slices"

	"github.com/kyaml/kyaml/analysis/syntax"
)

var fileIgnoresCache syntax.Cache[struct{}, ignores]

// fileIgnores are the comments that silence rules in all of a file's documents.
type fileIgnores []ignores

func fileIgnoresOf(f *syntax.File) (all fileIgnores) {
	documents, _ := fileIgnoresCache.Collect(context.Background(), f, struct{}{}, func(doc *syntax.Document) (ignores, bool) {
		own := ignoresOf(doc)
		own.list = slices.DeleteFunc(slices.Clone(own.list), func(i ignore) bool { return !i.wholeFile })
		return own, len(own.list) > 0
	})
	for _, own := range documents {
		all = append(all, own)
	}
	return all
}

func (all fileIgnores) silences(f Finding) bool {
	return slices.ContainsFunc(all, func(own ignores) bool {
		return slices.ContainsFunc(own.list, func(i ignore) bool { return i.matches(own.text, f) })
	})
}

func (all fileIgnores) filter(findings iter.Seq[Finding]) iter.Seq[Finding] {
	if len(all) == 0 {
		return findings
	}
	return slices.Values(slices.DeleteFunc(slices.Collect(findings), all.silences))
}
