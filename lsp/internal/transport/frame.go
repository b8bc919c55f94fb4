package transport

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strconv"

	"go.lsp.dev/jsonrpc2"
)

const (
	// readBufferSize is what a pipe holds.
	readBufferSize = 64 << 10
	// maxBody leaves room for the largest file that is analysed, and its escapes.
	maxBody = 256 << 20
	// trustedLength is how much is allocated on the word of a header alone.
	trustedLength = 16 << 20

	lengthHeader = "Content-Length:"
)

var errBadLength = jsonrpc2.NewError(jsonrpc2.ParseError, "Content-Length is not a number of bytes up to 256 MiB")

type frameReader struct{ in *bufio.Reader }

// next returns the body of the next frame. After errBadLength it can be called again.
func (r frameReader) next() ([]byte, error) {
	length, err := r.header()
	if err != nil {
		return nil, err
	}
	var body []byte
	for len(body) < length {
		more := min(length-len(body), max(len(body), trustedLength))
		body = slices.Grow(body, more)
		if _, err := io.ReadFull(r.in, body[len(body):len(body)+more]); err != nil {
			return nil, io.EOF
		}
		body = body[:len(body)+more]
	}
	return body, nil
}

// header reads up to the blank line that follows a length. Whatever precedes
// the length is skipped, even on its line: there lies the rest of a body whose
// own length was wrong.
func (r frameReader) header() (length int, err error) {
	for length = -1; ; {
		line, err := r.lineTail()
		if err != nil {
			return 0, err
		}
		line = bytes.TrimSpace(line)
		if len(line) == 0 && length >= 0 {
			return length, nil
		}
		value := bytes.LastIndexByte(line, ':') + 1
		if !bytes.EqualFold(line[max(value-len(lengthHeader), 0):value], []byte(lengthHeader)) {
			continue
		}
		length, err = strconv.Atoi(string(bytes.TrimSpace(line[value:])))
		if err != nil || length < 0 || length > maxBody {
			return 0, errBadLength
		}
	}
}

// lineTail reads a line of any length and returns enough of its end to hold a header.
func (r frameReader) lineTail() ([]byte, error) {
	const kept = 64
	var tail []byte
	for {
		part, err := r.in.ReadSlice('\n')
		if !errors.Is(err, bufio.ErrBufferFull) {
			if tail != nil {
				part = append(tail, part...)
			}
			return part, err
		}
		tail = append(tail[:0], part[len(part)-kept:]...)
	}
}

func appendFrame(out, body []byte) []byte {
	out = append(out, lengthHeader+" "...)
	out = strconv.AppendInt(out, int64(len(body)), 10)
	out = append(out, "\r\n\r\n"...)
	return append(out, body...)
}
