package lsp

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/kyaml/kyaml/analysis"
	"github.com/kyaml/kyaml/analysis/lint"
	"github.com/kyaml/kyaml/format/render"
)

type buildArgument struct {
	// Build names one of the builds that read the file. The default is the nearest.
	Build string `json:"build"`
	// Values holds paths, which may start at the chart's folder. Null leaves the choice to the server.
	Values []string      `json:"values"`
	Output render.Output `json:"output"`
}

type buildPreview struct {
	Build      string   `json:"build"`
	Builds     []string `json:"builds"`
	Values     []string `json:"values"`
	ValuesUsed []string `json:"valuesUsed"`
	// Text holds the objects. It is absent if the build failed.
	Text   *string  `json:"text,omitzero"`
	Faults []string `json:"faults"`
}

func (s *server) previewBuild(ctx context.Context, doc document, argument *buildArgument) (any, error) {
	preview, err := analysis.PreviewBuild(ctx, doc.File, argument.Build, argument.Values)
	if errors.Is(err, analysis.ErrNoBuild) {
		return nil, errors.New("no kustomization or chart in the workspace reads this file")
	} else if err != nil {
		return nil, err
	}
	result := buildPreview{Build: preview.Name, Builds: preview.Builds, Values: preview.Values, ValuesUsed: preview.ValuesUsed}
	for _, fault := range preview.Faults {
		place := fault.Name
		if fault.File != nil {
			place = fmt.Sprintf("%s:%d", place, s.documentOf(fault.File).line(fault.Span.Start))
		}
		result.Faults = append(result.Faults, place+": "+fault.Message)
	}
	if preview.Objects == nil {
		return result, nil
	}
	text, err := render.Print(ctx, preview.Objects, cmp.Or(argument.Output, render.YAML))
	if err != nil {
		// What a broken template prints is just what its author needs to see.
		text, result.Faults = preview.Objects.Text(), append(result.Faults, err.Error())
	}
	result.Text = &text
	return result, ctx.Err()
}

// unopened holds the last findings that were sent for files that are not open, by path.
type unopened struct {
	sync.Mutex
	sent map[string]jsonrpc2.RawMessage
}

// publishUnopened shows what the builds of the open files find in the others,
// such as a patch that no longer fits the base being edited. A buffer counts as
// unopened until its first check, since editors ask only about those that they show.
func (s *server) publishUnopened() {
	s.unopened.Lock()
	defer s.unopened.Unlock()
	now, describe := map[string]jsonrpc2.RawMessage{}, s.describer()
	for file, findings := range lint.Elsewhere(s.ctx, s.workspace, nil) {
		doc := s.documentOf(file)
		if doc.buffer != nil && doc.buffer.checked.Load() {
			continue
		}
		params := protocol.PublishDiagnosticsParams{URI: doc.uri}
		for _, finding := range findings[:min(len(findings), maxDiagnostics)] {
			params.Diagnostics = append(params.Diagnostics, describe(doc, finding))
		}
		if now[file.Path], _ = protocol.Marshal(&params); !bytes.Equal(now[file.Path], s.unopened.sent[file.Path]) {
			s.notify(protocol.MethodTextDocumentPublishDiagnostics, now[file.Path])
		}
	}
	for path := range s.unopened.sent {
		if now[path] == nil {
			s.notify(protocol.MethodTextDocumentPublishDiagnostics, &protocol.PublishDiagnosticsParams{URI: s.folders.spell(path)})
		}
	}
	s.unopened.sent = now
}

// withdrawUnopened takes back what publishUnopened has sent for a file.
func (s *server) withdrawUnopened(path string) {
	s.unopened.Lock()
	defer s.unopened.Unlock()
	if s.unopened.sent[path] != nil {
		delete(s.unopened.sent, path)
		s.notify(protocol.MethodTextDocumentPublishDiagnostics, &protocol.PublishDiagnosticsParams{URI: s.folders.spell(path)})
	}
}
