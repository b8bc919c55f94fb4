package report

import (
	"crypto/sha256"
	"fmt"

	"github.com/kyaml/kyaml/analysis/lint"
)

type gitlabIssue struct {
	Description string `json:"description"`
	CheckName   string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
			End   int `json:"end"`
		} `json:"lines"`
	} `json:"location"`
}

// gitlabLayout keeps line numbers out of the fingerprints, by which GitLab tells
// a merge request's findings from the old ones.
func gitlabLayout() layout {
	seen := map[[sha256.Size]byte]int{}
	return layout{head: "[", separator: ",", tail: "\n]\n", finding: func(out []byte, f located) []byte {
		doc := f.file.DocumentAt(f.Start)
		identity := sha256.Sum256(fmt.Appendf(nil, "%q", []string{f.slashPath(), f.Rule, f.Message, doc.NodeAt(f.Start - doc.Offset).Path()}))
		seen[identity]++
		issue := gitlabIssue{
			Description: f.Message, CheckName: f.Rule, Fingerprint: fmt.Sprintf("%x-%d", identity[:16], seen[identity]),
			Severity: [...]string{lint.Error: "major", lint.Warning: "minor", lint.Information: "info", lint.Hint: "info"}[f.Severity],
		}
		issue.Location.Path = f.slashPath()
		issue.Location.Lines.Begin, issue.Location.Lines.End = f.start.Line, f.place(f.End).Line
		return appendValue(append(out, "\n  "...), issue)
	}}
}
