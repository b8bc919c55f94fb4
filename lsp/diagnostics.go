package lsp

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.uber.org/zap"

	"github.com/kyaml/kyaml/analysis/lint"
)

// maxDiagnostics is how many findings of a buffer an editor is given.
const maxDiagnostics = 1000

// errSuperseded tells the client not to ask again, since it already has.
var errSuperseded = &jsonrpc2.Error{
	Code:    jsonrpc2.Code(protocol.LSPErrorCodesServerCancelled),
	Message: "the findings of a later version have been asked for",
	Data:    jsonrpc2.RawMessage(`{"retriggerRequest":false}`),
}

// pullState orders the requests for a large buffer's findings. The buffers'
// lock does not guard it.
type pullState struct {
	turn   sync.Mutex
	newest atomic.Int32 // of the versions that were asked about
}

func (p *pullState) want(version int32) {
	for seen := p.newest.Load(); seen < version && !p.newest.CompareAndSwap(seen, version); {
		seen = p.newest.Load()
	}
}

func (s *server) pullDiagnostics(ctx context.Context, doc document, _ *protocol.DocumentDiagnosticParams) (any, error) {
	if b := doc.buffer; b != nil && doc.Len() > largeFile {
		// One document of this size may take longer to check than a key to press.
		// Checks that ran side by side would pile up, each with its own findings.
		b.pull.want(doc.version)
		b.pull.turn.Lock()
		defer b.pull.turn.Unlock()
		if b.pull.newest.Load() > max(doc.version, 0) {
			return nil, errSuperseded
		}
	}
	items, err := s.diagnose(ctx, doc)
	return &protocol.FullDocumentDiagnosticReport{Kind: string(protocol.DocumentDiagnosticReportKindFull), Items: items}, err
}

func (s *server) diagnose(ctx context.Context, doc document) ([]protocol.Diagnostic, error) {
	defer s.folders.markChecked()
	s.log.Debug("checking", zap.String("uri", string(doc.uri)))
	s.reportSettingsErrors(doc)
	if doc.buffer != nil {
		doc.buffer.revision.Store(doc.revision())
		if !doc.buffer.checked.Swap(true) {
			s.withdrawUnopened(doc.Path)
		}
	}
	if !doc.Settings.Validate {
		return nil, nil
	}
	findings, err := lint.Findings(ctx, doc.File)
	if err != nil {
		return nil, err
	}
	// The worst are kept, so that an error is not lost behind a thousand warnings.
	var bySeverity [lint.Hint + 1][]lint.Finding
	total := 0
	for finding := range findings {
		if total++; len(bySeverity[finding.Severity]) < maxDiagnostics {
			bySeverity[finding.Severity] = append(bySeverity[finding.Severity], finding)
		}
	}
	kept := slices.Concat(bySeverity[:]...)
	if total > maxDiagnostics {
		kept = append(kept[:maxDiagnostics-1], lint.Finding{
			Span:     kept[maxDiagnostics-1].Span,
			Severity: lint.Information,
			Message:  fmt.Sprintf("%d more findings are not shown, as the limit is 1,000 a file; `kyaml check` lists them all", total-maxDiagnostics+1),
		})
	}
	slices.SortStableFunc(kept, func(a, b lint.Finding) int { return a.Start - b.Start })

	items, describe := make([]protocol.Diagnostic, len(kept)), s.describer()
	for i, finding := range kept {
		items[i] = describe(doc, finding)
	}
	return items, nil
}

// describer returns the function that turns a finding into what this client can show.
func (s *server) describer() func(document, lint.Finding) protocol.Diagnostic {
	supports := func(path string) bool {
		return s.client.has("textDocument.publishDiagnostics."+path) || s.client.has("textDocument.diagnostic."+path)
	}
	related, tags := supports("relatedInformation"), supports("tagSupport")
	return func(doc document, finding lint.Finding) protocol.Diagnostic {
		item := protocol.Diagnostic{
			Range:    doc.rangeOf(finding.Span),
			Severity: protocol.DiagnosticSeverity(finding.Severity),
			Source:   protocol.NewOptional("kyaml"),
			Message:  protocol.String(finding.Message),
		}
		if finding.Rule != "" {
			item.Code = protocol.String(finding.Rule)
		}
		if related {
			for _, other := range finding.Related {
				item.RelatedInformation = append(item.RelatedInformation,
					protocol.DiagnosticRelatedInformation{Location: s.reached(doc, other.File).location(other.Span), Message: other.Message})
			}
		}
		switch {
		case tags && finding.Unnecessary:
			item.Tags = protocol.NewDiagnosticTags(protocol.DiagnosticTagUnnecessary)
		case tags && finding.Deprecated:
			item.Tags = protocol.NewDiagnosticTags(protocol.DiagnosticTagDeprecated)
		}
		return item
	}
}

// pushState follows the findings of a buffer whose client does not pull them.
type pushState struct {
	wanted, running bool
	sent            []byte // the last notification, which is not repeated
}

// schedulePush starts a check at once. The edits that arrive while it runs
// share the next one. The caller holds the buffers' lock.
func (s *server) schedulePush(b *buffer) {
	if s.client.pullsDiagnostics() {
		return
	}
	b.push.wanted = true
	if !b.push.running {
		b.push.running = true
		go s.pushWhileWanted(b)
	}
}

func (s *server) pushWhileWanted(b *buffer) {
	s.buffers.mu.Lock()
	defer s.buffers.mu.Unlock()
	for b.push.wanted && !b.closed {
		b.push.wanted = false
		doc := b.latest
		s.buffers.mu.Unlock()
		params, err := s.encodePush(doc)
		s.buffers.mu.Lock()
		// Sent under the lock, so that it cannot follow an edit or the closing.
		if err == nil && !b.closed && b.latest.version == doc.version && !bytes.Equal(params, b.push.sent) {
			b.push.sent = params
			s.notify(protocol.MethodTextDocumentPublishDiagnostics, params)
		}
	}
	b.push.running = false
}

func (s *server) encodePush(doc document) (params jsonrpc2.RawMessage, err error) {
	defer s.recoverInto(&err, "checking")
	s.settings.await(s.ctx)
	items, err := s.diagnose(s.ctx, s.refreshed(doc))
	if err != nil {
		return nil, err
	}
	return protocol.Marshal(&protocol.PublishDiagnosticsParams{URI: doc.uri, Version: protocol.NewOptional(doc.version), Diagnostics: items})
}
