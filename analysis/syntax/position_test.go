package syntax

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"
)

func TestPositionsEqualACountFromTheStart(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	pieces := []string{"a: b", "é", "😀", "\n", "\r\n", "\r", "\n---\n", strings.Repeat("日x😀", 400)}
	for range 20 {
		var built strings.Builder
		for range 40 {
			built.WriteString(pieces[rng.IntN(len(pieces))])
		}
		text := built.String()
		f, line, columns := Parse(text, YAML), 0, [3]int{}
		for offset, char := range text + "." {
			if char == '\n' && strings.HasSuffix(text[:offset], "\r") {
				continue
			}
			for unit, column := range columns {
				want := Position{line, column}
				if got := f.Position(offset, Unit(unit)); got != want {
					t.Fatalf("offset %d in unit %d is at %v, want %v", offset, unit, got, want)
				}
				if column < 20 && f.Offset(want, Unit(unit)) != offset {
					t.Fatalf("%v in unit %d is not offset %d", want, unit, offset)
				}
			}
			columns = [3]int{columns[UTF8] + utf8.RuneLen(char), columns[UTF16] + utf16.RuneLen(char), columns[UTF32] + 1}
			if char == '\n' || char == '\r' {
				line, columns = line+1, [3]int{}
			}
		}
	}
}

func TestPositionsOutsideTheTextAreClamped(t *testing.T) {
	f := Parse("a😀\r\nb", YAML)
	for position, want := range map[Position]int{{0, 2}: 1, {0, 99}: 5, {1, 99}: 8, {9, 0}: 8, {-1, -1}: 0} {
		if got := f.Offset(position, UTF16); got != want {
			t.Errorf("%v is offset %d, want %d", position, got, want)
		}
	}
}
