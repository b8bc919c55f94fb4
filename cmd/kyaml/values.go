package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/cmd/kyaml/internal/report"
	"github.com/kyaml/kyaml/format/render"
)

// valueFlags are the flags by which render and apply get a template's values.
type valueFlags struct {
	pairs     []string
	files     []string
	saveTo    string
	stdinName string
}

func (v *valueFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVarP(&v.pairs, "param", "p", nil, "a value, as `NAME=VALUE`; may be repeated")
	flags.StringArrayVar(&v.files, "param-file", nil, "a dotenv, YAML or JSON `FILE` of values, or -; may be repeated, and later ones win")
	flags.StringVar(&v.saveTo, "save-values", "", "write the values used, passwords included, to a `FILE` for --param-file")
	flags.StringVar(&v.stdinName, "stdin-filename", "", "the name of the template that - reads")
	// It fails only for a flag that is not declared.
	_ = cmd.RegisterFlagCompletionFunc("param", completeParameter)
}

func completeParameter(cmd *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var names []cobra.Completion
	if len(args) == 1 && args[0] != stdinArgument {
		if t, err := openTemplate(cmd, args[0], ""); err == nil {
			for _, field := range t.Form().Parameters {
				names = append(names, cobra.CompletionWithDesc(field.Name+"=", field.DisplayName))
			}
		}
	}
	return names, cobra.ShellCompDirectiveNoSpace | cobra.ShellCompDirectiveNoFileComp
}

// open opens the template that a command's argument names.
func (v *valueFlags) open(cmd *cobra.Command, argument string) (*render.Template, error) {
	if argument == stdinArgument && slices.Contains(v.files, stdinArgument) {
		return nil, errors.New("standard input can hold the template or the values, but not both")
	}
	return openTemplate(cmd, argument, v.stdinName)
}

// fill renders a template with the values of the flags.
func (v *valueFlags) fill(cmd *cobra.Command, t *render.Template, output render.Output) (*render.Result, error) {
	values, err := v.read(cmd, t)
	if err == nil {
		err = completeValues(cmd, t, values)
	}
	if err != nil {
		return nil, err
	}
	result, err := t.Render(cmd.Context(), values, output)
	if err != nil {
		return nil, explainValues(err)
	}
	return result, v.filled(cmd, result)
}

// completeValues asks for the missing values, if there is a terminal.
func completeValues(cmd *cobra.Command, t *render.Template, values map[string]string) error {
	if terminal, found := terminalOf(cmd); found {
		return askForMissing(terminal, t, values)
	}
	return nil
}

// filled prints a manifest's warnings, and saves its values if told to.
func (v *valueFlags) filled(cmd *cobra.Command, result *render.Result) error {
	for _, warning := range result.Warnings {
		warnOfTemplate(cmd, warning)
	}
	if v.saveTo == "" {
		return nil
	}
	return v.save(result.ValuesFile())
}

func (v *valueFlags) read(cmd *cobra.Command, t *render.Template) (map[string]string, error) {
	values := map[string]string{}
	for _, argument := range v.files {
		in := inputNamed(argument, "")
		source, err := in.read(cmd)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", in.name, err)
		}
		read, err := t.ReadValues(in.name, source.Text)
		if err != nil {
			return nil, err
		}
		if len(read) == 0 {
			warnOfTemplate(cmd, in.name+" holds no values")
		}
		maps.Copy(values, read)
	}
	for i, pair := range v.pairs {
		name, value, found := strings.Cut(pair, "=")
		if !found || name == "" {
			// The text is not repeated: it may be a password without its name.
			return nil, fmt.Errorf("-p number %d must have the form NAME=VALUE", i+1)
		}
		values[name] = value
	}
	return values, nil
}

// explainValues adds advice to an error that is about values.
func explainValues(err error) error {
	faults, refused := errors.AsType[render.ValueErrors](err)
	if !refused {
		return err
	}
	text := faults.Error()
	if len(faults) > 1 {
		text = fmt.Sprintf("%d values are wrong or missing:\n  %s", len(faults), strings.ReplaceAll(text, "\n", "\n  "))
	}
	if at := slices.IndexFunc(faults, func(f render.ValueError) bool { return f.Missing }); at >= 0 {
		text += fmt.Sprintf("\nGive a value with -p %s=VALUE, or in a --param-file.", faults[at].Name)
	}
	return errors.New(text)
}

// save writes a file that only its owner can read. It replaces no file but one
// that the values were read from, since another may hold the only copy of a password.
func (v *valueFlags) save(text string) error {
	path := v.saveTo
	if info, err := os.Stat(path); err == nil {
		if info.Mode().IsRegular() && holdsText(path, text) {
			return nil // The same command is being run again.
		}
		if !info.Mode().IsRegular() || !slices.ContainsFunc(v.files, func(read string) bool { return sameFile(info, read) }) {
			return fmt.Errorf("%s exists: pass it to --param-file as well to update it, or save under another name", path)
		}
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	return workspace.WriteFile(path, text, 0o600)
}

func holdsText(path, text string) bool {
	held, err := os.ReadFile(path)
	return err == nil && string(held) == text
}

func sameFile(info os.FileInfo, path string) bool {
	other, err := os.Stat(path)
	return err == nil && os.SameFile(info, other)
}

func warnOfTemplate(cmd *cobra.Command, message string) {
	fmt.Fprintln(cmd.ErrOrStderr(), "warning: "+report.Printable(message))
}
