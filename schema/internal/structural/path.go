package structural

import "strings"

// SplitPath gives the steps of a path such as .spec.limits['example.com/gpu'].
func SplitPath(path string) (steps []string, valid bool) {
	for path != "" {
		var step string
		if rest, quoted := strings.CutPrefix(path, "['"); quoted {
			if step, path, quoted = strings.Cut(rest, "']"); !quoted {
				return steps, false
			}
			step = strings.NewReplacer(`\'`, `'`, `\\`, `\`).Replace(step)
		} else if path[0] == '.' {
			end := strings.IndexAny(path[1:]+".", ".[") + 1
			step, path = path[1:end], path[end:]
		}
		if step == "" {
			return steps, false
		}
		steps = append(steps, step)
	}
	return steps, true
}
