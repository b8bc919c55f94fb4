package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/kyaml/kyaml/analysis/template"
	"github.com/kyaml/kyaml/cmd/kyaml/internal/report"
	"github.com/kyaml/kyaml/format/render"
)

// A dialogue is someone at a terminal.
type dialogue struct {
	out io.Writer
	// ask reads one answer, without echo if it is hidden.
	ask func(prompt string, hidden bool) (string, error)
}

// terminalOf talks on standard error, which leaves standard output to the manifest.
func terminalOf(cmd *cobra.Command) (dialogue, bool) {
	in, isFile := cmd.InOrStdin().(*os.File)
	out, isFileToo := cmd.ErrOrStderr().(*os.File)
	if !isFile || !isFileToo || !term.IsTerminal(int(in.Fd())) || !term.IsTerminal(int(out.Fd())) {
		return dialogue{}, false
	}
	editor := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{in, out}, "")
	// In raw mode Ctrl-C is a key, so the terminal's echo is always restored.
	ask := func(prompt string, hidden bool) (string, error) {
		state, err := term.MakeRaw(int(in.Fd()))
		if err != nil {
			return "", err
		}
		defer func() { _ = term.Restore(int(in.Fd()), state) }() // nothing more could be done
		if width, height, err := term.GetSize(int(out.Fd())); err == nil && width > 0 {
			_ = editor.SetSize(width, height) // only wrapping depends on it
		}
		return readAnswer(editor, prompt, hidden)
	}
	return dialogue{out, ask}, true
}

func (d dialogue) agrees(question string) bool {
	answer, _ := d.ask(question+" [y/N] ", false) // Ctrl+C is a no.
	return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer)))
}

// readAnswer reads up to a typed Enter, so that a pasted key or file arrives whole.
func readAnswer(editor *term.Terminal, prompt string, hidden bool) (string, error) {
	editor.SetBracketedPasteMode(true)
	defer editor.SetBracketedPasteMode(false)
	read := func(prompt string) (string, error) {
		if hidden {
			return editor.ReadPassword(prompt)
		}
		editor.SetPrompt(prompt)
		return editor.ReadLine()
	}
	var lines []string
	for ; ; prompt = "> " {
		line, err := read(prompt)
		lines = append(lines, line)
		if errors.Is(err, term.ErrPasteIndicator) {
			continue
		}
		if len(lines) == 2 && line == "" {
			return lines[0], err // One line is often copied with its break.
		}
		return strings.Join(lines, "\n"), err
	}
}

// askForMissing adds the missing values. It asks nothing while others are wrong,
// since the answers would be lost.
func askForMissing(d dialogue, t *render.Template, values map[string]string) error {
	faults := t.Validate(values)
	if len(faults) == 0 || slices.ContainsFunc(faults, func(f render.ValueError) bool { return !f.Missing }) {
		return nil
	}
	for _, field := range t.Form().Parameters {
		isAbout := func(f render.ValueError) bool { return f.Name == field.Name }
		if slices.ContainsFunc(faults, isAbout) && field.Description != "" {
			fmt.Fprintln(d.out, report.Printable(strings.Join(strings.Fields(field.Description), " ")))
		}
		for slices.ContainsFunc(faults, isAbout) {
			answer, err := d.ask(report.Printable(promptFor(field)), field.Type == template.Password)
			if errors.Is(err, io.EOF) {
				fmt.Fprintln(d.out)
				return errors.New("cancelled")
			} else if err != nil {
				return err
			}
			values[field.Name] = answer
			faults = t.Validate(values)
			if at := slices.IndexFunc(faults, isAbout); at >= 0 {
				fmt.Fprintln(d.out, report.Printable(faults[at].Message))
			}
		}
	}
	return nil
}

func promptFor(field render.Field) string {
	switch field.Type {
	case template.Boolean:
		return field.DisplayName + " (yes or no): "
	case template.Text:
		return field.DisplayName + " (you can paste several lines): "
	case template.Enum:
		return field.DisplayName + " (" + strings.Join(field.Options, ", ") + "): "
	}
	return field.DisplayName + ": "
}
