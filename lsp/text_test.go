package lsp

import (
	"strings"
	"testing"
)

func FuzzFileText(f *testing.F) {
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
		got, err := decode[fileText]([]byte(quoted))
		expected, plainErr := decode[string]([]byte(quoted))
		if (err == nil) != (plainErr == nil) {
			t.Fatalf("%s gave the error %v, and as a plain string %v", quoted, err, plainErr)
		}
		if err == nil && string(*got) != *expected {
			t.Errorf("%s gave %q, want %q", quoted, *got, *expected)
		}
	})
}
