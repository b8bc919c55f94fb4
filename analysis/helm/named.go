package helm

import (
	"context"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// A Definition is a named template.
type Definition struct {
	Name string
	File *workspace.File
	// Statements runs from the define to its end.
	Statements []*Statement
	// Comment is the comment action above it, or nil.
	Comment *Statement
}

// Definitions lists the named templates that the chart's templates can use, the nearest first.
func (c *Chart) Definitions(ctx context.Context) []Definition {
	return definitionsIn(slices.Collect(c.Templates(ctx)))
}

func definitionsIn(files []*workspace.File) []Definition {
	var all []Definition
	for _, file := range files {
		statements := Read(file.File).Statements
		for i, s := range statements {
			if s.Keyword != "define" && s.Keyword != "block" {
				continue
			}
			mentions := s.Mentions()
			if len(mentions) == 0 || !mentions[0].Defines {
				continue
			}
			d := Definition{Name: mentions[0].Text, File: file, Statements: statements[i:max(s.end, i+1)]}
			if i > 0 && statements[i-1].Keyword == "/*" {
				d.Comment = statements[i-1]
			}
			all = append(all, d)
		}
	}
	return all
}

// Sets reports whether the template or a helper of the chart adds a key of that name to some map.
func (c *Chart) Sets(ctx context.Context, key string) bool {
	return slices.ContainsFunc(c.helperFiles(ctx), func(f *workspace.File) bool { return Read(f.File).Usage().set[key] })
}

// helperFiles returns the template and the files such as _helpers.tpl. Checking
// reads no others, as a chart may have thousands.
func (c *Chart) helperFiles(ctx context.Context) []*workspace.File {
	if c.helpers == nil {
		c.helpers = slices.Collect(c.templatesNamed(ctx, "_"))
	}
	return c.helpers
}

// textOf returns the sketch of a named template, or "" if the chart has none of that name.
func (c *Chart) textOf(ctx context.Context, name string) string {
	if c.definitions == nil {
		c.definitions, c.texts = map[string]Definition{}, map[string]string{}
		for _, d := range slices.Backward(definitionsIn(c.helperFiles(ctx))) {
			c.definitions[d.Name] = d
		}
	}
	text, known := c.texts[name]
	if !known {
		text = c.definitions[name].sketch()
		c.texts[name] = text
	}
	return text
}

// sketch returns the text of all branches, with a letter for each action that prints.
func (d Definition) sketch() string {
	var text strings.Builder
	for i := 1; i < len(d.Statements) && text.Len() < maxText; i++ {
		before, s := d.Statements[i-1], d.Statements[i]
		between := d.File.Slice(syntax.Span{Start: before.Doc.Offset + before.End, End: s.Doc.Offset + s.Start})
		if before.Doc.TrimsAfter(before.Action) {
			between = strings.TrimLeft(between, " \t\r\n")
		}
		if s.Doc.TrimsBefore(s.Action) {
			between = strings.TrimRight(between, " \t\r\n")
		}
		text.WriteString(between[:min(len(between), maxText)])
		if s.Prints() || s.lastKeyword() == "template" {
			if s.NewLine {
				text.WriteByte('\n')
			}
			text.WriteString(strings.Repeat(" ", min(max(s.Indent, 0), maxText)) + "x")
		}
	}
	return text.String()
}

// These bound how much of a named template is read, which may be once for each action.
const (
	maxText  = 4 << 10
	maxLines = 64
)

// A Line is one that a statement prints.
type Line struct {
	Column int
	Text   string // without its indentation
	// Fresh says that a line break comes before it, from the statement itself.
	Fresh bool
}

// Lines sketches what a statement prints, without blank lines and comments,
// where that is a named template of the chart, a string or a value's default text.
func (c *Chart) Lines(ctx context.Context, s *Statement) []Line {
	start := max(s.Indent, 0)
	if !s.NewLine && !s.Doc.TrimsBefore(s.Action) {
		start += s.Doc.Column(s.Start)
	}
	var lines []Line
	fresh := s.NewLine
	for line := range strings.Lines(c.printedText(ctx, s)) {
		text := strings.TrimLeft(line, " ")
		if trimmed := strings.TrimSpace(text); trimmed != "" && trimmed[0] != '#' {
			lines = append(lines, Line{start + len(line) - len(text), trimmed, fresh})
		}
		if start, fresh = max(s.Indent, 0), true; len(lines) == maxLines {
			break
		}
	}
	return lines
}

func (c *Chart) printedText(ctx context.Context, s *Statement) string {
	if s.lastKeyword() == "template" {
		name, _ := s.Expr.Literal()
		return c.textOf(ctx, name)
	}
	if !s.Prints() {
		return ""
	}
	content, layout := s.Expr.Unindented()
	text := ""
	if content.Calls() == "include" && len(content.Args) > 0 {
		name, _ := content.Args[0].Literal()
		text = c.textOf(ctx, name)
	} else if defaults := c.Defaults(s, content); len(defaults) > 0 {
		text = defaults[0].Text[:min(len(defaults[0].Text), maxText)]
	}
	if slices.ContainsFunc(layout, func(e *Expr) bool { return e.Calls() == "trim" }) {
		return strings.TrimSpace(text)
	}
	return text
}
