package main

import (
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"path"
	"slices"
	"strings"
)

// mirror declares a kind's types again, with their fields' names and types only,
// so that the binary need not link the large module that they come from. It
// drops the source's other types.
func (s *source) mirror(kind string) string {
	reached := map[string]declaration{}
	var reach func(ast.Node) bool
	reach = func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.SelectorExpr:
			return false
		case *ast.Field:
			ast.Inspect(n.Type, reach)
			return false
		case *ast.Ident:
			if d, declared := s.types[n.Name]; declared && reached[n.Name].expr == nil {
				reached[n.Name] = d
				ast.Inspect(d.expr, reach)
			}
		}
		return true
	}
	reach(ast.NewIdent(kind))
	s.types = reached

	var out strings.Builder
	fmt.Fprintf(&out, "// Package %[1]s holds the shape of %[2]s.\npackage %[1]s\n\nimport metav1 %[3]q\n", path.Base(s.path), kind, metaPath)
	for _, name := range slices.Sorted(maps.Keys(reached)) {
		body, isStruct := reached[name].expr.(*ast.StructType)
		if !isStruct {
			fmt.Fprintf(&out, "\ntype %s %s\n", name, types.ExprString(reached[name].expr))
			continue
		}
		fmt.Fprintf(&out, "\ntype %s struct {\n", name)
		for _, field := range body.Fields.List {
			for _, name := range field.Names {
				out.WriteString(name.Name + " ")
			}
			out.WriteString(types.ExprString(field.Type))
			if tag, tagged := jsonTag(field); tagged {
				fmt.Fprintf(&out, " `json:%q`", tag)
			}
			out.WriteString("\n")
		}
		out.WriteString("}\n")
	}
	return out.String()
}
