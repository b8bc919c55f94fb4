package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/kyaml/kyaml/analysis/spell"
)

// A choice is a flag that takes one of a few words.
type choice[T ~string] struct {
	value   *T
	choices []string
}

// choiceFlag declares a flag whose default is the first choice. If that is
// empty, the flag has no default.
func choiceFlag[T ~string](cmd *cobra.Command, value *T, name, short, usage string, choices ...T) {
	*value = choices[0]
	flag := choice[T]{value: value}
	for _, word := range choices {
		if word != "" {
			flag.choices = append(flag.choices, string(word))
		}
	}
	cmd.Flags().VarP(flag, name, short, usage)
	// It fails only for a flag that is not declared.
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(flag.choices, cobra.ShellCompDirectiveNoFileComp))
}

func (c choice[T]) String() string { return string(*c.value) }

func (c choice[T]) Type() string { return strings.Join(c.choices, "|") }

func (c choice[T]) Set(word string) error {
	if slices.Contains(c.choices, word) {
		*c.value = T(word)
		return nil
	}
	if near, found := spell.Nearest(word, c.choices); found {
		return fmt.Errorf("did you mean %q?", near)
	}
	return fmt.Errorf("use one of %s", strings.Join(c.choices, ", "))
}

func explainFlagError(cmd *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
		if near, found := spell.Nearest(unknown.GetSpecifiedName(), names); found {
			return fmt.Errorf("%w; did you mean --%s?", err, near)
		}
	}
	return fmt.Errorf("%w\nSee '%s --help'", err, cmd.CommandPath())
}
