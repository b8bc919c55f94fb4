package template

import (
	"crypto/rand"
	"fmt"
	"math/big"
	"strconv"
	"strings"
)

// Ranges follow this order, as in oc process: a-Z is every letter.
const (
	letters       = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits        = "0123456789"
	alphanumerics = letters + digits
	symbols       = "~!@#$%^&*()-_+={}[]\\|<,>.?/\"';:`"

	mostGenerated = 255
)

// A run is either literal text, or count characters drawn from text.
type run struct {
	text  string
	count int
}

// Generate makes a random value from an expression such as user[a-z0-9]{8}.
// Each [class]{n} becomes n characters, and other text stays. A class lists
// ranges, with both ends included, and \w, \d, \a (letters and digits) or \A (symbols).
func Generate(expression string) (string, error) {
	runs, err := parseExpression(expression)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	for _, r := range runs {
		if r.count == 0 {
			out.WriteString(r.text)
		}
		for range r.count {
			pick, err := rand.Int(rand.Reader, big.NewInt(int64(len(r.text))))
			if err != nil {
				return "", err
			}
			out.WriteByte(r.text[pick.Int64()])
		}
	}
	return out.String(), nil
}

func parseExpression(expression string) ([]run, error) {
	var runs []run
	done := 0
	for at := 0; at < len(expression); at++ {
		class, count, rest, found := cutGenerator(expression[at:])
		if !found {
			continue
		}
		alphabet, err := expandClass(class)
		if err != nil {
			return nil, err
		}
		length, err := strconv.Atoi(count)
		if err != nil || length < 1 || length > mostGenerated {
			return nil, fmt.Errorf("the length in {%s} must be from 1 to %d", count, mostGenerated)
		}
		runs = append(runs, run{text: expression[done:at]}, run{alphabet, length})
		done = len(expression) - len(rest)
		at = done - 1
	}
	return append(runs, run{text: expression[done:]}), nil
}

// cutGenerator splits off a leading [class]{count}.
func cutGenerator(text string) (class, count, rest string, found bool) {
	if text[0] != '[' {
		return "", "", "", false
	}
	class, rest = cutAll(text[1:], alphanumerics+`-\`)
	if rest, found = strings.CutPrefix(rest, "]{"); !found {
		return "", "", "", false
	}
	count, rest = cutAll(rest, digits)
	rest, found = strings.CutPrefix(rest, "}")
	return class, count, rest, found && class != "" && count != ""
}

func cutAll(text, set string) (taken, rest string) {
	rest = strings.TrimLeft(text, set)
	return text[:len(text)-len(rest)], rest
}

// expandClass lists a class's characters, each once so that none is likelier.
func expandClass(class string) (string, error) {
	var alphabet []byte
	var listed [128]bool
	for rest := class; rest != ""; {
		members, size := classMember(rest)
		if members == "" {
			return "", fmt.Errorf(`[%s] may hold only rising ranges, such as a-z, and \w, \d, \a or \A`, class)
		}
		for _, c := range []byte(members) {
			if !listed[c] {
				alphabet, listed[c] = append(alphabet, c), true
			}
		}
		rest = rest[size:]
	}
	return string(alphabet), nil
}

func classMember(class string) (members string, size int) {
	switch class[:min(2, len(class))] {
	case `\w`:
		return alphanumerics + "_", 2
	case `\d`:
		return digits, 2
	case `\a`:
		return alphanumerics, 2
	case `\A`:
		return symbols, 2
	}
	if len(class) >= 3 && class[1] == '-' {
		if from, to := strings.IndexByte(alphanumerics, class[0]), strings.IndexByte(alphanumerics, class[2]); 0 <= from && from <= to {
			return alphanumerics[from : to+1], 3
		}
	}
	return "", 0
}
