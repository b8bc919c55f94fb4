package report

import (
	"fmt"

	"github.com/kyaml/kyaml/analysis/lint"
)

// mostRepeats is how often text shows one hint or note before it only counts.
const mostRepeats = 3

// repeats counts the findings with one rule and message.
type repeats struct {
	lint.Finding
	count, files int
	lastPath     string
}

// textLayout sums up repeated hints and notes at the end, so that they do not bury the errors.
func textLayout(colors Palette) layout {
	var all []*repeats
	byText := map[[2]string]*repeats{}
	finding := func(out []byte, f located) []byte {
		if f.Severity <= lint.Warning {
			return colors.appendFinding(out, f)
		}
		same := byText[[2]string{f.Rule, f.Message}]
		if same == nil {
			same = &repeats{Finding: lint.Finding{Rule: f.Rule, Severity: f.Severity, Message: f.Message}}
			byText[[2]string{f.Rule, f.Message}], all = same, append(all, same)
		}
		if same.count++; same.count <= mostRepeats {
			return colors.appendFinding(out, f)
		}
		if same.lastPath != f.start.Path {
			same.files, same.lastPath = same.files+1, f.start.Path
		}
		return out
	}
	return layout{finding: finding, rest: func() (out []byte) {
		for _, same := range all {
			if same.count > mostRepeats {
				where := fmt.Sprintf("%d more in %s", same.count-mostRepeats, Plural(same.files, "file"))
				out = append(colors.appendHeading(out, Place{Path: where}, Note, same.Severity.String(), same.Message), ' ')
				out = append(colors.append(out, faint, "["+same.Rule+"]"), '\n')
			}
		}
		return out
	}}
}
