package render

import (
	"context"
	"slices"
	"strings"
)

// IsUnknownField reports whether [Result.DropUnknownFields] would cure the finding.
func (f Finding) IsUnknownField() bool { return f.isUnknown }

func (f Finding) place() string { return strings.TrimSpace(f.Object + " " + f.Path) }

// DropUnknownFields takes the fields that their schemas lack out of the manifest,
// as oc apply does unasked. It returns the object and path of each.
func (r *Result) DropUnknownFields(ctx context.Context) (dropped []string, err error) {
	for {
		findings, err := r.Check(ctx)
		if err != nil {
			return nil, err
		}
		var entries []int
		for _, f := range findings {
			if f.IsUnknownField() {
				dropped, entries = append(dropped, f.place()), append(entries, f.entry)
			}
		}
		if len(entries) == 0 {
			break
		}
		// One finding may stand for several fields, so the manifest is checked again.
		slices.Sort(entries)
		r.file.File = withoutEntries(r.file.File, slices.Compact(entries))
	}
	if len(dropped) > 0 {
		r.Manifest, err = r.As(ctx, r.output)
	}
	return dropped, err
}
