package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/kyaml/kyaml/cmd/kyaml/internal/deploy"
	"github.com/kyaml/kyaml/format/render"
)

// An application is one run of the apply command.
type application struct {
	cmd        *cobra.Command
	values     valueFlags
	options    deploy.Options
	platform   render.Target
	output     render.Output
	reportAs   string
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

Applying the same values again is safe. A generated value is new each time, so
keep it with --save-values and pass that file to --param-file.`,
		Example: `  kyaml apply webapp -p NAME=shop --dry-run
  kyaml apply shop.yaml --param-file production.env --context production
  kyaml apply stack --stack shop --save-values shop.values.yaml`,
		Args:              oneTemplate,
		ValidArgsFunction: completeBase(cobra.ShellCompDirectiveDefault),
		RunE:              func(_ *cobra.Command, args []string) error { return a.run(args[0]) },
	}
	a.values.register(a.cmd)
	clusterFlags(a.cmd, &a.options, "the kubectl or docker context, instead of the current one")
	flags := a.cmd.Flags()
	flags.BoolFunc("dry-run", "check, and change nothing", a.setDryRun)
	flags.BoolVar(&a.options.ForceConflicts, "force-conflicts", false, "take over the Kubernetes fields that another tool manages")
	flags.StringVar(&a.options.Stack, "stack", "", "the Swarm stack's name; by default the template's")
	flags.BoolVar(&a.options.WithRegistryAuth, "with-registry-auth", false, "send your registry logins to the Swarm's nodes")
	flags.BoolVar(&a.showTarget, "show-target", false, "print where it would deploy, and stop")
	choiceFlag(a.cmd, &a.options.ResolveImage, "resolve-image", "", "when Swarm asks the registry for an image's digest", "", "always", "changed", "never")
	choiceFlag(a.cmd, &a.platform, "target", "", "the platform that the template must be for", "", render.Kubernetes, render.Swarm)
	choiceFlag(a.cmd, &a.output, "output", "o", "also print the manifest; the results then go to standard error", "", render.KYAML, render.YAML, render.JSON)
	choiceFlag(a.cmd, &a.reportAs, "report", "", "how to print the results", "text", "json")
	return a.cmd
}

// setDryRun takes kubectl's words too.
func (a *application) setDryRun(word string) error {
	switch word {
	case "true", "server":
		a.options.DryRun = true
	case "false", "none":
		a.options.DryRun = false
	default:
		return errors.New("--dry-run needs no value, and asks the server; kyaml render asks none")
	}
	return nil
}

func (a *application) run(argument string) error {
	ctx := a.cmd.Context()
	t, err := a.values.open(a.cmd, argument)
	if err != nil {
		return err
	}
	if err := a.checkPlatform(t.Form()); err != nil {
		return err
	}
	if a.showTarget {
		target, err := deploy.Locate(ctx, t.Form(), a.options)
		if err != nil {
			return err
		}
		return a.print(target, target.Description)
	}
	rendered, job, err := a.render(t)
	if err != nil {
		return err
	}
	target, err := deploy.Locate(ctx, t.Form(), a.options)
	if err != nil {
		return err
	}
	verb := "Deploying to "
	if a.options.DryRun {
		verb = "Dry run on "
	}
	printLines(a.cmd.ErrOrStderr(), "", verb+target.Description)
	plan, err := deploy.Prepare(ctx, target, job, a.options)
	if err != nil {
		return err
	}
	if err := a.confirmReplacements(plan.Replacements); err != nil {
		return err
	}
	return a.finish(a.execute(plan), rendered)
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

func (a *application) render(t *render.Template) (*render.Result, *deploy.Job, error) {
	rendered, err := a.values.fill(a.cmd, t, render.KYAML)
	if err != nil {
		return nil, nil, err
	}
	if a.output != "" {
		shown, err := t.Render(a.cmd.Context(), rendered.Values, a.output)
		if err != nil {
			return nil, nil, err
		}
		fmt.Fprint(a.cmd.OutOrStdout(), shown.Manifest)
	}
	job, err := deploy.NewJob(a.cmd.Context(), t, rendered)
	if faults, found := errors.AsType[deploy.Faults](err); found {
		printLines(a.cmd.ErrOrStderr(), "", "kyaml: "+faults.Error())
		return nil, nil, statusFindings
	} else if err != nil {
		return nil, nil, err
	}
	return rendered, job, nil
}

func (a *application) confirmReplacements(replacements []string) error {
	for _, replacement := range replacements {
		warnOfTemplate(a.cmd, replacement)
	}
	terminal, found := terminalOf(a.cmd)
	if !found || len(replacements) == 0 || a.options.DryRun {
		return nil
	}
	if answer, _ := terminal.ask("Replace it? [y/N] ", false); !slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer))) {
		return errors.New("nothing was deployed; give the earlier value with -p or --param-file to keep it")
	}
	return nil
}

// execute turns Ctrl+C into a report of what was and was not applied.
func (a *application) execute(plan *deploy.Plan) deploy.Report {
	ctx, stop := signal.NotifyContext(a.cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if a.reportAs == "json" {
		return plan.Run(ctx, nil)
	}
	return plan.Run(ctx, func(result deploy.Result) {
		line := fmt.Sprintf("%-10s %s", result.Status, result.Object)
		if result.Namespace != "" {
			line += " in " + result.Namespace
		}
		if a.options.DryRun {
			line += " (dry run)"
		}
		printLines(a.results(), "", line)
		printLines(a.results(), strings.Repeat(" ", 11), result.Message)
	})
}

func (a *application) finish(outcome deploy.Report, rendered *render.Result) error {
	if err := a.print(outcome, strings.Join(append(outcome.Notes, outcome.Summary), "\n")); err != nil {
		return err
	}
	switch {
	case len(rendered.Generated) == 0 || a.options.DryRun:
	case a.values.saveTo == "":
		a.offerToSave(rendered, !outcome.OK)
	default:
		printLines(a.cmd.ErrOrStderr(), "", "note: to keep the generated values next time, add --param-file "+a.values.saveTo)
	}
	if !outcome.OK {
		return statusFindings
	}
	return nil
}

// offerToSave asks only where the user will have to deploy again.
func (a *application) offerToSave(rendered *render.Result, ask bool) {
	stderr := a.cmd.ErrOrStderr()
	printLines(stderr, "", "note: another run would generate a new "+strings.Join(rendered.Generated, ", ")+".")
	terminal, found := terminalOf(a.cmd)
	for found && ask {
		answer, _ := terminal.ask("Save the values used to a file (Enter to skip): ", false)
		if a.values.saveTo = strings.TrimSpace(answer); a.values.saveTo == "" {
			return
		}
		err := a.values.save(rendered.ValuesFile())
		if err == nil {
			printLines(stderr, "", "Saved. Next time, add --param-file "+a.values.saveTo)
			return
		}
		printLines(stderr, "", err.Error())
	}
	fmt.Fprintln(stderr, "note: --save-values FILE keeps the values of a run, and --param-file FILE uses them again.")
}

func (a *application) print(value any, text string) error {
	if a.reportAs == "json" {
		return json.NewEncoder(a.results()).Encode(value)
	}
	printLines(a.results(), "", text)
	return nil
}

func (a *application) results() io.Writer {
	if a.output != "" {
		return a.cmd.ErrOrStderr()
	}
	return a.cmd.OutOrStdout()
}
