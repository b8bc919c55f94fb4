package main

import (
	"cmp"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kyaml/kyaml/analysis/template"
	"github.com/kyaml/kyaml/cmd/kyaml/internal/report"
	"github.com/kyaml/kyaml/format/render"
)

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
			switch output {
			case "json":
				return printJSON(cmd.OutOrStdout(), t.Form())
			case "schema":
				return printJSON(cmd.OutOrStdout(), t.Form().JSONSchema())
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
	return report.Table(out, rows)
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
