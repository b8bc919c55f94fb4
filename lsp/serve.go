// Package lsp serves the Language Server Protocol. It is an adapter: it keeps
// the open buffers and translates between the protocol and the byte offsets of
// packages analysis, lint and format, and knows no rule of YAML itself.
//
// Messages are taken in order on one goroutine. A notification is finished
// there. A request only takes its snapshot there, then runs beside what follows.
package lsp

import (
	"cmp"
	"context"
	"errors"
	"io"
	"sync"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.uber.org/zap"

	"github.com/kyaml/kyaml/analysis"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/lsp/internal/transport"
)

// Options configure [Serve].
type Options struct {
	// Version is reported to the client.
	Version string
	// Logger must not write to the protocol's output. Nil logs nothing.
	Logger *zap.Logger
	// SettingsFile, if set, takes the place of every .kyaml.yaml.
	SettingsFile string
}

// ErrNoShutdown means that the client sent exit without shutdown, for which the
// protocol asks for exit code 1.
var ErrNoShutdown = errors.New("the client sent exit without shutdown")

var errClientDied = errors.New("the client's process has ended")

// shutdownTimeout is how long running requests get to answer when the session ends.
const shutdownTimeout = 2 * time.Second

// A server is one session.
type server struct {
	ctx          context.Context // ends with the session
	end          context.CancelCauseFunc
	version      string
	settingsFile string
	log          *zap.Logger
	conn         jsonrpc2.Conn

	// These are used only in the order of messages.
	phase        phase
	watching     bool
	stopIndexing context.CancelFunc

	// These are set by initialize, and do not change afterwards.
	client    client
	workspace *workspace.Workspace
	online    *analysis.OnlineSchemas

	requests    requests
	buffers     buffers
	unopened    unopened
	folders     *folders
	settings    settings
	tasks       tasks
	completions completions
	told        sync.Map // the messages that are shown once
}

// Serve answers one client until it sends exit, closes in, stops reading out or
// dies, or until ctx ends. It may leave a goroutine blocked on in or out, so the
// caller should end the process or close them afterwards.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	s := &server{
		version:      options.Version,
		settingsFile: options.SettingsFile,
		log:          cmp.Or(options.Logger, zap.NewNop()),
		stopIndexing: func() {},
		requests:     newRequests(),
		folders:      newFolders(),
	}
	s.ctx, s.end = context.WithCancelCause(ctx)
	stream := transport.New(in, out, transport.Events{
		Malformed: func(err error) { s.log.Warn("skipped a malformed message", zap.Error(err)) },
		Ended:     s.end,
	})
	s.conn = jsonrpc2.NewConn(stream, jsonrpc2.WithCodec(codec{}))
	s.conn.Go(s.ctx, s.handle)
	<-s.ctx.Done()

	go s.conn.Close() // It waits for the reader, which may wait for ever.
	select {
	case <-stream.Flushed():
	case <-time.After(shutdownTimeout):
	}
	if cause := context.Cause(s.ctx); !errors.Is(cause, io.EOF) && !errors.Is(cause, context.Canceled) {
		return cause
	}
	return nil
}

// spawn runs work in the background, where a panic costs only that work.
func (s *server) spawn(name string, work func()) {
	go func() {
		var err error
		defer s.recoverInto(&err, name)
		work()
	}()
}

// recoverInto, when deferred, turns a panic into an error and logs its stack.
func (s *server) recoverInto(err *error, doing string) {
	if cause := recover(); cause != nil {
		s.log.Error("recovered from a panic", zap.String("in", doing), zap.Any("panic", cause), zap.Stack("stack"))
		*err = jsonrpc2.Errorf(jsonrpc2.InternalError, "kyaml has a bug in %s: %v", doing, cause)
	}
}
