package main

import (
	"cmp"
	"fmt"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/kyaml/kyaml/cmd/kyaml/internal/deploy"
	"github.com/kyaml/kyaml/cmd/kyaml/internal/form"
)

func serveCommand() *cobra.Command {
	var options form.Options
	cmd := &cobra.Command{
		Use:   "serve [DIR]",
		Short: "Offer templates as forms in a browser",
		Long: `Serve offers the base templates, and those in a folder, as forms with a live
preview of the manifest. It listens on loopback only, and prints an address with
a token that is new at each start. It deploys only with --allow-apply.`,
		Example:           "  kyaml serve\n  kyaml serve templates/ --allow-apply --context staging",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(cmd *cobra.Command, args []string) error {
			options.Dir = cmp.Or(append(args, ".")...)
			return serveForms(cmd, options)
		},
	}
	cmd.Flags().IntVar(&options.Port, "port", 0, "the port to listen on; by default any free one")
	cmd.Flags().BoolVar(&options.AllowApply, "allow-apply", false, "let the form deploy, and do dry runs, with your credentials")
	clusterFlags(cmd, &options.Cluster, "the kubectl context to deploy to, instead of the current one")
	return cmd
}

func serveForms(cmd *cobra.Command, options form.Options) error {
	var logging sync.Mutex
	options.Workspace = newWorkspace(cmd, options.Dir)
	options.Deployed = func(template string, outcome deploy.Report) {
		logging.Lock()
		defer logging.Unlock()
		summary := strings.ReplaceAll(outcome.Summary, "\n", " ")
		printLines(cmd.ErrOrStderr(), "", fmt.Sprintf("%s to %s: %s", template, outcome.Target.Description, summary))
	}
	server, err := form.Listen(options)
	if err != nil {
		return err
	}
	ctx, stop := interruptible(cmd)
	defer stop()

	deploying := "It deploys only if started with --allow-apply."
	if options.AllowApply {
		deploying = "Whoever has it can deploy with your credentials."
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "Open this address, and press Ctrl+C here to stop. %s\n", deploying)
	fmt.Fprintln(cmd.OutOrStdout(), server.URL())
	return server.Serve(ctx)
}
