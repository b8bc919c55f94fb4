package transport

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

func FuzzText(f *testing.F) {
	for _, seed := range []string{
		`""`, `"a: b\n\t\"\\\/\b\f\r"`, `"\\u0041\\n"`, `"\u00e9\ud83c\udf50é\u0000"`,
		`"\ud83c \udf50\ud83c\n\ud83c\ud83c\udf50"`, "\"a\xff\xf0\x9f\\n\"", `"\u12"`, `"\x"`, `"a\"`, "\"\n\"", `7`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, quoted string) {
		if strings.TrimSpace(quoted) == "null" {
			t.Skip("a plain string takes null")
		}
		var got Text
		var expected string
		err := json.Unmarshal([]byte(quoted), &got, jsontext.AllowInvalidUTF8(true))
		plainErr := json.Unmarshal([]byte(quoted), &expected, jsontext.AllowInvalidUTF8(true))
		if (err == nil) != (plainErr == nil) {
			t.Fatalf("%s gave the error %v, and as a plain string %v", quoted, err, plainErr)
		}
		if err == nil && string(got) != expected {
			t.Errorf("%s gave %q, want %q", quoted, got, expected)
		}
	})
}
