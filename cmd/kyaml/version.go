package main

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
)

// version is set by the release command, through the linker.
var version string

// buildVersion falls back on what the go command records: the version that go
// install fetched, or one made from the checkout's commit.
func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version
	}
	return "devel"
}

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version and how it was built",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprint(cmd.OutOrStdout(), describeBuild())
			return err
		},
	}
}

func describeBuild() string {
	var out strings.Builder
	fmt.Fprintf(&out, "kyaml %s\n", buildVersion())
	if info, ok := debug.ReadBuildInfo(); ok {
		settings := map[string]string{}
		for _, setting := range info.Settings {
			settings[setting.Key] = setting.Value
		}
		if commit := settings["vcs.revision"]; commit != "" {
			if settings["vcs.modified"] == "true" {
				commit += " with changes"
			}
			fmt.Fprintf(&out, "commit:     %s (%s)\n", commit, settings["vcs.time"])
		}
		for _, module := range info.Deps {
			if module.Path == "k8s.io/api" {
				fmt.Fprintf(&out, "kubernetes: 1.%s\n", strings.TrimPrefix(module.Version, "v0."))
			}
		}
	}
	fmt.Fprintf(&out, "go:         %s %s/%s\n", runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return out.String()
}
