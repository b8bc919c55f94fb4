package lint

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kyaml/kyaml/analysis/helm"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/typing"
	"github.com/kyaml/kyaml/schema"
)

// A splice is an action that prints indented lines into block YAML.
type splice struct {
	actionPass
	statement   *helm.Statement
	call, width *helm.Expr  // indent or nindent, and its number
	content     *helm.Expr  // what is indented
	before      syntax.Node // the last node that is written above or around it
}

// printsIntoBlockYAML reports whether an action's lines join a document that is known to be block YAML.
func printsIntoBlockYAML(p actionPass, s *helm.Statement) bool {
	if !s.Prints() || s.InDefine() || isChartText(p.file) || !s.Doc.Sound() {
		return false
	}
	continuesScalar := s.Role == syntax.Splice && scalarAround(s).IsPlain()
	return !continuesScalar && !standsInBrackets(s)
}

// asSplice accepts an action with one indent or nindent, whose width is written as a number.
func asSplice(p actionPass, s *helm.Statement) (splice, bool) {
	if s.Indent < 0 || !printsIntoBlockYAML(p, s) {
		return splice{}, false
	}
	content, layout := s.Expr.Unindented()
	indents := slices.DeleteFunc(layout, func(e *helm.Expr) bool { return !strings.HasSuffix(e.Calls(), "indent") })
	if len(indents) != 1 || len(indents[0].Args) != 2 || indents[0].Args[0].Head.Text != strconv.Itoa(s.Indent) {
		return splice{}, false
	}
	before := s.Doc.NodeBefore(s.Start)
	for before.InFlow() {
		before = before.Parent()
	}
	return splice{p, s, indents[0], indents[0].Args[0], content, before}, true
}

// startsAfterText reports whether the first line will follow spaces or other text.
func (sp splice) startsAfterText() bool {
	s := sp.statement
	above := strings.TrimRight(s.Doc.Text()[:s.Start], " \t\r\n")
	if strings.HasSuffix(above, "}}") && (trimsBefore(s) || strings.HasSuffix(above, "-}}") || !s.Doc.OpensLine(s.Start)) {
		return false // it depends on what the action before prints
	}
	if strings.HasSuffix(above, "-") { // a dash and the spaces after it may add up to the indentation
		return false
	}
	if !s.Doc.OpensLine(s.Start) || trimsBefore(s) { // a string may well follow its key
		return above != "" && sp.sample().IsCollection()
	}
	return !sp.isScalar() && above != "" && s.Doc.Column(s.Start) > 0
}

// sample returns the default that toYaml is given, if there is one.
func (sp splice) sample() syntax.Node {
	if values := sp.chart.Lookup(sp.statement.PathOf(sp.statement.Expr.YAMLWriter().Input())); len(values) > 0 {
		return values[0].Node
	}
	return syntax.Node{}
}

func (sp splice) isScalar() bool {
	return sp.sample().Kind() == syntax.Scalar && !sp.sample().IsEmpty()
}

// openAt returns the innermost collection that lines at a column would join.
func (sp splice) openAt(column int) syntax.Node {
	for n := sp.before; n.Exists(); n = n.Parent() {
		if n.Style() == syntax.Block && n.Indent() == column {
			// A list may stand at its key's column, where a key ends it.
			// An empty map is also what charts write for an empty list.
			if sample := sp.sample(); n.Kind() != syntax.Seq || sample.Kind() != syntax.Map || sample.Len() == 0 && n.Parent().Indent() != column {
				return n
			}
		}
	}
	return syntax.Node{}
}

// previous returns the last action that prints after an offset and before the
// splice, or nil. It fails if the text at the offset may not be printed with the splice.
func (sp splice) previous(offset int) (last *helm.Statement, sure bool) {
	const farthest = 256
	s := sp.statement
	between := sp.template.In(syntax.Span{Start: offset, End: s.Start}.Shift(s.Doc.Offset))
	depth := 0
	for _, other := range between[:min(len(between), farthest)] {
		switch {
		case other.Opens():
			depth++
		case other.Keyword == "end":
			depth--
		case other.Role == syntax.Splice:
			last = other
		}
		if depth < 0 || depth == 0 && other.Keyword == "else" {
			return nil, false
		}
	}
	return last, len(between) <= farthest
}

// intended returns the node that the lines are meant to fill or join, and the
// column that would do it. That is -1 unless the text around them makes it plain.
func (sp splice) intended() (syntax.Node, int) {
	s := sp.statement
	if !sp.before.Exists() {
		return syntax.Node{}, -1
	}
	if item := sp.itemOpened(); item.Exists() {
		return item, -1
	}
	next := s.Doc.Node(sp.before.ID() + sp.before.Size())
	if next.Style() == syntax.Block && next.Key() == sp.before {
		// The splice comes between a key and the entries that are written under it.
		if last, sure := sp.previous(sp.before.Span().Start); !sure || last != nil || sp.hasElseBefore(next) {
			return next, -1
		}
		// The written entries may go on with the last one that the splice prints.
		opensItem := next.Kind() == syntax.Map && s.Indent+len("- ") == next.Indent() && sp.mayBeList(next)
		if typing.IsAdrift(next.First()) && (opensItem || !sp.isNamedLike(next)) {
			return next, -1
		}
		return next, next.Indent()
	}
	last, sure := sp.previous(min(sp.before.Span().End, s.Start))
	if isBlockScalar(sp.before) || sp.before.IsEmpty() {
		if !sure && !sp.isNamedLike(sp.before) || last != nil && !sp.standsUnder(sp.before) {
			return sp.before, -1
		}
		return sp.before, sp.columnToFill(last)
	}
	return sp.collectionToJoin(last == nil && sure)
}

// itemOpened returns the list item whose dash is before the splice, and whose written entries are after it.
func (sp splice) itemOpened() syntax.Node {
	s := sp.statement
	item := s.Doc.Node(s.Doc.NodeBefore(s.Start).ID() + 1)
	if dash := item.Indicator(); item.Style() != syntax.Block || dash < 0 || dash > s.Start || item.Key().Exists() {
		return syntax.Node{}
	}
	return item
}

// hasElseBefore reports whether n may be printed in the splice's stead.
func (sp splice) hasElseBefore(n syntax.Node) bool {
	s := sp.statement
	between := sp.template.In(syntax.Span{Start: s.End, End: n.Span().Start}.Shift(s.Doc.Offset))
	return slices.ContainsFunc(between, func(other *helm.Statement) bool { return other.Keyword == "else" })
}

// standsUnder reports whether the action is written deeper than n's key or dash.
func (sp splice) standsUnder(n syntax.Node) bool {
	return sp.statement.Doc.Column(sp.statement.Start) > n.Parent().Indent()
}

// columnToFill is [splice.intended] where the value before has no entries of its own.
func (sp splice) columnToFill(last *helm.Statement) int {
	s, n := sp.statement, sp.before
	keyColumn := n.Parent().Indent()
	switch {
	case !n.Parent().Exists() || s.Indent > keyColumn:
		return -1
	case isBlockScalar(n) && hasTextBefore(n, s), last != nil && !sp.isNamedLike(n):
		return -1
	case s.Indent == keyColumn && n.IsEmpty() && n.Key().Exists() && sp.mayBeList(n):
		return -1
	case last != nil && last.Indent > keyColumn:
		return last.Indent
	case s.Doc.OpensLine(s.Start) && sp.standsUnder(n) && s.Block == nil:
		return s.Doc.Column(s.Start)
	}
	return keyColumn + len("- ")
}

// hasTextBefore reports whether a block scalar has lines above an action.
func hasTextBefore(n syntax.Node, s *helm.Statement) bool {
	_, body, _ := strings.Cut(s.Doc.Text()[n.Content().Start:s.Start], "\n")
	return strings.TrimSpace(body) != ""
}

func (sp splice) mayBeList(n syntax.Node) bool {
	if sample := sp.sample(); sample.IsCollection() {
		return sample.Kind() == syntax.Seq
	}
	if allowed := typing.At(sp.file, n).Types(); allowed != 0 {
		return allowed.Has(schema.Array)
	}
	name := n.Key().Value()
	return name != "labels" && name != "annotations"
}

// collectionToJoin is [splice.intended] after a complete entry.
func (sp splice) collectionToJoin(adjacent bool) (syntax.Node, int) {
	s, landing := sp.statement, sp.openAt(sp.statement.Indent)
	meant := sp.before.Parent()
	if column := s.Doc.Column(s.Start); column > 0 && sp.openAt(column).Exists() {
		meant = sp.openAt(column)
	}
	switch {
	case meant == landing || !meant.Exists():
		return meant, -1
	case !landing.Exists() && adjacent && !sp.before.Templated() && s.Indent >= s.Doc.Root().Indent():
		return meant, meant.Indent()
	case sp.isNamedLike(meant) && !sp.isNamedLike(landing), sp.fits(meant) && sp.clashesWith(landing):
		return meant, meant.Indent()
	}
	return meant, -1
}

// isNamedLike reports whether the value or template that is printed is named
// after n's key, as podLabels and "web.labels" are after labels.
func (sp splice) isNamedLike(n syntax.Node) bool {
	name := ""
	if path := sp.statement.PathOf(sp.statement.Expr.YAMLWriter().Input()); len(path) > 0 {
		name = path[len(path)-1]
	} else if sp.content.Calls() == "include" && len(sp.content.Args) > 0 {
		name, _ = sp.content.Args[0].Literal()
	}
	key := strings.TrimPrefix(strings.ToLower(n.Key().Value()), "match")
	return key != "" && strings.HasSuffix(strings.ToLower(name), key)
}

// fits reports whether the schema of n names every key of the default.
func (sp splice) fits(n syntax.Node) bool {
	known, total := sp.keysKnownTo(n)
	return total > 0 && known == total
}

// clashesWith reports whether n has a schema with fields, and none is a key of the default.
func (sp splice) clashesWith(n syntax.Node) bool {
	known, _ := sp.keysKnownTo(n)
	return n.Exists() && known == 0 && len(typing.At(sp.file, n).FieldNames()) > 0
}

func (sp splice) keysKnownTo(n syntax.Node) (known, total int) {
	if !n.Exists() {
		return 0, 0
	}
	place := typing.At(sp.file, n)
	for key := range sp.sample().MergedEntries() {
		if total++; place.Names(key.Value()) {
			known++
		}
	}
	return known, total
}
