// Package transport carries JSON-RPC messages in the frames of the Language
// Server Protocol. Unlike the stream of package jsonrpc2, it outlives malformed
// input, and a peer that does not read never blocks it.
package transport

import (
	"bufio"
	"context"
	"errors"
	"io"

	"github.com/go-json-experiment/json"
	"go.lsp.dev/jsonrpc2"
)

// A Stream is a [jsonrpc2.Stream].
type Stream struct {
	frames frameReader
	outbox *outbox
	events Events
}

// Events are what a [Stream] tells its owner.
type Events struct {
	// Malformed reports a message that was answered with an error and skipped.
	Malformed func(error)
	// Ended reports that the peer is gone or has stopped reading: io.EOF at the
	// end of the input. It may be called more than once.
	Ended func(error)
}

// New returns a stream that reads in and writes out.
func New(in io.Reader, out io.Writer, events Events) *Stream {
	return &Stream{
		frames: frameReader{bufio.NewReaderSize(in, readBufferSize)},
		outbox: newOutbox(out, events.Ended),
		events: events,
	}
}

// Read returns the next well-formed message, which owns its bytes.
func (s *Stream) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for {
		body, err := s.frames.next()
		if err != nil && !errors.Is(err, errBadLength) {
			s.events.Ended(err)
			return nil, 0, err
		}
		if err == nil {
			var message jsonrpc2.Message
			if message, err = jsonrpc2.DecodeMessage(body); err == nil {
				return message, int64(len(body)), nil
			}
		}
		s.events.Malformed(err)
		if _, err := s.Write(ctx, jsonrpc2.NewResponse(salvageID(body), nil, err)); err != nil {
			return nil, 0, err
		}
	}
}

// salvageID finds the id of an invalid request, so that its sender stops waiting.
func salvageID(body []byte) jsonrpc2.ID {
	var request struct {
		ID     any `json:"id"`
		Method any `json:"method"`
	}
	if json.Unmarshal(body, &request) == nil && request.Method != nil {
		switch id := request.ID.(type) {
		case float64:
			return jsonrpc2.NewNumberID(int64(id))
		case string:
			return jsonrpc2.NewStringID(id)
		}
	}
	return jsonrpc2.ID{}
}

// Write queues a message and returns at once.
func (s *Stream) Write(_ context.Context, message jsonrpc2.Message) (int64, error) {
	body, err := jsonrpc2.EncodeMessage(message)
	if err != nil {
		return 0, err
	}
	return int64(len(body)), s.outbox.add(body)
}

// Close refuses further messages. Those in the queue are still written.
func (s *Stream) Close() error {
	s.outbox.close()
	return nil
}

// Flushed is closed once the stream is closed and its queue is written or lost.
func (s *Stream) Flushed() <-chan struct{} { return s.outbox.flushed }
