package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/kyaml/kyaml/analysis"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/cmd/kyaml/internal/report"
	"github.com/kyaml/kyaml/format/render"
)

func buildCommand() *cobra.Command {
	var values []string
	var output render.Output
	cmd := &cobra.Command{
		Use:   "build [DIR]",
		Short: "Print the objects of a kustomization or a Helm chart",
		Long: `Build prints what Kustomize or Helm makes of a folder, by default the current one.
It uses no network and runs no program, so it warns of a remote base, a plugin or
an absent subchart, and prints the rest. kyaml check judges the objects.`,
		Example: `  kyaml build overlays/production
  kyaml build charts/shop -f values-prod.yaml -o yaml`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(cmd *cobra.Command, args []string) error {
			return printBuild(cmd, append(args, ".")[0], values, output)
		},
	}
	cmd.Flags().StringArrayVarP(&values, "values", "f", nil, "a values `file` for the chart; a later one outranks an earlier one")
	choiceFlag(cmd, &output, "output", "o", "how to write the objects; json is a v1 List", render.KYAML, render.YAML, render.JSON)
	return cmd
}

func printBuild(cmd *cobra.Command, dir string, values []string, output render.Output) error {
	for _, path := range values {
		if _, err := workspace.ReadSource(path); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return fmt.Errorf("%s is not a folder; name the one that holds kustomization.yaml or Chart.yaml", dir)
	}
	ws := newWorkspace(cmd, dir)
	if mistakes := ws.SettingsOf(filepath.Join(dir, "Chart.yaml")).Errors; len(mistakes) > 0 {
		return mistakes[0]
	}
	built, err := analysis.BuildFolder(cmd.Context(), ws, dir, values)
	switch {
	case errors.Is(err, analysis.ErrNoBuild) && len(values) > 0:
		return fmt.Errorf("%s has no Chart.yaml, and only a chart takes values", dir)
	case errors.Is(err, analysis.ErrNoBuild):
		return fmt.Errorf("%s has no kustomization.yaml or Chart.yaml", dir)
	case err != nil:
		return err
	}
	tellBuildFaults(cmd, built)
	if built.Objects == nil {
		return statusFailure
	}
	text, err := render.Print(cmd.Context(), built.Objects, output)
	if err != nil {
		return fmt.Errorf("the objects of %s cannot be printed: %w; kyaml check names the source line", dir, err)
	}
	_, err = io.WriteString(cmd.OutOrStdout(), text)
	return err
}

func tellBuildFaults(cmd *cobra.Command, built *analysis.Build) {
	colors, tone := report.NewPalette(report.ColorAuto, cmd.ErrOrStderr()), report.Caution
	if built.Objects == nil {
		tone = report.Failure
	}
	var out []byte
	for _, fault := range built.Faults {
		if fault.File == nil {
			out = colors.AppendMessage(out, report.Place{Path: built.Name}, tone, fault.Message)
			continue
		}
		out = colors.AppendMessage(out, report.PlaceOf(shortPath(fault.File.Path), fault.File.File, fault.Span.Start), tone, fault.Message)
		out = colors.AppendExcerpt(out, fault.File.File, fault.Span, tone)
	}
	cmd.ErrOrStderr().Write(out) //nolint:errcheck // there is nowhere left to tell
}
