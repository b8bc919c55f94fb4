package report

import (
	"encoding/xml"
	"fmt"

	"github.com/kyaml/kyaml/analysis/lint"
)

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

type junitSuite struct {
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Failure *junitFailure `xml:"failure"`
	Output  string        `xml:"system-out,omitempty"`
}

type junitFailure struct {
	Type    string `xml:"type,attr"`
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// junitLayout makes a suite of each file with findings, and a case of each
// finding. Errors and warnings fail; the others pass, and show their message.
func junitLayout() layout {
	all := junitSuites{junitCounts: junitCounts{Name: "kyaml"}}
	hold := func(out []byte, f located) []byte {
		if len(all.Suites) == 0 || all.Suites[len(all.Suites)-1].Name != f.slashPath() {
			all.Suites = append(all.Suites, junitSuite{junitCounts: junitCounts{Name: f.slashPath()}})
		}
		suite := &all.Suites[len(all.Suites)-1]
		place := fmt.Sprintf("%s:%d:%d", f.slashPath(), f.start.Line, f.start.Column)
		c := junitCase{Name: place + " " + f.Rule, Class: f.slashPath(), Output: fmt.Sprintf("%s: %s: %s", place, f.Severity, f.Message)}
		if f.Severity <= lint.Warning {
			c.Failure, c.Output = &junitFailure{f.Severity.String(), f.Message, c.Output}, ""
			suite.Failures++
			all.Failures++
		}
		suite.Cases, suite.Tests, all.Tests = append(suite.Cases, c), suite.Tests+1, all.Tests+1
		return out
	}
	return layout{head: xml.Header, finding: hold, rest: func() []byte {
		if all.Tests == 0 { // Jenkins fails a job whose report has no test.
			one := junitCounts{Name: "kyaml", Tests: 1}
			all = junitSuites{junitCounts: one, Suites: []junitSuite{{one, []junitCase{{Name: "no findings", Class: "kyaml"}}}}}
		}
		encoded, _ := xml.MarshalIndent(all, "", "  ") // these types always encode
		return append(encoded, '\n')
	}}
}
