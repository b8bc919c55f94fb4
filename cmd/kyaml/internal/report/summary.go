package report

import (
	"strconv"
	"strings"

	"github.com/kyaml/kyaml/analysis/lint"
)

// A Summary is the closing line of a run, as its sentences.
type Summary []string

// Count adds a sentence such as "2 files formatted", unless the count is zero.
func (s *Summary) Count(count int, noun, predicate string) {
	if count > 0 {
		*s = append(*s, Plural(count, noun)+" "+predicate)
	}
}

// String joins the sentences.
func (s Summary) String() string { return strings.Join(s, ". ") + "." }

// Plural returns the count with a regular noun.
func Plural(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return strconv.Itoa(count) + " " + noun
}

// A Tally counts findings.
type Tally struct {
	// Safe and Unsafe count those whose preferred fix is the one or the other.
	Safe, Unsafe int

	bySeverity [lint.Hint + 1]int
}

func (t *Tally) count(finding lint.Finding) {
	t.bySeverity[finding.Severity]++
	if fix, found := finding.Preferred(); found && fix.Safe {
		t.Safe++
	} else if found {
		t.Unsafe++
	}
}

func (t *Tally) add(other Tally) {
	t.Safe += other.Safe
	t.Unsafe += other.Unsafe
	for severity, count := range other.bySeverity {
		t.bySeverity[severity] += count
	}
}

// AtLeast counts the findings that are at least as severe as least.
func (t Tally) AtLeast(least lint.Severity) (count int) {
	for _, some := range t.bySeverity[:least+1] {
		count += some
	}
	return count
}

// String lists the counts by severity.
func (t Tally) String() string {
	var parts []string
	for severity, noun := range [...]string{lint.Error: "error", lint.Warning: "warning", lint.Information: "note", lint.Hint: "hint"} {
		if count := t.bySeverity[severity]; count > 0 {
			parts = append(parts, Plural(count, noun))
		}
	}
	if parts == nil {
		return "no findings"
	}
	return strings.Join(parts, ", ")
}
