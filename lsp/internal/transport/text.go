package transport

import (
	"bytes"
	"errors"
	"unicode/utf8"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"
)

// Text is a JSON string that may hold megabytes. It is decoded a line at a time and in
// place, so it takes over the bytes of its message, which nothing may read or change again.
type Text string

var shortEscapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (t *Text) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	quoted, err := decoder.ReadValue() // This checks the form of each escape.
	if err != nil {
		return err
	}
	if quoted.Kind() != '"' {
		return errors.New("the text is not a string")
	}
	if !utf8.Valid(quoted) {
		*t = Text(unquoteLeniently(quoted))
		return nil
	}
	text := quoted[:0] // no escape is shorter than its character
	for rest := quoted[1 : len(quoted)-1]; len(rest) > 0; {
		at := bytes.IndexByte(rest, '\\')
		if at < 0 {
			text = append(text, rest...)
			break
		}
		text = append(text, rest[:at]...)
		if c := shortEscapes[rest[at+1]]; c != 0 {
			text = append(text, c)
			rest = rest[at+2:]
			continue
		}
		// A run is taken whole, so that no surrogate pair is split.
		end := at
		for bytes.HasPrefix(rest[end:], []byte(`\u`)) {
			end += len(`\u0000`)
		}
		text = append(text, unquoteLeniently(append(append([]byte{'"'}, rest[at:end]...), '"'))...)
		rest = rest[end:]
	}
	*t = Text(unsafe.String(unsafe.SliceData(text), len(text)))
	return nil
}

// unquoteLeniently gives U+FFFD for invalid UTF-8 and for a lone surrogate,
// which keeps the columns of the rest of the line.
func unquoteLeniently(quoted []byte) []byte {
	text, _ := jsontext.AppendUnquote(nil, quoted)
	return text
}
