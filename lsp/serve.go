// Package lsp serves the Language Server Protocol. It is an adapter: it keeps
// the open buffers and translates between the protocol and the byte offsets of
// packages analysis, lint and format, and knows no rule of YAML itself.
package lsp

import (
	"context"
	"errors"
	"io"

	"go.uber.org/zap"
)

// Options configure [Serve].
type Options struct {
	// Version is reported to the client.
	Version string
	// Logger must not write to the protocol's output. Nil logs nothing.
	Logger *zap.Logger
}

// ErrNoShutdown means that the client sent exit without shutdown, for which the
// protocol asks for exit code 1.
var ErrNoShutdown = errors.New("the client sent exit without shutdown")

// Serve answers one client until it sends exit, closes in, stops reading out or
// dies, or until ctx ends. It may leave a goroutine blocked on in or out, so the
// caller should end the process or close them afterwards.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	return errors.ErrUnsupported
}
