package analysis

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"unicode"

	"golang.org/x/sync/errgroup"

	"github.com/kyaml/kyaml/analysis/workspace"
)

// A fileSummary says which objects a file declares and names, so that a search
// parses again only the files that hold an answer.
type fileSummary struct {
	size, modified     int64
	declared, referred []objectID
}

// lastIndex holds the summaries that the latest search used, by path. Those
// of files on disk serve the next for as long as size and time stay the same.
var lastIndex atomic.Pointer[map[string]fileSummary]

// indexWorkspace summarises the workspace's files and open buffers.
func indexWorkspace(ctx context.Context, ws *workspace.Workspace) (map[string]fileSummary, error) {
	paths, err := ws.Files(ctx)
	if err != nil {
		return nil, err
	}
	var known map[string]fileSummary
	if last := lastIndex.Load(); last != nil {
		known = *last
	}
	index := make(map[string]fileSummary, len(paths))
	for _, buffer := range ws.Buffers() {
		index[buffer.Path] = summarise(buffer)
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { _, open := index[path]; return open })
	summaries := make([]fileSummary, len(paths))
	var workers errgroup.Group
	count := runtime.GOMAXPROCS(0)
	for first := range count {
		workers.Go(func() (err error) {
			// Nothing above this goroutine could keep a panic from ending the server.
			defer func() {
				if cause := recover(); cause != nil {
					err = fmt.Errorf("indexing the workspace: %v", cause)
				}
			}()
			for i := first; i < len(paths) && ctx.Err() == nil; i += count {
				summaries[i] = summariseOnDisk(ws, paths[i], known[paths[i]])
			}
			return ctx.Err()
		})
	}
	if err := workers.Wait(); err != nil {
		return nil, err
	}
	for i, path := range paths {
		index[path] = summaries[i]
	}
	lastIndex.Store(&index)
	return index, nil
}

// summariseOnDisk passes over a file that cannot be read.
func summariseOnDisk(ws *workspace.Workspace, path string, known fileSummary) fileSummary {
	info, err := os.Stat(path)
	if err != nil {
		return fileSummary{}
	}
	size, modified := info.Size(), info.ModTime().UnixNano()
	if known.size == size && known.modified == modified {
		return known
	}
	var summary fileSummary
	if file, err := ws.Read(path); err == nil {
		summary = summarise(file)
	}
	summary.size, summary.modified = size, modified
	return summary
}

func summarise(file *workspace.File) fileSummary {
	// Copies, lest the index keep the text of every file alive.
	clone := func(id objectID) objectID {
		return objectID{strings.Clone(id.kind), strings.Clone(id.name), strings.Clone(id.namespace)}
	}
	var summary fileSummary
	for doc := range file.Documents() {
		for _, obj := range objectsIn(doc.Document) {
			summary.declared = append(summary.declared, clone(obj.objectID))
		}
		for _, ref := range referencesIn(doc.Document) {
			summary.referred = append(summary.referred, clone(ref.objectID))
		}
	}
	return summary
}

// filesWith returns from, then the other files whose summaries are wanted,
// nearest folder first. If ctx ends it returns from alone.
func filesWith(ctx context.Context, from *workspace.File, wanted func(fileSummary) bool) []*workspace.File {
	index, _ := indexWorkspace(ctx, from.Workspace)
	var paths []string
	for path, summary := range index {
		if path != from.Path && wanted(summary) {
			paths = append(paths, path)
		}
	}
	slices.SortFunc(paths, func(a, b string) int {
		return cmp.Or(cmp.Compare(sharedFolders(b, from.Path), sharedFolders(a, from.Path)), cmp.Compare(a, b))
	})
	files := []*workspace.File{from}
	for _, path := range paths {
		if file := from.Workspace.Load(path); file != nil {
			files = append(files, file)
		}
	}
	return files
}

func sharedFolders(a, b string) int {
	count := 0
	for i := 0; i < len(a) && i < len(b) && a[i] == b[i]; i++ {
		if os.IsPathSeparator(a[i]) {
			count++
		}
	}
	return count
}

// A WorkspaceSymbol is a Kubernetes object, named like Deployment/web.
type WorkspaceSymbol struct {
	Name      string
	Namespace string
	Location
}

// WorkspaceSymbols returns at most limit objects whose names hold the letters
// of query in order, best first.
func WorkspaceSymbols(ctx context.Context, ws *workspace.Workspace, query string, limit int) ([]WorkspaceSymbol, error) {
	index, err := indexWorkspace(ctx, ws)
	if err != nil {
		return nil, err
	}
	type match struct {
		path          string
		ordinal, rank int
	}
	var matches []match
	query = strings.ToLower(strings.TrimSpace(query))
	for _, path := range slices.Sorted(maps.Keys(index)) {
		for ordinal, id := range index[path].declared {
			if rank, found := rankMatch(id, query); found {
				matches = append(matches, match{path, ordinal, rank})
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Compare(a.rank, b.rank) })
	var symbols []WorkspaceSymbol
	byPath := map[string][]WorkspaceSymbol{}
	for _, m := range matches[:max(min(len(matches), limit), 0)] {
		if _, loaded := byPath[m.path]; !loaded {
			byPath[m.path] = symbolsOf(ws.Load(m.path))
		}
		// The file may have changed since it was summarised.
		if m.ordinal < len(byPath[m.path]) {
			symbols = append(symbols, byPath[m.path][m.ordinal])
		}
	}
	return symbols, ctx.Err()
}

func symbolsOf(file *workspace.File) []WorkspaceSymbol {
	if file == nil {
		return nil
	}
	var symbols []WorkspaceSymbol
	for doc := range file.Documents() {
		for _, obj := range objectsIn(doc.Document) {
			symbols = append(symbols, WorkspaceSymbol{obj.title(), obj.namespace, locate(file, doc, obj.label())})
		}
	}
	return symbols
}

// rankMatch says how well an object matches a lower-case query: 0 is best.
func rankMatch(id objectID, query string) (rank int, found bool) {
	title, name := strings.ToLower(id.title()), strings.ToLower(id.name)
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
