// Package spell finds the name that a misspelt word was meant to be.
package spell

import "strings"

// No name that people type is longer, and the cost is the product of the lengths.
const longestWord = 64

// Nearest returns the candidate that word most likely misspells: one that
// differs by case, or by about one slip in three letters, up to three. Of
// equally near candidates the first wins. The word itself is never returned.
func Nearest(word string, candidates []string) (string, bool) {
	if len(word) > longestWord {
		return "", false
	}
	lower := strings.ToLower(word)
	best, least := "", 4
	for _, candidate := range candidates {
		allowed := min(least-1, max(len(word), len(candidate))/3)
		if candidate == word || len(candidate) > len(word)+allowed || len(word) > len(candidate)+allowed {
			continue
		}
		if slips := distance(lower, strings.ToLower(candidate)); slips <= allowed {
			best, least = candidate, slips
		}
	}
	return best, best != ""
}

// distance counts the bytes to insert, delete, replace or swap to turn a into b.
func distance(a, b string) int {
	width := len(b) + 1
	cells := make([]int, 3*width)
	older, old, row := cells[:width], cells[width:2*width], cells[2*width:]
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range len(b) {
			cost := old[j]
			if a[i] != b[j] {
				cost = 1 + min(old[j], old[j+1], row[j])
			}
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				cost = min(cost, older[j-1]+1)
			}
			row[j+1] = cost
		}
	}
	return row[len(b)]
}
