package syntax

import (
	"slices"
	"strings"
	"sync"
)

// Parse parses a whole text.
func Parse(text string, dialect Dialect) *File {
	f := &File{dialect: dialect}
	f.text.Store(&text)
	switch {
	case len(text) > MaxFileSize:
		f.addDocuments([]*Document{oversized(text, dialect)})
	case dialect == Helm:
		actions, masked := scanAndMask(text)
		f.addDocuments(parseAll(splitHelm(text, masked, actions)))
	default:
		ends, _, _ := split(text)
		f.addDocuments(parseAll(unparsed(text, ends, true)))
	}
	return f
}

// unparsed cuts text into documents that have yet to be parsed.
func unparsed(text string, ends []int, first bool) []*Document {
	docs, start := make([]*Document, len(ends)), 0
	for i, end := range ends {
		docs[i] = &Document{text: text[start:end], src: text[start:end], place: place{first: first && i == 0}}
		start = end
	}
	return docs
}

// scratches hold the nodes of a group's documents, until their number is known.
var scratches = sync.Pool{New: func() any { return new([]record) }}

func parseAll(docs []*Document) []*Document {
	inParallel(slices.Collect(slices.Chunk(docs, groupSize)), func(group *[]*Document) { parseGroup(*group) })
	return docs
}

// parseGroup puts the nodes of small documents in one array of the exact size,
// which later passes over the file read in order.
func parseGroup(docs []*Document) {
	scratch := scratches.Get().(*[]record)
	defer scratches.Put(scratch)
	all := (*scratch)[:0]
	for _, d := range docs {
		if len(d.src) > largeDocument {
			d.parse(make([]record, 0, likelyNodes(d.src)), nil)
			continue
		}
		d.parse(all[len(all):], nil)
		all = append(all, d.nodes...) // copies only if they did not fit
	}
	*scratch, all = all, slices.Clone(all)
	for _, d := range docs {
		if count := len(d.nodes); len(d.src) <= largeDocument {
			d.nodes, all = all[:count:count], all[count:]
		}
	}
}

func oversized(text string, dialect Dialect) *Document {
	return &Document{
		text: text, src: text, place: place{dialect: dialect, first: true},
		startMarker: -1, endMarker: -1, breaks: int32(countBreaks(text)),
		problems: []Problem{{Class: Limit, Message: "The file is larger than the limit of 64 MiB; split it"}},
	}
}

// Edit returns the file with one edit made; its span is clamped to the text.
// Untouched documents are shared with f, and the touched ones take over the
// entries that the edit leaves alone.
func (f *File) Edit(edit Edit) *File {
	edit.Start = min(max(edit.Start, 0), f.Len())
	edit.End = min(max(edit.End, edit.Start), f.Len())
	if max(f.Len(), f.Len()-edit.Len()+len(edit.Text)) > MaxFileSize {
		return Parse(Apply(f.Text(), []Edit{edit}), f.dialect)
	}
	if f.dialect == Helm {
		return f.editHelm(edit)
	}
	first := f.DocumentAt(edit.Start)
	if local := (Edit{edit.Shift(-first.Offset), edit.Text}); local.End <= len(first.text) {
		text := first.text[:local.Start] + local.Text + first.text[local.End:]
		if first.keepsBounds(local, text) {
			d := &Document{text: text, src: text, place: first.place}
			d.parseAgain(newReuser(first.Document, local.Span, len(local.Text)))
			return f.replace(first.Index, first.Index+1, []*Document{d})
		}
	}
	return f.editBounds(edit)
}

// keepsBounds reports whether the edit, which gives text, surely leaves the
// document one whole document. It spares most keystrokes a scan for markers.
func (d *Document) keepsBounds(edit Edit, text string) bool {
	start := lineStart(text, edit.Start)
	begins := d.StartMarker()
	if begins < 0 && len(d.nodes) > 0 && d.src[d.nodes[0].start] != '%' {
		begins = int(d.nodes[0].start)
	}
	if begins < 0 || begins >= start || edit.End >= len(d.text)-1 || d.endMarker >= 0 && edit.End+1 >= d.EndMarker() {
		return false
	}
	for at := start; at <= edit.Start+len(edit.Text); at = lineEnd(text, at) + 1 {
		if markerAt(text, at, '-') || markerAt(text, at, '.') {
			return false
		}
	}
	return true
}

// editBounds makes an edit that may add, move or remove a boundary.
func (f *File) editBounds(edit Edit) *File {
	const markerLen = len("---\n")
	first, last := f.DocumentAt(max(edit.Start-markerLen, 0)), f.DocumentAt(edit.End)
	text := f.Slice(Span{first.Offset, edit.Start}) + edit.Text + f.Slice(Span{edit.End, last.Span().End})
	ends, closed, open := split(text)
	for last.Index+1 < f.NumDocuments() {
		next := f.Document(last.Index + 1)
		endsLine := strings.HasSuffix(text, "\n") || strings.HasSuffix(text, "\r") && next.text[0] != '\n'
		if endsLine && (closed || !open && markerAt(next.text, 0, '-')) {
			break
		}
		last, text = next, text+next.text
		ends, closed, open = split(text)
	}
	old := slices.Collect(f.DocumentsIn(Span{first.Offset, last.Span().End}))
	return f.replace(first.Index, last.Index+1, reparse(old, unparsed(text, ends, first.Index == 0)))
}

func (f *File) editHelm(edit Edit) *File {
	text := Apply(f.Text(), []Edit{edit})
	actions, masked, found := f.rescanLines(edit.Span, text)
	if !found { // one {{ can hide every later marker
		actions, masked = scanAndMask(text)
	}
	edited := &File{dialect: Helm}
	edited.text.Store(&text)
	edited.addDocuments(reparse(slices.Collect(f.Documents()), splitHelm(text, masked, actions)))
	return edited
}

// reparse parses docs, which replace old. Those at either end that have not
// changed are kept.
func reparse(old []Placed, docs []*Document) []*Document {
	same := func(a, b *Document) bool {
		return a.place == b.place && a.text == b.text && a.src == b.src && slices.Equal(a.Actions(), b.Actions())
	}
	changed := docs
	for len(old) > 0 && len(changed) > 0 && same(old[0].Document, changed[0]) {
		changed[0] = old[0].Document
		old, changed = old[1:], changed[1:]
	}
	for len(old) > 0 && len(changed) > 0 && same(old[len(old)-1].Document, changed[len(changed)-1]) {
		changed[len(changed)-1] = old[len(old)-1].Document
		old, changed = old[:len(old)-1], changed[:len(changed)-1]
	}
	if len(old) == 0 || len(changed) != 1 {
		parseAll(changed)
		return docs
	}
	replaced, added := difference(old[0].src, changed[0].src)
	changed[0].parseAgain(newReuser(old[0].Document, replaced, added))
	return docs
}

// difference returns the one span of before, and the length of its replacement,
// that turn it into after.
func difference(before, after string) (replaced Span, added int) {
	const stride = 256
	shorter := min(len(before), len(after))
	head, tail := 0, 0
	for _, step := range []int{stride, 1} {
		for head+step <= shorter && before[head:head+step] == after[head:head+step] {
			head += step
		}
	}
	for _, step := range []int{stride, 1} {
		for head+tail+step <= shorter && before[len(before)-tail-step:len(before)-tail] == after[len(after)-tail-step:len(after)-tail] {
			tail += step
		}
	}
	return Span{head, len(before) - tail}, len(after) - tail - head
}

// replace returns f with docs in place of the documents from one index up to another.
func (f *File) replace(from, to int, docs []*Document) *File {
	first, last := f.groupOf(from), f.groupOf(to-1)
	head, tail := f.groups[first], f.groups[last]
	edited := &File{dialect: f.dialect, total: head.before, versions: f.versions}
	edited.groups = append(make([]placedGroup, 0, len(f.groups)+1), f.groups[:first]...)
	edited.addDocuments(slices.Concat(head.docs[:from-head.before.docs], docs, tail.docs[to-tail.before.docs:]))
	for _, g := range f.groups[last+1:] {
		edited.addGroup(g.group)
	}
	return edited
}
