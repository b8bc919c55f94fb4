package gotemplate

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// FuzzSourceMap traces each byte that a template prints. A letter that is traced to a template's text must be written there.
func FuzzSourceMap(f *testing.F) {
	const helper = `{{ define "t" }}own: {{ .Values.absent }}text
deep: {{ .Values.image.tag | quote }}{{ end }}`
	for _, seed := range []string{
		`a:{{ include "t" . | nindent 4 | trim | indent 2 }}`,
		`a: {{ tpl .Values.text . | nindent 2 }}{{ template "t" . }}`,
		`{{ range $k, $v := merge (dict "z" 1) .Values.image }}{{ $k }}: {{ toYaml $v | nindent 2 }}{{ end }}`,
		`{{ with .Values.map }}a{{ else }}{{ printf "%s:%s" (include "t" $) .Values.name | trunc 9 }}{{ end }}`,
		`{{ concat (list 1) (append .Values.list 2) | toJson }} {{- ternary (include "t" .) "b" .Values.on | default 1 | toString -}} c`,
	} {
		f.Add(helper + seed)
	}
	f.Fuzz(func(t *testing.T, template string) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		output, faults := run(ctx, template, sampleValues(t))
		for _, fault := range faults {
			if span := fault.Action(); span.Start < 0 || span.Start > span.End || span.End > len(fault.File.Text) {
				t.Fatalf("%q is placed at %v", fault.Message, span)
			}
		}
		text, _ := output.Data.(string)
		for at := range min(len(text), 2000) {
			for _, end := range []int{at + 1, min(at+9, len(text))} {
				checkOrigin(t, output, syntax.Span{Start: at, End: end})
			}
		}
	})
}

func checkOrigin(t *testing.T, output Value, span syntax.Span) {
	printed, o := span.In(output.Data.(string)), output.Trace(span)
	output.GapsIn(span)
	for _, site := range o.Actions {
		if action := site.Action().In(site.File.Text); !strings.HasPrefix(action, "{{") {
			t.Fatalf("%q at %d is traced to the action %q", printed, span.Start, action)
		}
	}
	if o.Literal.File == nil {
		return
	}
	source := o.Literal.File.Text[o.Literal.Offset:][:o.Copied]
	if isLetter := len(printed) == 1 && "a" <= printed && printed <= "z"; isLetter && source != "" && !strings.HasPrefix(source, printed) {
		t.Fatalf("%q at %d is traced to the text %q", printed, span.Start, source)
	}
}
