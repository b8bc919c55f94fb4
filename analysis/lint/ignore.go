package lint

import (
	"slices"
	"sort"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

const (
	ignorePrefix  = "kyaml:"
	ignoreWord    = "ignore"
	fileSuffix    = "-file"
	disableMarker = "yaml-language-server-disable"
	// commentPadding may stand between the start of a comment and a directive.
	commentPadding = "{-/* \t"
)

// An ignore is a comment that silences findings.
type ignore struct {
	covers    syntax.Span
	wholeFile bool
	rules     []syntax.Span // the names in brackets; none means every rule
	words     []string      // of yaml-language-server-disable, to look for in messages
}

// ignores are those of one document, in the order of what they cover.
type ignores struct {
	text string
	list []ignore
}

var ignoresCache syntax.Cache[struct{}, ignores]

func ignoresOf(doc *syntax.Document) ignores {
	const longestUncached = 1 << 10 // a search takes less than storing its result
	if len(doc.Text()) < longestUncached && !mayHaveIgnores(doc) {
		return ignores{text: doc.Text()}
	}
	all, _ := ignoresCache.Get(doc, struct{}{}, func(doc *syntax.Document) (ignores, bool) { return readIgnores(doc), true })
	return all
}

// mayHaveIgnores looks only after each #, as one rare byte is the quickest to find.
func mayHaveIgnores(doc *syntax.Document) bool {
	text := doc.Text()
	if doc.Dialect() == syntax.Helm {
		return strings.Contains(text, ignorePrefix) || strings.Contains(text, disableMarker)
	}
	for at := range doc.Occurrences("#") {
		if rest := strings.TrimLeft(text[at+1:], commentPadding); strings.HasPrefix(rest, ignorePrefix) || strings.HasPrefix(rest, disableMarker) {
			return true
		}
	}
	return false
}

func readIgnores(doc *syntax.Document) ignores {
	all := ignores{text: doc.Text()}
	if !mayHaveIgnores(doc) {
		return all
	}
	var below syntax.Span // what follows the last comment on a line of its own
	for _, comment := range commentsOf(doc) {
		for _, found := range parseIgnores(all.text, comment) {
			switch {
			case !doc.OpensLine(comment.Start):
				found.covers = coveredLines(doc, comment.Start)
			case comment.End <= below.Start:
				found.covers = below
			default:
				below = coveredLines(doc, doc.SkipGap(comment.End))
				found.covers = below
			}
			all.list = append(all.list, found)
		}
	}
	slices.SortStableFunc(all.list, func(a, b ignore) int { return a.covers.Start - b.covers.Start })
	return all
}

// commentsOf lists YAML's comments and then, in a Helm template, Go's.
func commentsOf(doc *syntax.Document) []syntax.Span {
	comments := slices.Collect(doc.Comments())
	if doc.Dialect() != syntax.Helm {
		return comments
	}
	text := doc.Text()
	for at := 0; ; {
		open := strings.Index(text[at:], "{{")
		length := strings.Index(text[at+max(open, 0):], "}}")
		if open < 0 || length < 0 {
			break
		}
		action := syntax.Span{Start: at + open, End: at + open + length + len("}}")}
		if strings.HasPrefix(strings.TrimLeft(action.In(text), "{- "), "/*") {
			comments = append(comments, action)
		}
		at = action.End
	}
	slices.SortFunc(comments, func(a, b syntax.Span) int { return a.Start - b.Start })
	return comments
}

// parseIgnores reads the directives that open a comment or follow a # in it.
func parseIgnores(text string, comment syntax.Span) []ignore {
	var found []ignore
	at := comment.Start
	for part := range strings.SplitSeq(comment.In(text), "#") {
		at += len(part) + 1
		part = strings.TrimLeft(part, commentPadding)
		if words, is := strings.CutPrefix(part, disableMarker); is && (words == "" || isBlank(words[0])) {
			found = append(found, ignore{words: strings.FieldsFunc(strings.ToLower(words), func(r rune) bool { return r == ',' })})
			continue
		}
		part, prefixed := strings.CutPrefix(part, ignorePrefix)
		part, is := strings.CutPrefix(strings.TrimLeft(part, " \t"), ignoreWord)
		if !prefixed || !is {
			continue
		}
		part, wholeFile := strings.CutPrefix(part, fileSuffix)
		if names, has := strings.CutPrefix(strings.TrimLeft(part, " \t"), "["); has {
			if rules := ruleList(names, at-1-len(names)); len(rules) > 0 {
				found = append(found, ignore{rules: rules, wholeFile: wholeFile})
			}
		} else if part == "" || isBlank(part[0]) {
			found = append(found, ignore{wholeFile: wholeFile})
		}
	}
	return found
}

// ruleList finds the names before a closing bracket, in text that starts at offset.
func ruleList(text string, offset int) []syntax.Span {
	text, _, _ = strings.Cut(text, "]")
	var names []syntax.Span
	for part := range strings.SplitSeq(text, ",") {
		if name := strings.TrimSpace(part); name != "" {
			start := offset + strings.Index(part, name)
			names = append(names, syntax.Span{Start: start, End: start + len(name)})
		}
		offset += len(part) + 1
	}
	return names
}

// coveredLines returns the line at an offset, with the rest of any scalar that
// crosses one of its ends: no comment can stand inside a scalar.
func coveredLines(doc *syntax.Document, offset int) syntax.Span {
	lines := doc.Line(offset)
	for n := scalarAcross(doc, lines.Start); n.Exists(); n = scalarAcross(doc, lines.Start) {
		lines.Start = doc.Line(n.Content().Start).Start
	}
	for n := scalarAcross(doc, lines.End); n.Exists(); n = scalarAcross(doc, lines.End) {
		lines.End = doc.Line(n.Span().End).End
	}
	// The empty last line of a block scalar is a part of it too.
	if n := doc.NodeBefore(lines.Start); isBlockScalar(n) && n.Span().End == lines.Start {
		lines.Start = doc.Line(n.Content().Start).Start
	}
	return lines
}

// scalarAcross returns the scalar that has text on both sides of an offset.
func scalarAcross(doc *syntax.Document, offset int) syntax.Node {
	if n := doc.NodeBefore(offset); n.Kind() == syntax.Scalar && n.Content().Start < offset && offset < n.Span().End {
		return n
	}
	return syntax.Node{}
}

func (all ignores) filter(findings []Finding) []Finding {
	if len(all.list) == 0 {
		return findings
	}
	return slices.DeleteFunc(findings, all.silences)
}

func (all ignores) silences(f Finding) bool {
	i := sort.Search(len(all.list), func(i int) bool { return all.list[i].covers.Start > f.Start }) - 1
	for ; i >= 0 && all.list[i].covers.Holds(f.Start); i-- {
		if all.list[i].matches(all.text, f) {
			return true
		}
	}
	return false
}

func (i ignore) matches(text string, f Finding) bool {
	if len(i.rules) > 0 {
		return slices.ContainsFunc(i.rules, func(name syntax.Span) bool { return name.In(text) == f.Rule })
	}
	return len(i.words) == 0 || slices.ContainsFunc(i.words, func(words string) bool {
		return strings.Contains(strings.ToLower(f.Message)+"\n"+f.Rule+"\n"+peerWording(f.Rule), strings.TrimSpace(words))
	})
}

// peerWording returns the fixed parts of what yaml-language-server says about
// the mistakes of a rule, which its users' comments quote.
func peerWording(rule string) string {
	switch rule {
	case "unknown-field", "misplaced-field":
		return "property is not allowed."
	case "wrong-type", "ambiguous-scalar":
		return "incorrect type. expected"
	case "invalid-value":
		return "value is not accepted. valid values\nstring does not match the pattern of"
	case "missing-field":
		return "missing property"
	case "duplicate-key":
		return "map keys must be unique"
	case "undefined-alias":
		return "unresolved alias"
	case "unused-anchor":
		return "unused anchor"
	}
	return ""
}

// IgnoreFix returns the fix that silences a finding of f with a comment. There
// is none for a syntax error, which no reader would overlook, nor on a line with
// no text, where a comment would speak for the next one.
func IgnoreFix(f *workspace.File, finding Finding) (Fix, bool) {
	doc := f.DocumentAt(finding.Start)
	if finding.Rule == syntaxRule.Name || isInGapLine(doc.Document, finding.Start-doc.Offset) {
		return Fix{}, false
	}
	return newFix("Ignore "+finding.Rule+" on this line", func() []syntax.Edit {
		edit := ignoreEdit(doc.Document, finding.Start-doc.Offset, finding.Rule)
		return syntax.ShiftEdits([]syntax.Edit{edit}, doc.Offset-finding.origin)
	}), true
}

// isInGapLine reports whether an offset's line is blank or holds only a comment.
func isInGapLine(doc *syntax.Document, offset int) bool {
	start := coveredLines(doc, offset).Start
	first := skipBlanks(doc.Text(), start)
	return first >= doc.Line(start).End || doc.Text()[first] == '#'
}

func ignoreEdit(doc *syntax.Document, offset int, rule string) syntax.Edit {
	for _, other := range ignoresOf(doc).list {
		if other.covers.Holds(offset) && len(other.rules) > 0 && !other.wholeFile {
			return syntax.Insert(other.rules[len(other.rules)-1].End, ", "+rule)
		}
	}
	text, lines := doc.Text(), coveredLines(doc, offset)
	directive := ignorePrefix + " " + ignoreWord + "[" + rule + "]"
	if doc.Dialect() == syntax.Helm && strings.Contains(lines.In(text), "{{") {
		// An action could print a YAML comment's way into a value, or the reverse.
		return syntax.Insert(lines.Start, text[lines.Start:skipBlanks(text, lines.Start)]+"{{- /* "+directive+" */}}"+doc.LineBreak())
	}
	// The comment goes on the first line that ends outside a scalar's text.
	end := doc.Line(lines.Start).End
	for n := scalarAcross(doc, end); n.Exists() && !isBlockScalar(n); n = scalarAcross(doc, end) {
		end = doc.Line(n.Span().End).End
	}
	return syntax.Edit{Span: syntax.Span{Start: blanksBefore(text, end), End: end}, Text: " # " + directive}
}
