package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/kyaml/kyaml/analysis"
	"github.com/kyaml/kyaml/analysis/lint"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/spell"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/cmd/kyaml/internal/report"
)

func explainCommand() *cobra.Command {
	var path string
	cmd := &cobra.Command{
		Use:   "explain [RULE | SCALAR | --file PATH]",
		Short: "Explain a rule, a file, or how each reader takes a scalar",
		Long: `Print a rule's documentation, or how each YAML reader takes an unquoted scalar,
as a value and as a key. With no argument, list the rules.

With --file, print a file's role, reader, schema and builds, each with its reason.`,
		Example: `  kyaml explain misplaced-field
  kyaml explain NO
  kyaml explain -- -0755
  kyaml explain --file overlays/prod/replicas.yaml`,
		Args: cobra.MaximumNArgs(1),
		ValidArgsFunction: func(_ *cobra.Command, given []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
			var names []cobra.Completion
			for _, rule := range lint.Rules() {
				if len(given) == 0 {
					names = append(names, cobra.CompletionWithDesc(rule.Name, rule.Summary))
				}
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, arguments []string) error {
			switch forFile := cmd.Flags().Changed("file"); {
			case forFile && (len(arguments) > 0 || path == ""):
				return errors.New("--file takes one path, and no rule or scalar beside it")
			case forFile:
				return explainFile(cmd, path)
			case len(arguments) == 0:
				return listRules(cmd.OutOrStdout())
			}
			return explain(cmd.OutOrStdout(), arguments[0])
		},
	}
	cmd.Flags().StringVar(&path, "file", "", "the `path` of a file to explain")
	return cmd
}

func explainFile(cmd *cobra.Command, path string) error {
	file, err := openInput(cmd, path, "")
	if err != nil {
		return err
	}
	var roles, readers, schemas []analysis.Fact
	for d := range file.Documents() {
		if d.Root().Span().Len() > 0 || d.Index == file.NumDocuments()-1 && roles == nil {
			e := analysis.Explain(file, d.Document)
			roles, readers, schemas = append(roles, e.Role), append(readers, e.Reader), append(schemas, e.Schema)
		}
	}
	builds := analysis.BuildsReading(cmd.Context(), file)
	if len(builds) == 0 {
		builds = []analysis.Fact{{Reason: "no kustomization or chart reads it"}}
	}
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	list := func(label string, facts []analysis.Fact) {
		said := map[analysis.Fact]bool{}
		for _, fact := range facts {
			if !said[fact] {
				fmt.Fprintf(table, "%s\t%s\tbecause %s\n", label, report.Printable(cmp.Or(fact.Name, "none")), report.Printable(fact.Reason))
				said[fact], label = true, ""
			}
		}
	}
	list("Role", roles)
	list("Reader", readers)
	list("Schema", schemas)
	list("Builds", builds)
	if file.Settings.Excluded {
		fmt.Fprintln(table, "\nSettings exclude it, so it is neither checked nor formatted.")
	}
	return table.Flush()
}

func listRules(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, rule := range lint.Rules() {
		fmt.Fprintf(table, "%s\t%s\t%s\n", rule.Name, rule.Severity, rule.Summary)
	}
	return table.Flush()
}

func explain(out io.Writer, word string) error {
	if rule, found := lint.RuleNamed(word); found {
		_, err := fmt.Fprintf(out, "# %s\n\n%s\n", rule.Name, strings.TrimSpace(rule.Markdown()))
		return err
	}
	if near, found := spell.Nearest(word, ruleNames()); found {
		return fmt.Errorf("there is no rule %q; did you mean %q?", word, near)
	}
	if !isPlainScalar(word) {
		return fmt.Errorf("%q is neither a rule nor an unquoted scalar; 'kyaml explain' lists the rules", word)
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "READER\tAS A VALUE\tAS A KEY\tUSED BY")
	users := map[scalar.Reader]string{
		scalar.Kubernetes: "kubectl, Helm", scalar.GoYAML3: "Compose, Swarm",
		scalar.YAML12: "GitHub Actions", scalar.YAML11: "Ansible, PyYAML",
	}
	for _, e := range scalar.Explain(word) {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", e.Reader, describeReading(e.Value), describeReading(e.Key), users[e.Reader])
	}
	if !scalar.IsString(word) {
		fmt.Fprintf(table, "\nWrite %s to give every reader the string.\n", scalar.Quote(word))
	}
	return table.Flush()
}

func isPlainScalar(text string) bool {
	value := syntax.Parse("key: "+text, syntax.YAML).Document(0).Root().Get("key")
	return value.IsPlain() && value.Value() == text && value.Document().Sound()
}

func describeReading(reading scalar.Reading) string {
	if reading.Type == scalar.Invalid || reading.Type == scalar.Null {
		return reading.String()
	}
	return reading.Type.String() + " " + reading.String()
}
