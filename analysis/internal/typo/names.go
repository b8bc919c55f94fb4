package typo

import (
	"math/bits"
	"slices"
	"strings"
)

// Names answers [Nearest] for one list of known names, without comparing a name
// with each of them. It never changes.
type Names struct {
	all []string
	// These hold indexes of all. They are nil for a short list.
	byRest   map[string][]int // by the name in small letters, whole and without each one
	byDigits map[uint64][]int
	letters  []uint64
}

// NewNames indexes known names. Of equally near ones, the first wins.
func NewNames(known []string) *Names {
	const few = 200
	n := &Names{all: known}
	if len(known) <= few {
		return n
	}
	n.byRest, n.byDigits, n.letters = map[string][]int{}, map[uint64][]int{}, make([]uint64, len(known))
	for i, name := range known {
		for _, rest := range rests(name) {
			n.byRest[rest] = append(n.byRest[rest], i)
		}
		letters, digits := signature(name)
		n.letters[i], n.byDigits[digits] = letters, append(n.byDigits[digits], i)
	}
	return n
}

// Nearest returns the known name that a name misspells.
func (n *Names) Nearest(name string) (string, bool) {
	if n.byRest == nil {
		return Nearest(name, n.all)
	}
	// Names that are one slip apart are the same without one letter each.
	var near []int
	for _, rest := range rests(name) {
		near = append(near, n.byRest[rest]...)
	}
	if len(near) == 0 {
		// A typo leaves the digits alone, and each slip brings one letter at most.
		const mostSlips = 3
		letters, digits := signature(name)
		for _, i := range n.byDigits[digits] {
			if bits.OnesCount64(letters&^n.letters[i]) <= mostSlips && bits.OnesCount64(n.letters[i]&^letters) <= mostSlips {
				near = append(near, i)
			}
		}
	}
	slices.Sort(near)
	var candidates []string
	for _, i := range slices.Compact(near) {
		candidates = append(candidates, n.all[i])
	}
	return Nearest(name, candidates)
}

func rests(name string) []string {
	const longest = 64
	name = strings.ToLower(name)
	all := []string{name}
	for i := 0; i < len(name) && len(name) <= longest; i++ {
		all = append(all, name[:i]+name[i+1:])
	}
	return all
}

// signature returns the set of a name's letters, and a hash of its digits in their order.
func signature(name string) (letters, digits uint64) {
	for _, c := range strings.ToLower(name) {
		if c >= '0' && c <= '9' {
			digits = digits*31 + uint64(c)
		} else {
			letters |= 1 << (c % 64)
		}
	}
	return letters, digits
}
