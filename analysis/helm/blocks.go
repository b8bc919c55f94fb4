package helm

// An openBlock is an if, with, range or define that has not reached its end.
type openBlock struct {
	opener, branch *Statement
	outer          scope // around the block
	own            scope // with the variables of its openers
}

// A pairing follows the blocks of a file. Where openers and ends differ in
// number, their layout says which of them is at fault.
type pairing struct {
	*Template
	open    []openBlock
	scope   scope
	surplus int // of openers over ends
	next    int // the index of the statement being followed
}

// pairBlocks gives each statement its block and its scope.
func (t *Template) pairBlocks() {
	p := pairing{Template: t, scope: scope{dot: Path{}, root: Path{}}}
	for _, s := range t.Statements {
		if s.Opens() {
			p.surplus++
		} else if s.Keyword == "end" {
			p.surplus--
		}
	}
	for _, s := range t.Statements {
		p.follow(s)
		p.next++
	}
	for len(p.open) > 0 {
		p.abandon()
	}
}

func (p *pairing) follow(s *Statement) {
	closes := s.Keyword == "end" || s.Keyword == "else"
	for len(p.open) > 0 && (s.Keyword == "define" || closes && p.belongsFurtherOut(s)) {
		p.abandon()
	}
	if s.scope = p.scope; len(p.open) > 0 {
		s.Block = p.innermost().branch
	}
	switch {
	case closes && (len(p.open) == 0 || p.isSurplusEnd(s)):
		if p.Unbalanced = append(p.Unbalanced, s); s.Keyword == "end" {
			p.surplus++
		}
	case s.Keyword == "end":
		p.leave(p.next + 1)
	case s.Keyword == "else":
		block := p.innermost()
		s.Block, s.scope, block.branch = block.opener.Block, block.own, s
		p.scope, block.own = s.enter()
	case s.Opens():
		block := openBlock{opener: s, branch: s, outer: p.scope}
		p.scope, block.own = s.enter()
		p.open = append(p.open, block)
	case len(s.Targets) > 0:
		p.scope = s.bind(s.PathOf(s.Expr))
	}
}

func (p *pairing) innermost() *openBlock { return &p.open[len(p.open)-1] }

func (p *pairing) leave(end int) {
	p.innermost().opener.end = end
	p.scope, p.open = p.innermost().outer, p.open[:len(p.open)-1]
}

// abandon gives up on the end of the innermost block.
func (p *pairing) abandon() {
	p.Unbalanced = append(p.Unbalanced, p.innermost().opener)
	p.surplus--
	p.leave(p.next)
}

// belongsFurtherOut reports whether an end is missing, and s is lined up with
// the block around the innermost one.
func (p *pairing) belongsFurtherOut(s *Statement) bool {
	count := len(p.open)
	return p.surplus > 0 && count > 1 && !linedUp(p.open[count-1].opener, s) && linedUp(p.open[count-2].opener, s)
}

// isSurplusEnd reports whether an opener is missing, and s stands deeper than the innermost one.
func (p *pairing) isSurplusEnd(s *Statement) bool {
	opener := p.innermost().opener
	return p.surplus < 0 && s.Keyword == "end" && !linedUp(opener, s) && s.column() > opener.column()
}

func (s *Statement) column() int { return s.Doc.Column(s.Start) }

func linedUp(opener, closer *Statement) bool {
	sameLine := opener.Doc.Index == closer.Doc.Index && opener.Start-opener.column() == closer.Start-closer.column()
	return sameLine || opener.column() == closer.column()
}

// InDefine reports whether s is part of a named template, whose dot is up to those who use it.
func (s *Statement) InDefine() bool { return s.scope.root == nil }
