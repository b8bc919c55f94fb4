package helm

import (
	"context"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/helmbuild"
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

// maxLines bounds what [Chart.Lines] returns.
const maxLines = 64

// A Line is one that a statement prints.
type Line struct {
	Column int
	Text   string // without its indentation
	// Fresh says that a line break comes before it, from the statement itself.
	Fresh bool
}

// Lines returns what a statement first prints when the chart is rendered, without blank lines and comments.
func (c *Chart) Lines(_ context.Context, s *Statement) []Line {
	if c.from.ChartDir == "" {
		return nil
	}
	texts, _ := helmbuild.Prints(c.from.Reads(), c.from.ChartDir, c.from.Path, c.from.Text(), s.Doc.Offset+s.Start)
	if len(texts) == 0 {
		return nil
	}
	var lines []Line
	for i, line := range strings.Split(texts[0], "\n") {
		column := len(line) - len(strings.TrimLeft(line, " "))
		if i == 0 && !s.Doc.TrimsBefore(s.Action) {
			column += s.Doc.Column(s.Start)
		}
		if text := strings.TrimSpace(line); text != "" && text[0] != '#' && len(lines) < maxLines {
			lines = append(lines, Line{column, text, i > 0})
		}
	}
	return lines
}
