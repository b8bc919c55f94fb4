package syntax

import (
	"iter"
	"sort"
	"strings"
	"sync/atomic"
)

// A File is the parsed form of a text: one or more documents that cover it
// without gaps. It never changes, and is safe for concurrent use.
type File struct {
	dialect Dialect
	groups  []placedGroup
	total   extent
	text    atomic.Pointer[string]
	// versions is shared with the files that edits make of this one, if they have many groups.
	versions *memo
}

// Documents are held in groups, so that an edit copies, and a cache checks, one
// entry a group rather than one a document.
const (
	groupSize  = 64
	manyGroups = 4
)

type group struct {
	docs []*Document
	size extent
	memo memo
}

// An extent measures a run of documents, or locates one by what precedes it.
type extent struct{ docs, bytes, breaks int }

func (e extent) plus(o extent) extent {
	return extent{e.docs + o.docs, e.bytes + o.bytes, e.breaks + o.breaks}
}

type placedGroup struct {
	*group
	before extent
}

// Placed is a document with its place in one file.
type Placed struct {
	*Document
	Index     int // among the file's documents
	Offset    int // add it to an offset of the document to get one of the file
	FirstLine int // zero-based
}

// Span returns the part of the file that the document covers.
func (p Placed) Span() Span { return Span{p.Offset, p.Offset + len(p.text)} }

func (d *Document) extent() extent { return extent{1, len(d.text), int(d.breaks)} }

func (e extent) place(d *Document) Placed { return Placed{d, e.docs, e.bytes, e.breaks} }

func (f *File) addGroup(g *group) {
	f.groups = append(f.groups, placedGroup{g, f.total})
	f.total = f.total.plus(g.size)
	if f.versions == nil && len(f.groups) == manyGroups {
		f.versions = new(memo)
	}
}

// addDocuments appends docs in groups of even size.
func (f *File) addDocuments(docs []*Document) {
	for groups := (len(docs) + groupSize - 1) / groupSize; groups > 0; groups-- {
		count := len(docs) / groups
		// A copy, lest the group keep its neighbours' replaced documents alive.
		g := &group{docs: append([]*Document(nil), docs[:count]...)}
		for _, d := range g.docs {
			g.size = g.size.plus(d.extent())
		}
		f.addGroup(g)
		docs = docs[count:]
	}
}

// Dialect returns the dialect that the file was parsed in.
func (f *File) Dialect() Dialect { return f.dialect }

// Len returns the size of the text in bytes.
func (f *File) Len() int { return f.total.bytes }

// NumDocuments counts the documents. Even an empty file has one.
func (f *File) NumDocuments() int { return f.total.docs }

// Text returns the whole text. After an edit the first call copies it, so code
// that runs on each keystroke uses [File.Slice] or a document's text.
func (f *File) Text() string {
	return lazily(&f.text, func() string { return f.Slice(Span{0, f.Len()}) })
}

// Slice returns the text of a span.
func (f *File) Slice(span Span) string {
	var out strings.Builder
	for d := range f.DocumentsIn(span) {
		part := d.text[max(span.Start-d.Offset, 0):min(span.End-d.Offset, len(d.text))]
		if len(part) == span.Len() {
			return part
		}
		out.Grow(span.Len() - out.Len())
		out.WriteString(part)
	}
	return out.String()
}

// Documents yields every document in order.
func (f *File) Documents() iter.Seq[Placed] { return f.DocumentsIn(Span{0, f.Len()}) }

// DocumentsIn yields the documents that a span overlaps: at least one.
func (f *File) DocumentsIn(span Span) iter.Seq[Placed] {
	return func(yield func(Placed) bool) {
		first := f.DocumentAt(span.Start).Index
		for _, g := range f.groups[f.groupOf(first):] {
			at := g.before
			for _, d := range g.docs {
				if at.docs > first && at.bytes >= span.End || at.docs >= first && !yield(at.place(d)) {
					return
				}
				at = at.plus(d.extent())
			}
		}
	}
}

// Document returns the document with the given index.
func (f *File) Document(index int) Placed {
	return f.find(func(e extent) bool { return e.docs > index })
}

// DocumentAt returns the document that holds the byte at offset, or the last.
func (f *File) DocumentAt(offset int) Placed {
	return f.find(func(e extent) bool { return e.bytes > offset })
}

func (f *File) groupOf(index int) int {
	return f.findGroup(func(e extent) bool { return e.docs > index })
}

func (f *File) findGroup(past func(extent) bool) int {
	return max(sort.Search(len(f.groups), func(i int) bool { return past(f.groups[i].before) })-1, 0)
}

// find returns the last document whose start is not past the target.
func (f *File) find(past func(extent) bool) Placed {
	g := f.groups[f.findGroup(past)]
	at := g.before
	for _, d := range g.docs[:len(g.docs)-1] {
		next := at.plus(d.extent())
		if past(next) {
			return at.place(d)
		}
		at = next
	}
	return at.place(g.docs[len(g.docs)-1])
}
