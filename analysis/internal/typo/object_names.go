package typo

import (
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/spell"
)

var nameSeparators = strings.NewReplacer("-", "_", ".", "_", ":", "_", "/", "_")

// IsInName is [Is] for the names of objects, labels, images and files.
func IsInName(written, known string) bool {
	const mostEdits, shortest = 3, 3
	if written == known || max(len(written)-len(known), len(known)-len(written)) > mostEdits || min(len(written), len(known)) < shortest {
		return false
	}
	return Is(nameSeparators.Replace(written), nameSeparators.Replace(known))
}

// NearestName is [Nearest] for such names.
func NearestName(written string, known []string) (string, bool) {
	return spell.Nearest(written, slices.DeleteFunc(slices.Clone(known), func(name string) bool { return !IsInName(written, name) }))
}
