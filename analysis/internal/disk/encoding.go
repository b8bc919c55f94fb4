package disk

import (
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// ByteOrderMark may start a text.
const ByteOrderMark = "\ufeff"

// An encoding is UTF-8 when it is zero, and else a form of UTF-16.
type encoding struct {
	order interface {
		binary.ByteOrder
		binary.AppendByteOrder
	}
	marked bool
}

// decodeText tells encodings apart as YAML does: by the byte order mark, or by
// the zero bytes of the first characters. Invalid UTF-8 is left to the parser,
// which says where it is.
func decodeText(stored string) (string, encoding, error) {
	var zeros [4]bool
	for i := range min(len(stored), len(zeros)) {
		zeros[i] = stored[i] == 0
	}
	var form encoding
	switch {
	case strings.HasPrefix(stored, "\xff\xfe\x00\x00"), strings.HasPrefix(stored, "\x00\x00\xfe\xff"),
		zeros == [4]bool{true, true, true, false}, zeros == [4]bool{false, true, true, true}:
		return "", form, errors.New("is in UTF-32, which Kubernetes cannot read; save it as UTF-8")
	case strings.HasPrefix(stored, "\xff\xfe"):
		form = encoding{binary.LittleEndian, true}
	case strings.HasPrefix(stored, "\xfe\xff"):
		form = encoding{binary.BigEndian, true}
	case zeros == [4]bool{false, true, false, true}:
		form.order = binary.LittleEndian
	case zeros == [4]bool{true, false, true, false}:
		form.order = binary.BigEndian
	default:
		return stored, form, nil
	}
	if form.marked {
		stored = stored[2:]
	}
	text, err := form.decodeUTF16([]byte(stored))
	return text, form, err
}

// decodeUTF16 refuses what a lenient decoder would replace, and so lose on saving.
func (e encoding) decodeUTF16(data []byte) (string, error) {
	var text strings.Builder
	text.Grow(len(data) / 2)
	for ; len(data) >= 2; data = data[2:] {
		r := rune(e.order.Uint16(data))
		if utf16.IsSurrogate(r) {
			if len(data) < 4 {
				break
			}
			if r = utf16.DecodeRune(r, rune(e.order.Uint16(data[2:]))); r == utf8.RuneError {
				break
			}
			data = data[2:]
		}
		text.WriteRune(r)
	}
	if len(data) > 0 {
		return "", fmt.Errorf("is not valid UTF-16: line %d holds half a character", strings.Count(text.String(), "\n")+1)
	}
	return text.String(), nil
}

func (e encoding) encode(text string) string {
	if e.order == nil {
		return text
	}
	if e.marked {
		text = ByteOrderMark + text
	}
	data := make([]byte, 0, 2*len(text))
	var units [2]uint16
	for _, r := range text {
		for _, unit := range utf16.AppendRune(units[:0], r) {
			data = e.order.AppendUint16(data, unit)
		}
	}
	return string(data)
}
