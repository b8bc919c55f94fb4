package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kyaml/kyaml/analysis/spell"
	"github.com/kyaml/kyaml/format/render"
)

func templateCommands() []*cobra.Command {
	return []*cobra.Command{newCommand(), paramsCommand(), renderCommand()}
}

func baseAdvice(word string) string {
	var names []string
	for _, base := range render.Bases() {
		names = append(names, base.Name)
	}
	if near, found := spell.Nearest(word, names); found {
		return fmt.Sprintf("; did you mean %s?", near)
	}
	return "; kyaml new lists them"
}

// completeBase offers the base templates. Where none fits, the directive says
// whether the shell offers files.
func completeBase(directive cobra.ShellCompDirective) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		var names []cobra.Completion
		for _, base := range render.Bases() {
			if strings.HasPrefix(base.Name, typed) && (typed != "" || directive == cobra.ShellCompDirectiveNoFileComp) {
				names = append(names, cobra.CompletionWithDesc(base.Name, base.Description()))
			}
		}
		return names, directive
	}
}

// oneTemplate checks the arguments of a command that takes a TEMPLATE.
func oneTemplate(cmd *cobra.Command, args []string) error {
	switch {
	case len(args) == 0:
		return fmt.Errorf("%s needs a template: a file, - or a name that kyaml new lists", cmd.Name())
	case len(args) > 1:
		return fmt.Errorf("%s takes one template; give each value as -p NAME=VALUE", cmd.Name())
	}
	return nil
}

// openTemplate opens a file, standard input, or else a base template.
func openTemplate(cmd *cobra.Command, argument, stdinName string) (*render.Template, error) {
	if info, err := os.Stat(argument); argument != stdinArgument && (err != nil || info.IsDir()) {
		if t, found := render.OpenBase(newWorkspace(cmd), argument); found {
			return t, nil
		}
		if errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(argument, `./\`) {
			return nil, fmt.Errorf("there is no file or base template %q%s", argument, baseAdvice(argument))
		}
	}
	file, err := openInput(cmd, argument, stdinName)
	if err != nil {
		return nil, err
	}
	return render.Open(file)
}
