package main

import "github.com/spf13/cobra"

func templateCommands() []*cobra.Command { return nil }
