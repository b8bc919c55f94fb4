package lsp

import (
	"go.lsp.dev/protocol"
)

const maxChangesInOrder = 16

// watch has the server follow what changes outside the open buffers.
func (s *server) watch() {
	changed := make(chan struct{}, 1)
	changed <- struct{}{} // Nothing is reported of a value that has never been read.
	s.workspace.OnChange(func() {
		select {
		case changed <- struct{}{}:
		default: // The refresh that is waiting will see this change too.
		}
	})
	go func() {
		for {
			select {
			case <-changed:
				_ = s.refreshOutdated() // A panic is logged.
			case <-s.ctx.Done():
				return
			}
		}
	}()
	// Polling runs even beside the client's watcher, which does not look above its folders.
	s.spawn("watching files", func() { s.workspace.Watch(s.ctx) })
	s.spawn("registering", s.register)
}

func (s *server) register() {
	var wanted []protocol.Registration
	if s.client.has("workspace.didChangeWatchedFiles.dynamicRegistration") {
		wanted = append(wanted, protocol.Registration{
			ID:     "files",
			Method: protocol.MethodWorkspaceDidChangeWatchedFiles,
			RegisterOptions: toAny(protocol.DidChangeWatchedFilesRegistrationOptions{Watchers: []protocol.FileSystemWatcher{
				{GlobPattern: protocol.Pattern("**/*.{yaml,yml,kyaml,json,tpl}")},
				{GlobPattern: protocol.Pattern("**/.editorconfig")},
			}}),
		})
	}
	if s.client.has("workspace.didChangeConfiguration.dynamicRegistration") {
		wanted = append(wanted, protocol.Registration{ID: "settings", Method: protocol.MethodWorkspaceDidChangeConfiguration})
	}
	if wanted != nil {
		s.ask(protocol.MethodClientRegisterCapability, &protocol.RegistrationParams{Registrations: wanted}, nil)
	}
}

type didChangeFilesParams struct {
	Changes []struct {
		URI string `json:"uri"`
	} `json:"changes"`
}

func (s *server) didChangeWatchedFiles(params *didChangeFilesParams) error {
	read := func() {
		for _, change := range params.Changes {
			if path := pathOf(change.URI); path != "" {
				s.workspace.ChangedOnDisk(path)
			}
		}
	}
	// A checkout may change thousands of files, which typing must not wait for.
	if len(params.Changes) > maxChangesInOrder {
		s.spawn("reading changed files", read)
	} else {
		read()
	}
	return nil
}

// refreshOutdated judges anew the buffers that read what has changed, and has the
// client ask again for what it shows.
func (s *server) refreshOutdated() (err error) {
	defer s.recoverInto(&err, "refreshing")
	defer s.publishUnopened()
	outdated := false
	for _, doc := range s.buffers.snapshots() {
		if now := s.refreshed(doc).revision(); doc.buffer.revision.Swap(now) != now {
			outdated = true
			s.buffers.mu.Lock()
			s.schedulePush(doc.buffer)
			s.buffers.mu.Unlock()
		}
	}
	if !outdated {
		return nil
	}
	if s.client.pullsDiagnostics() && s.client.has("workspace.diagnostics.refreshSupport") {
		s.ask(protocol.MethodWorkspaceDiagnosticRefresh, nil, nil)
	}
	if s.client.has("workspace.semanticTokens.refreshSupport") {
		s.ask(protocol.MethodWorkspaceSemanticTokensRefresh, nil, nil)
	}
	if s.client.has("workspace.inlayHint.refreshSupport") {
		s.ask(protocol.MethodWorkspaceInlayHintRefresh, nil, nil)
	}
	return nil
}
