package template

import (
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/schema"
)

// FieldTypes returns the types that the value n may have, given what the schema
// allows there. It adds what Docker wants in a stack, which has no built-in schema.
func (t *Template) FieldTypes(n syntax.Node, bySchema schema.Types) schema.Types {
	if tag, _ := n.Tag(); tag != "" || n.IsKey() {
		return schema.String
	}
	if t.Stack {
		if types := stackTypes(n); types != schema.Any {
			return types
		}
	}
	return bySchema
}

func stackTypes(n syntax.Node) schema.Types {
	holder := n.Parent().Key().Value()
	switch holder {
	case "environment", "labels", "args", "sysctls", "options", "driver_opts", "extra_hosts", "command", "entrypoint", "test":
		// A service may itself be called test or options.
		if n.Parent().Parent().Key().Value() != "services" {
			return schema.String
		}
	}
	if n.Parent().Parent().Key().Value() == "ports" {
		holder = "ports"
	}
	switch field := n.Key().Value(); {
	case holder == "ports" && (field == "target" || field == "published"):
		return schema.Integer
	case field == "replicas", field == "max_replicas_per_node", field == "parallelism", field == "max_attempts",
		field == "retries", field == "soft", field == "hard", field == "pids":
		return schema.Integer
	case field == "max_failure_ratio":
		return schema.Number
	case field == "read_only", field == "init", field == "tty", field == "stdin_open", field == "privileged",
		field == "attachable", field == "internal", field == "external", field == "disable", field == "nocopy":
		return schema.Boolean
	case field == "cpus", field == "memory", field == "image", field == "user", field == "uid", field == "gid",
		field == "hostname", field == "name", field == "version":
		return schema.String
	}
	return schema.Any
}

// TypeIn returns what a whole ${NAME} becomes in a field that allows the given
// types: the field's type, or else the parameter's, or else a string. The
// result is String, Integer, Number or Boolean.
func (p *Parameter) TypeIn(allowed schema.Types) Type {
	switch {
	case p.unchecked:
		return String
	case p.Type == Integer && allowed.Has(schema.Integer), p.Type == Number && allowed.Has(schema.Float),
		p.Type == Boolean && allowed.Has(schema.Boolean):
		return p.Type
	case allowed.Has(schema.String):
		return String
	case allowed.Has(schema.Float):
		return Number
	case allowed.Has(schema.Integer):
		return Integer
	case allowed.Has(schema.Boolean):
		return Boolean
	}
	return String
}
