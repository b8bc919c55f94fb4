package transport

import (
	"errors"
	"io"
	"sync"
)

// maxBacklog bounds the unread output. There is no time limit, as an editor
// that is suspended reads nothing for hours, but also asks for nothing.
const maxBacklog = 32 << 20

// ErrNotReading means that the peer left too much output unread.
var ErrNotReading = errors.New("the client has stopped reading: over 32 MiB of messages wait for it")

// An outbox writes frames on a goroutine of its own, so that reading goes on,
// and the end of the input is seen, while a write is stuck.
type outbox struct {
	failed  func(error)
	flushed chan struct{}

	mu      sync.Mutex
	filled  sync.Cond
	backlog []byte
	closed  bool
}

func newOutbox(out io.Writer, failed func(error)) *outbox {
	o := &outbox{failed: failed, flushed: make(chan struct{})}
	o.filled.L = &o.mu
	go o.drain(out)
	return o
}

func (o *outbox) add(body []byte) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	switch {
	case o.closed:
		return io.ErrClosedPipe
	case len(o.backlog) > maxBacklog:
		o.failed(ErrNotReading)
		return ErrNotReading
	}
	o.backlog = appendFrame(o.backlog, body)
	o.filled.Signal()
	return nil
}

func (o *outbox) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.closed = true
	o.filled.Signal()
}

func (o *outbox) drain(out io.Writer) {
	defer close(o.flushed)
	for frames := o.take(); frames != nil; frames = o.take() {
		if _, err := out.Write(frames); err != nil {
			o.close()
			o.failed(err)
			return
		}
	}
}

// take waits for frames, and returns nil once there will be no more.
func (o *outbox) take() []byte {
	o.mu.Lock()
	defer o.mu.Unlock()
	for o.backlog == nil && !o.closed {
		o.filled.Wait()
	}
	frames := o.backlog
	o.backlog = nil
	return frames
}
