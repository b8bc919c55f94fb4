package main

import (
	"context"
	"fmt"
	"os"

	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/cmd/kyaml/internal/review"
)

// A revision is a past state of the project, and the files in it that some arguments name.
type revision struct {
	*review.Revision
	workspace *workspace.Workspace
	paths     []string
}

// openRevision takes the options of the work tree's workspace.
func openRevision(ctx context.Context, name string, arguments []string, options workspace.Options) (*revision, error) {
	if len(arguments) == 0 {
		arguments = []string{"."}
	}
	checkedOut, err := review.CheckOut(ctx, name, arguments[0])
	if err != nil {
		return nil, err
	}
	options.Roots = []string{checkedOut.Dir}
	options.SettingsDir, _ = checkedOut.Path(".")
	old := &revision{Revision: checkedOut, workspace: workspace.New(options)}
	for _, argument := range arguments {
		path, inside := old.Path(argument)
		if !inside {
			old.Close()
			return nil, fmt.Errorf("%s is outside the repository %s, and --since takes one repository at a time", argument, old.Top)
		}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			found, _ := old.workspace.Discover(ctx, path)
			old.paths = append(old.paths, found...)
		} else if err == nil {
			old.paths = append(old.paths, path)
		}
	}
	return old, nil
}
