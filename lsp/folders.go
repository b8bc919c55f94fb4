package lsp

import (
	"context"
	"slices"
	"sync"
	"time"

	"go.lsp.dev/uri"
)

// indexDelay is how long the index yields to first findings that may never be
// asked for.
const indexDelay = 500 * time.Millisecond

// folders are the client's workspace folders.
type folders struct {
	// checked is closed once the client has its first findings.
	checked     chan struct{}
	markChecked func()
	// indexed is closed once the project's CRDs have been read.
	indexed     chan struct{}
	markIndexed func()

	mu   sync.Mutex
	list []folder
}

func newFolders() *folders {
	checked, indexed := make(chan struct{}), make(chan struct{})
	return &folders{
		checked: checked, markChecked: sync.OnceFunc(func() { close(checked) }),
		indexed: indexed, markIndexed: sync.OnceFunc(func() { close(indexed) }),
	}
}

type folderParams struct {
	URI string `json:"uri"`
}

// change returns the paths of the folders that there are afterwards.
func (f *folders) change(added, removed []folderParams) (paths []string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.list = slices.Clone(f.list)
	for _, gone := range slices.Concat(removed, added) {
		f.list = slices.DeleteFunc(f.list, func(old folder) bool { return old.path == pathOf(gone.URI) })
	}
	for _, next := range added {
		if path := pathOf(next.URI); path != "" {
			f.list = append(f.list, folder{next.URI, path})
		}
	}
	for _, kept := range f.list {
		paths = append(paths, kept.path)
	}
	return paths
}

// all returns a list that is never changed.
func (f *folders) all() []folder {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.list
}

func (f *folders) spell(path string) uri.URI { return host().spell(path, f.all()) }

type didChangeFoldersParams struct {
	Event struct {
		Added   []folderParams `json:"added"`
		Removed []folderParams `json:"removed"`
	} `json:"event"`
}

func (s *server) didChangeWorkspaceFolders(params *didChangeFoldersParams) error {
	s.workspace.SetRoots(s.folders.change(params.Event.Added, params.Event.Removed))
	s.fetchSettings()
	s.startIndexing()
	return nil
}

// startIndexing takes the place of any run that is under way. A run fails only
// by being cancelled.
func (s *server) startIndexing() {
	s.stopIndexing()
	ctx, stop := context.WithCancel(s.ctx)
	s.stopIndexing = stop
	s.spawn("indexing", func() {
		defer s.folders.markIndexed()
		if len(s.folders.all()) == 0 {
			// The workspace still has to learn that no CRD will come.
			_ = s.workspace.Index(ctx, nil)
			return
		}
		select {
		case <-s.folders.checked:
		case <-time.After(indexDelay):
		case <-ctx.Done():
			return
		}
		s.settings.await(ctx)
		_ = s.withProgress(ctx, nil, "Indexing", s.workspace.Index)
	})
}
