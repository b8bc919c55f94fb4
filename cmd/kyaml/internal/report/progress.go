package report

import (
	"fmt"
	"io"
	"os"
	"time"

	"golang.org/x/term"
)

const (
	progressDelay    = 400 * time.Millisecond // a shorter run shows none
	progressInterval = 100 * time.Millisecond
	eraseLine        = "\r\x1b[K"
)

// A Progress is a line at the foot of a terminal that counts the files of a long run.
type Progress struct {
	terminal    *os.File // nil if there is no progress to show
	timer       *time.Timer
	verb        string
	done, total int
	shown       bool
}

// NewProgress returns a Progress that shows nothing unless out is a terminal.
func NewProgress(out io.Writer, verb string, total int, hidden bool) *Progress {
	p := &Progress{verb: verb, total: total}
	if file, ok := out.(*os.File); ok && !hidden && isSmartTerminal(file) {
		p.terminal, p.timer = file, time.NewTimer(progressDelay)
	}
	return p
}

// Await waits for the next file to be ready, and draws meanwhile.
func (p *Progress) Await(ready <-chan struct{}, name string) {
	var due <-chan time.Time
	if p.terminal != nil {
		due = p.timer.C
	}
	for {
		select {
		case <-ready:
			p.done++
			return
		case <-due:
			p.draw(name)
			p.timer.Reset(progressInterval)
		}
	}
}

func (p *Progress) draw(name string) {
	line := fmt.Sprintf("%s %d of %d: %s", p.verb, p.done+1, p.total, Printable(name))
	// A line that wraps could not be erased.
	if room, _, err := term.GetSize(int(p.terminal.Fd())); err == nil && room > 0 {
		for at, r := range line {
			if room -= runeColumns(r); room < 1 {
				line = line[:at]
				break
			}
		}
	}
	fmt.Fprint(p.terminal, eraseLine+line)
	p.shown = true
}

// Clear erases the line, to make way for other output.
func (p *Progress) Clear() {
	if p.shown {
		fmt.Fprint(p.terminal, eraseLine)
		p.shown = false
	}
}
