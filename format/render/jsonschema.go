package render

import (
	"bytes"
	"encoding/json"

	"github.com/kyaml/kyaml/analysis/template"
)

type valuesSchema struct {
	Schema               string     `json:"$schema"`
	Title                string     `json:"title"`
	Description          string     `json:"description,omitempty"`
	Type                 string     `json:"type"`
	Properties           properties `json:"properties"`
	Required             []string   `json:"required,omitempty"`
	AdditionalProperties bool       `json:"additionalProperties"`
}

type fieldSchema struct {
	Title       string   `json:"title"`
	Description string   `json:"description,omitempty"`
	Type        string   `json:"type"`
	Default     any      `json:"default,omitempty"`
	Enum        []string `json:"enum,omitempty"`
	MinLength   int      `json:"minLength,omitempty"`
	Pattern     string   `json:"pattern,omitempty"`
	Minimum     *float64 `json:"minimum,omitempty"`
	Maximum     *float64 `json:"maximum,omitempty"`
	Format      string   `json:"format,omitempty"`
	WriteOnly   bool     `json:"writeOnly,omitempty"`
}

// JSONSchema returns a value that marshals as the JSON Schema of a file of values.
func (f Form) JSONSchema() any {
	s := valuesSchema{
		Schema: "https://json-schema.org/draft/2020-12/schema", Title: f.Title, Description: f.Description,
		Type: "object", Properties: f.Parameters,
	}
	for _, field := range f.Parameters {
		if field.Required && field.Default == "" && !field.Generated {
			s.Required = append(s.Required, field.Name)
		}
	}
	return s
}

// properties keeps the template's order, which form generators follow.
type properties []Field

func (p properties) MarshalJSON() ([]byte, error) {
	out := bytes.NewBufferString("{")
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	for i, field := range p {
		if i > 0 {
			out.WriteByte(',')
		}
		if err := encoder.Encode(field.Name); err != nil {
			return nil, err
		}
		out.WriteByte(':')
		if err := encoder.Encode(field.schema()); err != nil {
			return nil, err
		}
	}
	return append(out.Bytes(), '}'), nil
}

func (f Field) schema() fieldSchema {
	s := fieldSchema{Title: f.DisplayName, Description: f.Description, Type: "string"}
	switch f.Type {
	case template.Integer, template.Number, template.Boolean:
		s.Type, s.Minimum, s.Maximum = string(f.Type), f.Minimum, f.Maximum
		if literal, err := f.Type.Literal(f.Default); err == nil {
			s.Default = json.RawMessage(literal)
		}
		return s
	case template.Password:
		s.Format, s.WriteOnly = "password", true
	case template.Enum:
		s.Enum = f.Options
	}
	if f.Default != "" && !s.WriteOnly {
		s.Default = f.Default
	}
	if f.Required && s.Enum == nil {
		s.MinLength = 1
	}
	if f.Pattern != "" {
		s.Pattern = "^(?:" + f.Pattern + ")$"
		if !f.Required {
			s.Pattern = "^(?:" + f.Pattern + ")?$"
		}
	}
	return s
}
