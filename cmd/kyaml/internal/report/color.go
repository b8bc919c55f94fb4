package report

import (
	"os"

	"github.com/fatih/color"
	"golang.org/x/term"
)

// A ColorMode says when to use colour.
type ColorMode string

// The modes. ColorAuto colours a terminal, and obeys NO_COLOR and FORCE_COLOR.
const (
	ColorAuto   ColorMode = "auto"
	ColorAlways ColorMode = "always"
	ColorNever  ColorMode = "never"
)

// A Tone is the part that a piece of text plays.
type Tone uint8

// The tones of a message.
const (
	Failure Tone = iota
	Caution
	Note

	strong
	faint
	added
	removed
	numTones
)

// String returns the word that opens a message.
func (t Tone) String() string { return [numTones]string{"error", "warning", "note"}[t] }

// A Palette colours text for one stream. The zero Palette leaves it plain.
type Palette struct{ tones *[numTones]*color.Color }

// NewPalette returns the palette for a stream.
func NewPalette(mode ColorMode, stream any) Palette {
	force := os.Getenv("FORCE_COLOR")
	wanted := os.Getenv("NO_COLOR") == "" && (force != "" && force != "0" || isSmartTerminal(stream))
	if mode == ColorNever || mode == ColorAuto && !wanted {
		return Palette{}
	}
	tones := &[numTones]*color.Color{
		Failure: color.New(color.FgRed, color.Bold),
		Caution: color.New(color.FgYellow, color.Bold),
		Note:    color.New(color.FgCyan),
		strong:  color.New(color.Bold),
		faint:   color.New(color.Faint),
		added:   color.New(color.FgGreen),
		removed: color.New(color.FgRed),
	}
	for _, tone := range tones {
		tone.EnableColor()
	}
	return Palette{tones}
}

func (p Palette) append(out []byte, tone Tone, text string) []byte {
	if p.tones != nil {
		text = p.tones[tone].Sprint(text)
	}
	return append(out, text...)
}

// IsTerminal reports whether a reader or a writer is a terminal.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func isSmartTerminal(stream any) bool { return os.Getenv("TERM") != "dumb" && IsTerminal(stream) }
