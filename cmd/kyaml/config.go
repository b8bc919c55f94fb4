package main

import (
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

const configFlag = "config"

// A settingsPath is a flag that names a file which can be read.
type settingsPath string

func (p *settingsPath) String() string { return string(*p) }

func (p *settingsPath) Type() string { return "file" }

func (p *settingsPath) Set(path string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return errors.New("it is not a file")
	}
	*p = settingsPath(path)
	_, err := workspace.ReadSource(path)
	return err
}

// addConfigFlag gives the flag to the commands at some paths below root.
func addConfigFlag(root *cobra.Command, paths ...string) {
	for _, path := range paths {
		cmd, _, _ := root.Find(strings.Fields(path))
		cmd.Flags().Var(new(settingsPath), configFlag, "read the settings from this file, in place of any .kyaml.yaml")
	}
}

// flagValue returns "" for a flag that the command does not have.
func flagValue(cmd *cobra.Command, name string) string {
	if flag := cmd.Flags().Lookup(name); flag != nil {
		return flag.Value.String()
	}
	return ""
}

// ruleChoice holds the flags of check that outrank the settings.
type ruleChoice struct {
	selected, ignored []string
	kubernetesVersion string
}

func (r *ruleChoice) register(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&r.selected, "select", nil, "run only these `rules`, separated by commas")
	cmd.Flags().StringSliceVar(&r.ignored, "ignore", nil, "leave out these `rules`")
	cmd.Flags().StringVar(&r.kubernetesVersion, "kubernetes-version", "", "judge by this `version` of Kubernetes, such as 1.33")
	for _, name := range []string{"select", "ignore"} {
		_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(ruleNames(), cobra.ShellCompDirectiveNoFileComp))
	}
}

// overrides returns the flags as the text of settings.
func (r *ruleChoice) overrides() (string, error) {
	if r.selected == nil && r.ignored == nil && r.kubernetesVersion == "" {
		return "", nil
	}
	text := func(off []string) string {
		levels := map[string]workspace.Level{}
		for _, name := range off {
			levels[strings.TrimSpace(name)] = workspace.LevelOff
		}
		encoded, _ := json.Marshal(map[string]any{"rules": levels, "kubernetesVersion": r.kubernetesVersion})
		return string(encoded)
	}
	named := syntax.Parse(text(slices.Concat(r.selected, r.ignored)), syntax.YAML)
	if mistakes := workspace.SettingsProblems(named, ruleNames); len(mistakes) > 0 {
		return "", errors.New(strings.Replace(mistakes[0].Message, "kubernetesVersion", "--kubernetes-version", 1))
	}
	others := slices.DeleteFunc(ruleNames(), func(name string) bool {
		return len(r.selected) == 0 || slices.ContainsFunc(r.selected, func(chosen string) bool { return strings.TrimSpace(chosen) == name })
	})
	return text(slices.Concat(others, r.ignored)), nil
}
