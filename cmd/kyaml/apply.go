package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/kyaml/kyaml/cmd/kyaml/internal/deploy"
	"github.com/kyaml/kyaml/format/render"
)

// An application is one run of the apply command.
type application struct {
	cmd        *cobra.Command
	values     valueFlags
	request    deploy.Request
	platform   render.Target
	output     render.Output
	printer    resultPrinter
	wait       bool
	timeout    time.Duration
	showTarget bool
}

func applyCommand() *cobra.Command {
	var a application
	a.cmd = &cobra.Command{
		Use:   "apply TEMPLATE",
		Short: "Fill a template, check the manifest and deploy it",
		Long: `Apply fills a template as render does, checks the manifest, and deploys it with
your own kubectl or docker. It names the target first, and prints a result for
each object. On Kubernetes, Namespaces and CRDs go before the rest.

It records the deployment, and keeps its generated values from then on. With
--reuse-values it keeps the other values too.`,
		Example: `  kyaml apply webapp -p NAME=shop
  kyaml apply webapp --name shop --reuse-values -p IMAGE=shop:1.5 --diff
  kyaml apply shop.yaml --param-file production.env --context production --prune --wait
  kyaml apply stack --stack shop`,
		Args:              oneTemplate,
		ValidArgsFunction: completeBase(cobra.ShellCompDirectiveDefault),
		RunE:              func(_ *cobra.Command, args []string) error { return a.run(args[0]) },
	}
	a.registerFlags()
	return a.cmd
}

func (a *application) registerFlags() {
	flags, options := a.cmd.Flags(), &a.request.Options
	a.values.register(a.cmd)
	a.printer.register(a.cmd)
	clusterFlags(a.cmd, options, "the kubectl or docker context, instead of the current one")
	flags.StringVar(&options.Name, "name", "", "the deployment's name; by default its first object's, or its stack's")
	flags.BoolVar(&a.request.ReuseValues, "reuse-values", false, "keep every value of the deployment that is not given now")
	flags.StringSliceVar(&a.request.Regenerate, "regenerate", nil, "make the generated value of this `NAME` anew; may be repeated")
	flags.StringVar(&a.request.Revision, "revision", "", "refuse unless the template still has the revision that a form's preview had")
	flags.BoolFunc("dry-run", "check, and change nothing", a.setDryRun)
	flags.BoolVar(&options.Diff, "diff", false, "show each field that would change, and change nothing")
	flags.BoolVar(&a.wait, "wait", false, "follow the rollout until the workloads are ready")
	flags.DurationVar(&a.timeout, "timeout", deploy.DefaultWait, "how long --wait waits")
	permissionFlag(a.cmd, deploy.Prune, "remove the recorded objects that the template no longer makes")
	permissionFlag(a.cmd, deploy.ForceConflicts, "take over the Kubernetes fields that another tool manages")
	permissionFlag(a.cmd, deploy.TakeOver, "take over a deployment that was made from another template")
	permissionFlag(a.cmd, deploy.DropUnknownFields, "leave out the fields that their kind does not have, and list them")
	removalFlags(a.cmd)
	flags.StringVar(&options.Stack, "stack", "", "the Swarm stack's name; by default the deployment's or the template's")
	flags.BoolVar(&options.WithRegistryAuth, "with-registry-auth", false, "send your registry logins to the Swarm's nodes")
	flags.BoolVar(&a.showTarget, "show-target", false, "print where it would deploy, and stop")
	choiceFlag(a.cmd, &options.ResolveImage, "resolve-image", "", "when Swarm asks the registry for an image's digest", "", "always", "changed", "never")
	choiceFlag(a.cmd, &a.platform, "target", "", "the platform that the template must be for", "", render.Kubernetes, render.Swarm)
	choiceFlag(a.cmd, &a.output, "output", "o", "also print the manifest; the results then go to standard error", "", render.KYAML, render.YAML, render.JSON)
}

// setDryRun takes kubectl's words too.
func (a *application) setDryRun(word string) error {
	switch word {
	case "true", "server":
		a.request.Options.DryRun = true
	case "false", "none":
		a.request.Options.DryRun = false
	default:
		return errors.New("--dry-run needs no value, and asks the server; kyaml render asks none")
	}
	return nil
}

func (a *application) run(argument string) error {
	t, err := a.values.open(a.cmd, argument)
	if err != nil {
		return err
	}
	if err := errors.Join(a.checkPlatform(t.Form()), a.settleFlags()); err != nil {
		return err
	}
	if a.showTarget {
		target, err := deploy.Locate(a.cmd.Context(), t.Form(), a.request.Options)
		if err != nil {
			return err
		}
		return a.printer.print(target, target.Description)
	}
	plan, err := a.prepare(t)
	if faults, found := errors.AsType[deploy.Faults](err); found {
		printLines(a.cmd.ErrOrStderr(), "", "kyaml: "+faults.Error())
		if slices.ContainsFunc(faults, render.Finding.IsUnknownField) {
			a.note("--%s leaves out the fields that their kind does not have.", deploy.DropUnknownFields)
		}
		return statusFindings
	} else if err != nil {
		return explainValues(err)
	}
	if err := a.confirm(plan); err != nil {
		return err
	}
	ctx, stop := interruptible(a.cmd)
	outcome, err := plan.Run(ctx, a.printer.result)
	if stop(); err != nil {
		return err
	}
	err = a.printer.report(outcome)
	if !outcome.Deployment.Recorded && !outcome.DryRun {
		a.adviseToSave(plan.Rendered(), outcome)
	}
	return err
}

// settleFlags works out what the flags mean together.
func (a *application) settleFlags() error {
	options := &a.request.Options
	options.DryRun, options.Allowed = options.DryRun || options.Diff, permissionsOf(a.cmd)
	a.printer.out, a.printer.dryRun = a.cmd.OutOrStdout(), options.DryRun
	if a.output != "" {
		a.printer.out = a.cmd.ErrOrStderr()
	}
	switch {
	case a.timeout <= 0:
		return errors.New("--timeout must be more than zero, as in 90s or 10m")
	case a.wait:
		options.Wait = a.timeout
	case a.cmd.Flags().Changed("timeout"):
		return errors.New("--timeout has no meaning without --wait")
	}
	return nil
}

// checkPlatform refuses the other platform's flags, since to ignore one would deploy somewhere unmeant.
func (a *application) checkPlatform(form render.Form) error {
	platform, foreign := "Kubernetes", []string{"stack", "resolve-image", "with-registry-auth"}
	if form.Target == render.Swarm {
		platform, foreign = "Swarm", []string{"namespace", "kubeconfig", "force-conflicts"}
	}
	if a.platform != "" && a.platform != form.Target {
		return fmt.Errorf("%s is a template for %s, which --target %s contradicts", form.Name, platform, a.platform)
	}
	if i := slices.IndexFunc(foreign, a.cmd.Flags().Changed); i >= 0 {
		return fmt.Errorf("%s is a template for %s, where --%s has no meaning", form.Name, platform, foreign[i])
	}
	return nil
}

func (a *application) prepare(t *render.Template) (_ *deploy.Plan, err error) {
	request := a.request
	if request.Values, err = a.values.read(a.cmd, t); err != nil {
		return nil, err
	}
	request.Template = t
	request.Complete = func(values map[string]string) error { return completeValues(a.cmd, t, values) }
	request.Located = func(target deploy.Target) error {
		verb := "Deploying to "
		if request.Options.DryRun {
			verb = "Dry run on "
		}
		printLines(a.cmd.ErrOrStderr(), "", verb+target.Description)
		return nil
	}
	request.Filled = func(rendered *render.Result) error {
		if err := a.values.filled(a.cmd, rendered); err != nil || a.output == "" {
			return err
		}
		manifest, err := rendered.As(a.cmd.Context(), a.output)
		fmt.Fprint(a.cmd.OutOrStdout(), manifest)
		return err
	}
	return deploy.Prepare(a.cmd.Context(), request)
}

// confirm asks only where a value would be lost that no record holds.
func (a *application) confirm(plan *deploy.Plan) error {
	for _, caution := range plan.Cautions {
		warnOfTemplate(a.cmd, caution)
	}
	if plan.Resets {
		a.note("--reuse-values keeps the values that were given before.")
	}
	terminal, found := terminalOf(a.cmd)
	if found && len(plan.Replacements) > 0 && !plan.Options.DryRun && !terminal.agrees("Replace it?") {
		return errors.New("nothing was deployed; give the earlier value with -p or --param-file to keep it")
	}
	return nil
}

// adviseToSave is for a run that left no record. It asks only where the user will have to deploy again.
func (a *application) adviseToSave(rendered *render.Result, outcome deploy.Report) {
	if len(outcome.Deployment.Generated) == 0 {
		return
	} else if a.values.saveTo != "" {
		a.note("to keep the generated values next time, add --param-file %s", a.values.saveTo)
		return
	}
	a.note("another run would generate a new %s.", strings.Join(outcome.Deployment.Generated, ", "))
	terminal, found := terminalOf(a.cmd)
	for found && !outcome.OK {
		answer, _ := terminal.ask("Save the values used to a file (Enter to skip): ", false)
		if a.values.saveTo = strings.TrimSpace(answer); a.values.saveTo == "" {
			return
		}
		err := a.values.save(rendered.ValuesFile())
		if err == nil {
			printLines(a.cmd.ErrOrStderr(), "", "Saved. Next time, add --param-file "+a.values.saveTo)
			return
		}
		printLines(a.cmd.ErrOrStderr(), "", err.Error())
	}
	a.note("--save-values FILE keeps the values of a run, and --param-file FILE uses them again.")
}

func (a *application) note(format string, args ...any) {
	printLines(a.cmd.ErrOrStderr(), "", "note: "+fmt.Sprintf(format, args...))
}
