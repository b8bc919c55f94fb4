package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/kyaml/kyaml/cmd/kyaml/internal/report"
	"github.com/kyaml/kyaml/format/render"
)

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
	return report.Table(out, rows)
}
