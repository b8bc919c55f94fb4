package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kyaml/kyaml/cmd/kyaml/internal/deploy"
	"github.com/kyaml/kyaml/cmd/kyaml/internal/report"
)

// A resultPrinter tells what apply or delete does, as it happens.
type resultPrinter struct {
	out    io.Writer
	format string
	dryRun bool
}

func (p *resultPrinter) register(cmd *cobra.Command) {
	choiceFlag(cmd, &p.format, "report", "", "how to print the results; jsonl gives each as it comes", "text", "json", "jsonl")
}

func (p *resultPrinter) result(result deploy.Result) {
	switch p.format {
	case "jsonl":
		_ = json.NewEncoder(p.out).Encode(deploy.Event{Result: &result}) // The report's write tells of a failure.
	case "text":
		line := fmt.Sprintf("%-10s %s", result.Status, result.Object)
		if result.Namespace != "" {
			line += " in " + result.Namespace
		}
		if p.dryRun {
			line += " (dry run)"
		}
		printLines(p.out, "", line)
		if result.Needs != "" && result.Conflict == "" {
			result.Message += fmt.Sprintf("; --%s removes it", result.Needs)
		}
		printLines(p.out, resultIndent, result.Message)
		for _, change := range result.Changes {
			p.change(change)
		}
	}
}

var resultIndent = strings.Repeat(" ", 11)

func (p *resultPrinter) change(change deploy.Change) {
	palette := report.NewPalette(report.ColorAuto, p.out)
	for line := range strings.Lines(palette.Change(change.Path, change.Before, change.After)) {
		fmt.Fprint(p.out, resultIndent+line)
	}
}

// report prints the end of a run, and returns the exit status that goes with it.
func (p *resultPrinter) report(outcome deploy.Report) (err error) {
	if p.format == "jsonl" {
		err = p.print(deploy.Event{Report: &outcome}, "")
	} else {
		err = p.print(outcome, strings.Join(append(outcome.Notes, outcome.Summary), "\n"))
	}
	if err == nil && !outcome.OK {
		return statusFindings
	}
	return err
}

func (p *resultPrinter) print(value any, text string) error {
	if p.format != "text" {
		return json.NewEncoder(p.out).Encode(value)
	}
	printLines(p.out, "", text)
	return nil
}
