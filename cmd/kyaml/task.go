package main

import (
	"errors"

	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/cmd/kyaml/internal/report"
	"github.com/kyaml/kyaml/format"
)

// A task is the work on one file of a batch. Its worker owns it until ready closes.
type task struct {
	input
	source *workspace.Source
	file   *workspace.File
	colors report.Palette

	messages         []byte // for standard error
	settingsErrors   []*workspace.SettingsError
	failed, excluded bool
	prints           bool // finish writes to the terminal
	finish           func()
	ready            chan struct{}
}

func (t *task) tell(offset int, tone report.Tone, message string) {
	t.messages = t.colors.AppendMessage(t.messages, report.PlaceOf(t.name, t.file.File, offset), tone, message)
}

func (t *task) fail(err error) {
	t.failed = true
	if refusal, ok := errors.AsType[*format.Refusal](err); ok {
		t.tell(refusal.Start, report.Failure, refusal.Message)
		t.messages = t.colors.AppendExcerpt(t.messages, t.file.File, refusal.Span, report.Failure)
		return
	}
	t.messages = t.colors.AppendMessage(t.messages, report.Place{Path: t.name}, report.Failure, err.Error())
}

// tellNotices leaves out the kinds of notice that are hushed.
func (t *task) tellNotices(result format.Result, hushed func(format.NoticeKind) bool) {
	for _, notice := range result.Notices {
		tone := report.Note
		switch notice.Kind {
		case format.Unsupported:
			t.failed, tone = true, report.Failure
		case format.Unsettled, format.Reinterpreted, format.QuotedPlaceholder:
			tone = report.Caution
		}
		if !hushed(notice.Kind) {
			t.tell(notice.Start, tone, notice.Message)
		}
	}
}

// write reports whether the file now holds the text.
func (t *task) write(text string) bool {
	err := t.source.Write(text)
	if err != nil {
		t.fail(err)
	}
	return err == nil
}
