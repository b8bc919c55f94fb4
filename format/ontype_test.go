package format

import (
	"strings"
	"testing"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// TestTypingLeavesWhatIsRight takes each such character of a sound file for the one just typed.
func TestTypingLeavesWhatIsRight(t *testing.T) {
	for seed := range uint64(150) {
		text := generate(seed)
		file := open(text)
		if !isSound(file.File) {
			continue
		}
		for at, typed := range text {
			if !strings.ContainsRune(`,"- `, typed) {
				continue
			}
			if edits := OnType(file, at+1, string(typed)); len(edits) > 0 {
				t.Fatalf("seed %d: got %v after\n%s‸%s", seed, edits, text[:at+1], text[at+1:])
			}
		}
	}
}

// TestAnyKeyAnywhereGivesEditsInOrder guards against edits that an editor would refuse.
func TestAnyKeyAnywhereGivesEditsInOrder(t *testing.T) {
	for _, text := range []string{
		"---\n{\n  a: [{\n    b: \"c\", # d\n  }],\n  e: {},\n}\n", "a:\r\n  - b: 'c'\r\n    d: [e]\r\n  - f\r\n---\r\n\"g\"", "\",", "",
	} {
		for at := range len(text) + 1 {
			for _, typed := range AllOnTypeTriggers {
				next, end := text[:at]+string(typed)+text[at:], 0
				edits := OnType(open(next), at+1, string(typed))
				for _, edit := range append(edits, syntax.Insert(len(next), "")) {
					if edit.Start < end || edit.End < edit.Start {
						t.Fatalf("%q at %d of %q gives %v", typed, at, text, edits)
					}
					end = edit.End
				}
			}
		}
	}
}
