package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/kyaml/kyaml/cmd/kyaml/internal/deploy"
)

// A deletion is one run of the delete command.
type deletion struct {
	placeFlags
	printer resultPrinter
	agreed  bool
}

func deleteCommand() *cobra.Command {
	var d deletion
	cmd := &cobra.Command{
		Use:   "delete NAME",
		Short: "Remove a deployment",
		Long: `Delete shows the objects that a deployment's record lists, asks, and removes
them. Namespaces, CRDs and volume claims stay unless their own flag is given, and
so does an object that another deployment has too.`,
		Example:           "  kyaml delete shop --namespace store\n  kyaml delete shop --delete-volumes --yes",
		Args:              oneDeployment,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, args []string) error { return d.run(cmd, args[0]) },
	}
	d.register(cmd)
	d.printer.register(cmd)
	removalFlags(cmd)
	cmd.Flags().BoolVarP(&d.agreed, "yes", "y", false, "do not ask")
	cmd.Flags().BoolVar(&d.options.DryRun, "dry-run", false, "show what would go, and change nothing")
	return cmd
}

func (d *deletion) run(cmd *cobra.Command, name string) error {
	d.options.Allowed = permissionsOf(cmd)
	found, err := d.find(cmd, name)
	if err != nil {
		return err
	}
	printLines(cmd.ErrOrStderr(), "", "The deployment \""+name+"\" is on "+found.Target().Description)
	if !d.agreed && !d.options.DryRun {
		if err := d.confirm(cmd, found); err != nil {
			return err
		}
	}
	ctx, stop := interruptible(cmd)
	defer stop()
	d.printer.out, d.printer.dryRun = cmd.OutOrStdout(), d.options.DryRun
	outcome, err := found.Delete(ctx, d.options, d.printer.result)
	if err != nil {
		return err
	}
	return d.printer.report(outcome)
}

func (d *deletion) confirm(cmd *cobra.Command, found deploy.Deployment) error {
	trial, printer := d.options, resultPrinter{out: cmd.ErrOrStderr(), format: "text"}
	trial.DryRun = true
	if _, err := found.Delete(cmd.Context(), trial, func(result deploy.Result) {
		if result.Status == "deleted" {
			result.Status = "to delete"
		}
		printer.result(result)
	}); err != nil {
		return err
	}
	terminal, interactive := terminalOf(cmd)
	if !interactive {
		return errors.New("nothing was deleted: add --yes to go ahead")
	} else if !terminal.agrees("Delete it?") {
		return errors.New("nothing was deleted")
	}
	return nil
}
