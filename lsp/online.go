package lsp

import "go.lsp.dev/protocol"

const (
	lookUpOnline = "Look up online"
	stayOffline  = "Stay offline"
)

// offerOnlineSchemas asks, once, whether the catalogs may be used. It waits for a
// file to be opened or saved, since some editors' questions take the keys being typed.
func (s *server) offerOnlineSchemas(key string) {
	s.spawn("offering schemas", func() {
		select {
		case <-s.folders.indexed:
		case <-s.ctx.Done():
			return
		}
		doc, open := s.buffers.snapshot(key)
		if !open || !doc.Settings.Validate || doc.Len() > largeFile || !s.client.has("window.showMessage") {
			return
		}
		lacking, ask := s.online.Offer(s.refreshed(doc).File)
		if !ask {
			return
		}
		question := &protocol.ShowMessageRequestParams{
			Type:    protocol.MessageTypeInfo,
			Message: "kyaml has no schema for " + lacking + ". Look up missing schemas in the public CRD catalog and SchemaStore?",
			Actions: []protocol.MessageActionItem{{Title: lookUpOnline}, {Title: stayOffline}},
		}
		var answer *protocol.MessageActionItem
		if _, err := s.conn.Call(s.ctx, protocol.MethodWindowShowMessageRequest, question, &answer); err == nil && answer != nil {
			s.online.Answer(answer.Title == lookUpOnline)
		}
	})
}
