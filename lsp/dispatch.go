package lsp

import (
	"context"
	"errors"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.uber.org/zap"
)

// A job is the part of a request that runs beside later messages.
type job func(context.Context) (any, error)

const (
	// Past maxRunning requests, the next message waits.
	maxRunning = 64
	// Commands wait for the client's reply, which a waiting reader would never
	// see. So they count apart, and are refused past maxCommands.
	maxCommands = 64
)

// requests are those that are running.
type requests struct {
	running, commands chan struct{}
	cancellers[jsonrpc2.ID]
}

func newRequests() requests {
	return requests{
		running:  make(chan struct{}, maxRunning),
		commands: make(chan struct{}, maxCommands),
	}
}

// admit returns the request's own context, and what to call when it is over.
func (r *requests) admit(ctx context.Context, id jsonrpc2.ID, method string) (context.Context, func(), error) {
	slots := r.running
	if method == protocol.MethodWorkspaceExecuteCommand {
		if slots = r.commands; len(slots) == cap(slots) {
			return nil, nil, errors.New("too many commands are running")
		}
	}
	slots <- struct{}{}
	ctx, end := r.begin(ctx, id)
	return ctx, func() {
		end()
		<-slots
	}, nil
}

func (s *server) cancelRequest(params *protocol.CancelParams) error {
	switch id := params.ID.(type) {
	case protocol.Integer:
		s.requests.cancel(jsonrpc2.NewNumberID(int64(id)))
	case protocol.String:
		s.requests.cancel(jsonrpc2.NewStringID(string(id)))
	}
	return nil
}

// handle takes each message of the client.
func (s *server) handle(ctx context.Context, message *jsonrpc2.Request) (any, error) {
	growStack(0)
	if entry := s.log.Check(zap.DebugLevel, "handled"); entry != nil {
		start := time.Now()
		defer func() { entry.Write(zap.String("method", message.Method()), zap.Duration("took", time.Since(start))) }()
	}
	if !message.IsCall() {
		// An error that is returned would close the connection.
		if err := s.notified(message.Method(), message.Params()); err != nil {
			s.log.Warn("skipped a notification", zap.String("method", message.Method()), zap.Error(err))
		}
		return nil, nil
	}
	result, err := s.answer(ctx, message)
	if err != nil {
		return nil, toResponseError(err)
	}
	return result, nil
}

// growStack makes room while the stack is shallow. Each request leaves the next message
// to a new goroutine, whose stack would else be copied several times, deep in a check.
//
//go:noinline
func growStack(at int) byte {
	var room [20 << 10]byte
	return room[at]
}

func (s *server) notified(method string, params []byte) (err error) {
	defer s.recoverInto(&err, method)
	if method == protocol.MethodExit {
		s.exit()
	} else if s.phase == serving {
		return s.routeNotification(method, params)
	}
	return nil
}

// answer returns encoded JSON, so that a panic in encoding is caught as well.
func (s *server) answer(inOrder context.Context, request *jsonrpc2.Request) (encoded jsonrpc2.RawMessage, err error) {
	method := request.Method()
	defer s.recoverInto(&err, method)
	if result, taken, err := s.lifecycle(method, request.Params()); taken {
		if err != nil {
			return nil, err
		}
		return protocol.Marshal(result)
	}
	run, err := s.routeRequest(method, request.Params())
	if err != nil {
		return nil, err
	}
	ctx, done, err := s.requests.admit(s.ctx, request.ID(), method)
	if err != nil {
		return nil, err
	}
	defer done()

	jsonrpc2.Async(inOrder)
	s.settings.await(ctx)
	result, err := run(ctx)
	if err == nil {
		err = ctx.Err() // A cancelled search may have returned a part as the whole.
	}
	if err != nil {
		return nil, err
	}
	return protocol.Marshal(result)
}

func toResponseError(err error) error {
	if coded, ok := errors.AsType[*jsonrpc2.Error](err); ok {
		return coded
	}
	if errors.Is(err, context.Canceled) {
		return protocol.ErrRequestCancelled
	}
	return jsonrpc2.NewError(jsonrpc2.Code(protocol.LSPErrorCodesRequestFailed), err.Error())
}

// notify sends a notification. It never waits.
func (s *server) notify(method string, params any) {
	if err := s.conn.Notify(s.ctx, method, params); err != nil && s.ctx.Err() == nil {
		s.log.Warn("could not notify the client", zap.String("method", method), zap.Error(err))
	}
}

// ask sends a request that no person has to answer, and reports whether it
// succeeded. It must not be called in the order of messages.
func (s *server) ask(method string, params, result any) bool {
	ctx, cancel := context.WithTimeout(s.ctx, time.Minute)
	defer cancel()
	_, err := s.conn.Call(ctx, method, params, result)
	if err != nil && s.ctx.Err() == nil {
		s.log.Warn("the client refused a request", zap.String("method", method), zap.Error(err))
	}
	return err == nil
}

// tell shows the user a message.
func (s *server) tell(kind protocol.MessageType, message string) {
	s.notify(protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: kind, Message: message})
}

// tellOnce shows a message unless this session has shown it before.
func (s *server) tellOnce(kind protocol.MessageType, message string) {
	if _, shown := s.told.LoadOrStore(message, true); !shown {
		s.tell(kind, message)
	}
}
