package render

import (
	"context"

	"github.com/kyaml/kyaml/analysis/workspace"
)

// Print writes a file's objects as a template's manifest would be written.
func Print(ctx context.Context, file *workspace.File, output Output) (string, error) {
	return (&Result{file: file}).As(ctx, output)
}
