package schema

import (
	"regexp"
	"regexp/syntax"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dlclark/regexp2"
)

const (
	patternTimeout = 200 * time.Millisecond
	// The slow matches of all of a schema's patterns may take this long together.
	patternAllowance = 2 * time.Second
	slowMatch        = time.Millisecond
	// Go's engine takes time in proportion to the pattern times the text, and
	// cannot be stopped.
	cheapWork = 1 << 18
	mostWork  = 1 << 25
)

// A stopwatch adds up the slow matches of one schema.
type stopwatch struct{ spent atomic.Int64 }

// A pattern is a regular expression that is compiled on first use: by Go's engine,
// which never backtracks, or where that lacks a feature by one that does.
type pattern struct {
	source string
	watch  *stopwatch

	once         sync.Once
	size         int
	linear       *regexp.Regexp
	backtracking *regexp2.Regexp
	timedOut     atomic.Bool
}

func (p *pattern) compile() {
	if parsed, err := syntax.Parse(p.source, syntax.Perl); err == nil {
		if p.size = expandedSize(parsed); p.size <= cheapWork {
			p.linear, _ = regexp.Compile(p.source)
		}
		return
	}
	var err error
	if p.backtracking, err = regexp2.Compile(p.source, regexp2.ECMAScript|regexp2.Unicode); err == nil {
		p.backtracking.MatchTimeout = patternTimeout
	}
}

// expandedSize counts a pattern's parts with its counted repeats written out.
func expandedSize(part *syntax.Regexp) int {
	size := 1
	if part.Op == syntax.OpLiteral {
		size = len(part.Rune)
	}
	for _, sub := range part.Sub {
		size += expandedSize(sub)
	}
	return size * max(part.Min, part.Max, 1)
}

// match is not sure if the pattern is invalid or too slow. Slow ones are given up
// for good, so that their cost is not paid for each value and each keystroke.
func (p *pattern) match(text string) (matched, sure bool) {
	p.once.Do(p.compile)
	work := int64(len(text)) * int64(p.size)
	if p.linear != nil && work <= cheapWork {
		return p.linear.MatchString(text), true
	}
	if work > mostWork || p.timedOut.Load() || time.Duration(p.watch.spent.Load()) >= patternAllowance {
		return false, false
	}
	start := time.Now()
	switch {
	case p.linear != nil:
		matched, sure = p.linear.MatchString(text), true
	case p.backtracking != nil:
		var err error
		matched, err = p.backtracking.MatchString(text)
		if sure = err == nil; !sure {
			p.timedOut.Store(true)
		}
	}
	if took := time.Since(start); took > slowMatch {
		p.watch.spent.Add(int64(took))
	}
	return matched, sure
}
