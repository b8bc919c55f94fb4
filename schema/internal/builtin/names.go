package builtin

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kyaml/kyaml/schema/internal/verdict"
)

// A format returns what is wrong with a string, as the end of a sentence, or "".
//
// apimachinery has validators for most of these, and a test holds us to them. They
// run regular expressions, and do not say which character is at fault.
type format func(text string) string

// is makes a format the rule of a value.
func is(f format) rule {
	return func(v value) {
		text := v.Text()
		if fault := f(text); fault != "" {
			v.Report(verdict.Finding{Detail: fault, Meant: f.mend(text), Incomplete: text == ""})
		}
	}
}

// keys makes a format the rule of a map's keys.
func keys(f format) rule {
	return func(v value) {
		for entry := range v.Each() {
			if fault := f(entry.Name()); fault != "" {
				entry.Report(verdict.Finding{OnKey: true, Detail: fault, Meant: f.mend(entry.Name())})
			}
		}
	}
}

// mend returns the nearest text that has the format, or nil.
func (f format) mend(text string) any {
	// A name in angle brackets or the like stands for one that the author has yet to choose.
	if text == "" || len(text) > 512 || strings.ContainsAny(text, "<[%") || strings.Contains(text, "__") {
		return nil
	}
	join := func(marks string) string {
		return strings.Trim(strings.Join(strings.FieldsFunc(text, func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(marks, r)
		}), "-"), marks)
	}
	lower := strings.ToLower
	for _, near := range [...]string{strings.TrimSpace(text), lower(text), join("._-/"), join("._-"), lower(join(".-")), lower(join("-")), "/" + text} {
		if near != "" && f(near) == "" {
			return near
		}
	}
	return nil
}

func isAlphanumeric(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' }

// characters checks that text has only letters, digits and the marks, and no more than most.
func characters(text string, capitals bool, marks string, most int) string {
	for i := range len(text) {
		c := text[i]
		if 'a' <= c && c <= 'z' {
			continue
		}
		if isAlphanumeric(c) && (capitals || c < 'A' || c > 'Z') || strings.IndexByte(marks, c) >= 0 {
			continue
		}
		allowed := "letters, digits"
		if !capitals {
			allowed = "lower-case " + allowed
		}
		if len(marks) == 1 {
			allowed += " and "
		} else {
			allowed += ", "
		}
		return "must not contain " + characterAt(text, i) + ": use " + allowed + listed(strings.Split(marks, ""), "and")
	}
	if text == "" {
		return "must not be empty"
	}
	return longest(most)(text)
}

func characterAt(text string, i int) string {
	switch r, _ := utf8.DecodeRuneInString(text[i:]); {
	case r == ' ':
		return "a space"
	case 'A' <= r && r <= 'Z':
		return "capital letters"
	case r == '\n':
		return "a line break"
	case !unicode.IsPrint(r) || r == '`':
		return fmt.Sprintf("the character %U", r)
	default:
		return "`" + string(r) + "`"
	}
}

func longest(most int) format {
	return func(text string) string {
		if len(text) > most {
			return fmt.Sprintf("must have at most %d characters, and has %d", most, len(text))
		}
		return ""
	}
}

// word is characters, with a letter or a digit at each end.
func word(text string, capitals bool, marks string, most int) string {
	if fault := characters(text, capitals, marks, most); fault != "" {
		return fault
	}
	if !isAlphanumeric(text[0]) || !isAlphanumeric(text[len(text)-1]) {
		return "must start and end with a letter or a digit"
	}
	return ""
}

// both gives the first format's fault, or else the second's.
func both(first, second format) format {
	return func(text string) string {
		if fault := first(text); fault != "" {
			return fault
		}
		return second(text)
	}
}

func orEmpty(f format) format {
	return func(text string) string {
		if text == "" {
			return ""
		}
		return f(text)
	}
}

func caseless(f format) format { return func(text string) string { return f(strings.ToLower(text)) } }

// prefixOf is the format of a text to which the server adds random characters.
func prefixOf(f format) format {
	return func(text string) string {
		if len(text) > 1 && strings.HasSuffix(text, "-") {
			text = text[:len(text)-2] + "a"
		}
		return f(text)
	}
}

func dnsLabel(text string) string { return word(text, false, "-", 63) }

// letterLabel is a DNS label as RFC 1035 has it.
func letterLabel(text string) string {
	fault := dnsLabel(text)
	if fault == "" && text[0] <= '9' {
		return "must start with a letter"
	}
	return fault
}

func subdomain(text string) string {
	fault := word(text, false, "-.", 253)
	for i := 1; fault == "" && i < len(text)-1; i++ {
		if text[i] == '.' && (!isAlphanumeric(text[i-1]) || !isAlphanumeric(text[i+1])) {
			return "must have a letter or a digit on both sides of each `.`"
		}
	}
	return fault
}

// domainOf is a subdomain with at least so many parts.
func domainOf(parts int, example string) format {
	return both(subdomain, func(text string) string {
		if strings.Count(text, ".") < parts-1 {
			return fmt.Sprintf("must be a domain name of at least %d parts, such as `%s`", parts, example)
		}
		return ""
	})
}

func labelValue(text string) string {
	if text == "" {
		return ""
	}
	return word(text, true, "-_.", 63)
}

// labelKey is a name with an optional domain and a slash before it.
func labelKey(text string) string {
	prefix, name, prefixed := strings.Cut(text, "/")
	if !prefixed {
		return word(text, true, "-_.", 63)
	}
	if fault := subdomain(prefix); fault != "" {
		return "has a prefix, before the `/`, that " + fault
	}
	if fault := word(name, true, "-_.", 63); fault != "" {
		return "has a name, after the `/`, that " + fault
	}
	return ""
}

func prefixedKey(text string) string {
	if !strings.Contains(text, "/") {
		return "must start with a domain and a `/`, as in `example.com/name`"
	}
	return labelKey(text)
}

// domainPath is a domain, a slash and the path of a URL.
func domainPath(text string) string {
	domain, path, _ := strings.Cut(text, "/")
	if domain == "" || path == "" {
		return "must be a domain and a path, as in `example.com/controller`"
	}
	if fault := subdomain(domain); fault != "" {
		return "has a domain that " + fault
	}
	if fault := characters(path, true, "/-._~%!$&'()*+,;=:", len(path)); fault != "" {
		return "has a path that " + fault
	}
	return ""
}

func pathSegment(text string) string {
	if text == "." || text == ".." {
		return "must not be `" + text + "`"
	}
	if i := strings.IndexAny(text, "/%"); i >= 0 {
		return "must not contain " + characterAt(text, i)
	}
	return ""
}

func portName(text string) string {
	if text != "" && strings.Trim(text, "0123456789") == "" {
		return "is a string, and so a port's name, which needs a letter: write a port's number without quotes"
	}
	switch fault := word(text, false, "-", 15); {
	case fault != "":
		return fault
	case strings.Contains(text, "--"):
		return "must not contain `--`"
	case strings.Trim(text, "0123456789-") == "":
		return "must contain a letter"
	}
	return ""
}

// dataKey is a key of a ConfigMap or a Secret, which may become a file's name.
func dataKey(text string) string {
	if text == "." || strings.HasPrefix(text, "..") {
		return "must not be `.` or start with `..`"
	}
	return characters(text, true, "-_.", 253)
}

func strictEnvName(text string) string {
	if text != "" && '0' <= text[0] && text[0] <= '9' {
		return "must not start with a digit before Kubernetes 1.32"
	}
	if fault := characters(text, true, "-_.", len(text)); fault != "" {
		return fault + ", or Kubernetes 1.32"
	}
	return dataKey(text[:min(len(text), 2)])
}

func envName(text string) string {
	if i := strings.IndexFunc(text, func(r rune) bool { return r == '=' || r < ' ' || r > '~' }); i >= 0 {
		return "must not contain " + characterAt(text, i) + ": use printable ASCII other than `=`"
	}
	return ""
}

func headerName(text string) string { return characters(text, true, "-", len(text)) }

func noBacksteps(text string) string {
	if strings.Contains(text, "..") && strings.Contains("/"+text+"/", "/../") {
		return "must not have `..` as a step"
	}
	return ""
}

func relativePath(text string) string {
	if strings.HasPrefix(text, "/") {
		return "must be a relative path, with no `/` at its start"
	}
	return noBacksteps(text)
}

// filePath is where a volume puts a file. The kubelet keeps names that start with two dots.
func filePath(text string) string {
	if strings.HasPrefix(text, "..") {
		return "must not start with `..`"
	}
	return relativePath(text)
}

func startsWith(prefixes ...string) format {
	return func(text string) string {
		for _, prefix := range prefixes {
			if strings.HasPrefix(text, prefix) {
				return ""
			}
		}
		return "must start with " + listed(prefixes, "or")
	}
}

func trimmed(text string) string {
	if strings.TrimSpace(text) != text {
		return "must not start or end with white space"
	}
	return ""
}

func notBlank(text string) string {
	if strings.TrimSpace(text) == "" {
		return "must not be blank"
	}
	return ""
}

func oneLine(text string) string {
	if strings.ContainsAny(strings.TrimSpace(text), "\r\n") {
		return "must be one line"
	}
	return notBlank(text)
}
