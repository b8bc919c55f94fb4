package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/kyaml/kyaml/cmd/kyaml/internal/review"
)

// Markdown is a form for changes alone: a comment on a pull request.
const Markdown Format = "markdown"

// Changes returns the changes in a format, which is Text, JSON or Markdown.
func Changes(changes []review.Change, format Format, colors Palette) []byte {
	var out []byte
	switch format {
	case JSON:
		out = append(out, '[')
		for i, change := range changes {
			if i > 0 {
				out = append(out, ',')
			}
			out = appendValue(append(out, "\n  "...), change)
		}
		if len(changes) > 0 {
			out = append(out, '\n')
		}
		return append(out, "]\n"...)
	case Markdown:
		return markdownChanges(changes)
	}
	for _, change := range changes {
		out = colors.appendChange(out, change)
	}
	return out
}

// appendWords writes what became of a value. Each of the functions sets off one kind of text.
func appendWords(out []byte, change review.Change, name, old, now func([]byte, string) []byte) []byte {
	for _, part := range []string{change.Object, change.Key} {
		if part != "" {
			out = append(name(out, Printable(part)), ": "...)
		}
	}
	switch {
	case change.Masked:
		return append(out, change.Kind+" (masked)"...)
	case change.Diff != "" || change.Old == nil && change.New == nil:
		return append(out, change.Kind...)
	case change.Kind == review.Moved:
		return old(append(out, "moved from "...), shortened(change.Old))
	case change.Kind == review.Added:
		return now(append(out, "added "...), shortened(change.New))
	case change.Kind == review.Removed:
		return old(append(out, "removed "...), shortened(change.Old))
	}
	return now(append(old(out, shortened(change.Old)), " → "...), shortened(change.New))
}

func shortened(value []byte) string {
	const longest = 200
	if len(value) > longest {
		return Printable(strings.ToValidUTF8(string(value[:longest]), "")) + "…"
	}
	return Printable(string(value))
}

func (p Palette) appendChange(out []byte, change review.Change) []byte {
	where := Printable(change.Path)
	if change.Line > 0 {
		where += ":" + strconv.Itoa(change.Line)
	}
	in := func(tone Tone) func([]byte, string) []byte {
		return func(out []byte, text string) []byte { return p.append(out, tone, text) }
	}
	out = append(p.append(out, strong, where+":"), ' ')
	out = append(appendWords(out, change, in(Note), in(removed), in(added)), '\n')
	for line := range strings.Lines(change.Diff) {
		out = append(p.appendHunkLine(append(out, "    "...), line), '\n')
	}
	return out
}

// GitHub takes comments of up to 65,536 characters.
const longestComment = 60_000

// markdownChanges puts all of the users' text in code, where Markdown and HTML mean nothing.
func markdownChanges(changes []review.Change) []byte {
	if len(changes) == 0 {
		return []byte("No value changes.\n")
	}
	out := []byte(Plural(len(changes), "change") + ":\n")
	for i, change := range changes {
		fits := len(out)
		if i == 0 || change.Path != changes[i-1].Path {
			out = append(appendCode(append(out, "\n#### "...), Printable(change.Path)), "\n\n"...)
		}
		out = append(appendWords(append(out, "- "...), change, appendCode, appendCode, appendCode), '\n')
		if change.Diff != "" {
			fence := "``" + fenceFor(change.Diff)
			out = append(out, "  "+fence+"diff\n"...)
			for line := range strings.Lines(change.Diff) {
				out = append(Palette{}.appendHunkLine(append(out, "  "...), line), '\n')
			}
			out = append(out, "  "+fence+"\n"...)
		}
		if len(out) > longestComment {
			return fmt.Appendf(out[:fits], "\nAnd %d more, which do not fit in a comment.\n", len(changes)-i)
		}
	}
	return out
}

// fenceFor returns more backquotes than the text has in a row.
func fenceFor(text string) string {
	longest := 0
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	return strings.Repeat("`", longest+1)
}

func appendCode(out []byte, text string) []byte {
	fence := fenceFor(text)
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return append(out, fence+text+fence...)
}
