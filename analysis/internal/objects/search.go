package objects

import (
	"cmp"
	"context"
	"iter"
	"os"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/discover"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// An Occurrence is a mention in a file.
type Occurrence struct {
	Mention
	File   *workspace.File
	Offset int // of the node's document, which may be a patch inside a scalar

	declarer *Summary // nil in a reference
}

// Span covers the name in the file.
func (o Occurrence) Span() syntax.Span { return o.Mention.Span().Shift(o.Offset) }

// links reports whether two occurrences of one name are of the same thing.
func (o Occurrence) links(other Occurrence) bool {
	switch {
	case o.Node == other.Node:
		return true
	case o.Selector != nil:
		return other.declarer != nil && o.Reaches(other.declarer)
	case other.Selector != nil:
		return other.links(o)
	case o.Object.Name == "":
		return Around(o.Node).Node == Around(other.Node).Node
	}
	return o.Object.Matches(other.Object)
}

// OccurrenceAt returns the mention at an offset of a file.
func OccurrenceAt(f *workspace.File, offset int) (Occurrence, bool) {
	for o := range occurrencesIn(f, f.DocumentAt(offset)) {
		if o.Node.Content().Shift(o.Offset).Holds(offset) && o.Value != "" {
			return o, true
		}
	}
	return Occurrence{}, false
}

func occurrencesIn(f *workspace.File, doc syntax.Placed) iter.Seq[Occurrence] {
	return func(yield func(Occurrence) bool) {
		for _, doc := range append(inlinePatches(doc), doc) {
			objects := In(doc.Document)
			for _, s := range Summaries(doc.Document) {
				for m := range objects[s.Ordinal].Declarations() {
					if m.Object == s.ID && !yield(Occurrence{m, f, doc.Offset, s}) {
						return
					}
				}
			}
			for _, m := range References(doc.Document) {
				if !yield(Occurrence{m, f, doc.Offset, nil}) {
					return
				}
			}
		}
	}
}

var documentPatches syntax.Cache[struct{}, []syntax.Placed]

// inlinePatches returns the documents in the patches of a kustomization, or of
// Flux's. Each is parsed with its indentation, so that its offsets serve in the file.
func inlinePatches(doc syntax.Placed) []syntax.Placed {
	patches, _ := documentPatches.Get(doc.Document, struct{}{}, func(doc *syntax.Document) (patches []syntax.Placed, _ bool) {
		if kind := ownerOf(doc.Root()).Kind; kind != "Kustomization" && kind != "Component" {
			return nil, false
		}
		for n := range doc.Nodes() {
			if n.Style() == syntax.Literal && (FieldOf(n) == "patch" || FieldOf(n) == "patchesStrategicMerge") {
				_, body, _ := strings.Cut(n.Text(), "\n")
				for patch := range syntax.Parse(body, syntax.YAML).Documents() {
					patch.Offset += n.Content().End - len(body)
					patches = append(patches, patch)
				}
			}
		}
		return patches, true
	})
	patches = slices.Clone(patches)
	for i := range patches {
		patches[i].Offset += doc.Offset
	}
	return patches
}

// mentioned holds the names that a file mentions, sorted, so that a search
// parses again only the files that hold an answer.
var mentioned = store.Query[string, []string]{Compute: func(r *store.Reader, path string) (names []string) {
	if f := workspace.Scan(r, path); f != nil {
		for doc := range f.Documents() {
			for o := range occurrencesIn(f, doc) {
				names = append(names, strings.Clone(o.Value))
			}
		}
	}
	slices.Sort(names)
	return slices.Clone(slices.Compact(names))
}}

// projectFiles lists the files of a workspace and its open buffers, as they are now.
func projectFiles(r *store.Reader, ws *workspace.Workspace) []string {
	r.Store().Poll()
	paths := slices.Clone(discover.Files(r))
	for _, buffer := range ws.Buffers() {
		paths = append(paths, buffer.Path)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// All lists the objects that are written in a workspace, by path.
func All(ctx context.Context, ws *workspace.Workspace) (all []Entry) {
	r := ws.Open("", "", "").Reads().Store().Reader(ctx)
	for _, file := range fileSummaries.GetAll(r, projectFiles(r, ws)) {
		for i, e := range file.entries {
			if i == 0 || e.Document != file.entries[i-1].Document || e.Ordinal != file.entries[i-1].Ordinal {
				all = append(all, e)
			}
		}
	}
	return all
}

// filesMentioning returns from, then the other files that mention a name, nearest folder first.
func filesMentioning(ctx context.Context, from *workspace.File, name string) []*workspace.File {
	r := from.Reads().Store().Reader(ctx)
	paths, files := projectFiles(r, from.Workspace), []*workspace.File{from}
	for i, names := range mentioned.GetAll(r, paths) {
		if _, found := slices.BinarySearch(names, name); found && paths[i] != from.Path {
			if file := from.Workspace.Load(paths[i]); file != nil {
				files = append(files, file)
			}
		}
	}
	slices.SortStableFunc(files[1:], func(a, b *workspace.File) int {
		return cmp.Compare(sharedFolders(b.Path, from.Path), sharedFolders(a.Path, from.Path))
	})
	return files
}

func sharedFolders(a, b string) int {
	count := 0
	for i := 0; i < len(a) && i < len(b) && a[i] == b[i]; i++ {
		if os.IsPathSeparator(a[i]) {
			count++
		}
	}
	return count
}

// namesakes returns the occurrences of a name in some files, whatever they are of.
func namesakes(files []*workspace.File, name Name) (found []Occurrence) {
	for _, file := range files {
		for doc := range file.Documents() {
			if !doc.Contains(name.Value) {
				continue
			}
			for o := range occurrencesIn(file, doc) {
				if o.Name == name {
					found = append(found, o)
				}
			}
		}
	}
	return found
}

// Occurrences returns the declarations and uses of what o names, in its file or in the whole workspace.
func (o Occurrence) Occurrences(ctx context.Context, everywhere bool) []Occurrence {
	files := []*workspace.File{o.File}
	if everywhere {
		files = filesMentioning(ctx, o.File, o.Value)
	}
	all, anchors := namesakes(files, o.Name), []Occurrence{o}
	for _, other := range all {
		if o.Selector != nil && other.Declares && o.links(other) {
			anchors = append(anchors, other) // two selectors have only what they pick in common
		}
	}
	return slices.DeleteFunc(all, func(other Occurrence) bool { return !slices.ContainsFunc(anchors, other.links) })
}

// Definitions returns the declarations of what o names, likeliest first: those
// of its own file if there are any, else of its scope and then the rest.
func (o Occurrence) Definitions(ctx context.Context) []Occurrence {
	isUse := func(other Occurrence) bool { return !other.Declares }
	if own := slices.DeleteFunc(o.Occurrences(ctx, false), isUse); len(own) > 0 {
		return own
	}
	scope := scopeOf(o.File.Reads().Store().Reader(ctx), o.File.Path)
	var near, far []Occurrence
	for _, other := range slices.DeleteFunc(o.Occurrences(ctx, true), isUse) {
		if scope[other.File.Path] {
			near = append(near, other)
		} else {
			far = append(far, other)
		}
	}
	return append(near, far...)
}
