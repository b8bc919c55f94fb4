package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/cmd/kyaml/internal/deploy"
)

func schemaCommands() []*cobra.Command {
	cmd := &cobra.Command{
		Use:   "schema",
		Short: "Get schemas for custom resources and well-known files",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(fetchCommand(), pullCommand())
	return []*cobra.Command{cmd}
}

func pullCommand() *cobra.Command {
	var options deploy.Options
	cmd := &cobra.Command{
		Use:   "pull [DIR]",
		Short: "Save a cluster's CRDs, to check custom resources offline",
		Long: `Read a cluster's CustomResourceDefinitions with your kubectl, and save them in
DIR/.kyaml/crds for every file below DIR. The default is the top of the project.

A second run updates them, and keeps those that came from other clusters.`,
		Example: "  kyaml schema pull\n  kyaml schema pull --context staging deploy/staging",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := cmp.Or(workspace.ProjectRoot("."), ".")
			if len(args) > 0 {
				dir = args[0]
			}
			return pullCRDs(cmd, dir, options)
		},
	}
	cmd.Flags().StringVar(&options.Context, "context", "", "the kubectl context, instead of the current one")
	cmd.Flags().StringVar(&options.Kubeconfig, "kubeconfig", "", "the `FILE` that kubectl reads its contexts from")
	return cmd
}

func pullCRDs(cmd *cobra.Command, dir string, options deploy.Options) error {
	crds, from, err := deploy.CRDs(cmd.Context(), options)
	if err != nil {
		return err
	}
	summary := fmt.Sprintf("The context %q (%s) has no CRDs.", from.Context, from.Server)
	if len(crds) > 0 {
		folder, err := workspace.SaveCRDs(dir, crds)
		if err != nil {
			return err
		}
		count := fmt.Sprintf("%d CRDs", len(crds))
		if len(crds) == 1 {
			count = "1 CRD"
		}
		summary = fmt.Sprintf("Saved %s of the context %q (%s) in %s.", count, from.Context, from.Server, folder)
	}
	printLines(cmd.OutOrStdout(), "", summary)
	return nil
}
