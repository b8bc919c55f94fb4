package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/lsp/internal/transport"
)

// largeFile is the size from which a file is spared work that the user may never
// see, and gives its memory back as soon as it is closed.
const largeFile = 512 << 10

// buffers are the files that the client has open.
type buffers struct {
	mu    sync.Mutex // also guards the fields of each buffer
	byKey map[string]*buffer
	// strays were changed without being opened, so the disk says nothing of their text.
	strays sync.Map
}

type buffer struct {
	latest document
	closed bool
	push   pushState
	pull   pullState
	// revision is that of the file when its findings were last worked out.
	revision atomic.Uint64
	// checked is set once its own findings have been asked for.
	checked atomic.Bool
	// refusal is why the user was last told that the file cannot be formatted.
	refusal string
}

// keyOf is the same for every spelling of a URI.
func keyOf(spelled string) string { return cmp.Or(pathOf(spelled), spelled) }

func (b *buffers) snapshot(key string) (document, bool) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if open := b.byKey[key]; open != nil {
		return open.latest, true
	}
	return document{}, false
}

func (b *buffers) snapshots() []document {
	b.mu.Lock()
	defer b.mu.Unlock()
	docs := make([]document, 0, len(b.byKey))
	for open := range maps.Values(b.byKey) {
		docs = append(docs, open.latest)
	}
	return docs
}

// store makes doc the latest state of its buffer.
func (s *server) store(doc document) {
	s.buffers.mu.Lock()
	defer s.buffers.mu.Unlock()
	if s.buffers.byKey == nil {
		s.buffers.byKey = map[string]*buffer{}
	}
	s.buffers.byKey[cmp.Or(doc.Path, string(doc.uri))] = doc.buffer
	doc.buffer.latest = doc
	s.workspace.SetBuffer(doc.File)
	s.schedulePush(doc.buffer)
}

// refreshed returns doc under the settings as they are now.
func (s *server) refreshed(doc document) document {
	old := doc.File
	if doc.File = old.Refresh(); doc.File == old || doc.buffer == nil {
		return doc
	}
	s.buffers.mu.Lock()
	defer s.buffers.mu.Unlock()
	if open := doc.buffer; !open.closed && open.latest.File == old {
		open.latest.File = doc.File
		s.workspace.SetBuffer(doc.File)
	}
	return doc
}

// withDocument binds work to the buffer as it is now, or else to the file on disk.
func (s *server) withDocument(spelled string, work func(context.Context, document) (any, error)) job {
	doc, open := s.buffers.snapshot(keyOf(spelled))
	_, stray := s.buffers.strays.Load(keyOf(spelled))
	return func(ctx context.Context) (any, error) {
		if open {
			return work(ctx, s.refreshed(doc))
		} else if stray {
			return nil, invalidParams("%q is not open, yet the editor has changed it; reload the file", spelled)
		}
		path := pathOf(spelled)
		if path == "" {
			return nil, invalidParams("%q is not open", spelled)
		}
		onDisk, err := s.read(path)
		if err != nil {
			return nil, invalidParams("%q is not open, and cannot be read: %v", spelled, err)
		}
		onDisk.uri = uri.URI(spelled)
		return work(ctx, onDisk)
	}
}

// read returns the buffer at a path, or else the file on disk.
func (s *server) read(path string) (document, error) {
	if doc, open := s.buffers.snapshot(path); open {
		return s.refreshed(doc), nil
	}
	file, err := s.workspace.Read(path)
	if err != nil {
		return document{}, err
	}
	return s.documentOf(file), nil
}

// documentOf names a file that has a path for the client.
func (s *server) documentOf(file *workspace.File) document {
	doc, open := s.buffers.snapshot(file.Path)
	if !open {
		doc = document{uri: s.folders.spell(file.Path), unit: s.client.unit}
	}
	doc.File = file
	return doc
}

type didOpenParams struct {
	TextDocument struct {
		URI        string         `json:"uri"`
		LanguageID string         `json:"languageId"`
		Version    int32          `json:"version"`
		Text       transport.Text `json:"text"`
	} `json:"textDocument"`
}

func (s *server) didOpen(params *didOpenParams) error {
	item := params.TextDocument
	if item.URI == "" {
		return errors.New("the document has no URI")
	}
	s.close(keyOf(item.URI))
	s.store(document{
		File:    s.workspace.Open(pathOf(item.URI), item.LanguageID, string(item.Text)),
		uri:     uri.URI(item.URI),
		unit:    s.client.unit,
		buffer:  &buffer{},
		version: item.Version,
	})
	s.offerOnlineSchemas(keyOf(item.URI))
	return nil
}

type didChangeParams struct {
	TextDocument struct {
		URI     string `json:"uri"`
		Version int32  `json:"version"`
	} `json:"textDocument"`
	ContentChanges []contentChange `json:"contentChanges"`
}

type contentChange struct {
	Range *protocol.Range `json:"range"`
	Text  *string         `json:"text"`
}

func (s *server) didChange(params *didChangeParams) error {
	doc, open := s.buffers.snapshot(keyOf(params.TextDocument.URI))
	if !open {
		s.buffers.strays.Store(keyOf(params.TextDocument.URI), true)
		return fmt.Errorf("%q is not open", params.TextDocument.URI)
	}
	if slices.ContainsFunc(params.ContentChanges, func(c contentChange) bool { return c.Text == nil }) {
		return errors.New("a change has no text")
	}
	for _, change := range params.ContentChanges {
		if change.Range == nil {
			doc.File = doc.WithText(*change.Text)
			continue
		}
		edit := syntax.Edit{Span: doc.span(*change.Range), Text: *change.Text}
		next, err := s.reparse(doc.File, edit)
		if err != nil {
			// The edit must not be lost, or every later one would land amiss.
			next = doc.WithText(syntax.Apply(doc.Text(), []syntax.Edit{edit}))
		}
		doc.File = next
	}
	doc.version = params.TextDocument.Version
	s.store(doc)
	return nil
}

func (s *server) reparse(file *workspace.File, edit syntax.Edit) (next *workspace.File, err error) {
	defer s.recoverInto(&err, "reparsing")
	return file.Edit(edit), nil
}

func (s *server) didSave(params *documentParams) error {
	if path := pathOf(params.TextDocument.URI); path != "" {
		s.workspace.ChangedOnDisk(path)
		s.offerOnlineSchemas(path)
	}
	return nil
}

func (s *server) didClose(params *documentParams) error {
	s.close(keyOf(params.TextDocument.URI))
	s.withdrawUnopened(keyOf(params.TextDocument.URI))
	// If the file was open for just a moment, no build has noticed.
	s.spawn("publishing findings", s.publishUnopened)
	return nil
}

func (s *server) close(key string) {
	s.buffers.strays.Delete(key)
	s.buffers.mu.Lock()
	defer s.buffers.mu.Unlock()
	open := s.buffers.byKey[key]
	if open == nil {
		return
	}
	doc := open.latest
	delete(s.buffers.byKey, key)
	open.closed, open.latest = true, document{}
	s.workspace.DropBuffer(doc.Path)
	s.completions.forget(open)
	if !s.client.pullsDiagnostics() {
		s.notify(protocol.MethodTextDocumentPublishDiagnostics, &protocol.PublishDiagnosticsParams{URI: doc.uri})
	}
	if doc.Len() > largeFile {
		go debug.FreeOSMemory()
	}
}
