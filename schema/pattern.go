package schema

import (
	"regexp"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dlclark/regexp2"
)

const (
	patternTimeout = 200 * time.Millisecond
	// Go's engine takes time in proportion to the pattern times the text.
	maxPatternWork = 200 << 20
)

// A pattern is a regular expression that is compiled on first use: by Go's engine,
// which never backtracks, or where that lacks a feature by one that does.
type pattern struct {
	source       string
	once         sync.Once
	linear       *regexp.Regexp
	backtracking *regexp2.Regexp
	spent        atomic.Int64 // on slow matches
}

func (p *pattern) compile() {
	var err error
	if p.linear, err = regexp.Compile(p.source); err == nil {
		return
	}
	if p.backtracking, err = regexp2.Compile(p.source, regexp2.ECMAScript|regexp2.Unicode); err == nil {
		p.backtracking.MatchTimeout = patternTimeout
	}
}

// match is not sure if the pattern is invalid or too slow. A slow one is given up
// for good, so that its cost is not paid for each value and each keystroke.
func (p *pattern) match(text string) (matched, sure bool) {
	p.once.Do(p.compile)
	if p.linear != nil && len(text)*len(p.source) <= maxPatternWork {
		return p.linear.MatchString(text), true
	}
	if p.backtracking == nil || time.Duration(p.spent.Load()) >= patternTimeout {
		return false, false
	}
	start := time.Now()
	matched, err := p.backtracking.MatchString(text)
	if took := time.Since(start); err != nil || took > patternTimeout/10 {
		p.spent.Add(int64(took))
	}
	return matched, err == nil
}
