package lsp

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"go.lsp.dev/protocol"
)

// tasks are the long jobs that the user can see and cancel.
type tasks struct {
	cancellers[protocol.ProgressToken]
	count atomic.Int64
}

func (t *tasks) newToken() protocol.ProgressToken {
	return protocol.String(fmt.Sprint("kyaml-", t.count.Add(1)))
}

func (s *server) cancelTask(params *protocol.WorkDoneProgressCancelParams) error {
	s.tasks.cancel(params.Token)
	return nil
}

// A task is work over files. It may report from any goroutine.
type task func(ctx context.Context, report func(done, total int)) error

// withProgress runs a task under the client's token, or else one of our own.
func (s *server) withProgress(ctx context.Context, token protocol.ProgressToken, title string, run task) error {
	granted := token != nil
	if !granted {
		token = s.tasks.newToken()
	}
	ctx, end := s.tasks.begin(ctx, token)
	defer end()
	if !granted && s.client.has("window.workDoneProgress") {
		granted = s.ask(protocol.MethodWindowWorkDoneProgressCreate, &protocol.WorkDoneProgressCreateParams{Token: token}, nil)
	}
	if !granted {
		return run(ctx, func(int, int) {})
	}

	send := func(value any) {
		s.notify(protocol.MethodProgress, &protocol.ProgressParams{Token: token, Value: toAny(value)})
	}
	send(protocol.WorkDoneProgressBegin{Kind: "begin", Title: title, Cancellable: new(true), Percentage: new(uint32)})
	defer func() {
		last := protocol.WorkDoneProgressEnd{Kind: "end"}
		if ctx.Err() != nil {
			last.Message = new("Cancelled")
		}
		send(last)
	}()

	var mu sync.Mutex
	var shown uint32
	return run(ctx, func(done, total int) {
		mu.Lock()
		defer mu.Unlock()
		if percentage := uint32(100 * done / max(total, 1)); percentage > shown {
			shown = percentage
			message := fmt.Sprintf("%d of %d files", done, total)
			send(protocol.WorkDoneProgressReport{Kind: "report", Message: &message, Percentage: &percentage})
		}
	})
}
