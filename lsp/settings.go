package lsp

import (
	"context"
	"maps"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/kyaml/kyaml/analysis/lint"
)

// settingsPatience is how long requests wait for settings that were asked for.
const settingsPatience = 2 * time.Second

// sections are an editor's settings: ours, and yaml-language-server's.
type sections struct {
	KYAML protocol.LSPAny `json:"kyaml"`
	YAML  protocol.LSPAny `json:"yaml"`
}

func sectionsIn(settings protocol.LSPAny) (found sections, ok bool) {
	return found, json.Unmarshal(settings, &found) == nil && (found.KYAML != nil || found.YAML != nil)
}

// settings track where the editor's settings come from. The workspace holds them.
type settings struct {
	initial sections // from initializationOptions; the editor's own lie over them

	mu      sync.Mutex
	arrived <-chan struct{} // closed when the latest fetch is over; nil if there is none
}

// await holds a request back while settings are on their way, lest it be
// answered under those that the user has replaced.
func (s *settings) await(ctx context.Context) {
	s.mu.Lock()
	arrived := s.arrived
	s.mu.Unlock()
	if arrived != nil {
		select {
		case <-arrived:
		case <-ctx.Done():
		}
	}
}

func (s *server) initSettings(options protocol.LSPAny) {
	var wrapped bool
	if s.settings.initial, wrapped = sectionsIn(options); !wrapped {
		s.settings.initial = sections{KYAML: options}
	}
	s.applySettings("", sections{})
}

func (s *server) didChangeConfiguration(params *protocol.DidChangeConfigurationParams) error {
	pushed, ours := sectionsIn(params.Settings)
	folders := s.folders.all()
	if !ours || len(folders) > 1 {
		if s.fetchSettings() || params.Settings.Kind() != '{' {
			return nil
		}
	}
	s.settings.mu.Lock()
	defer s.settings.mu.Unlock()
	s.settings.arrived = nil
	s.applySettings("", pushed)
	for _, f := range folders {
		s.applySettings(f.path, pushed)
	}
	return nil
}

// fetchSettings asks, if it may, for the general settings and each folder's.
func (s *server) fetchSettings() bool {
	if !s.client.has("workspace.configuration") {
		return false
	}
	scopes := append([]folder{{}}, s.folders.all()...)
	var params protocol.ConfigurationParams
	for _, scope := range scopes {
		for _, section := range []string{"kyaml", "yaml"} {
			params.Items = append(params.Items, protocol.ConfigurationItem{ScopeURI: optional(uri.URI(scope.uri)), Section: &section})
		}
	}
	waiting, release := context.WithTimeout(s.ctx, settingsPatience)
	s.settings.mu.Lock()
	defer s.settings.mu.Unlock()
	s.settings.arrived = waiting.Done()
	s.spawn("fetching settings", func() {
		defer release()
		var values []protocol.LSPAny
		if !s.ask(protocol.MethodWorkspaceConfiguration, &params, &values) || len(values) != len(params.Items) {
			return
		}
		s.settings.mu.Lock()
		defer s.settings.mu.Unlock()
		if s.settings.arrived != waiting.Done() {
			return // There are newer ones.
		}
		for i, scope := range scopes {
			s.applySettings(scope.path, sections{values[2*i], values[2*i+1]})
		}
	})
	return true
}

// applySettings sets those of a folder, or the general ones if root is empty.
func (s *server) applySettings(root string, given sections) {
	kyaml, yaml := overlay(s.settings.initial.KYAML, given.KYAML), overlay(s.settings.initial.YAML, given.YAML)
	var err error
	if root == "" {
		err = s.workspace.SetEditorSettings(kyaml, yaml)
	} else {
		err = s.workspace.SetFolderSettings(root, kyaml, yaml)
	}
	if err != nil {
		s.tellOnce(protocol.MessageTypeWarning, "kyaml ignores a setting: "+err.Error())
	}
}

// overlay joins the members of JSON objects. The later one wins.
func overlay(objects ...protocol.LSPAny) []byte {
	joined := map[string]protocol.LSPAny{}
	for _, object := range objects {
		var members map[string]protocol.LSPAny
		if json.Unmarshal(object, &members) == nil {
			maps.Copy(joined, members)
		}
	}
	if len(joined) == 0 {
		return nil
	}
	return toAny(joined)
}

// reportSettingsErrors tells of mistakes in the .kyaml.yaml that governs a
// file, unless it is open and shows them as findings.
func (s *server) reportSettingsErrors(doc document) {
	for _, mistake := range doc.Settings.Errors {
		if _, open := s.buffers.snapshot(mistake.Path); !open {
			s.tellOnce(protocol.MessageTypeWarning, "kyaml formats nothing under these settings until they are mended: "+mistake.Error())
		}
	}
}

func ruleNames() []string {
	var names []string
	for _, rule := range lint.Rules() {
		names = append(names, rule.Name)
	}
	return names
}
