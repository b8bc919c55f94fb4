package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/kyaml/kyaml/format/render"
)

func renderCommand() *cobra.Command {
	var values valueFlags
	var output render.Output
	cmd := &cobra.Command{
		Use:   "render TEMPLATE",
		Short: "Fill a template and print the manifest",
		Long: `Render fills a template and prints the manifest. TEMPLATE is a file, - for
standard input, or a name that kyaml new lists.

A parameter takes its value from -p, then from --param-file, then from its
default or generator. Bad, missing and unknown values are reported together; in
a terminal, render asks for the missing ones. What the manifest's schemas find
is a warning here, and stops apply.`,
		Example: `  kyaml render deployment -p NAME=shop -p IMAGE=shop:1.4
  kyaml render shop.yaml --param-file production.env -o yaml`,
		Args:              oneTemplate,
		ValidArgsFunction: completeBase(cobra.ShellCompDirectiveDefault),
		RunE: func(cmd *cobra.Command, args []string) error {
			collectEagerly()
			t, err := values.open(cmd, args[0])
			if err != nil {
				return err
			}
			result, err := values.fill(cmd, t, output)
			if err != nil {
				return err
			}
			if _, err := io.WriteString(cmd.OutOrStdout(), result.Manifest); err != nil {
				return err
			}
			findings, err := result.Check(cmd.Context())
			for _, finding := range findings {
				warnOfTemplate(cmd, finding.String())
			}
			return err
		},
	}
	values.register(cmd)
	choiceFlag(cmd, &output, "output", "o", "how to write the manifest; json is a v1 List", render.KYAML, render.YAML, render.JSON)
	return cmd
}
