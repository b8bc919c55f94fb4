package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"strconv"
	"strings"
)

const metaPath = "k8s.io/apimachinery/pkg/apis/meta/v1"

// A source is one parsed package of API types.
type source struct {
	path, version string
	types         map[string]declaration
	constants     map[string]constant
	methods       map[string]*ast.FuncDecl // by Type.Method
}

type declaration struct {
	expr    ast.Expr
	markers markers
}

type constant struct {
	typeName string
	value    ast.Expr
	imports  map[string]string
}

// sourceSet holds packages by import path.
type sourceSet map[string]*source

func (set sourceSet) read(dir, importPath string) (*source, error) {
	s := &source{importPath, filepath.Base(dir), map[string]declaration{}, map[string]constant{}, map[string]*ast.FuncDecl{}}
	names, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") || strings.Contains(filepath.Base(name), ".pb.") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		s.addFile(file)
	}
	set[importPath] = s
	return s, nil
}

func (s *source) addFile(file *ast.File) {
	imports := map[string]string{}
	for _, spec := range file.Imports {
		importPath, _ := strconv.Unquote(spec.Path.Value)
		name := path.Base(importPath)
		if spec.Name != nil {
			name = spec.Name.Name
		}
		imports[name] = importPath
	}
	previousEnd := file.Name.End()
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Recv != nil {
				s.methods[strings.TrimPrefix(types.ExprString(decl.Recv.List[0].Type), "*")+"."+decl.Name.Name] = decl
			}
		case *ast.GenDecl:
			// A type's markers may stand in a comment of their own above its doc.
			var above []*ast.CommentGroup
			for _, group := range file.Comments {
				if previousEnd < group.Pos() && group.Pos() < decl.Pos() {
					above = append(above, group)
				}
			}
			s.addDeclaration(decl, markersOf(above...), imports)
		}
		previousEnd = decl.End()
	}
}

func (s *source) addDeclaration(decl *ast.GenDecl, marks markers, imports map[string]string) {
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			s.types[spec.Name.Name] = declaration{spec.Type, marks}
		case *ast.ValueSpec:
			if decl.Tok != token.CONST || len(spec.Values) != 1 {
				continue
			}
			c := constant{value: spec.Values[0], imports: imports}
			if conversion, ok := c.value.(*ast.CallExpr); ok {
				c.typeName, c.value = types.ExprString(conversion.Fun), conversion.Args[0]
			}
			if spec.Type != nil {
				c.typeName = types.ExprString(spec.Type)
			}
			s.constants[spec.Names[0].Name] = c
		}
	}
}

// text evaluates a string constant.
func (set sourceSet) text(s *source, name string) (string, bool) {
	if s == nil {
		return "", false
	}
	c := s.constants[name]
	switch value := c.value.(type) {
	case *ast.BasicLit:
		text, err := strconv.Unquote(value.Value)
		return text, err == nil
	case *ast.Ident:
		return set.text(s, value.Name)
	case *ast.SelectorExpr:
		return set.text(set[c.imports[types.ExprString(value.X)]], value.Sel.Name)
	}
	return "", false
}

// markers holds a comment's "+name=value" lines.
type markers map[string]string

func markersOf(groups ...*ast.CommentGroup) markers {
	// A validation tag may be wrapped, as in +k8s:beta(since: "1.37")=+k8s:optional.
	line := regexp.MustCompile(`(?m)^\s*(?:\+k8s:(?:alpha|beta)\(.*?\)=)?\+(?:k8s:)?([\w:]+)(?:=(.*))?`)
	found := markers{}
	for _, group := range groups {
		for _, match := range line.FindAllStringSubmatch(group.Text(), -1) {
			found[match[1]] = strings.TrimSpace(match[2])
		}
	}
	return found
}

func (m markers) has(name string) bool {
	_, found := m[name]
	return found
}

func jsonTag(field *ast.Field) (string, bool) {
	if field.Tag == nil {
		return "", false
	}
	return reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Lookup("json")
}

// returned gives the literals in a method's body, in order.
func (s *source) returned(method string) []string {
	var literals []string
	if decl := s.methods[method]; decl != nil {
		ast.Inspect(decl.Body, func(n ast.Node) bool {
			if literal, ok := n.(*ast.BasicLit); ok {
				literals = append(literals, strings.Trim(literal.Value, `"`))
			}
			return true
		})
	}
	return literals
}
