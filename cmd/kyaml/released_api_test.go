package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/packages"
)

// goAPI returns a module's exported declarations, and the types that they lead
// to, as the source of one package: syntax.Node is Analysis_syntax_Node there.
// Source outlives Go's export format. And apidiff looks into a type only within
// its package, so across several it would miss a break behind an alias.
func goAPI(t *testing.T, dir string) (source string, imports packageSet) {
	loaded := must(packages.Load(&packages.Config{Dir: dir, Mode: packages.NeedName | packages.NeedTypes, BuildFlags: []string{"-pgo=off"}}, "./..."))
	if packages.PrintErrors(loaded) > 0 {
		t.Fatal("the module does not compile")
	}
	w := apiWriter{imports: packageSet{}, own: packageSet{}, declarations: map[string]string{}}
	for _, p := range loaded {
		for _, name := range p.Types.Scope().Names() {
			if object := p.Types.Scope().Lookup(name); p.Name != "main" && isPublic(object) {
				w.declare(object)
			}
		}
	}
	source = "package api\n\n"
	for _, path := range slices.Sorted(maps.Keys(w.imports)) {
		source += fmt.Sprintf("import %s %q\n", identifier(path), path)
	}
	for _, name := range slices.Sorted(maps.Keys(w.declarations)) {
		source += "\n" + w.declarations[name]
	}
	return source, w.imports
}

func breakingChanges(t *testing.T, before, after string, imports packageSet) (changes []string) {
	check := func(source string) *types.Package {
		files := token.NewFileSet()
		config := types.Config{Importer: imports, IgnoreFuncBodies: true}
		p, err := config.Check("api", files, []*ast.File{must(parser.ParseFile(files, "api.txt", source, 0))}, nil)
		if err != nil {
			t.Fatal(err)
		}
		return p
	}
	for _, change := range apidiff.Changes(check(before), check(after)).Changes {
		if !change.Compatible {
			changes = append(changes, change.Message)
		}
	}
	return changes
}

type packageSet map[string]*types.Package

func (s packageSet) Import(path string) (*types.Package, error) {
	if s[path] == nil {
		return nil, fmt.Errorf("no exported declaration uses %s any more", path)
	}
	return s[path], nil
}

func isPublic(object types.Object) bool {
	return object.Exported() && !strings.Contains(object.Pkg().Path()+"/", "/internal/")
}

var identifier = strings.NewReplacer("/", "_", ".", "_", "-", "_").Replace

type apiWriter struct {
	imports, own packageSet
	declarations map[string]string
}

// declare returns the object's name in the one package.
func (w *apiWriter) declare(object types.Object) string {
	name := identifier(strings.TrimPrefix(object.Pkg().Path(), module)) + "_" + object.Name()
	if isPublic(object) {
		name = strings.ToUpper(name[:1]) + name[1:]
	}
	if _, seen := w.declarations[name]; seen {
		return name
	}
	w.declarations[name] = ""
	var text string
	switch object := object.(type) {
	case *types.Const:
		typ := " " + w.spell(object.Type())
		if strings.HasPrefix(typ, " untyped ") {
			typ = ""
		}
		text = "const " + name + typ + " = " + object.Val().ExactString()
	case *types.Var:
		text = "var " + name + " " + w.spell(object.Type())
	case *types.Func:
		text = "func " + name + strings.TrimPrefix(w.spell(object.Type()), "func")
	case *types.TypeName:
		text = w.typeDeclaration(name, object.Type())
	}
	w.declarations[name] = text + "\n"
	return name
}

func (w *apiWriter) typeDeclaration(name string, typ types.Type) string {
	var names, constrained []string
	for parameter := range typ.(interface{ TypeParams() *types.TypeParamList }).TypeParams().TypeParams() {
		names, constrained = append(names, parameter.String()), append(constrained, parameter.String()+" "+w.spell(parameter.Constraint()))
	}
	head, receiver := name, name
	if names != nil {
		head, receiver = name+"["+strings.Join(constrained, ", ")+"]", name+"["+strings.Join(names, ", ")+"]"
	}
	if alias, ok := typ.(*types.Alias); ok {
		return "type " + head + " = " + w.spell(alias.Rhs())
	}
	text := "type " + head + " "
	if _, ok := typ.Underlying().(*types.Struct); ok {
		own, promoted := w.fields(typ)
		if promoted != "" {
			own += "\tpromoted_" + receiver + "\n"
			text = "type promoted_" + head + " struct {\n" + promoted + "}\n" + text
		}
		text += "struct {\n" + own + "}"
	} else {
		text += w.spell(typ.Underlying())
	}
	for method := range types.NewMethodSet(types.NewPointer(typ)).Methods() {
		if object := method.Obj(); object.Exported() {
			pointer := ""
			if types.NewMethodSet(typ).Lookup(nil, object.Name()) == nil {
				pointer = "*"
			}
			text += "\nfunc (" + pointer + receiver + ") " + object.Name() + strings.TrimPrefix(w.spell(method.Type()), "func")
		}
	}
	return text
}

// fields lists what a program can select from a struct, and keeps whether it can compare two.
func (w *apiWriter) fields(typ types.Type) (own, promoted string) {
	seen := map[*types.Var]bool{}
	var visit func(holder types.Type)
	visit = func(holder types.Type) {
		if pointer, ok := holder.(*types.Pointer); ok {
			holder = pointer.Elem()
		}
		s, _ := holder.Underlying().(*types.Struct)
		for i := 0; s != nil && i < s.NumFields() && !seen[s.Field(i)]; i++ {
			field := s.Field(i)
			seen[field] = true
			if found, depth, _ := types.LookupFieldOrMethod(typ, true, nil, field.Name()); found == field && len(depth) == 1 {
				own += "\t" + field.Name() + " " + w.spell(field.Type()) + "\n"
			} else if found == field {
				promoted += "\t" + field.Name() + " " + w.spell(field.Type()) + "\n"
			}
			if field.Embedded() {
				visit(field.Type())
			}
		}
	}
	if visit(typ); !types.Comparable(typ) {
		own += "\t_ func()\n"
	}
	return own, promoted
}

var ownName = regexp.MustCompile(`«(.*?)»\.\w+`)

func (w *apiWriter) spell(typ types.Type) string {
	text := types.TypeString(typ, func(p *types.Package) string {
		if !strings.HasPrefix(p.Path(), module) {
			w.imports[p.Path()] = whole(p)
			return identifier(p.Path())
		}
		w.own[p.Path()] = p
		return "«" + p.Path() + "»"
	})
	return ownName.ReplaceAllStringFunc(text, func(qualified string) string {
		path, name, _ := strings.Cut(strings.TrimPrefix(qualified, "«"), "».")
		return w.declare(w.own[path].Scope().Lookup(name))
	})
}

// whole lets the type checker use a package of which only the needed names were loaded.
func whole(p *types.Package) *types.Package {
	p.MarkComplete()
	return p
}

func TestAMoveBehindAnAliasIsNoBreak(t *testing.T) {
	const (
		declarations = "type T struct{ A int; E }\ntype E struct{ B string }\nfunc (T) M(int) {}\ntype I interface{ M(int) }\nconst C = 1\n"
		aliases      = "import \"" + module + "p/internal/q\"\ntype T = q.Moved\ntype E = q.E\ntype I = q.I\nconst C = q.C\nfunc F(T) {}\n"
	)
	api := func(public, internal string) (string, packageSet) {
		dir := t.TempDir()
		writeFile(t, filepath.Join(dir, "go.mod"), "module "+strings.TrimSuffix(module, "/")+"\ngo 1.26\n")
		writeFile(t, filepath.Join(dir, "p", "p.go"), "package p\n"+public)
		writeFile(t, filepath.Join(dir, "p", "internal", "q", "q.go"), "package q\n"+strings.ReplaceAll(internal, "T", "Moved"))
		return goAPI(t, dir)
	}
	released, _ := api(declarations+"func F(T) {}\n", "")
	for _, c := range []struct{ old, new, want string }{
		{"A int", "A, Added int", ""},
		{"A int", "a int", "A: removed"},
		{"A int", "A int; list []int", "comparable"},
		{"B string", "B bool", "B: changed from string to bool"},
		{"(T) M(int)", "(T) M(string)", "M: changed"},
		{"(T) M", "(*T) M", "M: removed"},
		{"{ M(int) }", "{ M(int); N() }", "N: added"},
		{"C = 1", "C = 2", "value changed"},
	} {
		moved, imports := api(aliases, strings.Replace(declarations, c.old, c.new, 1))
		got := strings.Join(breakingChanges(t, released, moved, imports), "\n")
		if !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("with %q: got %q, want %q", c.new, got, c.want)
		}
	}
}
