package syntax

import "sort"

// A branch is a stretch of a Helm template that is printed as a whole or not at all.
type branch struct {
	start     int
	id, depth int32
}

// findBranches follows a document's blocks. It takes and returns how many are open.
func findBranches(actions []Action, open int32) ([]branch, int32) {
	var ids []int32 // of the blocks opened in this document
	branches := []branch{{0, -open, open}}
	for i, a := range actions {
		id := int32(i + 1)
		switch {
		case a.Opens():
			ids = append(ids, id)
		case a.Keyword == "else" && len(ids) > 0:
			ids[len(ids)-1] = id
		case a.Keyword == "else" && open > 0:
			ids, open = append(ids, id), open-1
		case a.Keyword == "end" && len(ids) > 0:
			ids = ids[:len(ids)-1]
		case a.Keyword == "end" && open > 0:
			open--
		default:
			continue
		}
		if id = -open; len(ids) > 0 {
			id = ids[len(ids)-1]
		}
		branches = append(branches, branch{a.End, id, open + int32(len(ids))})
	}
	return branches, open + int32(len(ids))
}

func (n Node) branch() branch {
	if n.doc == nil || n.doc.helm == nil {
		return branch{}
	}
	branches, start := n.doc.helm.branches, n.Span().Start
	return branches[sort.Search(len(branches), func(i int) bool { return branches[i].start > start })-1]
}

// Conditional reports whether n stands inside a Helm if, with, range or define.
func (n Node) Conditional() bool { return n.branch().depth > 0 }

// SameBranch reports whether Helm prints n whenever it prints other, and the
// reverse. It is always true outside the Helm dialect.
func (n Node) SameBranch(other Node) bool { return n.branch().id == other.branch().id }
