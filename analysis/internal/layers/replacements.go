package layers

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/utils"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// FieldPath splits the dotted path of a replacement or a var.
func FieldPath(n Node) []string {
	return utils.SmarterPathSplitter(cmp.Or(n.Value(), "metadata.name"), ".")
}

// replaceEntry follows an item of replacements.
func (s *scope) replaceEntry(step *Step, entry Node) {
	replacements := []Node{entry}
	if path := entry.Field("path"); path.Value() != "" {
		if replacements = s.file(step, path); len(replacements) > 0 && replacements[0].Kind() == syntax.Seq {
			replacements = replacements[0].List()
		}
	}
	var reached []*Object
	for _, replacement := range replacements {
		part := s.addStep(&Step{Key: step.Key, Node: replacement})
		reached = append(reached, s.replace(part)...)
		step.Skipped = step.Skipped || part.Skipped
	}
	if step.Skipped {
		doubt(reached)
	}
}

// replace returns the objects that a replacement writes to.
func (s *scope) replace(step *Step) []*Object {
	replacement := step.Node
	source, value := replacement.Field("source"), replacement.Field("sourceValue")
	copied := 0
	if source.Exists() {
		conditions := conditionsOf(source, false)
		switch step.Objects = filter(s.objects, conditions...); {
		case len(step.Objects) > 1:
			step.Suspect = NewFault(MissingTarget, source, "The replacement's source fits more than one object").
				relate(step.Objects[0].NameNode(), "one").relate(step.Objects[1].NameNode(), "another")
		case len(step.Objects) == 1:
			if field, missing := Walk(step.Objects[0].Source.Node, FieldPath(source.Field("fieldPath"))); missing == "" && field.IsCollection() {
				copied = step.Objects[0].size
			}
		case !s.mayMatch(conditions):
			s.suspect(step, s.noMatch(MissingTarget, source, conditions, "The replacement has no source"))
		}
		value = source
	}
	var written []*Object
	for _, target := range replacement.List("targets") {
		objects := s.targetsOf(target)
		fields := target.List("fieldPaths")
		if len(fields) == 0 {
			fields = []Node{target}
		}
		for _, o := range objects {
			for _, field := range fields {
				o.replaceField(field, value, s.imageKeys)
				// Replacements that copy an object into itself double it each time.
				if s.grow(copied, field) {
					o.size += copied
				}
			}
		}
		written = append(written, objects...)
	}
	step.Objects = append(step.Objects, written...)
	return written
}

// targetsOf returns the objects that one of a replacement's targets selects.
func (s *scope) targetsOf(target Node) []*Object {
	selector := target.Field("select")
	if selector.Kind() != syntax.Map {
		return nil
	}
	conditions := conditionsOf(selector, true)
	objects := filter(s.objects, conditions...)
	s.expectMatch(selector, len(objects) > 0 || s.mayMatch(conditions), func() *Fault {
		fault := s.unmatched(selector, conditions, "Kustomize skips this target")
		// Kubebuilder lists every kind that may need the value, whichever of them are turned on.
		fault.Mild = fault.Mild || fault.Near == "" && len(conditions) > 0 && conditions[0].field == "kind" && len(filter(s.objects, conditions[0])) == 0
		return fault
	})
	for _, reject := range target.List("reject") {
		rejected := filter(objects, conditionsOf(reject, true)...)
		objects = slices.DeleteFunc(objects, func(o *Object) bool { return slices.Contains(rejected, o) })
	}
	return objects
}

func (o *Object) replaceField(field, value Node, imageKeys []string) {
	names := FieldPath(field)
	o.follow(names, Node{})
	o.anyImage = o.anyImage || slices.Contains(imageKeys, names[len(names)-1])
	o.set(func(p path) Node {
		if len(p) < len(names) || !slices.EqualFunc(p[:len(names)], names, hop.fits) {
			return Node{}
		}
		return field.Or(value)
	})
}

// fits reports whether one name of a field path or JSON pointer leads along the hop.
func (h hop) fits(name string) bool {
	if !h.isItem {
		return h.key == name
	}
	if test, isTest := strings.CutPrefix(name, "["); isTest {
		key, want, _ := strings.Cut(strings.TrimSuffix(test, "]"), "=")
		return key == "" && h.node.Value() == want || h.node.Lookup(key).Value() == want
	}
	return name == "*" || name == strconv.Itoa(h.node.Index())
}

// Walk follows a field path or a JSON pointer as far as it leads. It returns
// the last node, and the name that leads nowhere from it.
func Walk(n syntax.Node, names []string) (syntax.Node, string) {
	for _, name := range names {
		next := n.Lookup(name)
		for item := range n.Items() {
			if !next.Exists() && (hop{node: item, isItem: true}).fits(name) {
				next = item
			}
		}
		if !next.Exists() {
			return n, name
		}
		n = next.Resolve()
	}
	return n, ""
}
