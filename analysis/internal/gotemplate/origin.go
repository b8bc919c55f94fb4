package gotemplate

import (
	"slices"
	"sort"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// An Origin says what made a stretch of output.
type Origin struct {
	// Actions holds the actions that printed it, the outermost first.
	Actions []Site
	// Literal is where it starts in a template's own text, if it does. Copied is its
	// length if all of it is there, and else 0.
	Literal Site
	Copied  int
	// Value is the value that it shows, if that is one of the release's.
	Value Value
	// IsKey says that it shows the key of Value.
	IsKey bool
	// InValue is its offset in the text of Value.
	InValue int
	// Serialized says that toYaml or toJson wrote it, so its type is that of the value.
	Serialized bool
	// Depth says how far below the value that was serialized it lies.
	Depth int
	// Tests holds the conditions that lead to it.
	Tests []Value
	// Unknown says that it depends on a stand-in.
	Unknown bool
}

// Trace follows a span of v's text back, for as long as one thing made all of it.
func (v Value) Trace(span syntax.Span) Origin {
	var o Origin
	o.follow(v, span)
	return o
}

func (o *Origin) follow(v Value, span syntax.Span) {
	for range maxIncludes {
		v = v.Source()
		o.Unknown = v.Unknown
		switch {
		case v.Place != nil:
			o.Value, o.InValue = v, span.Start
			return
		case v.Call == nil:
			return
		case v.Call.file != nil:
			o.Literal, o.Copied = Site{v.Call.file, span.Start}, span.Len()
			return
		case len(v.Call.pieces) > 0:
			p, end := v.pieceAt(span.Start)
			// A named template's text may be used again elsewhere, so each level gives only its own.
			for g := p.guard; g != nil && g.level == p.level; g = g.Outer {
				o.Tests = append(o.Tests, g.Test)
			}
			span, end = span.Shift(-p.start), end-p.start
			switch isTpl := v.Call.Name == "tpl"; {
			case p.kind == literal && isTpl:
				v, span = v.Call.Args[0], syntax.Span{Start: span.Start, End: min(span.End, end)}.Shift(p.site.Offset)
			case p.kind == literal:
				o.Literal, o.Copied, o.Unknown = Site{p.site.File, p.site.Offset + span.Start}, span.Len(), false
				if span.End > end {
					o.Copied = 0
				}
				return
			case isTpl:
				// The action is in a string, so what stands for it is where that was written.
				o.follow(v.Call.Args[0], p.site.Action())
				o.Copied, o.Unknown = 0, o.Unknown || p.value.Unknown
				return
			default:
				o.Actions = append(o.Actions, p.site)
				if v = p.value; span.End > end {
					o.Unknown = v.Unknown
					return
				}
			}
		case isSerializer(v.Call.Name):
			o.Serialized = true
			if v, span = o.serializedAt(v, span), (syntax.Span{}); v.Source().Place == nil || o.IsKey {
				o.Unknown = v.Unknown
				if o.IsKey && v.Place != nil {
					o.Value = v
				}
				return
			}
		default:
			var found bool
			if v, span, found = v.argumentAt(span); !found {
				return
			}
		}
	}
}

// pieceAt returns the piece that holds an offset, and where it ends.
func (v Value) pieceAt(offset int) (piece, int) {
	pieces := v.Call.pieces
	next := max(sort.Search(len(pieces), func(i int) bool { return pieces[i].start > offset }), 1)
	if next < len(pieces) {
		return pieces[next-1], pieces[next].start
	}
	return pieces[next-1], lengthOf(v.Data)
}

func isSerializer(name string) bool {
	return slices.Contains([]string{"toYaml", "toYamlPretty", "toJson", "mustToJson", "toPrettyJson", "toRawJson"}, name)
}

// serializedAt returns the part of a value that was written at a span of its YAML or JSON.
func (o *Origin) serializedAt(v Value, span syntax.Span) Value {
	text, _ := v.Data.(string)
	doc := syntax.Parse(text, syntax.YAML).DocumentAt(span.Start)
	n := doc.NodeAt(span.Start - doc.Offset)
	// A collection starts where its first key does, so only the end tells them apart.
	for n.Parent().Exists() && n.Parent().Span().Start == n.Span().Start && span.End-doc.Offset > n.Span().End {
		n = n.Parent()
	}
	if o.IsKey = n.IsKey(); o.IsKey {
		n = n.Parent().After(n)
	}
	var path []syntax.Node
	for ; n.Parent().Exists(); n = n.Parent() {
		path = append(path, n)
	}
	part := v.Call.Args[0]
	o.Depth = len(path)
	for _, step := range slices.Backward(path) {
		switch data := part.Data.(type) {
		case map[string]any:
			part = part.member(step.Key().Value(), data[step.Key().Value()])
		case []any:
			if step.Index() >= len(data) {
				return Value{}
			}
			part = part.item(step.Index(), data[step.Index()])
		default:
			return Value{}
		}
	}
	return part
}

// argumentAt returns the argument that a function's text was made from, and the span in that.
func (v Value) argumentAt(span syntax.Span) (Value, syntax.Span, bool) {
	args := v.Call.Args
	if len(args) == 0 {
		return v, span, false
	}
	last := args[len(args)-1]
	text, _ := v.Data.(string)
	inner, _ := last.Data.(string)
	span.End = min(span.End, len(text))
	span.Start = min(span.Start, span.End)
	through := func(offset func(int) int) (Value, syntax.Span, bool) {
		return last, syntax.Span{Start: offset(span.Start), End: offset(span.End)}, true
	}
	switch name := v.Call.Name; name {
	case "indent", "nindent":
		width, _ := args[0].Data.(int)
		return through(func(offset int) int {
			if name == "nindent" {
				offset--
			}
			before := text[len(name)-len("indent") : len(name)-len("indent")+max(offset, 0)]
			column := len(before) - strings.LastIndexByte(before, '\n') - 1
			return len(before) - strings.Count(before, "\n")*width - min(column, width)
		})
	case noValue:
		return through(func(offset int) int {
			for at := 0; ; {
				next := strings.Index(inner[at:], noValue)
				if next < 0 || at+next > offset {
					return offset
				}
				at, offset = at+next+len(noValue), offset+len(noValue)
			}
		})
	case "quote", "squote", "toString", "int", "int64", "float64":
		if span.Start == 0 || inner == "" {
			return last, syntax.Span{End: len(inner)}, len(args) == 1
		}
	case "tpl":
		return args[0], span, true
	case ".Get", "include":
		return v, span, false
	}
	for _, arg := range slices.Backward(args) {
		inner, _ := arg.Data.(string)
		if inner == "" || text == "" || arg.Place == nil && arg.Call == nil {
			continue
		}
		if at := strings.Index(inner, text); at >= 0 {
			return arg, span.Shift(at), true
		}
		if at := strings.Index(text, inner); at >= 0 && at <= span.Start && span.End <= at+len(inner) {
			return arg, span.Shift(-at), true
		}
	}
	return v, span, false
}
