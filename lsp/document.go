package lsp

import (
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// A document is a snapshot of a file as the client knows it. It converts
// between the client's positions and byte offsets.
type document struct {
	*workspace.File
	uri     uri.URI // in the client's spelling
	unit    syntax.Unit
	buffer  *buffer // nil for a file that is not open
	version int32
}

// revision rises when anything outside the file has changed that its findings rest on.
func (d document) revision() uint64 { return d.Revision() + d.ProjectReads().Revision() }

// hiddenColumns counts what precedes the first column of a line. An editor
// drops the byte order mark of a file that it has yet to open.
func (d document) hiddenColumns(line int) int {
	const byteOrderMark = "\uFEFF"
	if line > 0 || d.buffer != nil || !strings.HasPrefix(d.Document(0).Text(), byteOrderMark) {
		return 0
	}
	return d.Position(len(byteOrderMark), d.unit).Column
}

func (d document) offset(p protocol.Position) int {
	line := int(p.Line)
	return d.Offset(syntax.Position{Line: line, Column: int(p.Character) + d.hiddenColumns(line)}, d.unit)
}

func (d document) span(r protocol.Range) syntax.Span {
	start, end := d.offset(r.Start), d.offset(r.End)
	return syntax.Span{Start: min(start, end), End: max(start, end)}
}

func (d document) position(offset int) protocol.Position {
	p := d.Position(offset, d.unit)
	return protocol.Position{Line: uint32(p.Line), Character: uint32(max(p.Column-d.hiddenColumns(p.Line), 0))}
}

func (d document) rangeOf(span syntax.Span) protocol.Range {
	return protocol.Range{Start: d.position(span.Start), End: d.position(span.End)}
}

func (d document) location(span syntax.Span) protocol.Location {
	return protocol.Location{URI: d.uri, Range: d.rangeOf(span)}
}

// line returns the line of an offset as people count it.
func (d document) line(offset int) int { return d.Position(offset, syntax.UTF8).Line + 1 }

func (d document) textEdits(edits []syntax.Edit) []protocol.TextEdit {
	return d.exactEdits(d.withinLastLine(edits))
}

func (d document) exactEdits(edits []syntax.Edit) []protocol.TextEdit {
	converted := make([]protocol.TextEdit, len(edits))
	for i, edit := range edits {
		converted[i] = protocol.TextEdit{Range: d.rangeOf(edit.Span), NewText: edit.Text}
	}
	return converted
}

// withinLastLine moves lines that are added at the end of the file to before its
// final line break. Vim has no line after that break, and would add a blank one.
func (d document) withinLastLine(edits []syntax.Edit) []syntax.Edit {
	end, count := d.Len(), len(edits)
	if count == 0 || edits[count-1].Start != end || !strings.HasSuffix(edits[count-1].Text, "\n") {
		return edits
	}
	tail := d.Slice(syntax.Span{Start: max(end-len("\r\n"), 0), End: end})
	lineBreak := "\n"
	if tail == "\r\n" {
		lineBreak = tail
	}
	// One edit takes the place of all that reach past the start of the break.
	first, start := count-1, end-len(lineBreak)
	for first > 0 && edits[first-1].End > start {
		first--
		start = min(start, edits[first].Start)
	}
	if !strings.HasSuffix(tail, lineBreak) {
		return edits
	}
	span := syntax.Span{Start: start, End: end}
	text := syntax.Apply(d.Slice(span), syntax.ShiftEdits(slices.Clone(edits[first:]), -start))
	if kept, found := strings.CutSuffix(text, lineBreak); found {
		text, span.End = kept, end-len(lineBreak)
	}
	return append(edits[:first:first], syntax.Edit{Span: span, Text: text})
}

// A fileEdit is one file's part of a workspace edit. It does not hold the file,
// as there may be thousands.
type fileEdit struct {
	uri     uri.URI
	version *int32
	edits   []protocol.TextEdit
	// question, unless nil, has the client show the edit and ask first.
	question *protocol.ChangeAnnotation
}

func (d document) fileEdit(edits []syntax.Edit) fileEdit {
	edit := fileEdit{uri: d.uri, edits: d.textEdits(edits)}
	if d.buffer != nil {
		edit.version = new(d.version)
	}
	return edit
}

// workspaceEdit names the versions if it can, so that the client refuses an
// edit that has gone stale.
func (c client) workspaceEdit(files ...fileEdit) *protocol.WorkspaceEdit {
	whole := &protocol.WorkspaceEdit{}
	if !c.has("workspace.workspaceEdit.documentChanges") {
		whole.Changes = map[uri.URI][]protocol.TextEdit{}
		for _, file := range files {
			whole.Changes[file.uri] = file.edits
		}
		return whole
	}
	for _, file := range files {
		change := &protocol.TextDocumentEdit{Edits: make([]protocol.TextDocumentEditElement, len(file.edits))}
		change.TextDocument.URI, change.TextDocument.Version = file.uri, file.version
		id := protocol.ChangeAnnotationIdentifier(file.uri)
		asks := file.question != nil && c.has("workspace.workspaceEdit.changeAnnotationSupport")
		if asks {
			if whole.ChangeAnnotations == nil {
				whole.ChangeAnnotations = map[protocol.ChangeAnnotationIdentifier]protocol.ChangeAnnotation{}
			}
			whole.ChangeAnnotations[id] = *file.question
		}
		for i := range file.edits {
			change.Edits[i] = &file.edits[i]
			if asks {
				change.Edits[i] = &protocol.AnnotatedTextEdit{TextEdit: file.edits[i], AnnotationID: id}
			}
		}
		whole.DocumentChanges = append(whole.DocumentChanges, change)
	}
	return whole
}
