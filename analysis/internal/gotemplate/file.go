// Package gotemplate runs Go templates with Helm's functions, and knows where
// each byte of the output came from.
//
// Templates are parsed by text/template/parse and call sprig's own functions.
// Only the walk over the tree is ours, because text/template's cannot say what
// printed a byte, cannot be stopped, and ends at the first error.
package gotemplate

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"text/template/parse"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// A File is one parsed template. It never changes.
type File struct {
	Path string // "" if it is in no file of its own
	Text string
	// Faults holds the reasons for which Go refuses the text.
	Faults []Fault

	trees map[string]*parse.Tree // none after a syntax error
}

// A Site is a place in a template.
type Site struct {
	File   *File
	Offset int
}

// Action returns the span of the action around the site.
func (s Site) Action() syntax.Span {
	text := s.File.Text
	end := s.Offset
	for end < len(text) && !strings.HasPrefix(text[end:], "}}") {
		end += len(quotedPrefix(text[end:]))
	}
	return syntax.Span{Start: max(strings.LastIndex(text[:s.Offset], "{{"), 0), End: min(end+len("}}"), len(text))}
}

// Operand returns the span of the field path, name or string at the site.
func (s Site) Operand() syntax.Span {
	text := s.File.Text
	if quoted := quotedPrefix(text[s.Offset:]); len(quoted) > 1 {
		return syntax.Span{Start: s.Offset, End: s.Offset + len(quoted)}
	}
	const around = " \t\r\n(){}|"
	start := strings.LastIndexAny(text[:s.Offset], around) + 1
	if length := strings.IndexAny(text[s.Offset:], around); length > 0 {
		return syntax.Span{Start: start, End: s.Offset + length}
	}
	return s.Action()
}

// quotedPrefix returns the Go string that text starts with, or else its first byte.
func quotedPrefix(text string) string {
	if quoted, err := strconv.QuotedPrefix(text); err == nil {
		return quoted
	}
	return text[:min(len(text), 1)]
}

// Parse reads a template.
func Parse(path, text string) *File {
	f := &File{Path: path, Text: text}
	if strings.Count(text, "{{") > maxActions {
		f.Faults = []Fault{{Kind: PastLimit, Site: Site{File: f}, Message: fmt.Sprintf("The template has more than %d actions, the limit", maxActions)}}
		return f
	}
	// Functions are checked here, where each unknown one can be found.
	tree, trees := parse.New(rootName), map[string]*parse.Tree{}
	tree.Mode = parse.SkipFuncCheck
	if _, err := tree.Parse(text, "", "", trees); err != nil {
		f.Faults = []Fault{f.syntaxFault(err)}
		return f
	}
	f.trees = trees
	f.inspect(func(n parse.Node) {
		if name, isName := n.(*parse.IdentifierNode); isName && functions()[name.Ident] == nil {
			f.Faults = append(f.Faults, Fault{Kind: UnknownFunction, Site: Site{f, int(name.Pos)}, Name: name.Ident,
				Message: fmt.Sprintf("Helm has no function `%s`", name.Ident)})
		}
	})
	return f
}

// rootName stands for the file's own name, which Go would put into its messages.
const rootName = "<file>"

// IsSound reports whether the file has a tree to run.
func (f *File) IsSound() bool { return f.trees != nil }

var (
	errorPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)^template: <file>:(\d+): (.*?)(?: started at <file>:(\d+))?$`)
	})
	culpritPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`'(.)'|"([^"]+)"|<([^>]+)>|\{\{(\w+)\}\}`) })
)

// syntaxFault places an error of Go's parser, which gives only a line.
func (f *File) syntaxFault(err error) Fault {
	fault := Fault{Kind: Syntax, Site: Site{File: f}, Message: err.Error()}
	parts := errorPattern().FindStringSubmatch(err.Error())
	if parts == nil {
		return fault
	}
	fault.Message = parts[2]
	number, _ := strconv.Atoi(parts[1])
	if started, err := strconv.Atoi(parts[3]); err == nil {
		number = started
	}
	line := ""
	for line = range strings.Lines(f.Text) {
		if number--; number == 0 {
			break
		}
		fault.Offset += len(line)
	}
	fault.Offset = min(fault.Offset, len(f.Text)-len(line))
	at := 0
	if braces := strings.Index(line, "{{"); braces >= 0 {
		at = braces + len("{{")
	}
	if quoted := culpritPattern().FindStringSubmatch(fault.Message); quoted != nil {
		culprit := strings.Join(quoted[1:], "")
		if dash := dashedField().FindStringIndex(line); culprit == "-" && dash != nil {
			at = dash[0]
			fault.Message = "a name after a dot cannot hold a dash: read such a key with `index`"
		} else {
			at += max(strings.Index(line[at:], culprit), 0)
		}
	}
	fault.Offset += at
	return fault
}

var dashedField = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\.\w+-\w[^{]*\}\}`) })

// inspect visits every node of the file.
func (f *File) inspect(visit func(parse.Node)) {
	for _, tree := range f.trees {
		inspect(tree.Root, visit)
	}
}

func inspect(node parse.Node, visit func(parse.Node)) {
	visit(node)
	branch := func(b *parse.BranchNode) {
		inspect(b.Pipe, visit)
		inspect(b.List, visit)
		if b.ElseList != nil {
			inspect(b.ElseList, visit)
		}
	}
	switch n := node.(type) {
	case *parse.ListNode:
		for _, child := range n.Nodes {
			inspect(child, visit)
		}
	case *parse.ActionNode:
		inspect(n.Pipe, visit)
	case *parse.IfNode:
		branch(&n.BranchNode)
	case *parse.WithNode:
		branch(&n.BranchNode)
	case *parse.RangeNode:
		branch(&n.BranchNode)
	case *parse.TemplateNode:
		if n.Pipe != nil {
			inspect(n.Pipe, visit)
		}
	case *parse.PipeNode:
		for _, command := range n.Cmds {
			inspect(command, visit)
		}
	case *parse.CommandNode:
		for _, argument := range n.Args {
			inspect(argument, visit)
		}
	case *parse.ChainNode:
		inspect(n.Node, visit)
	}
}

// Includes calls visit for each template that the file asks for by a name that is written out.
func (f *File) Includes(visit func(name string, at Site)) {
	f.inspect(func(node parse.Node) {
		switch n := node.(type) {
		case *parse.TemplateNode:
			visit(n.Name, Site{f, int(n.Pos)})
		case *parse.CommandNode:
			if callee, isName := n.Args[0].(*parse.IdentifierNode); isName && callee.Ident == "include" && len(n.Args) > 1 {
				if name, isString := n.Args[1].(*parse.StringNode); isString {
					visit(name.Text, Site{f, int(name.Pos)})
				}
			}
		}
	})
}

// Keys calls visit for each name that the file may look up in a map, with the
// name before it in the same path, or "".
func (f *File) Keys(visit func(owner, key string)) {
	path := func(names []string) {
		owner := ""
		for _, name := range names {
			visit(owner, name)
			owner = name
		}
	}
	f.inspect(func(node parse.Node) {
		switch n := node.(type) {
		case *parse.FieldNode:
			path(n.Ident)
		case *parse.VariableNode:
			path(n.Ident[1:])
		case *parse.ChainNode:
			path(n.Field)
		case *parse.StringNode:
			path(strings.Split(n.Text, "."))
		}
	})
}

// A Set holds the templates that can include each other, by name.
type Set map[string]definition

type definition struct {
	file *File
	root *parse.ListNode
}

// Add adds a file under a name, and the templates that it defines. Those
// replace earlier ones, unless they are empty.
func (s Set) Add(name string, f *File) {
	for defined, tree := range f.trees {
		if defined == rootName {
			defined = name
		}
		if _, known := s[defined]; !known || !parse.IsEmptyTree(tree.Root) {
			s[defined] = definition{f, tree.Root}
		}
	}
}
