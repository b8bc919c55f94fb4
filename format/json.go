package format

import (
	"errors"

	"github.com/kyaml/kyaml/analysis/decode"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// JSON returns what the reader gets from a node, as compact JSON in the order of
// the text, with aliases and merges resolved. The error is a [*Refusal] whose
// span counts from the start of the node's document.
func JSON(node syntax.Node, reader scalar.Reader) ([]byte, error) {
	data, err := decode.Decoder{Reader: reader}.JSON(node)
	if failure, ok := errors.AsType[*decode.Error](err); ok {
		err = (*Refusal)(failure)
	}
	return data, err
}
