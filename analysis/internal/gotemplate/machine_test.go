package gotemplate

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"text/template"
	"time"

	"github.com/Masterminds/sprig/v3"

	"github.com/kyaml/kyaml/analysis/syntax"
)

func sampleValues(t *testing.T) (values map[string]any) {
	const text = `{"name": "shop", "port": 80, "ratio": 0.5, "on": true, "off": false, "none": null, "empty": "", "map": {},
		"list": ["a", null, {"k": "v"}], "image": {"tag": "v1", "pull": {"policy": "Always"}}, "text": "x: {{ .Values.name }}\ny: 2"}`
	if err := json.Unmarshal([]byte(text), &values); err != nil {
		t.Fatal(err)
	}
	return values
}

func run(ctx context.Context, text string, values map[string]any) (Value, []Fault) {
	f := Parse("in.yaml", text)
	if len(f.Faults) > 0 {
		return Value{Data: ""}, f.Faults
	}
	m := NewMachine(ctx)
	m.Templates = Set{}
	m.Templates.Add("in.yaml", f)
	m.Start(time.Hour)
	return m.Run("in.yaml", Dict(Value{Data: "Values"}, Values(values, &Place{})))
}

// TestAgreesWithGo has text/template judge each operand in each place where one can stand.
func TestAgreesWithGo(t *testing.T) {
	operands := strings.Fields(`.Values.name .Values.port .Values.on .Values.off .Values.none .Values.absent .Values.empty .Values.map
		.Values.list .Values.image (.Values.absent) .Values.absent.x (.Values.absent).x .Values.name.x 0 2 1.5 1e2 0x1F 'a' "shop" true nil $`)
	var texts []string
	for _, a := range operands {
		for form := range strings.SplitSeq(`{{ @ }}|{{ if @ }}y{{ else }}n{{ end }}|{{ with @ }}{{ . }}{{ end }}|{{ range @ }}{{ . }},{{ else }}none{{ end }}|`+
			`{{ range $i, $v := @ }}{{ $i }}{{ $v.k }}{{ end }}|{{ $x := @ }}{{ $x.tag }}|{{ len @ }}|{{ not @ }}|{{ upper @ }}|{{ @ ¦ upper }}|{{ @ ¦ quote }}|`+
			`{{ hasKey @ "tag" }}|{{ @ ¦ keys ¦ len }}|{{ indent @ "x" }}|{{ default "d" @ }}|{{ first @ }}|{{ get @ "tag" }}|{{ ternary 1 2 @ }}|{{ @ 1 }}|`+
			`{{ dig "pull" "policy" "d" (deepCopy @) }}|{{ merge (dict "tag" 1) @ }}|{{ define "t" }}{{ .tag }}{{ end }}{{ template "t" @ }}|{{ toJson @ }}|{{ round 1.55 @ }}`, "|") {
			texts = append(texts, strings.NewReplacer("@", a, "¦", "|").Replace(form))
		}
		texts = append(texts, `{{ define "t" }}{{ .tag.x }}{{ end }}{{ include "t" `+a+` }}`)
		for _, b := range operands {
			for function := range strings.FieldsSeq("eq ne lt ge and or index") {
				texts = append(texts, fmt.Sprintf("{{ %s %s %s }}", function, a, b))
			}
		}
	}
	texts = append(texts,
		`{{ range until 5 }}{{ if eq . 1 }}{{ continue }}{{ else if eq . 3 }}{{ break }}{{ end }}{{ . }}{{ end }}`,
		`{{ $x := 1 }}{{ if true }}{{ $x = 2 }}{{ $x := 3 }}{{ $x }}{{ end }}{{ $x }}`,
		`{{ $k := 0 }}{{ $v := 0 }}{{ range $k, $v = .Values.image }}{{ end }}{{ $k }}{{ $v }}`,
		`{{ with .Values.map }}a{{ else with .Values.name }}{{ . }}{{ end }}`,
		`{{ block "b" .Values }}{{ .name }}{{ end }} {{- " x" -}} {{ (semver "1.2.3").Minor }} {{ (split "." "a.b")._1 }}`,
		`{{ $d := dict }}{{ $_ := set $d "a" 1 }}{{ $d }}{{ fail "no" }}`, `{{ template "absent" }}`, `{{ printf "%05d" }}{{ trunc 1 }}`)
	functions := sprig.TxtFuncMap()
	for _, text := range texts {
		var printed strings.Builder
		set := template.New("").Option("missingkey=zero").Funcs(functions)
		parsed, err := set.Funcs(template.FuncMap{"include": func(name string, dot any) (string, error) {
			var included strings.Builder
			err := set.ExecuteTemplate(&included, name, dot)
			return included.String(), err
		}}).Parse(text)
		if err == nil {
			err = parsed.Execute(&printed, map[string]any{"Values": sampleValues(t)})
		}
		got, faults := run(t.Context(), text, sampleValues(t))
		failed := slices.ContainsFunc(faults, func(f Fault) bool { return f.Kind < JoinedLines })
		if want := strings.ReplaceAll(printed.String(), noValue, ""); failed != (err != nil) || !failed && got.Data != want {
			t.Errorf("%s gives %q and fails: %v; Go gives %q and %v", text, got.Data, failed, want, err)
		}
	}
}

func TestTrace(t *testing.T) {
	const helpers = `{{ define "inner" }}deep: {{ .value }}{{ end }}{{ define "outer" }}own: text
{{ include "inner" (dict "value" .Values.image.tag) }}{{ end }}`
	for _, c := range []struct{ template, printed, want string }{
		{"a: {{ .Values.absent }}written", "written", "text written"},
		{"a: {{ .Values.name | quote }}", `"shop"`, "value name"},
		{"a: {{ .Values.empty | default .Values.port }}", "80", "value port"},
		{`a:{{ include "outer" . | nindent 4 }}`, "own", "text own"},
		{`a:{{ include "outer" . | nindent 4 | trim | indent 2 }}`, "v1", "value image.tag"},
		{"a:{{ toYaml .Values.image | nindent 2 }}", "Always", "value image.pull.policy"},
		{"a:{{ toYaml .Values.image | nindent 2 }}", "policy", "key image.pull.policy"},
		{`{{ merge (dict "z" 1) .Values.image | toJson }}`, `"v1"`, "value image.tag"},
		{`{{ range concat (list 1) .Values.list }}{{ toYaml . }}{{ end }}`, "k", "key list[2].k"},
		{"{{ tpl .Values.text . | indent 2 }}", "y", "value text"},
		{`a: {{ printf "%s:%s" .Values.name .Values.image.tag }}`, "v1", "value image.tag"},
		{`a: {{ printf "%s:%s" .Values.name .Values.image.tag }}`, "shop:v1", "action {{ printf"},
	} {
		text, faults := run(t.Context(), helpers+c.template, sampleValues(t))
		at := strings.LastIndex(text.Data.(string), c.printed)
		if len(faults) > 0 || at < 0 {
			t.Fatalf("%s gives %q and %v", c.template, text.Data, faults)
		}
		o, got := text.Trace(syntax.Span{Start: at, End: at + len(c.printed)}), ""
		switch {
		case o.IsKey:
			got = "key " + o.Value.Place.String()
		case o.Value.Place != nil:
			got = "value " + o.Value.Place.String()
		case o.Literal.File != nil:
			got = "text " + o.Literal.File.Text[o.Literal.Offset:][:o.Copied]
		default:
			got = "action " + o.Actions[0].Action().In(helpers + c.template)[:len("{{ printf")]
		}
		if got != c.want {
			t.Errorf("in %s, %s comes from %s, want %s", c.template, c.printed, got, c.want)
		}
	}
}

func TestAPlainMapMayReplaceValues(t *testing.T) {
	const dig = `{{ dig "name" "" .Values }}`
	if _, faults := run(t.Context(), dig, sampleValues(t)); len(faults) != 1 {
		t.Errorf("%d faults, but Helm's dig refuses .Values itself", len(faults))
	}
	text, faults := run(t.Context(), `{{ $_ := set . "Values" (dict "name" "other") }}`+dig, sampleValues(t))
	if len(faults) > 0 || text.Data != "other" {
		t.Errorf("got %q and %d faults", text.Data, len(faults))
	}
}

func TestLimits(t *testing.T) {
	const doubling = `{{ $x := list 1 }}{{ range until 60 }}{{ $x = list $x $x }}{{ end }}`
	for name, text := range map[string]string{
		"include":  `{{ define "t" }}{{ include "t" . }}{{ include "t" . }}{{ end }}{{ include "t" . }}`,
		"template": `{{ define "t" }}{{ template "t" . }}{{ end }}{{ template "t" . }}`,
		"tpl":      `{{ $_ := set . "t" "{{ tpl .t . }}" }}{{ tpl .t . }}`,
		"until":    `{{ range until 1000000000 }}{{ end }}`,
		"step":     `{{ untilStep 0 9223372036854775807 4611686018427387904 }}`,
		"seq":      `{{ seq 1000000000 }}`,
		"range":    `{{ range 1000000000000 }}{{ end }}`,
		"repeat":   `{{ repeat 1000000000 "abc" }}`,
		"indent":   `{{ indent 1000000000 "a" }}`,
		"random":   `{{ randAlphaNum 2000000000 }}`,
		"replace":  `{{ $x := repeat 100000 "a" }}{{ replace "a" $x $x }}`,
		"regexp":   `{{ $x := repeat 100000 "a" }}{{ regexReplaceAll "a" $x $x }}`,
		"printf":   `{{ printf (repeat 5000 "%999999[1]d") 1 }}`,
		"growth":   `{{ $x := "a" }}{{ range until 60 }}{{ $x = printf "%s%s" $x $x }}{{ end }}`,
		"output":   `{{ $x := repeat 1000000 "a" }}{{ range until 1000 }}{{ $x }}{{ end }}`,
		"lines":    `{{ repeat 9000000 "- a\n" }}`,
		"sharing":  doubling + `{{ toYaml $x }}`,
		"printing": doubling + `{{ $x }}`,
		"cycle":    `{{ $d := dict }}{{ $_ := set $d "d" $d }}{{ deepCopy $d }}`,
		"merge":    `{{ $d := dict }}{{ $_ := set $d "d" $d }}{{ merge $d $d }}`,
		"key":      `{{ $d := dict }}{{ $_ := set $d "d" $d }}{{ dict $d 1 }}`,
		"uniq":     `{{ until 100000 | uniq }}`,
		"actions":  strings.Repeat("{{if 1}}", maxActions+1),
	} {
		t.Run(name, func(t *testing.T) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, faults := run(t.Context(), text, nil)
			runtime.ReadMemStats(&after)
			if len(faults) != 1 || faults[0].Kind != PastLimit {
				t.Fatalf("%d faults, want one of a limit", len(faults))
			}
			// Buffers that grow are made several times over.
			if made := after.TotalAlloc - before.TotalAlloc; made > 8*maxBytes {
				t.Errorf("%d MiB were allocated", made>>20)
			}
		})
	}
}

func TestCancelStopsWithoutAFault(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if text, faults := run(ctx, `{{ range 1000000 }}x{{ end }}`, nil); len(faults) > 0 || len(text.Data.(string)) > 1000 {
		t.Errorf("%d faults and %d bytes", len(faults), len(text.Data.(string)))
	}
}

func TestNothingOutsideIsRead(t *testing.T) {
	for _, text := range []string{`{{ env "HOME" }}`, `{{ expandenv "$HOME" }}`, `{{ tpl "{{ env \"HOME\" }}" . }}`} {
		if _, faults := run(t.Context(), text, nil); len(faults) != 1 || faults[0].Kind != UnknownFunction {
			t.Errorf("%s is not refused", text)
		}
	}
	if text, _ := run(t.Context(), `{{ getHostByName "localhost" }}{{ lookup "v1" "Pod" "" "" }}`, nil); text.Data != "map[]" {
		t.Errorf("got %q", text.Data)
	}
}

func TestUndoRestoresValues(t *testing.T) {
	values := sampleValues(t)
	m := NewMachine(t.Context())
	m.Templates = Set{}
	m.Templates.Add("in", Parse("", `{{ $_ := set .Values "name" 1 }}{{ $_ := mergeOverwrite .Values.image (dict "pull" (dict "policy" 2)) }}{{ .Values.image.pull }}`))
	m.Start(time.Hour)
	text, _ := m.Run("in", Dict(Value{Data: "Values"}, Values(values, &Place{})))
	if m.Undo(); text.Data != "map[policy:2]" || fmt.Sprint(values) != fmt.Sprint(sampleValues(t)) {
		t.Errorf("printed %q and left %v", text.Data, values)
	}
}
