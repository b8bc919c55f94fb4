package glob

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// matchExtended knows @(a|b), ?(a|b), *(a|b), +(a|b) and !(a|b), each within one name.
func matchExtended(pattern, path string) bool {
	before, operator, choices, after := firstGroup(pattern)
	if choices == nil {
		return doublestar.MatchUnvalidated(pattern, path)
	}
	for start := range len(path) + 1 {
		// The mark keeps a ** at the end of the pattern from taking part of a name.
		if !doublestar.MatchUnvalidated(before+"\x00", path[:start]+"\x00") {
			continue
		}
		for end := start; end <= len(path) && (end == start || path[end-1] != '/'); end++ {
			if matchGroup(operator, choices, path[start:end]) && matchExtended(after, path[end:]) {
				return true
			}
		}
	}
	return false
}

func matchGroup(operator byte, choices []string, text string) bool {
	one := func(text string) bool {
		return slices.ContainsFunc(choices, func(choice string) bool { return matchExtended(choice, text) })
	}
	switch operator {
	case '!':
		return !one(text)
	case '@', '?':
		return one(text) || operator == '?' && text == ""
	}
	// ends holds where a run of choices can end.
	ends := []int{0}
	for end := 1; end <= len(text); end++ {
		if slices.ContainsFunc(ends, func(start int) bool { return one(text[start:end]) }) {
			ends = append(ends, end)
		}
	}
	return ends[len(ends)-1] == len(text) && (text != "" || operator == '*' || one(""))
}

// firstGroup gives no choices if the pattern has no whole group.
func firstGroup(pattern string) (before string, operator byte, choices []string, after string) {
	depth, start := 0, 0
	for i := 1; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '(' && depth == 0 && strings.IndexByte("@?*+!", pattern[i-1]) >= 0:
			before, operator, depth, start = pattern[:i-1], pattern[i-1], 1, i+1
		case depth == 0:
		case c == '(':
			depth++
		case c == '|' && depth == 1:
			choices, start = append(choices, pattern[start:i]), i+1
		case c == ')':
			if depth--; depth == 0 {
				return before, operator, append(choices, pattern[start:i]), pattern[i+1:]
			}
		}
	}
	return "", 0, nil, ""
}
