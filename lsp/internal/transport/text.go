package transport

import (
	"bytes"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// Text is a JSON string that may hold megabytes. It is decoded a line at a
// time into its final place, where a plain string goes a byte at a time and is
// then copied.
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
	var text strings.Builder
	text.Grow(len(quoted))
	for rest := quoted[1 : len(quoted)-1]; len(rest) > 0; {
		at := bytes.IndexByte(rest, '\\')
		if at < 0 {
			text.Write(rest)
			break
		}
		text.Write(rest[:at])
		if c := shortEscapes[rest[at+1]]; c != 0 {
			text.WriteByte(c)
			rest = rest[at+2:]
			continue
		}
		// A run is taken whole, so that no surrogate pair is split.
		end := at
		for bytes.HasPrefix(rest[end:], []byte(`\u`)) {
			end += len(`\u0000`)
		}
		text.Write(unquoteLeniently(append(append([]byte{'"'}, rest[at:end]...), '"')))
		rest = rest[end:]
	}
	*t = Text(text.String())
	return nil
}

// unquoteLeniently gives U+FFFD for invalid UTF-8 and for a lone surrogate,
// which keeps the columns of the rest of the line.
func unquoteLeniently(quoted []byte) []byte {
	text, _ := jsontext.AppendUnquote(nil, quoted)
	return text
}
