package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/kyaml/kyaml/analysis"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/cmd/kyaml/internal/report"
)

func fetchCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "fetch [DIR]",
		Short: "Save the schemas that a project's files need, to check them offline",
		Long: `Download the schemas that the files below DIR need, and save them in
DIR/.kyaml/schemas. The default is the top of the project. Commit them.

Custom kinds come from the public CRD catalog, and files such as workflows from
SchemaStore; the settings crdCatalogUrl and schemaStoreUrl name others. A second
run updates the copies, and removes those that no file needs.`,
		Example: "  kyaml schema fetch",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return fetchSchemas(cmd, append(args, cmp.Or(workspace.ProjectRoot("."), "."))[0])
		},
	}
}

func fetchSchemas(cmd *cobra.Command, dir string) error {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return fmt.Errorf("%s is not a folder", dir)
	}
	ws := newWorkspace(cmd, dir)
	if mistakes := ws.SettingsOf(filepath.Join(dir, ".kyaml.yaml")).Errors; len(mistakes) > 0 {
		return mistakes[0]
	}
	fetched, err := analysis.FetchSchemas(cmd.Context(), ws, dir, func(done, total int, name string) {
		fmt.Fprintf(cmd.ErrOrStderr(), "[%d/%d] %s\n", done, total, report.Printable(name))
	})
	if err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	if len(fetched.Lacking) > 0 {
		fmt.Fprintln(out, "The catalog lacks these kinds. Add their CRDs to the project, or run `kyaml schema pull`:")
		for _, kind := range fetched.Lacking {
			fmt.Fprintf(out, "  %s %s\n", kind.APIVersion, kind.Name)
		}
	}
	if fetched.Saved > 0 {
		fmt.Fprintf(out, "%s in %s, %d new or changed.\n", report.Plural(fetched.Saved, "schema"), report.Printable(shortPath(fetched.Folder)), fetched.Changed)
	} else if len(fetched.Failures) == 0 {
		fmt.Fprintln(out, "There is no schema to save.")
	}
	if fetched.Removed > 0 {
		fmt.Fprintf(out, "Removed %s that no file needs.\n", report.Plural(fetched.Removed, "schema"))
	}
	return errors.Join(fetched.Failures...)
}
