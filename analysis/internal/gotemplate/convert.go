package gotemplate

import (
	"encoding/json"
	"strings"

	"github.com/BurntSushi/toml"
	goyaml "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"
)

// converters returns the functions that Helm adds to write and read data. Those
// without "must" in their name never fail: a reader puts the error into its result.
func converters() map[string]any {
	readYAML := func(text []byte, into any) error { return yaml.Unmarshal(text, into) }
	return map[string]any{
		"toYaml":     func(any) string { return "" },
		"mustToYaml": func(any) string { return "" },
		"toYamlPretty": func(v any) string {
			var text strings.Builder
			encoder := goyaml.NewEncoder(&text)
			if encoder.SetIndent(2); encoder.Encode(v) != nil {
				return ""
			}
			return strings.TrimSuffix(text.String(), "\n")
		},
		"toToml": func(v any) string {
			text, err := toml.Marshal(v)
			if err != nil {
				return err.Error()
			}
			return string(text)
		},
		"mustToToml": func(v any) (string, error) {
			text, err := toml.Marshal(v)
			return string(text), err
		},
		"fromYaml": mapReader(readYAML), "fromYamlArray": listReader(readYAML),
		"fromJson": mapReader(json.Unmarshal), "fromJsonArray": listReader(json.Unmarshal),
		"fromToml": mapReader(toml.Unmarshal),
	}
}

func mapReader(read func([]byte, any) error) func(string) map[string]any {
	return func(text string) map[string]any {
		entries := map[string]any{}
		if err := read([]byte(text), &entries); err != nil {
			entries["Error"] = err.Error()
		}
		return entries
	}
}

func listReader(read func([]byte, any) error) func(string) []any {
	return func(text string) []any {
		items := []any{}
		if err := read([]byte(text), &items); err != nil {
			return []any{err.Error()}
		}
		return items
	}
}

// toYAML remembers its results, as a chart prints the same values in each rendering.
func (m *Machine) toYAML(at int, args []Value) Value {
	if isStandIn(args[0].Data) {
		// No text is valid both where a map goes and where a list does.
		return m.result(at, "toYaml", args, "", true)
	}
	encoded, err := json.Marshal(args[0].Data)
	key := [4]any{"toYaml", string(encoded)}
	text, known := m.remembered[key].(string)
	if !known && err == nil && m.canAfford(at, "toYaml", float64(len(encoded))*parsedSize) {
		if text = yamlOf(encoded); m.remember(len(encoded) + len(text)) {
			m.remembered[key] = text
		}
	}
	return m.result(at, "toYaml", args, text, args[0].Unknown || strings.Contains(text, string(AnyScalar)))
}

// fromYAML remembers its results as JSON, which is far quicker to read, and gives a new map each time.
func (m *Machine) fromYAML(at int, args []Value) Value {
	key := [4]any{"fromYaml", args[0].Data}
	encoded, known := m.remembered[key].([]byte)
	if known {
		return m.result(at, "fromYaml", args, mapReader(json.Unmarshal)(string(encoded)), args[0].Unknown)
	}
	result := m.apply(at, "fromYaml", functions()["fromYaml"], args, args[0].Unknown)
	if encoded, err := json.Marshal(result.Data); err == nil && result.Call != nil && m.remember(2*len(encoded)) {
		m.remembered[key] = encoded
	}
	return result
}

func yamlOf(encoded []byte) string {
	text, _ := yaml.JSONToYAML(encoded) // Helm prints nothing on an error
	return strings.TrimSuffix(string(text), "\n")
}
