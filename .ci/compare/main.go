//go:build linux

// Compare times kyaml beside whichever of its peers are on PATH, and prints the
// tables of docs/performance.md. It reads processes' CPU clocks, which needs Linux.
//
//	go run ./.ci/compare [-only TEXT]
package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func main() {
	only := flag.String("only", "", "run only the jobs whose name holds this text")
	flag.Parse()
	if err := run(*only); err != nil {
		fmt.Fprintln(os.Stderr, "compare:", err)
		os.Exit(1)
	}
}

func run(only string) error {
	dir, err := os.MkdirTemp("", "kyaml-compare-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	binary := filepath.Join(dir, "kyaml")
	build := exec.Command("go", "build", "-o", binary, "./cmd/kyaml")
	build.Stderr = os.Stderr
	if err := build.Run(); err != nil {
		return fmt.Errorf("building kyaml (run this from the top of the repository): %w", err)
	}
	ours := tool{name: "kyaml", path: binary, server: []string{"lsp"}}
	if err := printRatios(os.Stdout, ours, only); err != nil || only != "" {
		return err
	}
	return printGrowth(os.Stdout, ours)
}

func printRatios(out io.Writer, ours tool, only string) error {
	fmt.Fprintln(out, "| Job | kyaml | Peer | Its figure | Ratio |\n| --- | ---: | --- | ---: | ---: |")
	for _, j := range append(jobs(), buildJobs()...) {
		if !strings.Contains(j.name, only) {
			continue
		}
		mine, err := j.measure(ours, j.input)
		if err != nil {
			return fmt.Errorf("%s: kyaml: %w", j.name, err)
		}
		figure, ratio := "not installed", ""
		if j.peer.path != "" {
			theirs, err := j.measure(j.peer, j.input)
			if err != nil {
				return fmt.Errorf("%s: %s: %w", j.name, j.peer.name, err)
			}
			figure, ratio = rounded(theirs)+" "+j.unit, rounded(theirs/mine)+"×"
		}
		fmt.Fprintf(out, "| %s | %s %s | %s | %s | %s |\n", j.name, rounded(mine), j.unit, j.peer.name, figure, ratio)
	}
	return nil
}

func printGrowth(out io.Writer, ours tool) error {
	fmt.Fprintln(out, "\n| Manifests | 10 KB | 100 KB | 1 MB | 10 MB |\n| --- | ---: | ---: | ---: | ---: |")
	for _, j := range growthJobs() {
		fmt.Fprintf(out, "| %s |", j.name)
		for _, size := range []int{10 * kilobyte, 100 * kilobyte, megabyte, 10 * megabyte} {
			figure, err := j.measure(ours, manifests(size))
			if err != nil {
				return fmt.Errorf("%s: %w", j.name, err)
			}
			fmt.Fprintf(out, " %s %s |", rounded(figure), j.unit)
		}
		fmt.Fprintln(out)
	}
	return nil
}

// rounded keeps about as many digits as a second run would repeat.
func rounded(figure float64) string {
	switch {
	case figure < 1:
		return fmt.Sprintf("%.2f", figure)
	case figure < 10:
		return fmt.Sprintf("%.1f", figure)
	}
	return fmt.Sprintf("%.0f", figure)
}
