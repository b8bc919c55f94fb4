package scalar

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	yamlv3 "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"
	"sigs.k8s.io/yaml/kyaml"
)

func ExampleExplain() {
	for _, e := range Explain("0755") {
		fmt.Printf("%s: %s\n", e.Reader, e.Value)
	}
	// Output:
	// Kubernetes: 493
	// go-yaml v3: 493
	// YAML 1.2: 755
	// YAML 1.1: 493
}

func TestAmbiguous(t *testing.T) {
	for _, c := range []struct {
		spellings          string
		ambiguous, changed bool
	}{
		{"NO y off 1.20 1.0 1. 0755 08 09.5 1234e56 1_000 +1 -0 0x1F 0b11 18446744073709551616 .inf 0.12345678901234567890", true, true},
		{"12:30 22:22 1:30.5 2031-03-09 = << 1e-7 1.5e3 -.5 123e4567", true, false},
		{"true True ~ null 0 -1 42 0.25 .5 1.0e+3 1.2.3 80:80 nO _42 100m - . 9223372036854775807", false, false},
	} {
		for _, text := range strings.Fields(c.spellings) {
			if Ambiguous(text) != c.ambiguous || Kubernetes.Changes(text) != c.changed {
				t.Errorf("%s: ambiguous %v, changed %v", text, Ambiguous(text), Kubernetes.Changes(text))
			}
		}
	}
}

func TestReaderNames(t *testing.T) {
	for _, r := range Readers() {
		if got, found := ParseReader(r.Name()); !found || got != r {
			t.Errorf("%s parses as %s", r.Name(), got)
		}
	}
	if _, found := ParseReader("json"); found {
		t.Error("json is no reader")
	}
}

// The table holds what PyYAML 6.0.3 and npm's yaml 2.9.1 gave for each text as a
// map's value. The two Go libraries are asked directly.
func TestRecordedReadings(t *testing.T) {
	table, err := os.ReadFile("testdata/readings.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSuffix(string(table), "\n"), "\n")[1:] {
		cells := strings.Split(line, "\t")
		text := cells[0]
		compareWithLibraries(t, text)
		for i, got := range []Reading{YAML11.Value(text), YAML12.Value(text)} {
			if !matchesCell(got, cells[i+1]) {
				t.Errorf("%q, column %d: got %s %s, want %s", text, i+1, got.Type, got, cells[i+1])
			}
		}
	}
}

func matchesCell(got Reading, cell string) bool {
	switch got.Type {
	case Invalid:
		return cell == "error"
	case Timestamp:
		return cell == `timestamp:"`+got.Text+`"`
	case Float:
		number, found := strings.CutPrefix(cell, "float:")
		return found && floatText(Reading{Float, number}.Number()) == strings.TrimSuffix(got.Text, ".0")
	default:
		return cell == got.String()
	}
}

func TestAgainstTheGoLibraries(t *testing.T) {
	pieces := strings.Fields(`0 0 1 7 8 9 12 007 _ . . - + e E x X o O b B f : 0x 0b 0o y N on Off yes NO true null ~ inf .inf .NaN nan
		t 9223372036854775807 9223372036854775808 18446744073709551615 2031-03-09 2031-1-2 T10:00:00 Z p / é`)
	random := rand.New(rand.NewPCG(1, 2))
	for i := 0; i < 20_000 && !t.Failed(); i++ {
		var text string
		for range 1 + random.IntN(4) {
			text += pieces[random.IntN(len(pieces))]
		}
		compareWithLibraries(t, text)
	}
}

func FuzzScalar(f *testing.F) {
	for _, text := range []string{"NO", "1_0.20e+3", "0b-11", "2031-03-09 10:00:00", "a: b", "\u2028\t\"é", "190:20:30.15"} {
		f.Add(text)
	}
	f.Fuzz(compareWithLibraries)
}

func compareWithLibraries(t *testing.T, text string) {
	Explain(text)
	if !utf8.ValidString(text) || len(text) > 100 {
		return
	}
	spellings := []string{Quote(text), `"` + string(AppendEscaped(nil, text)) + `"`}
	if CanBePlain(text) {
		spellings = append(spellings, text)
	}
	for _, written := range spellings {
		var got map[string]any
		if err := yaml.Unmarshal([]byte(written+": "+written), &got); err != nil || got[text] != text {
			t.Errorf("%q written as %s is read as %v, %v", text, written, got, err)
		}
	}
	var reference strings.Builder
	if err := new(kyaml.Encoder).FromYAML(strings.NewReader(Quote(text)+": 1"), &reference); err == nil {
		bare := !strings.Contains(reference.String(), `"`)
		if want := bare && IsString(text); CanBeBareKey(text) != want {
			t.Errorf("CanBeBareKey(%q) should be %v", text, want)
		}
	}
	var tree yamlv3.Node
	if yamlv3.Unmarshal([]byte("- "+text), &tree) != nil || len(tree.Content[0].Content) != 1 {
		return
	}
	if item := tree.Content[0].Content[0]; item.Kind == yamlv3.ScalarNode && item.Style == 0 && item.Value == text && text != "<<" && text != "" {
		comparePlain(t, text, item)
	}
}

func comparePlain(t *testing.T, text string, item *yamlv3.Node) {
	value, key := Kubernetes.Value(text), Kubernetes.Key(text)
	for source, want := range map[string]func() any{
		"- " + text: func() any {
			if value.Type == String {
				return []any{text}
			}
			return []any{json.RawMessage(value.Text)}
		},
		"? " + text + "\n: 1": func() any { return map[string]int{key.Text: 1} },
	} {
		got, err := yaml.YAMLToJSON([]byte(source))
		if refused := source[0] == '-' && value.Type == Invalid || source[0] == '?' && key.Type == Invalid; refused || err != nil {
			if refused != (err != nil) {
				t.Errorf("%q: refused is %v, but the library's error is %v", source, refused, err)
			}
		} else if expected, _ := json.Marshal(want()); string(got) != string(expected) {
			t.Errorf("%q: we say %s, Kubernetes %s", source, expected, got)
		}
	}

	var decoded any
	if err := item.Decode(&decoded); err != nil {
		t.Fatal(err)
	}
	want := Reading{Int, fmt.Sprint(decoded)}
	switch v := decoded.(type) {
	case nil:
		want = Reading{Null, "null"}
	case string:
		want.Type = String
	case bool:
		want.Type = Bool
	case float64:
		want = Reading{Float, floatText(v)}
	case time.Time:
		want = Reading{Timestamp, v.Format(time.RFC3339Nano)}
	}
	if got := GoYAML3.Value(text); got != want {
		t.Errorf("%q: we say %s %s, go-yaml v3 %s %s", text, got.Type, got, want.Type, want)
	}
}

func TestNumber(t *testing.T) {
	if got := YAML11.Value("-1:30.5").Number(); got != -90.5 {
		t.Errorf("got %v", got)
	}
	if got := YAML12.Value("-.inf").Number(); !math.IsInf(got, -1) {
		t.Errorf("got %v", got)
	}
}

func TestOrdinaryScalarsCostNoAllocation(t *testing.T) {
	texts := strings.Fields("name true 8080 -1 0.25 500m 256Mi 10.0.0.1 1.2.3 --flag .status 80:80")
	allocations := testing.AllocsPerRun(10, func() {
		for _, text := range texts {
			if Ambiguous(text) || Kubernetes.TypeOf(text) == Invalid {
				t.Errorf("%s is ordinary", text)
			}
		}
	})
	if allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}
