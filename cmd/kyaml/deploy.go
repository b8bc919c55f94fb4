package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/kyaml/kyaml/cmd/kyaml/internal/deploy"
	"github.com/kyaml/kyaml/cmd/kyaml/internal/report"
)

func deployCommands() []*cobra.Command {
	return []*cobra.Command{applyCommand(), listCommand(), valuesCommand(), deleteCommand(), serveCommand()}
}

// clusterFlags declares the flags that choose a Kubernetes cluster, as kubectl names them.
func clusterFlags(cmd *cobra.Command, options *deploy.Options, contextUsage string) {
	flags := cmd.Flags()
	flags.StringVar(&options.Context, "context", "", contextUsage)
	flags.StringVar(&options.Kubeconfig, "kubeconfig", "", "the `FILE` that kubectl reads its contexts from")
	flags.StringVarP(&options.Namespace, "namespace", "n", "", "the Kubernetes namespace, instead of the context's own")
}

func permissionFlag(cmd *cobra.Command, permission deploy.Permission, usage string) {
	cmd.Flags().Bool(string(permission), false, usage)
}

// permissionsOf reads the flags that [permissionFlag] declared.
func permissionsOf(cmd *cobra.Command) []deploy.Permission {
	return slices.DeleteFunc(deploy.Permissions(), func(permission deploy.Permission) bool {
		allowed, _ := cmd.Flags().GetBool(string(permission)) // A command need not have them all.
		return !allowed
	})
}

// removalFlags declares the flags without which no prune or deletion takes more than the objects themselves.
func removalFlags(cmd *cobra.Command) {
	permissionFlag(cmd, deploy.DeleteVolumes, "also remove volumes and their claims, and so their data")
	permissionFlag(cmd, deploy.DeleteCRDs, "also remove CRDs, and so every object of their kinds")
	permissionFlag(cmd, deploy.DeleteNamespaces, "also remove Namespaces, and so everything in them")
}

// interruptible turns Ctrl+C into the end of a context, so that a run can still tell how far it came.
func interruptible(cmd *cobra.Command) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second Ctrl+C waits for nothing.
	return ctx, stop
}

// printLines prints text that a template or a server had a hand in.
func printLines(out io.Writer, indent, text string) {
	for line := range strings.Lines(text) {
		fmt.Fprintln(out, indent+report.Printable(strings.TrimSuffix(line, "\n")))
	}
}
