package objects

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/kyaml/kyaml/analysis/internal/subtree"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// A Summary is all that other objects can know of one. It holds no position,
// so most edits leave it the same.
type Summary struct {
	ID
	// Ordinal finds the object among those [In] its document.
	Ordinal int
	// Made marks an object that an operator or a generator makes of the written one.
	Made bool

	names  []Name // sorted
	unsure partSet
}

// Has reports whether the object declares a name.
func (s *Summary) Has(name Name) bool {
	_, found := slices.BinarySearchFunc(s.names, name, compareNames)
	return found
}

// Names lists those of one part.
func (s *Summary) Names(part Part) []Name {
	from, _ := slices.BinarySearchFunc(s.names, Name{Part: part}, compareNames)
	to, _ := slices.BinarySearchFunc(s.names, Name{Part: part + 1}, compareNames)
	return s.names[from:to]
}

// IsSureOf reports whether the object has just the names of a part that are written.
func (s *Summary) IsSureOf(part Part) bool { return !s.unsure.has(part) }

func compareNames(a, b Name) int {
	switch {
	case a.Part != b.Part:
		return cmp.Compare(a.Part, b.Part)
	case a.Key != b.Key:
		return strings.Compare(a.Key, b.Key)
	}
	return strings.Compare(a.Value, b.Value)
}

type documentSummary struct {
	objects []*Summary
	digest  uint64
}

var documentSummaries syntax.Cache[struct{}, documentSummary]

// Summaries returns those of the objects that are [In] a document, each followed by any that is made of it.
func Summaries(doc *syntax.Document) []*Summary {
	summary, _ := documentSummaries.Get(doc, struct{}{}, summariseDocument)
	return summary.objects
}

var declarers = sync.Pool{New: func() any { return new(declarer) }}

func summariseDocument(doc *syntax.Document) (documentSummary, bool) {
	const allButTheName = ^partSet(1 << Whole)
	d := declarers.Get().(*declarer)
	defer declarers.Put(d)
	var all []*Summary
	for i, obj := range In(doc) {
		d.Object = obj
		d.declare()
		s := &Summary{ID: obj.ID, Ordinal: i, Made: obj.Generated, unsure: d.unsure, names: make([]Name, 0, max(len(d.names)-1, 0))}
		if !doc.Sound() {
			s.unsure |= allButTheName
		}
		for _, name := range d.names {
			if name.Part != Whole {
				s.names = append(s.names, name.Name)
			}
		}
		slices.SortFunc(s.names, compareNames)
		all = append(all, s)
		if id, n := obj.made(); n.Exists() {
			made := &Summary{ID: id, Ordinal: i, Made: true, unsure: allButTheName}
			if isVagueName(Name{Value: id.Name}, n) {
				made.unsure |= 1 << Whole
			}
			all = append(all, made)
		}
		clear(d.names)
		*d = declarer{names: d.names[:0]}
	}
	var digest uint64
	for _, s := range all {
		digest = subtree.Mix(subtree.Mix(digest, s.ID), [...]int{s.Ordinal, int(s.unsure)})
		for _, name := range s.names {
			digest = subtree.Mix(digest, name)
		}
	}
	return documentSummary{all, digest}, len(all) > 0
}

// detached returns a copy that does not keep the file's text alive.
func (s Summary) detached() *Summary {
	s.ID = ID{strings.Clone(s.Group), strings.Clone(s.Kind), strings.Clone(s.Namespace), strings.Clone(s.Name)}
	s.names = slices.Clone(s.names)
	for i, name := range s.names {
		s.names[i] = Name{name.Part, strings.Clone(name.Key), strings.Clone(name.Value)}
	}
	return &s
}

// An Entry is a summary with the place of its object.
type Entry struct {
	*Summary
	Path     string
	Document int
}

// Object finds the entry's object in its file. It returns none if that has changed since.
func (e Entry) Object(file *syntax.File) (Object, syntax.Placed) {
	doc := file.Document(min(e.Document, file.NumDocuments()-1))
	if slices.ContainsFunc(Summaries(doc.Document), func(s *Summary) bool { return s.ID == e.ID && s.Ordinal == e.Ordinal }) {
		return In(doc.Document)[e.Ordinal], doc
	}
	return Object{}, doc
}

// digestOf returns a number that changes with any of a file's entries.
func digestOf(ctx context.Context, file *syntax.File) (digest uint64) {
	docs, _ := documentSummaries.Collect(ctx, file, struct{}{}, summariseDocument)
	for doc, summary := range docs {
		digest = subtree.Mix(digest+summary.digest, doc.Index)
	}
	return digest
}

func entriesOf(ctx context.Context, path string, file *syntax.File) []Entry {
	entries := make([]Entry, 0, file.NumDocuments())
	docs, _ := documentSummaries.Collect(ctx, file, struct{}{}, summariseDocument)
	for doc, summary := range docs {
		for _, s := range summary.objects {
			entries = append(entries, Entry{s, path, doc.Index})
		}
	}
	return entries
}
