package syntax

import (
	"net/url"
	"slices"
	"strings"
)

// afterProperties returns the offset after any anchors and tags at the cursor.
func (p *parser) afterProperties() int {
	at := p.pos
	for at < len(p.src) && isPropertyAt(p.src, at) {
		at = skip(p.src, propertyEnd(p.src, at), blankByte)
	}
	return at
}

func isPropertyAt(src string, at int) bool {
	return src[at] == '!' || src[at] == '&' && !isAt(src, at+1, spaceByte|flowByte)
}

// atLoneProperties reports whether the line ends after the properties at the cursor.
func (p *parser) atLoneProperties() bool {
	c := p.peek()
	return (c == '&' || c == '!') && isPropertyAt(p.src, p.pos) && isLineOver(p.src, p.afterProperties())
}

// properties reads the anchor and tag at the cursor, as far as the line goes.
func (p *parser) properties(h *head, inFlow bool) {
	for !p.atEnd() && isPropertyAt(p.src, p.pos) {
		span := Span{p.pos, propertyEnd(p.src, p.pos)}
		flag, name := hasAnchor, "anchor"
		if p.peek() == '!' {
			flag, name = hasTag, "tag"
			p.checkTag(span)
		}
		if h.flags&flag != 0 {
			p.failOnce(span, "A value has only one "+name+"; remove this one, or quote the value")
		}
		if !isAt(p.src, span.End, spaceByte) && (!inFlow || !strings.ContainsAny(p.src[span.End:span.End+1], ",]}")) {
			p.failOnce(span, "Missing space after the "+name+" "+excerpt(span.In(p.src))+"; if it is text, quote the value")
		}
		if h.flags&(hasAnchor|hasTag) == 0 {
			h.start = span.Start
		}
		h.flags, h.end = h.flags|flag, span.End
		p.pos = skip(p.src, span.End, blankByte)
	}
}

func (p *parser) checkTag(span Span) {
	tag := span.In(p.src)
	handle := tagHandle(tag)
	suffix, allowed := tag[len(handle):], "#;/?:@&=+$.~*'()%"
	if strings.HasPrefix(tag, "!<") && strings.HasSuffix(tag, ">") {
		suffix, allowed = tag[2:len(tag)-1], allowed+"!,[]"
	}
	if len(handle) > len("!!") {
		p.faults++ // the entry depends on the directives
		if !slices.Contains(p.handles, handle) {
			p.failOnce(span, "The tag handle "+excerpt(handle)+" needs a `%TAG` directive in this document; if it is text, quote the value")
			return
		}
	}
	_, badEscape := url.PathUnescape(suffix)
	if badEscape != nil || suffix == "" && tag != "!" || strings.ContainsFunc(suffix, func(r rune) bool {
		return r > 0x7f || !is(byte(r), wordByte) && !strings.ContainsRune(allowed+"!", r)
	}) {
		p.failOnce(span, "A value that starts with `!` is a tag, and "+excerpt(tag)+" is not a valid one; quote the value to make it text")
	}
}

// tagHandle returns the !, !! or !name! that a tag starts with.
func tagHandle(tag string) string {
	if !strings.HasPrefix(tag, "!") {
		return ""
	}
	if end := skip(tag, 1, wordByte); end < len(tag) && tag[end] == '!' {
		return tag[:end+1]
	}
	return "!"
}

// ResolvedTag returns n's tag with its handle expanded: "tag:yaml.org,2002:str" for !!str.
func (n Node) ResolvedTag() string {
	tag, _ := n.Tag()
	if len(tag) <= 1 {
		return tag
	}
	if strings.HasPrefix(tag, "!<") {
		return strings.TrimSuffix(tag[2:], ">")
	}
	handle := tagHandle(tag)
	prefix, suffix := handle, tag[len(handle):]
	if handle == "!!" {
		prefix = "tag:yaml.org,2002:"
	}
	for span := range n.doc.Directives() {
		if words := strings.Fields(span.In(n.doc.src)); len(words) == 3 && words[0] == "%TAG" && words[1] == handle {
			prefix = words[2]
		}
	}
	if decoded, err := url.PathUnescape(suffix); err == nil {
		suffix = decoded
	}
	return prefix + suffix
}

// alias parses the alias at the cursor. It reports false for a * without a name.
func (p *parser) alias(h head, isKey bool) bool {
	span := Span{p.pos, propertyEnd(p.src, p.pos)}
	if span.Len() == 1 {
		return false
	}
	if isKey && span.Len() > 2 && p.src[span.End-1] == ':' && colonAfter(p.src, span.End) < 0 {
		span.End--
		p.report(Nonstandard, span, "YAML takes the colon for part of the alias; put a space before it").
			setFix("Add a space", Insert(span.End, " "))
	}
	if h.flags&(hasAnchor|hasTag) != 0 {
		p.failOnce(Span{h.start, h.end}, "An alias cannot have an anchor or a tag; remove it")
	}
	p.add(h, aliasNode, span.Start, span.End)
	p.pos = span.End
	return true
}
