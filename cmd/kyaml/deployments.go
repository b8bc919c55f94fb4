package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/kyaml/kyaml/cmd/kyaml/internal/deploy"
	"github.com/kyaml/kyaml/cmd/kyaml/internal/report"
	"github.com/kyaml/kyaml/format/render"
)

// placeFlags say where list, values and delete look for deployments.
type placeFlags struct {
	options  deploy.Options
	platform render.Target
}

func (p *placeFlags) register(cmd *cobra.Command) {
	clusterFlags(cmd, &p.options, "the kubectl or docker context, instead of the current one")
	choiceFlag(cmd, &p.platform, "target", "", "look on this platform only", "", render.Kubernetes, render.Swarm)
}

func (p *placeFlags) platforms() []render.Target {
	switch {
	case p.platform != "":
		return []render.Target{p.platform}
	case p.options.Namespace != "" || p.options.Kubeconfig != "":
		return []render.Target{render.Kubernetes}
	}
	return deploy.Platforms()
}

// find takes no guess where both platforms have the name.
func (p *placeFlags) find(cmd *cobra.Command, name string) (deploy.Deployment, error) {
	p.options.Name = name
	var found []deploy.Deployment
	var failures []error
	for _, platform := range p.platforms() {
		if d, err := deploy.Find(cmd.Context(), platform, p.options); err == nil {
			found = append(found, d)
		} else {
			failures = append(failures, err)
		}
	}
	switch len(found) {
	case 0:
		return deploy.Deployment{}, errors.Join(failures...)
	case 1:
		return found[0], nil
	}
	return deploy.Deployment{}, fmt.Errorf("both Kubernetes and Swarm have a deployment %q: choose one with --target", name)
}

func oneDeployment(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("%s takes the name of one deployment; kyaml list shows them", cmd.Name())
	}
	return nil
}

func listCommand() *cobra.Command {
	var place placeFlags
	var output, stdinName string
	cmd := &cobra.Command{
		Use:   "list [TEMPLATE]",
		Short: "List the deployments that apply has recorded",
		Long: `List shows the deployments on the current cluster, in every namespace that you
may read, and those that you made on the current swarm. With a TEMPLATE, it shows
only that template's.`,
		Example:           "  kyaml list\n  kyaml list webapp --namespace store -o json",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeBase(cobra.ShellCompDirectiveDefault),
		RunE: func(cmd *cobra.Command, args []string) error {
			var t *render.Template
			var err error
			if len(args) > 0 {
				if t, err = openTemplate(cmd, args[0], stdinName); err != nil {
					return err
				}
				place.platform = t.Form().Target
			}
			deployments, err := place.list(cmd)
			if err != nil {
				return err
			} else if t != nil {
				deployments = deploy.MadeFrom(cmd.Context(), t, deployments)
			}
			if output == "json" {
				return printJSON(cmd.OutOrStdout(), deployments)
			}
			return printDeployments(cmd, deployments)
		},
	}
	place.register(cmd)
	cmd.Flags().Lookup("namespace").Usage = "list only this Kubernetes namespace"
	choiceFlag(cmd, &output, "output", "o", "how to print them", "table", "json")
	cmd.Flags().StringVar(&stdinName, "stdin-filename", "", "the name of the template that - reads")
	return cmd
}

// list fails only if no platform answers. Many users of one have not set up the other.
func (p *placeFlags) list(cmd *cobra.Command) ([]deploy.Deployment, error) {
	deployments, platforms := []deploy.Deployment{}, p.platforms()
	var failures []error
	for _, platform := range platforms {
		found, err := deploy.List(cmd.Context(), platform, p.options)
		if deployments = append(deployments, found...); err != nil {
			failures = append(failures, err)
		}
	}
	if len(failures) == len(platforms) {
		return nil, errors.Join(failures...)
	}
	for _, failure := range slices.DeleteFunc(failures, deploy.IsNotSetUp) {
		warnOfTemplate(cmd, failure.Error())
	}
	return deployments, nil
}

func printDeployments(cmd *cobra.Command, deployments []deploy.Deployment) error {
	if len(deployments) == 0 {
		fmt.Fprintln(cmd.ErrOrStderr(), "No deployment is recorded.")
		return nil
	}
	rows := [][]string{{"NAME", "WHERE", "TEMPLATE", "OBJECTS", "STATUS", "UPDATED"}}
	for _, d := range deployments {
		where, updated := "namespace "+d.Namespace, d.Updated.Local().Format("2006-01-02 15:04")
		if d.Platform == render.Swarm {
			where = "stack " + d.Stack
		}
		if d.Problem != "" {
			updated = ""
			warnOfTemplate(cmd, d.Problem)
		}
		rows = append(rows, []string{d.Name, where, d.Template, strconv.Itoa(len(d.Objects)), d.Status, updated})
	}
	return report.Table(cmd.OutOrStdout(), rows)
}

func valuesCommand() *cobra.Command {
	var place placeFlags
	var previous bool
	cmd := &cobra.Command{
		Use:   "values NAME",
		Short: "Print a deployment's values, passwords included",
		Long: `Values prints the given and the generated values that a deployment's record
holds, as JSON that --param-file reads.`,
		Example:           "  kyaml values shop --namespace store",
		Args:              oneDeployment,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			d, err := place.find(cmd, args[0])
			if err != nil {
				return err
			}
			return printJSON(cmd.OutOrStdout(), d.Values(previous))
		},
	}
	place.register(cmd)
	cmd.Flags().BoolVar(&previous, "previous", false, "after a run that failed or was interrupted, print the values from before it")
	return cmd
}

func printJSON(out io.Writer, value any) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
