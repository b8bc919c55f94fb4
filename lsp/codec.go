package lsp

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// codec lets a connection carry the protocol's union types.
type codec struct{}

func (codec) Marshal(value any) ([]byte, error) {
	if encoded, ok := value.(jsonrpc2.RawMessage); ok {
		return encoded, nil
	}
	return protocol.Marshal(value)
}

func (codec) Unmarshal(data []byte, value any) error { return protocol.Unmarshal(data, value) }

// decode reads a message's parameters.
//
// Some messages have types of our own, as the library's would respell a URI,
// which replies must not, or take an edit with a bad range for a whole new text.
func decode[P any](data []byte) (*P, error) {
	params := new(P)
	if err := protocol.Unmarshal(data, params); err != nil {
		return nil, invalidParams("%v", err)
	}
	return params, nil
}

func invalidParams(format string, args ...any) error {
	return jsonrpc2.Errorf(jsonrpc2.InvalidParams, format, args...)
}

// toAny encodes a value for a field of any type. Ours always can be.
func toAny(value any) protocol.LSPAny {
	encoded, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		panic(err)
	}
	return encoded
}

// optional returns nil for the zero value, which is then left out of a message.
func optional[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}
