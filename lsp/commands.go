package lsp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/kyaml/kyaml/analysis"
	"github.com/kyaml/kyaml/analysis/lint"
	"github.com/kyaml/kyaml/analysis/template"
)

// applyActionCommand stands for a code action whose edits are computed when it is picked.
const applyActionCommand = "kyaml.applyAction"

// A command takes one object, whose uri names a file or a folder.
type command func(argument []byte, progress protocol.ProgressToken) (job, error)

func (s *server) commands() map[string]command {
	return map[string]command{
		"kyaml.build":         documentCommand(s, s.previewBuild),
		"kyaml.convert":       documentCommand(s, s.convert),
		"kyaml.convertFolder": s.convertFolder,
		"kyaml.fixAll":        documentCommand(s, s.fixAll),
		"kyaml.makeTemplate":  documentCommand(s, s.makeTemplate),
		"kyaml.keyPath":       documentCommand(s, keyPath),
		"kyaml.parameters":    documentCommand(s, parameters),
		"kyaml.render":        documentCommand(s, renderTemplate),
		"kyaml.readValues":    documentCommand(s, readValues),
		"kyaml.status":        documentCommand(s, status),
		applyActionCommand:    documentCommand(s, s.applyAction),
		showNotesCommand:      s.showNotes,
	}
}

func (s *server) commandNames() []string { return slices.Sorted(maps.Keys(s.commands())) }

func (s *server) executeCommand(data []byte) (job, error) {
	params, err := decode[protocol.ExecuteCommandParams](data)
	if err != nil {
		return nil, err
	}
	prepare, known := s.commands()[params.Command]
	if !known {
		return nil, invalidParams("kyaml has no command %q", params.Command)
	}
	if len(params.Arguments) == 0 {
		// Helix lets the user pick any command, and only logs an error.
		s.tell(protocol.MessageTypeInfo, params.Command+" is for editor plugins. Use the code actions instead.")
	}
	if len(params.Arguments) != 1 || params.Arguments[0].Kind() != '{' {
		return nil, invalidParams("%s takes one argument, an object with a uri", params.Command)
	}
	return prepare(params.Arguments[0], params.WorkDoneToken)
}

// target is the argument of a command that needs nothing but a file.
type target struct {
	URI string `json:"uri"`
}

func documentCommand[A any](s *server, run func(context.Context, document, *A) (any, error)) command {
	return func(data []byte, _ protocol.ProgressToken) (job, error) {
		argument, err := decode[A](data)
		if err != nil {
			return nil, err
		}
		file, err := decode[target](data)
		if err != nil {
			return nil, err
		}
		return s.withDocument(file.URI, func(ctx context.Context, doc document) (any, error) {
			result, err := run(ctx, doc, argument)
			return result, doc.placed(err)
		}), nil
	}
}

// applied is the result of a command that edits.
type applied struct {
	// Changed holds the URIs of the files that the client changed.
	Changed []string `json:"changed"`
}

// apply has the client make edits. It waits for as long as the user looks at a preview.
func (s *server) apply(ctx context.Context, label string, files ...fileEdit) (applied, error) {
	files = slices.DeleteFunc(files, func(f fileEdit) bool { return len(f.edits) == 0 })
	if len(files) == 0 {
		return applied{}, nil
	}
	if !s.client.has("workspace.applyEdit") {
		return applied{}, errors.New("this editor does not let a language server edit files")
	}
	var reply protocol.ApplyWorkspaceEditResult
	params := &protocol.ApplyWorkspaceEditParams{Label: &label, Edit: *s.client.workspaceEdit(files...)}
	if _, err := s.conn.Call(ctx, protocol.MethodWorkspaceApplyEdit, params, &reply); err != nil {
		return applied{}, err
	}
	var result applied
	if reply.Applied {
		for _, file := range files {
			result.Changed = append(result.Changed, string(file.uri))
		}
	} else if reply.FailureReason != nil {
		return result, fmt.Errorf("the editor did not make the change: %s", *reply.FailureReason)
	}
	return result, nil
}

func (s *server) applyAction(ctx context.Context, doc document, address *actionAddress) (any, error) {
	action, err := address.find(ctx, doc)
	if err != nil {
		return nil, err
	}
	edit, notes, err := s.compute(ctx, doc, action)
	if err != nil {
		return nil, err
	}
	return s.applyAndTell(ctx, action.Title, notes, edit)
}

func (s *server) fixAll(ctx context.Context, doc document, _ *target) (any, error) {
	if err := doc.settingsMistake(); err != nil {
		return nil, err
	}
	fixed, err := lint.FixAll(ctx, doc.File, lint.SafeFixes)
	if err != nil {
		return nil, err
	}
	if len(fixed.Edits) == 0 {
		s.tell(protocol.MessageTypeInfo, "No finding here has a safe fix. The others need your choice among their quick fixes.")
	}
	return s.apply(ctx, "Fix all", doc.fileEdit(fixed.Edits))
}

type cursorArgument struct {
	Position protocol.Position `json:"position"`
}

func keyPath(_ context.Context, doc document, argument *cursorArgument) (any, error) {
	return analysis.KeyPath(doc.File, doc.offset(argument.Position)), nil
}

type fileStatus struct {
	Role         string          `json:"role"`
	RoleReason   string          `json:"roleReason"`
	Reader       string          `json:"reader"`
	ReaderReason string          `json:"readerReason"`
	Style        string          `json:"style"`
	Schema       string          `json:"schema"`
	SchemaReason string          `json:"schemaReason"`
	Builds       []analysis.Fact `json:"builds"`
	Template     bool            `json:"template"`
}

func status(ctx context.Context, doc document, argument *cursorArgument) (any, error) {
	e := analysis.Explain(doc.File, doc.DocumentAt(doc.offset(argument.Position)).Document)
	return fileStatus{
		Role: e.Role.Name, RoleReason: e.Role.Reason,
		Reader: e.Reader.Name, ReaderReason: e.Reader.Reason,
		Schema: e.Schema.Name, SchemaReason: e.Schema.Reason,
		Builds:   analysis.BuildsReading(ctx, doc.File),
		Style:    string(doc.Settings.Style),
		Template: template.Of(doc.File.File) != nil,
	}, nil
}
