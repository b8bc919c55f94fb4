package syntax

// The hottest scans test eight bytes at once. Most tokens then take one step,
// where a loop over bytes would mispredict its end. In each byte of a result,
// the top bit answers the question.

import "math/bits"

const (
	wordSize = 8
	ones     = 0x0101010101010101
	topBits  = 0x80 * ones
)

func wordAt(src string, at int) uint64 {
	s := src[at : at+wordSize]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// below marks the bytes that are less than limit. It may also mark some after the first.
func below(word, limit uint64) uint64 { return (word - limit*ones) &^ word & topBits }

// equal marks the bytes that are c. It may also mark some after the first.
func equal(word, c uint64) uint64 { return below(word^c*ones, 1) }

func firstMarked(marks uint64) int { return bits.TrailingZeros64(marks) / 8 }

// unprintable is zero if each byte is a line feed, or lies between the space and the tilde.
func unprintable(word uint64) uint64 {
	control := ^(word + 0x60*ones)
	notLineFeed := (word ^ '\n'*ones) + 0x7f*ones
	return (control&notLineFeed | word | (word + ones)) & topBits
}

func countSpaces(src string, at int) int {
	end := at
	for ; end+wordSize <= len(src); end += wordSize {
		if others := wordAt(src, end) ^ ' '*ones; others != 0 {
			return end + firstMarked(others) - at
		}
	}
	for end < len(src) && src[end] == ' ' {
		end++
	}
	return end - at
}

// nextMarkerLine returns the start of the first line after the offset that may
// open with --- or "...", or the end of a text whose lines end in LF.
func nextMarkerLine(text string, at int) int {
	// Setting two bits turns both the dash and the point into a slash.
	const lowBits, slash = 3, '/'
	for ; at+wordSize < len(text); at += wordSize {
		if equal(wordAt(text, at), '\n')&equal(wordAt(text, at+1)|lowBits*ones, slash) != 0 {
			break
		}
	}
	return nextLineAfterLF(text, at)
}
