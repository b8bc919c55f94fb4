package lsp

import (
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.uber.org/zap"

	"github.com/kyaml/kyaml/analysis"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/format"
)

type phase uint8

const (
	starting phase = iota
	serving
	shutDown
)

// lifecycle takes the requests that change the phase, or that the phase forbids.
func (s *server) lifecycle(method string, params []byte) (result any, taken bool, err error) {
	switch {
	case s.phase == shutDown:
		err = jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server has been shut down")
	case s.phase == starting && method == protocol.MethodInitialize:
		result, err = s.initialize(params)
	case s.phase == starting:
		err = jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "the first request must be initialize")
	case method == protocol.MethodInitialize:
		err = jsonrpc2.NewError(jsonrpc2.InvalidRequest, "initialize was sent twice")
	case method == protocol.MethodShutdown:
		s.phase = shutDown
		s.stopIndexing()
	default:
		return nil, false, nil
	}
	return result, true, err
}

func (s *server) exit() {
	if s.phase != shutDown {
		s.end(ErrNoShutdown)
	}
	s.end(nil)
}

type initializeParams struct {
	ProcessID  int `json:"processId"`
	ClientInfo struct {
		Name string `json:"name"`
	} `json:"clientInfo"`
	RootPath              string          `json:"rootPath"`
	RootURI               string          `json:"rootUri"`
	WorkspaceFolders      []folderParams  `json:"workspaceFolders"`
	Capabilities          any             `json:"capabilities"`
	InitializationOptions protocol.LSPAny `json:"initializationOptions"`
}

func (p *initializeParams) folders() []folderParams {
	switch {
	case len(p.WorkspaceFolders) > 0:
		return p.WorkspaceFolders
	case p.RootURI != "":
		return []folderParams{{p.RootURI}}
	case p.RootPath != "":
		return []folderParams{{string(host().spell(p.RootPath, nil))}}
	}
	return nil
}

func (s *server) initialize(data []byte) (*protocol.InitializeResult, error) {
	params, err := decode[initializeParams](data)
	if err != nil {
		return nil, err
	}
	capabilities, _ := params.Capabilities.(map[string]any)
	s.client = newClient(params.ClientInfo.Name, capabilities)
	s.workspace = workspace.New(workspace.Options{
		Roots: s.folders.change(params.folders(), nil), Live: true, RuleNames: ruleNames, SettingsFile: s.settingsFile,
	})
	s.online = analysis.NewOnlineSchemas(s.workspace)
	s.initSettings(params.InitializationOptions)
	if params.ProcessID > 0 {
		watchProcess(s.ctx, params.ProcessID, func() { s.end(errClientDied) })
	}
	s.phase = serving
	s.log.Debug("initialized", zap.String("client", s.client.name), zap.String("encoding", string(s.client.encoding)))
	return &protocol.InitializeResult{
		Capabilities: s.capabilities(),
		ServerInfo:   protocol.ServerInfo{Name: "kyaml", Version: protocol.NewOptional(s.version)},
	}, nil
}

// initialized starts what needs the right to send the client requests.
func (s *server) initialized() {
	if s.watching {
		return
	}
	s.watching = true
	s.watch()
	s.fetchSettings()
	s.startIndexing()
}

func (s *server) capabilities() protocol.ServerCapabilities {
	const yes = protocol.Boolean(true)
	onType := strings.Split(format.AllOnTypeTriggers, "")
	offered := protocol.ServerCapabilities{
		PositionEncoding: s.client.encoding,
		TextDocumentSync: &protocol.TextDocumentSyncOptions{
			OpenClose:         new(true),
			Change:            new(protocol.TextDocumentSyncKindIncremental),
			WillSaveWaitUntil: new(true),
			Save:              &protocol.SaveOptions{},
		},
		CompletionProvider: &protocol.CompletionOptions{
			TriggerCharacters: strings.Split(completionTriggers, ""),
			ResolveProvider:   new(true),
		},
		HoverProvider:                   yes,
		CodeActionProvider:              yes,
		DocumentFormattingProvider:      yes,
		DocumentRangeFormattingProvider: yes,
		DocumentOnTypeFormattingProvider: protocol.DocumentOnTypeFormattingOptions{
			FirstTriggerCharacter: onType[0],
			MoreTriggerCharacter:  onType[1:],
		},
		DefinitionProvider:        yes,
		ReferencesProvider:        yes,
		DocumentHighlightProvider: yes,
		RenameProvider:            yes,
		DocumentLinkProvider:      &protocol.DocumentLinkOptions{},
		DocumentSymbolProvider:    yes,
		WorkspaceSymbolProvider:   yes,
		FoldingRangeProvider:      yes,
		SelectionRangeProvider:    yes,
		SemanticTokensProvider:    &protocol.SemanticTokensOptions{Legend: s.client.legend.SemanticTokensLegend, Range: yes, Full: yes},
		InlayHintProvider:         yes,
		ExecuteCommandProvider:    protocol.ExecuteCommandOptions{Commands: s.commandNames()},
		Workspace: &protocol.WorkspaceOptions{
			WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{Supported: new(true), ChangeNotifications: yes},
		},
	}
	if s.client.pullsDiagnostics() {
		offered.DiagnosticProvider = &protocol.DiagnosticOptions{Identifier: new("kyaml")}
	}
	if s.client.takesActionLiterals() {
		offered.CodeActionProvider = &protocol.CodeActionOptions{CodeActionKinds: actionKinds(), ResolveProvider: new(true)}
	}
	if s.client.has("textDocument.rename.prepareSupport") {
		offered.RenameProvider = &protocol.RenameOptions{PrepareProvider: new(true)}
	}
	return offered
}
