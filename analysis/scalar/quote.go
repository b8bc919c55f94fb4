package scalar

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Quote returns s as a double-quoted scalar on one line.
func Quote(s string) string { return string(AppendQuoted(make([]byte, 0, len(s)+2), s)) }

// AppendQuoted appends [Quote] of s to dst.
func AppendQuoted(dst []byte, s string) []byte {
	return append(appendEscaped(append(dst, '"'), s, `\t`), '"')
}

// AppendEscaped appends s as it stands between the quotes of a KYAML value:
// like [AppendQuoted] without the quotes, except that tabs stay as they are.
func AppendEscaped(dst []byte, s string) []byte { return appendEscaped(dst, s, "\t") }

func appendEscaped(dst []byte, s, tab string) []byte {
	done := 0
	for at := 0; at < len(s); {
		if c := s[at]; ' ' <= c && c <= '~' && c != '"' && c != '\\' {
			at++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[at:])
		if size > 1 && unicode.IsPrint(r) {
			at += size
			continue
		}
		dst = append(dst, s[done:at]...)
		switch {
		case r == '\t':
			dst = append(dst, tab...)
		case shortEscape(r) != 0:
			dst = append(dst, '\\', shortEscape(r))
		case size == 1:
			dst = fmt.Appendf(dst, `\x%02x`, s[at])
		case r <= 0xffff:
			dst = fmt.Appendf(dst, `\u%04x`, r)
		default:
			dst = fmt.Appendf(dst, `\U%08x`, r)
		}
		at += size
		done = at
	}
	return append(dst, s[done:]...)
}

// shortEscape returns the letter that stands for r after a backslash, or 0.
func shortEscape(r rune) byte {
	switch r {
	case '"', '\\':
		return byte(r)
	case '\a', '\b', '\t', '\n', '\v', '\f', '\r':
		return "abtnvfr"[r-'\a']
	case 0:
		return '0'
	case 0x1b:
		return 'e'
	case 0x85:
		return 'N'
	case 0xa0:
		return '_'
	case 0x2028:
		return 'L'
	case 0x2029:
		return 'P'
	}
	return 0
}

// IsString reports whether every reader takes an unquoted scalar for a string.
func IsString(plain string) bool { return isClearlyString(plain) || isStringToAll(plain) }

func isStringToAll(plain string) bool {
	if isCount(plain) {
		return false
	}
	if plain != "" && !mayBeNumeric(plain) {
		// The other readers' words are among those of these two.
		return Kubernetes.wordType(plain) == String && YAML11.wordType(plain) == String
	}
	for _, r := range Readers() {
		if r.TypeOf(plain) != String {
			return false
		}
	}
	return true
}

// CanBePlain reports whether every reader gets the string s from s without
// quotes, as a key or value on one line of block YAML.
func CanBePlain(s string) bool {
	if !IsString(s) || strings.HasPrefix(s, "---") || strings.HasPrefix(s, "...") {
		return false
	}
	if first := s[0]; strings.IndexByte(" ,[]{}#&*!|>'\"%@`", first) >= 0 ||
		strings.IndexByte("-?:", first) >= 0 && (len(s) == 1 || s[1] == ' ') {
		return false
	}
	if last := s[len(s)-1]; last == ' ' || last == ':' || strings.Contains(s, ": ") || strings.Contains(s, " #") {
		return false
	}
	return !strings.ContainsFunc(s, func(r rune) bool { return r == utf8.RuneError || !unicode.IsPrint(r) })
}

// CanBeBareKey reports whether KYAML writes the string s as a key without
// quotes: it has only letters, digits, _ and inner -./, and resembles no other type.
func CanBeBareKey(s string) bool {
	for at, r := range s {
		switch {
		case 'a' <= r && r <= 'z', r == '_', unicode.IsLetter(r), unicode.IsNumber(r):
		case (r == '-' || r == '.' || r == '/') && at > 0 && at < len(s)-1:
		default:
			return false
		}
	}
	return IsString(s) && !resemblesOtherType(s)
}

// resemblesOtherType covers the strings that kubectl quotes although no reader
// mistakes them, such as t, nO, inf and _42.
func resemblesOtherType(s string) bool {
	if s[0] == '_' || isDigit(s[0]) || strings.IndexByte(s, '_') >= 0 {
		s = withoutUnderscores(s)
		if s == "" || !mayBeNumeric(s) {
			return isNonFiniteWord(s)
		}
		_, err := strconv.ParseInt(s, 0, 64)
		return err == nil || fitsFloat(s)
	}
	switch len(s) {
	case 1:
		return strings.ContainsAny(s, "tTfF")
	case 2:
		return strings.EqualFold(s, "no") || strings.EqualFold(s, "on")
	case 3:
		return strings.EqualFold(s, "yes") || strings.EqualFold(s, "off") || isNonFiniteWord(s)
	case 4:
		return strings.EqualFold(s, "true") || strings.EqualFold(s, "null")
	case 5:
		return strings.EqualFold(s, "false")
	default:
		return isNonFiniteWord(s)
	}
}

func isNonFiniteWord(s string) bool {
	return len(s) == 3 && (strings.EqualFold(s, "inf") || strings.EqualFold(s, "nan")) ||
		len(s) == 8 && strings.EqualFold(s, "infinity")
}
