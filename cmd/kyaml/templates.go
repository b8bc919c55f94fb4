package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/kyaml/kyaml/analysis/spell"
	"github.com/kyaml/kyaml/analysis/template"
	"github.com/kyaml/kyaml/cmd/kyaml/internal/report"
	"github.com/kyaml/kyaml/format/render"
)

func templateCommands() []*cobra.Command {
	return []*cobra.Command{newCommand(), paramsCommand(), renderCommand()}
}

func newCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "new [KIND]",
		Short: "List the base templates, or print one",
		Long: `New lists the templates that come with kyaml, or prints one to start your own
from. The commands params, render and apply take these names too.`,
		Example:           "  kyaml new\n  kyaml new deployment > shop.kyaml",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeBase(cobra.ShellCompDirectiveNoFileComp),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return listBases(cmd.OutOrStdout())
			}
			base, found := render.FindBase(args[0])
			if !found {
				return fmt.Errorf("there is no base template %q%s", args[0], baseAdvice(args[0]))
			}
			_, err := io.WriteString(cmd.OutOrStdout(), base.Text)
			return err
		},
	}
}

func listBases(out io.Writer) error {
	rows := [][]string{{"NAME", "DESCRIPTION"}}
	for _, base := range render.Bases() {
		rows = append(rows, []string{base.Name, base.Description()})
	}
	return writeTable(out, rows)
}

func baseAdvice(word string) string {
	var names []string
	for _, base := range render.Bases() {
		names = append(names, base.Name)
	}
	if near, found := spell.Nearest(word, names); found {
		return fmt.Sprintf("; did you mean %s?", near)
	}
	return "; kyaml new lists them"
}

// completeBase offers the base templates. Where none fits, the directive says
// whether the shell offers files.
func completeBase(directive cobra.ShellCompDirective) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		var names []cobra.Completion
		for _, base := range render.Bases() {
			if strings.HasPrefix(base.Name, typed) && (typed != "" || directive == cobra.ShellCompDirectiveNoFileComp) {
				names = append(names, cobra.CompletionWithDesc(base.Name, base.Description()))
			}
		}
		return names, directive
	}
}

// oneTemplate checks the arguments of a command that takes a TEMPLATE.
func oneTemplate(cmd *cobra.Command, args []string) error {
	switch {
	case len(args) == 0:
		return fmt.Errorf("%s needs a template: a file, - or a name that kyaml new lists", cmd.Name())
	case len(args) > 1:
		return fmt.Errorf("%s takes one template; give each value as -p NAME=VALUE", cmd.Name())
	}
	return nil
}

// openTemplate opens a file, standard input, or else a base template.
func openTemplate(cmd *cobra.Command, argument, stdinName string) (*render.Template, error) {
	if info, err := os.Stat(argument); argument != stdinArgument && (err != nil || info.IsDir()) {
		if t, found := render.OpenBase(newWorkspace(), argument); found {
			return t, nil
		}
		if errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(argument, `./\`) {
			return nil, fmt.Errorf("there is no file or base template %q%s", argument, baseAdvice(argument))
		}
	}
	file, err := openInput(cmd, argument, stdinName)
	if err != nil {
		return nil, err
	}
	return render.Open(file)
}

func paramsCommand() *cobra.Command {
	var output, stdinName string
	cmd := &cobra.Command{
		Use:   "params TEMPLATE",
		Short: "List a template's parameters",
		Long: `Params lists what a template asks for: as a table, as the JSON that a form is
built from, or as the JSON Schema of a file of values.`,
		Example:           "  kyaml params webapp\n  kyaml params shop.yaml -o schema > shop.values.json",
		Args:              oneTemplate,
		ValidArgsFunction: completeBase(cobra.ShellCompDirectiveDefault),
		RunE: func(cmd *cobra.Command, args []string) error {
			t, err := openTemplate(cmd, args[0], stdinName)
			if err != nil {
				return err
			}
			encoder := json.NewEncoder(cmd.OutOrStdout())
			encoder.SetEscapeHTML(false)
			encoder.SetIndent("", "  ")
			switch output {
			case "json":
				return encoder.Encode(t.Form())
			case "schema":
				return encoder.Encode(t.Form().JSONSchema())
			}
			return listParameters(cmd.OutOrStdout(), t.Form())
		},
	}
	choiceFlag(cmd, &output, "output", "o", "how to print them", "table", "json", "schema")
	cmd.Flags().StringVar(&stdinName, "stdin-filename", "", "the name of the template that - reads")
	return cmd
}

func listParameters(out io.Writer, form render.Form) error {
	rows := [][]string{{"NAME", "DISPLAY NAME", "TYPE", "DEFAULT", "DESCRIPTION"}}
	for _, field := range form.Parameters {
		description := field.Description
		if len(field.Options) > 0 {
			description += " One of: " + strings.Join(field.Options, ", ") + "."
		}
		rows = append(rows, []string{field.Name, field.DisplayName, string(field.Type), defaultCell(field), description})
	}
	return writeTable(out, rows)
}

func defaultCell(field render.Field) string {
	const width = 40
	shown := []rune(field.Default)
	switch {
	case field.Generated:
		return "(generated)"
	case field.Default == "" && field.Required:
		return "(required)"
	case field.Default != "" && field.Type == template.Password:
		return "(hidden)"
	case len(shown) > width:
		return string(shown[:width-1]) + "…"
	}
	return cmp.Or(field.Default, `""`)
}

// writeTable puts each cell on one line, without the control characters that a
// template could use to drive the terminal.
func writeTable(out io.Writer, rows [][]string) error {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = report.Printable(strings.Join(strings.Fields(cell), " "))
		}
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	if err := table.Flush(); err != nil {
		return err
	}
	for line := range strings.Lines(text.String()) {
		if _, err := fmt.Fprintln(out, strings.TrimSpace(line)); err != nil {
			return err
		}
	}
	return nil
}
