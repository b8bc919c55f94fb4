package outline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// A Fold is a run of lines that can be hidden behind its first. Lines count
// from zero, and a line that opens with the closing bracket is left out.
type Fold struct {
	FirstLine, LastLine int
	Kind                FoldKind
}

// A FoldKind says what a [Fold] hides.
type FoldKind uint8

// The kinds of fold.
const (
	FoldNode FoldKind = iota
	FoldComment
	FoldRegion // from "# region" to "# endregion"
)

// Folds returns at most limit folds in order. The deepest are left out first.
func Folds(file *workspace.File, limit int) []Fold {
	f := foldCollector{file: file, limit: limit, taken: map[int]bool{}}
	for doc := range file.Documents() {
		if f.full() {
			break
		}
		f.document(doc)
	}
	for next := 0; next < len(f.queue) && !f.full(); next++ {
		f.children(f.queue[next])
	}
	for doc := range file.Documents() {
		if f.full() {
			break
		}
		f.comments(doc)
	}
	slices.SortFunc(f.folds, func(a, b Fold) int { return cmp.Compare(a.FirstLine, b.FirstLine) })
	return f.folds
}

// A foldCollector works breadth first, so that of two folds on a line the outer wins.
type foldCollector struct {
	file    *workspace.File
	limit   int
	folds   []Fold
	taken   map[int]bool // first lines
	queue   []placedNode
	regions []int // the first lines of those still open
}

// A placedNode is a node with the offset of its document.
type placedNode struct {
	syntax.Node
	offset int
}

func (f *foldCollector) full() bool { return len(f.folds) >= f.limit }

func (f *foldCollector) line(offset int) int { return f.file.Position(offset, syntax.UTF8).Line }

func (f *foldCollector) add(fold Fold) {
	if fold.LastLine > fold.FirstLine && !f.taken[fold.FirstLine] && !f.full() {
		f.taken[fold.FirstLine] = true
		f.folds = append(f.folds, fold)
	}
}

func (f *foldCollector) document(doc syntax.Placed) {
	root := placedNode{doc.Root(), doc.Offset}
	if !root.Exists() {
		return
	}
	if f.file.NumDocuments() > 1 {
		start := root.Span().Start
		if doc.StartMarker() >= 0 {
			start = doc.StartMarker()
		}
		end := len(strings.TrimRight(doc.Text(), " \t\r\n"))
		f.add(Fold{FirstLine: f.line(doc.Offset + start), LastLine: f.line(doc.Offset + end)})
	}
	if root.Style() == syntax.Block {
		f.queue = append(f.queue, root)
	} else {
		f.node(root, root.Span().Start)
	}
}

func (f *foldCollector) children(parent placedNode) {
	for key, value := range parent.Entries() {
		f.node(placedNode{value, parent.offset}, key.Span().Start)
	}
	for item := range parent.Items() {
		start := item.Indicator()
		if start < 0 {
			start = item.Span().Start
		}
		f.node(placedNode{item, parent.offset}, start)
	}
}

// node folds n behind the line of start, where its key or dash is.
func (f *foldCollector) node(n placedNode, start int) {
	end := n.Span().End
	lastLine := syntax.Span{Start: end - n.Document().Column(end), End: end}
	if lastLine.Start <= start || f.full() {
		return
	}
	first, last := f.line(n.offset+start), f.line(n.offset+end)
	if tail := strings.TrimLeft(lastLine.In(n.Document().Text()), " \t"); n.Style() == syntax.Flow && tail != "" && (tail[0] == ']' || tail[0] == '}') {
		last--
	}
	f.add(Fold{FirstLine: first, LastLine: last})
	if n.IsCollection() {
		f.queue = append(f.queue, n)
	}
}

func (f *foldCollector) comments(doc syntax.Placed) {
	run := Fold{FirstLine: -2, LastLine: -2, Kind: FoldComment}
	for comment := range doc.Comments() {
		if strings.Trim(doc.Text()[comment.Start-doc.Column(comment.Start):comment.Start], " \t") != "" {
			continue
		}
		line := f.line(doc.Offset + comment.Start)
		word, _, _ := strings.Cut(strings.TrimLeft(comment.In(doc.Text()), "# "), " ")
		switch open := len(f.regions); {
		case word == "region":
			f.regions = append(f.regions, line)
		case word == "endregion" && open > 0:
			f.add(Fold{f.regions[open-1], line, FoldRegion})
			f.regions = f.regions[:open-1]
		case line == run.LastLine+1:
			run.LastLine = line
		default:
			f.add(run)
			run.FirstLine, run.LastLine = line, line
		}
	}
	f.add(run)
}
