package decode

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	goyaml "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"

	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

func rootOf(text string) syntax.Node { return syntax.Parse(text, syntax.YAML).Document(0).Root() }

func TestWhichEntryWins(t *testing.T) {
	for _, c := range []struct{ text, kubernetes, others string }{
		{`{<<: {a: 1}, a: 2}`, `{"a":2}`, `{"a":2}`},
		{`{a: 2, b: 3, <<: {a: 1}}`, `{"a":1,"b":3}`, `{"a":2,"b":3}`},
		{`{<<: [{a: 1}, {b: 2, a: 2}]}`, `{"a":1,"b":2}`, `{"a":1,"b":2}`},
		{`{<<: {a: 1, <<: {a: 2}}}`, `{"a":2}`, `{"a":1}`},
		{`{<<: {a: 1}, <<: {a: 2}}`, `{"a":2}`, `{"a":2}`}, // as PyYAML; go-yaml v3 refuses it
		{`{"<<": {a: 1}}`, `{"<<":{"a":1}}`, `{"<<":{"a":1}}`},
	} {
		for _, reader := range scalar.Readers() {
			want := c.others
			if reader == scalar.Kubernetes {
				want = c.kubernetes
			}
			if got, err := (Decoder{Reader: reader}).JSON(rootOf(c.text)); string(got) != want {
				t.Errorf("%s gets %s %v from %s, want %s", reader, got, err, c.text, want)
			}
		}
	}
}

// randomMerges gives each value a number of its own, so that the winner shows.
func randomMerges(random *rand.Rand, mostMerges int) string {
	text := ""
	for i := range 5 {
		var entries []string
		for _, key := range random.Perm(4)[:random.IntN(4)] {
			entries = append(entries, fmt.Sprintf("k%d: %d", key, 10*i+key))
		}
		for range min(i, random.IntN(mostMerges+1)) {
			sources := fmt.Sprint("*m", random.IntN(i))
			if random.IntN(2) == 0 {
				sources = fmt.Sprintf("[%s, *m%d, {k0: inline}]", sources, random.IntN(i))
			}
			entries = append(entries, "<<: "+sources)
		}
		random.Shuffle(len(entries), func(a, b int) { entries[a], entries[b] = entries[b], entries[a] })
		text += fmt.Sprintf("m%[1]d: &m%[1]d {%s}\n", i, strings.Join(entries, ", "))
	}
	return text
}

func TestAgreesWithTheRealReaders(t *testing.T) {
	viaGoYAML := func(text []byte) ([]byte, error) {
		var value any
		if err := goyaml.Unmarshal(text, &value); err != nil {
			return nil, err
		}
		return json.Marshal(value)
	}
	for _, c := range []struct {
		reader     scalar.Reader
		real       func([]byte) ([]byte, error)
		mostMerges int
	}{{scalar.Kubernetes, yaml.YAMLToJSON, 2}, {scalar.GoYAML3, viaGoYAML, 1}} {
		texts := []string{`[NO, 0755, 1.20, ~, "1", !!str 1, !!int "1", !!binary aGk=, !own 1, {on: 1}, &a x, {*a : *a}]`}
		random := rand.New(rand.NewPCG(1, 2))
		for range 500 {
			texts = append(texts, randomMerges(random, c.mostMerges))
		}
		for _, text := range texts {
			var want, viaJSON any
			decoder := Decoder{Reader: c.reader}
			theirs, realErr := c.real([]byte(text))
			ours, jsonErr := decoder.JSON(rootOf(text))
			value, valueErr := decoder.Value(rootOf(text))
			err := errors.Join(realErr, jsonErr, valueErr, json.Unmarshal(theirs, &want), json.Unmarshal(ours, &viaJSON))
			if err != nil || !reflect.DeepEqual(value, want) || !reflect.DeepEqual(viaJSON, want) {
				t.Fatalf("%s, from\n%s\nwant %s\ngot  %s and %v: %v", c.reader, text, theirs, ours, value, err)
			}
		}
	}
}

func TestAnEntryKeepsItsPlace(t *testing.T) {
	const text = "base: &base {size: 1}\nown: {size: 2, <<: *base}\n"
	for reader, want := range map[scalar.Reader]int{scalar.Kubernetes: strings.Index(text, "1"), scalar.GoYAML3: strings.Index(text, "2")} {
		if entries := (Decoder{Reader: reader}).Entries(rootOf(text).Get("own")); len(entries) != 1 || entries[0].Value.Span().Start != want {
			t.Errorf("%s: got %v, want one value at %d", reader, entries, want)
		}
	}
}

func TestLenient(t *testing.T) {
	root := syntax.Parse("y: 1\non: 2\nname: {{ .Values.name }}\n<<: [{a: b}, text]\n", syntax.Helm).Document(0).Root()
	if got, err := (Decoder{Lenient: true}).Value(root); !reflect.DeepEqual(got, map[string]any{"y": 1.0, "on": 2.0, "a": "b"}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestAliasesWithNoEnd(t *testing.T) {
	doubling := "m0: &m0 {a: 1}\n"
	for i := range 100 {
		doubling += fmt.Sprintf("m%[2]d: &m%[2]d {<<: [*m%[1]d, *m%[1]d]}\n", i, i+1)
	}
	if entries := (Decoder{}).Entries(rootOf(doubling).Get("m100")); len(entries) != 1 {
		t.Errorf("got %d entries", len(entries))
	}
	for text, want := range map[string]string{doubling: "1,000,000 nodes", "&a [*a]": "its own anchor", "[*a]": "no anchor"} {
		if _, err := (Decoder{}).Value(rootOf(text)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
