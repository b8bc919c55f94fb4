package disk

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
	"unsafe"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// A Source is a file's text with the form that it was stored in. Its errors
// name the cause and leave the path to the caller.
type Source struct {
	// Text is UTF-8 if the file is valid. A UTF-8 byte order mark stays in it.
	Text string

	path     string // empty for a stream
	stored   string
	encoding encoding
}

// ReadSource reads a file in UTF-8 or UTF-16.
func ReadSource(path string) (*Source, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, Plainly("cannot be read", err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, Plainly("cannot be read", err)
	}
	source, err := readSource(file, info.Size())
	if err == nil && info.Mode().IsRegular() {
		source.path = path
	}
	return source, err
}

// ReadStream is like [ReadSource] for standard input.
func ReadStream(in io.Reader) (*Source, error) { return readSource(in, 0) }

func readSource(in io.Reader, size int64) (*Source, error) {
	if size > syntax.MaxFileSize {
		return nil, errTooLarge()
	}
	buffer := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := buffer.ReadFrom(io.LimitReader(in, syntax.MaxFileSize+1)); err != nil {
		return nil, Plainly("cannot be read", err)
	}
	// Nothing writes to the buffer again, so the text may share its memory.
	stored := unsafe.String(unsafe.SliceData(buffer.Bytes()), buffer.Len())
	if len(stored) > syntax.MaxFileSize {
		return nil, errTooLarge()
	}
	text, form, err := decodeText(stored)
	if err != nil {
		return nil, err
	}
	return &Source{Text: text, stored: stored, encoding: form}, nil
}

func errTooLarge() error {
	return fmt.Errorf("is larger than the limit of %d MiB; split it into smaller files", syntax.MaxFileSize>>20)
}

// Encode returns text in the source's encoding.
func (s *Source) Encode(text string) string { return s.encoding.encode(text) }

// Plainly drops the system call and the path from an error.
func Plainly(what string, err error) error {
	if errors.Is(err, syscall.ELOOP) {
		return fmt.Errorf("%s: its symbolic links form a loop", what)
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	} else if failure, ok := errors.AsType[*os.LinkError](err); ok {
		err = failure.Err
	}
	return fmt.Errorf("%s: %w", what, err)
}
