package syntax

// A reuser lets the parser take over entries of the tree from before an edit.
//
// An entry without a fault is parsed from its own text, the line of the token
// after it, and the kind, indentation and depth of its collection. Where all
// of those are unchanged, so are its nodes.
type reuser struct {
	old      *Document
	replaced Span // in the old text
	shift    int  // of what follows the edit
	editLine int  // start of the line where the edit begins

	// The old nodes that hold the last offset sought, outermost first. The parser
	// moves forwards, so seeking takes linear time in all.
	path    []int32
	last    int
	rewinds int
}

// Each time the parser backs up, the search starts over. Past this many times,
// parsing is cheaper.
const maxRewinds = 16

func newReuser(old *Document, replaced Span, added int) *reuser {
	return &reuser{old: old, replaced: replaced, shift: added - replaced.Len(), editLine: lineStart(old.src, replaced.Start)}
}

// seek returns the old collection at the given depth, and the first of its
// children that ends after the offset.
func (r *reuser) seek(offset, depth int) (collection, child int32, found bool) {
	if offset < r.last {
		r.path, r.rewinds = r.path[:0], r.rewinds+1
	}
	r.last = offset
	if r.rewinds > maxRewinds {
		return 0, 0, false
	}
	nodes := r.old.nodes
	parent, end := int32(-1), int32(len(nodes))
	for level := 0; level <= depth; level++ {
		if level == len(r.path) {
			r.path = append(r.path, parent+1)
		}
		id := r.path[level]
		for id < end && int(nodes[id].end) <= offset {
			id, r.path = id+nodes[id].size, r.path[:level+1]
		}
		r.path[level] = id
		if id == end || nodes[id].entryStart() > offset {
			return 0, 0, false
		}
		collection, parent, end = parent, id, id+nodes[id].size
	}
	return collection, parent, true
}

// reuseEntries copies the longest run of old entries that starts at the cursor
// into the open collection, and moves the cursor to its end. It returns the
// first node of the last entry.
func (p *parser) reuseEntries(open int) (lastEntry int, ok bool) {
	r := p.reuser
	at, shift := p.pos, 0
	if at >= r.replaced.Start {
		if at, shift = at-r.shift, r.shift; at < r.replaced.End {
			return 0, false
		}
	}
	collection, first, found := r.seek(at, p.depth)
	if !found {
		return 0, false
	}
	nodes := r.old.nodes
	was, now := &nodes[collection], &p.nodes[open]
	if was.shape != now.shape || was.indent != now.indent || was.flags&barePair != 0 ||
		nodes[first].flags&opensEntry == 0 || nodes[first].entryStart() != at {
		return 0, false
	}
	next, last, end := r.run(collection, first, p.pos < r.replaced.Start)
	if next == first {
		return 0, false
	}
	base := len(p.nodes)
	p.nodes = append(p.nodes, nodes[first:next]...)
	if shift != 0 {
		shiftRecords(p.nodes[base:], int32(shift))
	}
	p.moveTo(int(end) + shift)
	p.lastEnd = p.pos
	return base + int(last-first), true
}

// run returns the node after the reusable entries from first, the first node of
// the last of them, and where its text ends.
func (r *reuser) run(collection, first int32, beforeEdit bool) (next, last, end int32) {
	nodes := r.old.nodes
	limit := r.editLine
	if nodes[collection].shape&0xf == shape(Flow) {
		limit = r.replaced.Start // a comma ends the entry, wherever the line ends
	}
	stop := collection + nodes[collection].size
	for next = first; next < stop && nodes[next].flags&faulty == 0; {
		value := next
		if nodes[collection].shape.kind() == Map {
			value += nodes[next].size
		}
		after := value + nodes[value].size
		if beforeEdit && (after == stop || nodes[after].entryStart() >= limit) {
			break
		}
		next, last, end = after, next, nodes[value].end
	}
	return next, last, end
}

func shiftRecords(records []record, shift int32) {
	for i := range records {
		r := &records[i]
		r.start += shift
		r.end += shift
		r.indicator += shift &^ (r.indicator >> 31) // -1 stays
	}
}
