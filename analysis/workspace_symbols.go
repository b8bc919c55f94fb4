package analysis

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/kyaml/kyaml/analysis/internal/feature"
	"github.com/kyaml/kyaml/analysis/internal/objects"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// A WorkspaceSymbol is a Kubernetes object, named like Deployment/web.
type WorkspaceSymbol struct {
	Name      string
	Namespace string
	Location
}

// WorkspaceSymbols returns at most limit objects whose names hold the letters
// of query in order, best first.
func WorkspaceSymbols(ctx context.Context, ws *workspace.Workspace, query string, limit int) ([]WorkspaceSymbol, error) {
	type match struct {
		objects.Entry
		rank int
	}
	var matches []match
	query = strings.ToLower(strings.TrimSpace(query))
	for _, entry := range objects.All(ctx, ws) {
		if rank, found := rankMatch(entry.ID, query); found {
			matches = append(matches, match{entry, rank})
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(a.rank, b.rank) })
	var symbols []WorkspaceSymbol
	for _, m := range matches[:max(min(len(matches), limit), 0)] {
		if file := ws.Load(m.Path); file != nil {
			if obj, doc := m.Object(file.File); obj.Exists() {
				symbols = append(symbols, WorkspaceSymbol{feature.TitleOf(obj.ID), obj.Namespace, Location{File: file, Span: feature.UnquotedSpan(obj.Label()).Shift(doc.Offset)}})
			}
		}
	}
	return symbols, ctx.Err()
}

// rankMatch says how well an object matches a lower-case query: 0 is best.
func rankMatch(id objects.ID, query string) (rank int, found bool) {
	title, name := strings.ToLower(feature.TitleOf(id)), strings.ToLower(id.Name)
	switch {
	case name == query && name != "", title == query:
		return 0, true
	case strings.HasPrefix(name, query) || strings.HasPrefix(title, query):
		return 1, true
	case strings.Contains(title, query):
		return 2, true
	}
	for _, letter := range query {
		if unicode.IsSpace(letter) {
			continue
		}
		if _, title, found = strings.Cut(title, string(letter)); !found {
			return 0, false
		}
	}
	return 3, true
}
