package helm

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kyaml/kyaml/analysis/syntax"
)

func last(text string) *Statement {
	statements := Read(syntax.Parse(text, syntax.Helm)).Statements
	return statements[len(statements)-1]
}

func TestPathOf(t *testing.T) {
	const unknown = "unknown"
	for text, want := range map[string]string{
		`{{ . }}`:                                                         ".",
		`{{ .Values.a.b }}`:                                               ".Values.a.b",
		`{{ ((.Values.a).b).c }}`:                                         ".Values.a.b.c",
		`{{ .Values.a | default 1 }}`:                                     ".Values.a",
		`{{ .Values.a | upper }}`:                                         unknown,
		`{{ .Files.Get "a" }}`:                                            unknown,
		`{{ index .Values "a-b" 0 "c" }}`:                                 ".Values.a-b[].c",
		`{{ dig "a" "b" 1 .Values.c }}`:                                   ".Values.c.a.b",
		`{{ with .Values.a }}{{ $ := . }}{{ $.b }}`:                       ".Values.a.b",
		`{{ with .Values.a }}{{ with .b }}{{ .c }}`:                       ".Values.a.b.c",
		`{{ with .Values.a }}{{ $.Values.c }}`:                            ".Values.c",
		`{{ with .Values.a }}{{ end }}{{ .Values.c }}`:                    ".Values.c",
		`{{ with .Values.a }}{{ else with .Values.b }}{{ .c }}`:           ".Values.b.c",
		`{{ if .Values.a }}{{ .Values.c }}`:                               ".Values.c",
		`{{ range $k, $v := .Values.a }}{{ $v.c }}`:                       ".Values.a[].c",
		`{{ range $k, $v := .Values.a }}{{ $k }}`:                         unknown,
		`{{ range until 3 }}{{ .c }}`:                                     unknown,
		`{{ if $a := .Values.a }}{{ else }}{{ $a.c }}`:                    ".Values.a.c",
		`{{ if true }}{{ $a := .Values.a }}{{ else }}{{ $a.c }}`:          unknown,
		`{{ $a := .Values.a }}{{ if true }}{{ $a = 1 }}{{ end }}{{ $a }}`: unknown,
		`{{ define "x" }}{{ .c }}`:                                        unknown,
		`{{ define "x" }}{{ .context.Values.c }}`:                         ".Values.c",
		"{{ with .Values.a }}\n---\n{{ .c }}":                             ".Values.a.c",
	} {
		s, got := last(text), unknown
		if path := s.PathOf(s.Expr); path != nil {
			got = path.String()
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

// BenchmarkRead shows that reading is linear, however an action or its blocks nest.
func BenchmarkRead(b *testing.B) {
	for _, unit := range []string{"{{ with .a }}\n", "{{ $a := $b }}", "{{ end }}\n", "a: {{ .Values.a | quote }}\n", "{{ ((((((((a }}\n"} {
		for _, count := range []int{10_000, 100_000} {
			b.Run(fmt.Sprint(strings.TrimSpace(unit), "/", count), func(b *testing.B) {
				for text := strings.Repeat(unit, count); b.Loop(); {
					Read(syntax.Parse(text, syntax.Helm))
				}
			})
		}
	}
}
