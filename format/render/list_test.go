package render

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestAListIsIndentedAsTheLibraryDoes(t *testing.T) {
	const object = `{"a":[],"b":{},"c":[[1,2],{"d":"\\\"{,:[\\"}],"e":null}`
	for _, objects := range [][]string{nil, {object}, {object, "{}"}} {
		var raw []json.RawMessage
		for _, text := range objects {
			raw = append(raw, []byte(text))
		}
		var want bytes.Buffer
		compact := `{"apiVersion":"v1","kind":"List","items":[` + strings.Join(objects, ",") + "]}\n"
		if err := json.Indent(&want, []byte(compact), "", "  "); err != nil {
			t.Fatal(err)
		}
		if got, err := listOf(raw); got != want.String() {
			t.Errorf("got %s, %v", got, err)
		}
	}
}

func TestAListCountsItsIndentation(t *testing.T) {
	deep := json.RawMessage(strings.Repeat("[", 1000) + strings.Repeat("]", 1000))
	if _, err := listOf(slices.Repeat([]json.RawMessage{deep}, 40)); !errors.Is(err, errTooLarge) {
		t.Errorf("got %v", err)
	}
}
