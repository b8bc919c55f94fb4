package lsp

import (
	"context"
	"fmt"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/kyaml/kyaml/format"
)

// showNotesCommand follows the edit of a code action that has notes.
const showNotesCommand = "kyaml.showNotes"

const (
	// maxShownNotes is how many notes fit in a pop-up. The log gets the others.
	maxShownNotes = 3
	// maxCarriedNotes is how many of a kind travel with a code action.
	maxCarriedNotes = 200
)

// notes are what the user should know of a rewrite. Each opens with its place.
type notes struct {
	// Left tells of what stays as it is; Changed, of values that read otherwise afterwards.
	Left    []string `json:"left,omitempty"`
	Changed []string `json:"changed,omitempty"`
	// These count the notes that a command leaves out.
	MoreLeft    int `json:"moreLeft,omitzero"`
	MoreChanged int `json:"moreChanged,omitzero"`
}

func notesOf(doc document, name string, result format.Result) (n notes) {
	for _, notice := range result.Notices {
		note := fmt.Sprintf("%s:%d: %s", name, doc.line(notice.Start), notice.Message)
		switch notice.Kind {
		case format.Skipped, format.Unsupported:
			n.Left = append(n.Left, note)
		case format.Reinterpreted, format.QuotedPlaceholder:
			n.Changed = append(n.Changed, note)
		}
	}
	return n
}

// command returns the command that shows the notes, or none if there are none.
func (n notes) command() protocol.Command {
	if len(n.Left)+len(n.Changed) == 0 {
		return protocol.Command{}
	}
	n.MoreLeft, n.MoreChanged = max(len(n.Left)-maxCarriedNotes, 0), max(len(n.Changed)-maxCarriedNotes, 0)
	n.Left, n.Changed = n.Left[:len(n.Left)-n.MoreLeft], n.Changed[:len(n.Changed)-n.MoreChanged]
	return protocol.Command{Title: "Show what changed", Command: showNotesCommand, Arguments: []protocol.LSPAny{toAny(n)}}
}

func (s *server) showNotes(data []byte, _ protocol.ProgressToken) (job, error) {
	n, err := decode[notes](data)
	return func(context.Context) (any, error) {
		s.tellNotes(*n)
		return nil, nil
	}, err
}

// applyAndTell tells of changed values only if the client has made the edits.
func (s *server) applyAndTell(ctx context.Context, label string, n notes, files ...fileEdit) (applied, error) {
	result, err := s.apply(ctx, label, files...)
	if len(result.Changed) == 0 {
		n.Changed = nil
	}
	s.tellNotes(n)
	return result, err
}

func (s *server) tellNotes(n notes) {
	s.tellList("Not converted:", n.Left, n.MoreLeft)
	s.tellList("Now read otherwise:", n.Changed, n.MoreChanged)
}

func (s *server) tellList(heading string, lines []string, leftOut int) {
	if len(lines) == 0 {
		return
	}
	shown := heading + "\n" + strings.Join(lines[:min(len(lines), maxShownNotes)], "\n")
	if len(lines) > maxShownNotes {
		shown += fmt.Sprintf("\nand %d more, in the language server's log", len(lines)-maxShownNotes)
		if leftOut > 0 {
			shown += fmt.Sprintf(", and %d that are not listed", leftOut)
		}
		// Editors may keep only warnings in their log.
		all := &protocol.LogMessageParams{Type: protocol.MessageTypeWarning, Message: heading + "\n" + strings.Join(lines, "\n")}
		s.notify(protocol.MethodWindowLogMessage, all)
	}
	s.tell(protocol.MessageTypeWarning, shown)
}
