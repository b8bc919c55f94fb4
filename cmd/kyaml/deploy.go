package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kyaml/kyaml/cmd/kyaml/internal/deploy"
	"github.com/kyaml/kyaml/cmd/kyaml/internal/report"
)

func deployCommands() []*cobra.Command { return []*cobra.Command{applyCommand(), serveCommand()} }

// clusterFlags declares the flags that choose a Kubernetes cluster, as kubectl names them.
func clusterFlags(cmd *cobra.Command, options *deploy.Options, contextUsage string) {
	flags := cmd.Flags()
	flags.StringVar(&options.Context, "context", "", contextUsage)
	flags.StringVar(&options.Kubeconfig, "kubeconfig", "", "the `FILE` that kubectl reads its contexts from")
	flags.StringVarP(&options.Namespace, "namespace", "n", "", "the Kubernetes namespace, instead of the context's own")
}

// printLines prints text that a template or a server had a hand in.
func printLines(out io.Writer, indent, text string) {
	for line := range strings.Lines(text) {
		fmt.Fprintln(out, indent+report.Printable(strings.TrimSuffix(line, "\n")))
	}
}
