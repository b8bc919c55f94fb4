package lsp

import (
	"context"
	"errors"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/kyaml/kyaml/analysis"
	"github.com/kyaml/kyaml/analysis/lint"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/format"
)

func actionKinds() (kinds []protocol.CodeActionKind) {
	for _, kind := range []format.ActionKind{format.QuickFix, format.Extract, format.Inline, format.Rewrite, format.FixAll} {
		kinds = append(kinds, protocol.CodeActionKind(kind))
	}
	return kinds
}

func (c client) takesActionLiterals() bool {
	return c.has("textDocument.codeAction.codeActionLiteralSupport")
}

// An actionAddress finds an action again, so that nothing is kept between
// offering it and computing its edits.
type actionAddress struct {
	URI     string         `json:"uri"`
	Version int32          `json:"version"`
	Range   protocol.Range `json:"range"`
	Index   int            `json:"index"`
	Title   string         `json:"title"`
}

func actionsAt(ctx context.Context, doc document, at protocol.Range) ([]format.Action, error) {
	span := doc.span(at)
	var findings []lint.Finding
	if doc.Settings.Validate {
		var err error
		if findings, err = lint.Check(ctx, doc.File); err != nil {
			return nil, err
		}
	}
	actions := format.Actions(doc.File, span, findings)
	for _, refactoring := range analysis.TemplateActions(doc.File, span) {
		actions = append(actions, format.Action{
			Title: refactoring.Title, Kind: format.ActionKind(refactoring.Kind),
			Edits: func(context.Context) ([]syntax.Edit, error) {
				if edits := refactoring.Edits(); len(edits) > 0 {
					return edits, nil
				}
				return nil, errors.New("no value here is worth a parameter; extract one yourself")
			},
		})
	}
	return actions, nil
}

// isRestated reports whether a wanted quick fix is the same action with a fuller title.
func isRestated(action format.Action, among []format.Action, only []protocol.CodeActionKind) bool {
	return action.Kind == format.Rewrite && isWanted(format.QuickFix, only) && slices.ContainsFunc(among, func(other format.Action) bool {
		return other.Kind == format.QuickFix && strings.HasPrefix(other.Title, action.Title+",")
	})
}

func isWanted(kind format.ActionKind, only []protocol.CodeActionKind) bool {
	return len(only) == 0 || slices.ContainsFunc(only, func(wanted protocol.CodeActionKind) bool {
		return wanted == "" || strings.HasPrefix(string(kind)+".", string(wanted)+".")
	})
}

func (s *server) codeActions(ctx context.Context, doc document, params *protocol.CodeActionParams) (any, error) {
	if doc.uri == unnamedURI {
		return []any{}, nil
	}
	actions, err := actionsAt(ctx, doc, params.Range)
	if err != nil {
		return nil, err
	}
	// Editors ask at each move of the cursor, which must not rewrite a large file or run a build.
	isAutomatic := len(params.Context.Only) == 0
	canDefer := s.client.has("workspace.applyEdit")
	defersBulk := (doc.Len() > largeFile || doc.Role().Kustomized) && isAutomatic && canDefer
	offered, room := []any{}, maxInlineEdits
	for i, action := range actions {
		if !isWanted(action.Kind, params.Context.Only) || isRestated(action, actions, params.Context.Only) {
			continue
		}
		// An editor that names the kind is saving, so the user is told why nothing is fixed.
		if action.Kind == format.FixAll && doc.settingsMistake() != nil {
			if !isAutomatic {
				s.refusesForSettings(doc)
			}
			continue
		}
		address := toAny(actionAddress{string(doc.uri), doc.version, params.Range, i, action.Title})
		command := protocol.Command{Title: action.Title, Command: applyActionCommand, Arguments: []protocol.LSPAny{address}}
		if !s.client.takesActionLiterals() {
			offered = append(offered, &command)
			continue
		}
		item := s.codeAction(doc, action)
		var err error
		switch {
		case s.client.lists("textDocument.codeAction.resolveSupport.properties", "edit"):
			item.Data = address
		case defersBulk && (action.Kind != format.QuickFix || action.Convert != nil):
			item.Command = command
		default:
			err = s.inline(ctx, doc, action, item, &room, !isAutomatic && action.Kind != format.QuickFix)
		}
		switch {
		case err == nil:
		case errors.Is(err, errTooManyEdits) && canDefer:
			item.Command = command
		case s.client.has("textDocument.codeAction.disabledSupport"):
			item.Disabled.Reason = err.Error()
		default:
			continue
		}
		offered = append(offered, item)
	}
	return offered, nil
}

func (s *server) codeAction(doc document, action format.Action) *protocol.CodeAction {
	item := &protocol.CodeAction{Title: action.Title, Kind: new(protocol.CodeActionKind(action.Kind))}
	if s.client.has("textDocument.codeAction.isPreferredSupport") {
		item.IsPreferred = optional(action.Preferred)
	}
	if action.Finding != nil {
		item.Diagnostics = []protocol.Diagnostic{s.describer()(doc, *action.Finding)}
	}
	return item
}

func (s *server) resolveCodeAction(data []byte) (job, error) {
	item, err := decode[protocol.CodeAction](data)
	if err != nil || item.Data == nil {
		return func(context.Context) (any, error) { return item, nil }, err
	}
	address, err := decode[actionAddress](item.Data)
	if err != nil {
		return nil, err
	}
	return s.withDocument(address.URI, func(ctx context.Context, doc document) (any, error) {
		action, err := address.find(ctx, doc)
		if err != nil {
			return nil, err
		}
		edit, notes, err := s.compute(ctx, doc, action)
		if err != nil {
			return nil, err
		}
		resolved := s.codeAction(doc, action)
		resolved.Data, resolved.Edit = item.Data, s.client.workspaceEdit(edit)
		if s.client.runsResolvedCommands() {
			resolved.Command = notes.command()
		} else {
			s.tellNotes(notes)
		}
		return resolved, nil
	}), nil
}

// runsResolvedCommands reports whether notes can wait until the action is applied, which
// matters as VS Code resolves what is merely pointed at. Helix says that it can, but
// runs only the command that it was first given.
func (c client) runsResolvedCommands() bool {
	return c.isVSCode() || c.name != "helix" && c.lists("textDocument.codeAction.resolveSupport.properties", "command")
}

func (a *actionAddress) find(ctx context.Context, doc document) (format.Action, error) {
	if doc.version != a.Version {
		return format.Action{}, protocol.ErrContentModified
	}
	actions, err := actionsAt(ctx, doc, a.Range)
	if err != nil {
		return format.Action{}, err
	}
	if a.Index < 0 || a.Index >= len(actions) || actions[a.Index].Title != a.Title {
		return format.Action{}, errors.New("the findings have changed since this action was offered; ask again")
	}
	return actions[a.Index], nil
}

// compute returns an action's edit, and what the user should be told of it.
func (s *server) compute(ctx context.Context, doc document, action format.Action) (fileEdit, notes, error) {
	changed, edits, notes, err := s.editsOf(ctx, doc, action)
	return changed.fileEdit(edits), notes, err
}

// editsOf is like compute, but gives the file that changes, and offsets in it.
func (s *server) editsOf(ctx context.Context, doc document, action format.Action) (document, []syntax.Edit, notes, error) {
	if action.Convert == nil {
		edits, err := action.Edits(ctx)
		return s.reached(doc, action.File), edits, notes{}, doc.placed(err)
	}
	result, err := action.Convert(ctx)
	if err == nil {
		err = s.keepsBuilds(ctx, doc, result)
	}
	if err != nil {
		return doc, nil, notes{}, doc.placed(err)
	}
	return doc, result.Edits(), notesOf(doc, doc.name(), result), nil
}
