package format

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/kyaml/kyaml/analysis/lint"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

var update = flag.Bool("update", false, "rewrite the expectations in testdata")

// TestCases runs the archives in testdata. A section "in PATH" holds an input,
// where ‸ marks a cursor and « » a selection. Each section after it names a step
// and holds its result, then its notices or refusal after a !. The steps are:
//
//	fmt STYLE...     each style in turn
//	convert WORD...  block, sort, expand, or a way to settle ambiguous scalars
//	range
//	type CHARACTER   "enter" or a closing bracket, which the input already holds
//	actions          lists their titles
//	do TITLE
func TestCases(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("found no cases")
	}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var name, input string
		for i, section := range archive.Files {
			if rest, found := strings.CutPrefix(section.Name, "in "); found {
				name, input = rest, string(section.Data)
				continue
			}
			t.Run(name+"/"+section.Name, func(t *testing.T) {
				text, span := withoutMarks(input)
				got := runStep(t, testWorkspace.Open(filepath.Join(t.TempDir(), name), "", text), span, section.Name)
				if archive.Files[i].Data = []byte(got); !*update {
					expectText(t, got, string(section.Data))
				}
			})
		}
		if *update {
			if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
}

// visible stands in for the blanks that end a line, which editors trim.
var visible, invisible = strings.NewReplacer(" \n", "·\n"), strings.NewReplacer("·\n", " \n")

func withoutMarks(marked string) (string, syntax.Span) {
	before, rest, _ := strings.Cut(strings.Replace(invisible.Replace(marked), "‸", "«»", 1), "«")
	selection, after, _ := strings.Cut(rest, "»")
	return before + selection + after, syntax.Span{Start: len(before), End: len(before) + len(selection)}
}

func runStep(t *testing.T, f *workspace.File, span syntax.Span, step string) string {
	verb, rest, _ := strings.Cut(step, " ")
	var result Result
	var err error
	switch verb {
	case "fmt":
		styles := strings.Fields(rest)
		for _, style := range styles[:len(styles)-1] {
			f = f.WithText(checkFormat(t, f, Style(style)))
		}
		style := Style(styles[len(styles)-1])
		if result, err = Format(background, f, style); err == nil {
			checkFormat(t, f, style)
		}
	case "convert":
		result, err = Convert(background, f, convertOptions(rest))
	case "range":
		result, err = Range(background, f, span)
	case "type":
		return visible.Replace(syntax.Apply(f.Text(), OnType(f, span.Start, strings.NewReplacer("enter", "\n", "space", " ").Replace(rest))))
	default:
		return runAction(t, f, span, rest)
	}
	if err != nil {
		return describeRefusal(t, f, err)
	}
	text := visible.Replace(result.Text())
	for _, notice := range result.Notices {
		text += describe(f, notice.Span, notice.Message)
	}
	return text
}

func convertOptions(words string) (options ConvertOptions) {
	for word := range strings.FieldsSeq(words) {
		switch word {
		case "block":
			options.To = Block
		case "sort":
			options.SortKeys = true
		case "expand":
			options.ExpandAliases = true
		default:
			options.Ambiguous = Ambiguous(word)
		}
	}
	return options
}

// runAction applies the action with a title, or with none lists them all.
func runAction(t *testing.T, f *workspace.File, span syntax.Span, title string) string {
	findings, _ := lint.Check(background, f)
	var titles string
	for _, action := range Actions(f, span, findings) {
		if titles += action.Title + "\n"; action.Title != title {
			continue
		}
		edits, err := action.Edits(background)
		if err != nil {
			return describeRefusal(t, f, err)
		}
		return visible.Replace(syntax.Apply(f.Text(), edits))
	}
	if title != "" {
		t.Fatalf("the actions are\n%s", titles)
	}
	return titles
}

func describeRefusal(t *testing.T, f *workspace.File, err error) string {
	refusal, ok := errors.AsType[*Refusal](err)
	if !ok {
		t.Fatal(err)
	}
	return describe(f, refusal.Span, "refused: "+refusal.Message)
}

func describe(f *workspace.File, span syntax.Span, message string) string {
	return fmt.Sprintf("! %d: %s\n", f.Position(span.Start, syntax.UTF8).Line+1, message)
}
