package report

import (
	"bytes"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/lint"
)

type sarifText struct {
	Text     string `json:"text"`
	Markdown string `json:"markdown,omitempty"`
}

type sarifDriver struct {
	Name           string      `json:"name"`
	Version        string      `json:"version"`
	InformationURI string      `json:"informationUri"`
	Rules          []sarifRule `json:"rules"`
}

type sarifRule struct {
	ID               string    `json:"id"`
	ShortDescription sarifText `json:"shortDescription"`
	FullDescription  sarifText `json:"fullDescription"`
	Help             sarifText `json:"help"`
	Configuration    struct {
		Level string `json:"level"`
	} `json:"defaultConfiguration"`
}

type sarifResult struct {
	RuleID    string          `json:"ruleId"`
	Level     string          `json:"level"`
	Message   sarifText       `json:"message"`
	Locations []sarifLocation `json:"locations"`
	Related   []sarifLocation `json:"relatedLocations,omitempty"`
}

type sarifLocation struct {
	ID       int `json:"id,omitempty"`
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region sarifRegion `json:"region"`
	} `json:"physicalLocation"`
	Message sarifText `json:"message,omitzero"`
}

type sarifRegion struct {
	StartLine   int `json:"startLine"`
	StartColumn int `json:"startColumn"`
	EndLine     int `json:"endLine"`
	EndColumn   int `json:"endColumn"`
}

func sarifLayout(version string) layout {
	driver := sarifDriver{Name: "kyaml", Version: version, InformationURI: "https://github.com/kyaml/kyaml"}
	for _, rule := range lint.Rules() {
		entry := sarifRule{
			ID: rule.Name, ShortDescription: sarifText{Text: rule.Summary}, FullDescription: sarifText{Text: rule.Summary},
			Help: sarifText{rule.Doc, rule.Markdown()},
		}
		entry.Configuration.Level = sarifLevel(rule.Severity)
		driver.Rules = append(driver.Rules, entry)
	}
	head := `{"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [{` + "\n" +
		`"tool": {"driver": ` + string(appendValue(nil, driver)) + "},\n" +
		`"columnKind": "unicodeCodePoints", "results": [`
	var results sarifResults
	return layout{head: head, finding: results.hold, rest: results.write}
}

// MostSARIFResults is GitHub's limit, above which it refuses the whole file.
const MostSARIFResults = 25_000

// sarifResults holds the results back, to write the most severe first.
type sarifResults struct {
	bySeverity [lint.Hint + 1][][]byte
	total      int
}

func (s *sarifResults) hold(out []byte, f located) []byte {
	if s.total++; len(s.bySeverity[f.Severity]) < MostSARIFResults {
		s.bySeverity[f.Severity] = append(s.bySeverity[f.Severity], appendSARIF(nil, f))
	}
	return out
}

func (s *sarifResults) write() []byte {
	kept := slices.Concat(s.bySeverity[:]...)[:min(s.total, MostSARIFResults)]
	out := bytes.Join(kept, []byte(","))
	if len(kept) > 0 {
		out = append(out, '\n')
	}
	if out = append(out, ']'); s.total > len(kept) {
		note := sarifText{Text: SARIFOmission(s.total)}
		out = append(out, `, "invocations": [{"executionSuccessful": true, "toolExecutionNotifications": [{"level": "warning", "message": `...)
		out = append(appendValue(out, note), "}]}]"...)
	}
	return append(out, "}]}\n"...)
}

// SARIFOmission says what a report of too many findings leaves out.
func SARIFOmission(total int) string {
	return fmt.Sprintf("The report leaves out the %d least severe findings, as GitHub takes at most 25,000", total-MostSARIFResults)
}

func appendSARIF(out []byte, f located) []byte {
	result := sarifResult{
		RuleID: f.Rule, Level: sarifLevel(f.Severity), Message: sarifText{Text: f.Message},
		Locations: []sarifLocation{f.sarifLocation()},
	}
	for i, related := range f.Related {
		location := f.at(related).sarifLocation()
		location.ID, location.Message.Text = i+1, related.Message
		result.Related = append(result.Related, location)
	}
	return appendValue(append(out, "\n  "...), result)
}

func (f located) sarifLocation() sarifLocation {
	uri := url.URL{Path: f.slashPath()}
	if filepath.IsAbs(f.start.Path) {
		uri.Scheme, uri.Path = "file", "/"+strings.TrimPrefix(uri.Path, "/")
	}
	start, end := f.start, f.place(f.End)
	var location sarifLocation
	location.Physical.Artifact.URI = uri.String()
	location.Physical.Region = sarifRegion{start.Line, start.Column, end.Line, end.Column}
	return location
}

func sarifLevel(severity lint.Severity) string {
	if severity <= lint.Warning {
		return severity.String()
	}
	return "note"
}
