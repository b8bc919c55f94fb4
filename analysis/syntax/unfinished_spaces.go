package syntax

import (
	"slices"
	"strings"
)

const (
	lowercase = "abcdefghijklmnopqrstuvwxyz"
	digits    = "0123456789"
)

// missingSpaces finds lines of block YAML that would be entries with a space after each colon or dash.
func (s runOn) missingSpaces() (Problem, bool) {
	isItem := s.Parent().Kind() == Seq
	if !isItem && !s.opensLine() || s.doc.Column(s.next) > s.doc.Column(s.first.Start) {
		return Problem{}, false
	}
	var lines []Span
	for at, end := s.first.Start, s.Content().End; at < end; {
		stop := lineEnd(s.src[:end], at)
		lines, at = append(lines, Span{at, trimBlanks(s.src, at, stop)}), skip(s.src, stop, spaceByte)
	}
	problem, found := s.gluedColons(lines)
	if !found {
		problem, found = s.gluedDashes(lines, isItem)
	}
	return problem, found && !s.holdsCommand()
}

// gluedColons leaves alone addresses, and words such as read:user and read:org that could not be one map's keys.
func (s runOn) gluedColons(lines []Span) (Problem, bool) {
	var spaces []Edit
	names, allPorts := map[string]bool{}, true
	for _, line := range lines {
		name, value, _ := strings.Cut(line.In(s.src), ":")
		if !isName(strings.ToLower(name)) || names[name] || value == "" || value[0] == ':' || strings.HasPrefix(value, "//") {
			return Problem{}, false
		}
		port, _, _ := strings.Cut(value, " ")
		port, _, _ = strings.Cut(port, "/")
		names[name], allPorts = true, allPorts && len(port) > 1 && strings.Trim(port, digits+",;") == ""
		spaces = append(spaces, Insert(line.Start+len(name)+1, " "))
	}
	problem := s.joined("Missing space after the colon of " + excerpt(s.src[s.first.Start:spaces[0].Start-1]))
	if s.doc.Column(s.next) == s.column() {
		problem.setFix("Add a space after each colon", spaces...)
	}
	return problem, !allPorts
}

// gluedDashes leaves alone what looks like options: -v, -rf, --all, -Dx and -x=1.
func (s runOn) gluedDashes(lines []Span, isItem bool) (Problem, bool) {
	const shortestWord = 3
	column := s.column()
	if isItem {
		if strings.ContainsAny(s.first.In(s.src), " \t") || s.src[s.first.Start] == '-' {
			return Problem{}, false
		}
		lines, column = lines[1:], s.Parent().Indent()
	}
	var dashes []Edit
	for _, line := range lines {
		if word, dashed := strings.CutPrefix(line.In(s.src), "-"); !dashed || len(word) < shortestWord || !isName(word) {
			return Problem{}, false
		}
		dashes = append(dashes, Edit{Span{lineStart(s.src, line.Start), line.Start + 1}, strings.Repeat(" ", column) + "- "})
	}
	problem := s.joined("Missing space after the dash of " + excerpt(lines[0].In(s.src)))
	if isItem {
		problem.Message = "Missing space after the dash of " + excerpt(lines[0].In(s.src)) + ", so it is joined to " + excerpt(s.first.In(s.src))
	}
	problem.setFix("Make each line an item", dashes...)
	return problem, true
}

func isName(word string) bool {
	return word != "" && strings.IndexByte(lowercase, word[0]) >= 0 && strings.Trim(word, lowercase+digits+"_-") == ""
}

// holdsCommand reports whether the nearest key is one such as before_script, extraArgs or JAVA_OPTS.
func (s runOn) holdsCommand() bool {
	n := s.Node
	for n.Parent().Kind() == Seq {
		n = n.Parent()
	}
	name := strings.ToLower(n.Key().Value())
	return isCommandKey(name) || slices.ContainsFunc([]string{"arg", "argument", "cmd", "command", "flag", "opt", "option", "script"}, func(end string) bool {
		return strings.HasSuffix(strings.TrimSuffix(name, "s"), end)
	})
}
