// Kyaml is a language server, a formatter, a checker and a template engine for
// YAML and KYAML. Run "kyaml help" for its commands.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kyaml/kyaml/cmd/kyaml/internal/report"
)

// An exitStatus ends the process with no further message.
type exitStatus int

const (
	statusFindings exitStatus = 1 // errors or warnings, or a file that needs formatting
	statusFailure  exitStatus = 2 // the job could not be done
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() {
	root := rootCommand()
	muteKustomize(root)
	err := root.Execute()
	if err == nil {
		return
	}
	status, silent := errors.AsType[exitStatus](err)
	if !silent {
		status = statusFailure
		for line := range strings.Lines("kyaml: " + strings.TrimSpace(err.Error())) {
			fmt.Fprintln(root.ErrOrStderr(), report.Printable(strings.TrimSuffix(line, "\n")))
		}
	}
	os.Exit(int(status))
}

// muteKustomize keeps standard error for kyaml's own messages in the commands that build, since
// Kustomize's library prints warnings to os.Stderr and has no setting for it. It must run before
// any goroutine starts. The other commands need os.Stderr for the prompts of credential plugins.
func muteKustomize(root *cobra.Command) {
	root.SetErr(os.Stderr)
	command, _, _ := root.Find(os.Args[1:])
	if command == nil || command.GroupID != "Files" && command.Name() != "lsp" {
		return
	}
	if null, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0); err == nil {
		os.Stderr = null
		log.SetOutput(null)
	}
}

func rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := &cobra.Command{
		Use:   "kyaml",
		Short: "Check, format and convert YAML and KYAML, and fill templates",
		Long: `kyaml checks, formats and converts YAML and KYAML, in an editor or in CI, and
turns templates into deployments. It never changes a value or loses a comment.

Exit status: 0 for clean; 1 for errors or warnings, or a file that needs
formatting; 2 when the job could not be done.`,
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(explainFlagError)
	addGroup := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	addGroup("Files", checkCommand(), fmtCommand(), convertCommand(), buildCommand(), diffCommand(), explainCommand())
	addGroup("Templates", append(templateCommands(), deployCommands()...)...)
	root.AddCommand(lspCommand(), versionCommand())
	root.AddCommand(schemaCommands()...)
	addConfigFlag(root, "check", "fmt", "convert", "build", "diff", "explain", "params", "render", "apply", "serve", "lsp", "schema fetch")
	return root
}
