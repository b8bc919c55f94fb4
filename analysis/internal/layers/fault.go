package layers

import (
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/build"
	"github.com/kyaml/kyaml/analysis/internal/typo"
	"github.com/kyaml/kyaml/analysis/spell"
)

// The rules that faults are reported under.
const (
	BrokenBuild    = "broken-build"
	MissingFile    = "missing-file"
	MissingTarget  = "missing-target"
	UnmatchedEntry = "unmatched-entry"
	OutsideFolder  = "file-outside-folder"
	UnreadInput    = "unread-input"
)

// A Fault is a mistake in what a build reads.
type Fault struct {
	Place
	Rule    string
	Message string
	// Near is the text that was probably meant at the place.
	Near    string
	Related []build.Note
	// Linted marks what a check of the file alone reports too, in better words.
	Linted bool
	// Shared marks an entry that may serve another build which reads the same file.
	Shared bool
	// Mild marks what may well be meant.
	Mild bool
}

// NewFault returns a fault at a node.
func NewFault(rule string, at Node, message string) *Fault {
	return &Fault{Place: at.Place(), Rule: rule, Message: message}
}

// Suggest adds the candidate that is nearest to word, if one is near.
func (f *Fault) Suggest(word string, candidates []string) *Fault {
	if near, found := spell.Nearest(word, candidates); found {
		f.offer(near)
	}
	return f
}

// suggestName asks more than Suggest, since objects and images often have like names.
func (f *Fault) suggestName(name string, candidates []string) *Fault {
	if near, found := typo.NearestName(name, candidates); found {
		f.offer(near)
	}
	return f
}

func (f *Fault) offer(near string) *Fault {
	f.Message += ": did you mean " + Code(near) + "?"
	f.Near = near
	return f
}

func (f *Fault) relate(at Node, message string) *Fault {
	f.Related = append(f.Related, build.Note{Place: at.Place(), Message: message})
	return f
}

// Code sets a user's text in a message.
func Code(text string) string {
	const longest = 120
	text = strings.Join(strings.Fields(text), " ")
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return "`" + text + "`"
}
