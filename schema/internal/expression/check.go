package expression

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/google/cel-go/cel"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/types"
	"github.com/google/cel-go/ext"
	kubecel "k8s.io/apiserver/pkg/cel"

	"github.com/kyaml/kyaml/schema/internal/verdict"
)

// A Result is the type that an expression must have.
type Result uint8

// The results.
const (
	Anything Result = iota
	Boolean
	Text
)

func (r Result) fault(checked *cel.Ast) string {
	switch has := checked.OutputType(); {
	case has.Kind() == types.DynKind:
	case r == Boolean && has.Kind() != types.BoolKind:
		return "must give a boolean, and gives a value of the type `" + has.String() + "`"
	case r == Text && has.Kind() != types.StringKind:
		return "must give a string, and gives a value of the type `" + has.String() + "`"
	}
	return ""
}

var strictLanguage = sync.OnceValue(func() *cel.Env {
	return must(language().Extend(ext.Bindings(), cel.ASTValidators(cel.ValidateDurationLiterals(), cel.ValidateTimestampLiterals(), cel.ValidateRegexLiterals())))
})

type question struct {
	source, names string
	result        Result
	shape         uint64
}

var answers memo[question, Usage]

// Check returns what is wrong with an expression as the end of a sentence, or "".
// It can use the names, whose types are not known. One such as "variables.x" is a policy's variable.
func Check(source string, result Result, names []string) string {
	return answers.get(question{source: source, result: result, names: strings.Join(names, " ")}, func() Usage {
		options := []cel.EnvOption{cel.Variable("variables", cel.DynType)}
		for _, name := range names {
			if !strings.Contains(name, ".") {
				options = append(options, cel.Variable(name, cel.DynType))
			}
		}
		checked, fault := compile(must(strictLanguage().Extend(options...)), source)
		if checked == nil {
			return Usage{Fault: fault}
		}
		for _, e := range ast.MatchDescendants(ast.NavigateAST(checked.NativeRep()), ast.KindMatcher(ast.SelectKind)) {
			if name := e.AsSelect().Operand().AsIdent() + "." + e.AsSelect().FieldName(); strings.HasPrefix(name, "variables.") && !slices.Contains(names, name) {
				return Usage{Fault: "uses `" + name + "`, which is not among the `variables` before it"}
			}
		}
		operand := checked.NativeRep().Expr()
		for operand.Kind() == ast.SelectKind && !operand.AsSelect().IsTestOnly() {
			operand = operand.AsSelect().Operand()
		}
		if result != Anything && slices.Contains([]string{"object", "oldObject", "params"}, operand.AsIdent()) {
			return Usage{Fault: "is a field of no known type: compare it, as in `… == true`, or wrap it in `string(…)` for a message"}
		}
		return Usage{Fault: result.fault(checked)}
	}).Fault
}

// A Usage is what a check finds in an expression.
type Usage struct {
	Fault   string // the end of a sentence
	OldSelf bool
}

// CheckRule checks an expression of a CRD against the schema that has it. Two
// schemas with one fingerprint must have the same fields and types.
func CheckRule(source string, result Result, schema verdict.Value, fingerprint uint64, optionalOldSelf bool) Usage {
	check := func() Usage {
		p := &provider{Provider: language().CELTypeProvider(), schemas: map[string]verdict.Value{}}
		self := p.typeOf(schema)
		old := self
		if optionalOldSelf {
			old = cel.OptionalType(self)
		}
		checked, fault := compile(must(strictLanguage().Extend(cel.CustomTypeProvider(p), cel.Variable("self", self), cel.Variable("oldSelf", old))), source)
		if checked == nil {
			return Usage{fault, optionalOldSelf}
		}
		return Usage{result.fault(checked), usesOldSelf(checked)}
	}
	// A fault is found again, so that what it rests on is recorded.
	known := answers.get(question{source, strconv.FormatBool(optionalOldSelf), result, fingerprint}, check)
	if known.Fault != "" {
		return check()
	}
	return known
}

func usesOldSelf(checked *cel.Ast) bool {
	for _, reference := range checked.NativeRep().ReferenceMap() {
		if reference.Name == "oldSelf" {
			return true
		}
	}
	return false
}

// A provider gives CEL the types of a schema as it is written in a CRD.
type provider struct {
	types.Provider
	schemas map[string]verdict.Value // by the name of their type
}

func (p *provider) typeOf(schema verdict.Value) *types.Type {
	switch schema.Get("type").Text() {
	case "boolean":
		return types.BoolType
	case "integer":
		return types.IntType
	case "number":
		return types.DoubleType
	case "string":
		return stringType(schema.Get("format").Text())
	case "array":
		return types.NewListType(p.typeOf(schema.Get("items")))
	case "object":
		if element := schema.Get("additionalProperties"); element.Type() == verdict.Map {
			return types.NewMapType(types.StringType, p.typeOf(element))
		}
		name := "object" + strconv.Itoa(int(schema.ID()))
		p.schemas[name] = schema
		return types.NewObjectType(name)
	}
	return types.DynType
}

func stringType(format string) *types.Type {
	switch format {
	case "byte":
		return types.BytesType
	case "duration":
		return types.DurationType
	case "date", "date-time":
		return types.TimestampType
	}
	return types.StringType
}

func (p *provider) FindStructType(name string) (*types.Type, bool) {
	if _, found := p.schemas[name]; found {
		return types.NewTypeTypeWithParam(types.NewObjectType(name)), true
	}
	return p.Provider.FindStructType(name)
}

func (p *provider) FindStructFieldType(name, field string) (*types.FieldType, bool) {
	schema, found := p.schemas[name]
	if !found {
		return p.Provider.FindStructFieldType(name, field)
	}
	isObject := schema.Name() == "openAPIV3Schema" || schema.Get("x-kubernetes-embedded-resource").IsTrue()
	if isObject && (field == "apiVersion" || field == "kind" || field == "metadata") {
		return &types.FieldType{Type: types.DynType}, true
	}
	property := schema.Get("properties", unescape(field))
	if !property.Exists() {
		return nil, false
	}
	return &types.FieldType{Type: p.typeOf(property)}, true
}

// unescape gives the field that a name such as max__dash__age stands for.
func unescape(name string) string {
	if strings.Contains(name, "__") {
		if field, valid := kubecel.Unescape(name); valid {
			return field
		}
	}
	return name
}
