package lint

import (
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/schema"
)

// Text pasted from a web page often has these.
const noBreakSpace = "\u00a0"

// reportMistypedKey completes and reports the finding if an unknown key is a
// field with the wrong punctuation around it.
func (in *inspection) reportMistypedKey(f Finding, key syntax.Node, place *schema.Schema) bool {
	if hasBreak(key.Text()) && key.Indicator() < 0 {
		in.explained = append(in.explained, fieldOf{key.Parent(), swallowedKey(key)})
	}
	if !key.IsPlain() || hasBreak(key.Text()) {
		return false
	}
	holder, text := key.Parent(), key.Text()
	name, gap := splitEntry(key)
	switch bare := strings.Trim(text, " "+noBreakSpace); {
	case bare != text && bare != "":
		name = bare
		f.Message = "A no-break space (U+00A0) is a part of the key " + code(name) + "; use ordinary spaces"
		f.Fixes = []Fix{replaceFix("Replace with ordinary spaces", key.Content(), strings.ReplaceAll(text, noBreakSpace, " ")).preferred()}
	case name != "" && holder.After(key).Indicator() < 0 && place.Names(name):
		f.Message = "Missing `: ` after " + code(name) + ", so its value is a part of the key"
		f.Fixes = []Fix{separateFix(name, gap)}
	default:
		return false
	}
	in.explained = append(in.explained, fieldOf{holder, name})
	in.report(f)
	return true
}

// splitEntry reads a scalar such as port:80, port 80 or port = 80 as an entry. It
// returns the name, or "", and what stands between that and the value.
func splitEntry(n syntax.Node) (name string, gap syntax.Span) {
	const separators = ":= " + noBreakSpace
	text := n.Text()
	end := strings.IndexAny(text, separators)
	if end <= 0 || !n.IsPlain() || n.HasProperties() || hasBreak(text) {
		return "", gap
	}
	value := strings.TrimLeft(text[end:], separators)
	// The value must be one once it stands alone.
	if value == "" || value[0] == '#' || strings.HasPrefix(value, "//") || !syntax.Parse("a: "+value, syntax.YAML).Document(0).Sound() {
		return "", gap
	}
	span := n.Content()
	return text[:end], syntax.Span{Start: span.Start + end, End: span.End - len(value)}
}

func separateFix(name string, gap syntax.Span) Fix {
	return replaceFix("Write `: ` after "+code(name), gap, ": ").preferred()
}
