package lint

import (
	"hash/maphash"
	"math/bits"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kyaml/kyaml/analysis/edit"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/typing"
)

var duplicateKeyRule = Rule{
	Name:     "duplicate-key",
	Severity: Error,
	Summary:  "A map has the same key twice.",
	Doc: `Kubernetes and Ansible keep the last value and drop the others; other readers refuse the document. Keys are
compared as the file's reader gets them, so for Kubernetes ` + "`on`" + ` repeats ` + "`true`" + `, and ` + "`1`" + ` repeats
` + "`\"1\"`" + `. Keys in different branches of a Helm template are not duplicates. A second ` + "`<<`" + ` is only information
where the reader merges both and they share no key. So are keys that comments tell apart, as ytt's ` + "`#@ else`" + ` does.

The fixes remove either entry, or add the ` + "`-` or `---`" + ` that seems to be missing. Removing is safe where both
entries say the same.`,
	Bad:   "env:\n  - name: ZONE\n    value: north\n    name: MODE\n",
	Good:  "env:\n  - name: ZONE\n    value: north\n  - name: MODE\n",
	node:  checkDuplicateKeys,
	wants: similarKeys,
	needs: knownParent,
}

// keyReading returns what makes two keys the same. It fails for a key that is
// not known, or is a collection.
func keyReading(key syntax.Node, reader scalar.Reader) (scalar.Reading, bool) {
	if key = key.Resolve(); key.Kind() != syntax.Scalar || key.Templated() {
		return scalar.Reading{}, false
	}
	text := key.Value()
	switch {
	case text == "<<" && key.IsMergeKey():
		return scalar.Reading{Type: scalar.Invalid, Text: text}, true
	case key.IsPlain() && reader.TypeOf(text) != scalar.String && !hasStringTag(key):
		reading := reader.Key(text)
		return reading, reading.Type != scalar.Invalid
	}
	return scalar.Reading{Text: text}, true
}

func hasStringTag(n syntax.Node) bool {
	tag, _ := n.Tag()
	return tag != "" && tag != "!!int" && tag != "!!bool" && tag != "!!float" && tag != "!!null"
}

// A keyTable holds the keys of one map at a time. A small one is searched.
type keyTable struct {
	keys  []tableKey
	index map[scalar.Reading]int
}

type tableKey struct {
	syntax.Node
	reading scalar.Reading
	earlier int // the place of the last key before it with that reading, or -1
}

// reset makes room for a map with the given number of keys.
func (t *keyTable) reset(count int) {
	const mostSearched = 24
	t.keys, t.index = slices.Grow(t.keys[:0], count), nil
	if count > mostSearched {
		t.index = make(map[scalar.Reading]int, count)
	}
}

// add returns the place of the last key with the same reading, or -1.
func (t *keyTable) add(key syntax.Node, reading scalar.Reading) int {
	earlier := len(t.keys) - 1
	if t.index != nil {
		earlier, t.index[reading] = t.index[reading]-1, len(t.keys)+1
	}
	for earlier >= 0 && t.keys[earlier].reading != reading {
		earlier--
	}
	t.keys = append(t.keys, tableKey{key, reading, earlier})
	return earlier
}

var keySeed = maphash.MakeSeed()

// hasDistinctWords clears a large map several times as fast as a [keyTable] does.
func hasDistinctWords(m syntax.Node) bool {
	const fewest = 24
	count := m.Len()
	if count <= fewest {
		return false
	}
	hashes := make([]uint64, 2<<bits.Len(uint(count)))
	mask := uint64(len(hashes) - 1)
	for key := range m.Entries() {
		word := key.Word()
		hash := maphash.String(keySeed, word) | 1
		at := hash >> 1 & mask
		for hashes[at] != 0 && hashes[at] != hash {
			at = (at + 1) & mask
		}
		if hashes[at] == hash || word == "" || !scalar.IsString(word) {
			return false
		}
		hashes[at] = hash
	}
	return true
}

func checkDuplicateKeys(p *pass, at nodeContext) {
	const mostBranches = 64
	if hasDistinctWords(at.Node) {
		return
	}
	p.keys.reset(at.Len())
	for key, value := range at.Entries() {
		reading, known := keyReading(key, p.file.Reader)
		if !known || typing.IsAdrift(key) || at.Style() == syntax.Block && value.Indicator() < 0 && key.Indicator() < 0 {
			continue
		}
		earlier := p.keys.add(key, reading)
		for tries := 0; earlier >= 0 && tries < mostBranches; tries++ {
			if other := p.keys.keys[earlier]; key.SameBranch(other.Node) {
				if reportDuplicate(p, nodeContext{key, at.Node, key}, other.Node) {
					p.keys.reset(at.Len())
					p.keys.add(key, reading)
				}
				break
			}
			earlier = p.keys.keys[earlier].earlier
		}
	}
}

// reportDuplicate also says whether the key seems to start the next item or
// document, whose other keys then repeat nothing.
func reportDuplicate(p *pass, key nodeContext, earlier syntax.Node) (startsAnew bool) {
	reader := p.file.Reader
	lenient := reader == scalar.Kubernetes || reader == scalar.YAML11
	f := Finding{
		Span:    key.Content(),
		Message: "Duplicate key " + code(key.Resolve().Value()),
		Related: []Related{{Span: earlier.Content(), Message: "the earlier key"}},
	}
	if name := earlier.Resolve().Value(); name != key.Resolve().Value() {
		f.Message += ", which " + reader.String() + " reads the same as " + code(name)
	}
	switch {
	case key.IsMergeKey():
		f.Message += ": merge several maps with one list, as in `<<: [*a, *b]`"
		if lenient {
			f.Severity = Warning
		}
		if lenient && mergesWithoutLoss(key.parent) {
			f.Severity = Information
		}
	case lenient && areAlternatives(earlier, key.Node):
		f.Severity, f.Message = Information, f.Message+", unless a tool chooses between them by the comments"
		p.report(f)
		return false
	case lenient:
		f.Message += ": the earlier value is lost"
	default:
		f.Message += ": " + reader.String() + " refuses the document"
	}
	if p.doc.Sound() && !key.IsMergeKey() {
		f.Fixes, startsAnew = duplicateFixes(key, earlier)
	}
	p.report(f)
	return startsAnew
}

// elseComment matches the else of ytt, cpp, Velocity, and a template that hides in comments.
var elseComment = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[ \t]*#(@ *| *\{[{%]-? *)?(else|elif|elseif)\b`)
})

// areAlternatives reports whether comments put two keys in different branches, or give each a selector as conda does.
func areAlternatives(earlier, key syntax.Node) bool {
	const reach = 4096
	doc, end := key.Document(), key.Span().Start
	hasSelector := func(n syntax.Node) bool {
		line := doc.Line(n.Span().Start).In(doc.Text())
		return strings.Contains(line, " # [") && strings.HasSuffix(line, "]")
	}
	start := earlier.EntrySpan().End
	return start <= end && end-start < reach && (elseComment().MatchString(doc.Text()[start:end]) || hasSelector(earlier) && hasSelector(key))
}

// mergesWithoutLoss reports whether no two merge keys of a map bring in the same key.
func mergesWithoutLoss(holder syntax.Node) bool {
	const mostKeys = 1000 // this runs for each of them
	from, steps := map[string]syntax.Node{}, 0
	for merge, value := range holder.Entries() {
		if steps++; steps > mostKeys {
			return false
		}
		if !merge.IsMergeKey() {
			continue
		}
		for _, source := range append(slices.Collect(value.Resolve().Items()), value) {
			for key := range source.Resolve().MergedEntries() {
				if steps++; steps > mostKeys || from[key.Value()].Exists() && from[key.Value()] != merge {
					return false
				}
				from[key.Value()] = merge
			}
		}
	}
	return true
}

func duplicateFixes(key nodeContext, earlier syntax.Node) (fixes []Fix, startsAnew bool) {
	separator, startsAnew := missingSeparatorFix(key, earlier)
	if startsAnew {
		fixes = append(fixes, separator)
	}
	if isRemovable(earlier) {
		fix := newFix("Remove the earlier entry", func() []syntax.Edit { return []syntax.Edit{edit.Remove(earlier)} })
		if len(fixes) == 0 && saySame(earlier, key.Node) {
			fix = fix.safe()
		}
		fixes = append(fixes, fix)
	}
	if isRemovable(key.Node) {
		fixes = append(fixes, newFix("Remove this entry", func() []syntax.Edit { return []syntax.Edit{edit.Remove(key.Node)} }))
	}
	return fixes, startsAnew
}

// missingSeparatorFix takes a map's first key, when it comes again, for the
// start of the next item or the next document.
func missingSeparatorFix(key nodeContext, earlier syntax.Node) (Fix, bool) {
	doc, holder, start := key.Document(), key.parent, key.Span().Start
	if holder.Style() != syntax.Block || earlier != holder.First() || key.Index() < 2 && saySame(earlier, key.Node) ||
		key.Indicator() >= 0 || !doc.OpensLine(start) {
		return Fix{}, false
	}
	line := lineStart(doc, start)
	if holder == doc.Root() && (key.Value() == "apiVersion" || key.Value() == "kind") {
		return replaceFix("Start a new document here", syntax.Span{Start: line, End: line}, "---"+doc.LineBreak()).preferred(), true
	}
	if list := holder.Parent(); list.Kind() == syntax.Seq && line+list.Indent()+2 <= start {
		dash := line + list.Indent()
		return replaceFix("Start a new list item here", syntax.Span{Start: dash, End: dash + 1}, "-").preferred(), true
	}
	return Fix{}, false
}

// isRemovable reports whether nothing else can depend on a key's entry.
func isRemovable(key syntax.Node) bool {
	for _, part := range [...]syntax.Node{key, key.Parent().After(key)} {
		for n := range part.Subtree() {
			if name, _ := n.Anchor(); name != "" || n.Templated() {
				return false
			}
		}
	}
	return true
}

// saySame reports whether two entries are written alike, and the first has no
// comment to lose.
func saySame(first, second syntax.Node) bool {
	doc := first.Document()
	text, span := doc.Text(), first.EntrySpan()
	after := skipBlanks(text, span.End)
	if strings.HasPrefix(text[after:], ",") {
		after = skipBlanks(text, after+1)
	}
	return span.In(text) == second.EntrySpan().In(text) && !strings.ContainsAny(text[span.Start:min(after+1, len(text))], "#|>")
}
