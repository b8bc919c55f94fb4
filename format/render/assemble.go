package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/edit"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/template"
)

// withoutList returns a filled trailing-block template without its parameters,
// and without empty documents.
func (t *Template) withoutList(filled *syntax.File) *syntax.File {
	var rest strings.Builder
	kept := 0 // the leading documents that stay, and so need no parsing
	for d := range filled.Documents() {
		isHome := d.Index == t.source.Document.Index
		switch {
		case !hasContent(d.Document):
			writeComments(&rest, d.Document, slices.Collect(d.Comments()))
		case !isHome && kept == d.Offset:
			kept = d.Span().End
		case !isHome:
			rest.WriteString(d.Text())
		case d.Root().Len() > 1:
			rest.WriteString(syntax.Apply(d.Text(), []syntax.Edit{edit.Remove(d.Root().Get("parameters"))}))
		}
	}
	return filled.Edit(syntax.Edit{Span: syntax.Span{Start: kept, End: filled.Len()}, Text: rest.String()})
}

func writeComments(out *strings.Builder, d *syntax.Document, comments []syntax.Span) {
	for _, comment := range comments {
		out.WriteString(comment.In(d.Text()) + "\n")
	}
}

// An assembly cuts a filled OpenShift Template's objects out as documents, and
// does to each what oc process does.
type assembly struct {
	doc      *syntax.Document
	comments []syntax.Span // those yet to be passed
	labels   []edit.Entry
	labelled bool
	out      strings.Builder
	warnings []string
}

func (t *Template) assemble(filled *syntax.File) *assembly {
	doc := filled.Document(t.source.Document.Index).Document
	a := &assembly{doc: doc}
	a.out.Grow(len(doc.Text()))
	root, objects := doc.Root(), doc.Root().Get("objects")
	dropped := []syntax.Span{root.Get("metadata").EntrySpan(), root.Get("parameters").EntrySpan()}
	for comment := range doc.Comments() {
		if !slices.ContainsFunc(dropped, func(s syntax.Span) bool { return s.Len() > 0 && s.Holds(doc.Line(comment.Start).Start) }) {
			a.comments = append(a.comments, comment)
		}
	}
	labels := root.Lookup("labels")
	a.labelled = labels.Kind() == syntax.Map
	for key, value := range labels.MergedEntries() {
		a.labels = append(a.labels, edit.Entry{Key: key.Value(), Value: edit.String(value.Value())})
	}
	writeComments(&a.out, doc, a.commentsBefore(objects.Key().Span().Start))
	written := t.source.Document.Root().Get("objects")
	original := written.First()
	for object := range objects.Items() {
		a.write(object, original)
		original = written.After(original)
	}
	writeComments(&a.out, doc, a.comments)
	return a
}

// commentsBefore passes the comments that start before offset, and returns them.
func (a *assembly) commentsBefore(offset int) []syntax.Span {
	count := 0
	for count < len(a.comments) && a.comments[count].Start < offset {
		count++
	}
	passed := a.comments[:count]
	a.comments = a.comments[count:]
	return passed
}

// write adds an object at its own column, so that its lines need no new indentation.
func (a *assembly) write(object, original syntax.Node) {
	span, text := object.Span(), a.doc.Text()
	a.out.WriteString("---\n")
	writeComments(&a.out, a.doc, a.commentsBefore(span.Start))
	if object.Style() == syntax.Block {
		// An edit that removes the last line takes its break too.
		rest := strings.TrimPrefix(strings.TrimPrefix(text[a.doc.Line(span.End).End:], "\r"), "\n")
		span = syntax.Span{Start: object.Content().Start, End: len(text) - len(rest)}
		a.out.WriteString(strings.Repeat(" ", object.Indent()))
	}
	a.commentsBefore(span.End)
	edits := slices.Concat(groupEdits(object), a.metadataEdits(object, original))
	a.out.WriteString(syntax.Apply(span.In(text), syntax.ShiftEdits(edits, -span.Start)))
	if object.Style() != syntax.Block {
		a.out.WriteString("\n")
	}
}

func (a *assembly) metadataEdits(object, original syntax.Node) []syntax.Edit {
	metadata := object.Lookup("metadata")
	if metadata.Kind() != syntax.Map {
		if !a.labelled {
			return nil
		}
		return edit.Set(object, edit.Entry{Key: "metadata", Value: edit.Map{a.labelsEntry()}})
	}
	var edits []syntax.Edit
	namespace := metadata.Lookup("namespace")
	if namespace.Value() == "" || keepsNamespace(original) {
		namespace = syntax.Node{}
	}
	labels := metadata.Lookup("labels")
	switch {
	case !a.labelled:
	case labels.Kind() == syntax.Map && onlyStrings(labels):
		edits = edit.Set(labels, a.labels...)
	case labels.Exists() || !namespace.Exists():
		if labels.Kind() == syntax.Map {
			a.warnings = append(a.warnings, fmt.Sprintf("%s loses its own labels, as it does in oc process, because one is not a string: quote it", original.Path()))
		}
		edits = edit.Set(metadata, a.labelsEntry())
	default:
		// The labels take the namespace's place, where two edits might overlap.
		return []syntax.Edit{edit.Replace(namespace, a.labelsEntry())}
	}
	if namespace.Exists() {
		edits = append(edits, edit.Remove(namespace))
	}
	return edits
}

func (a *assembly) labelsEntry() edit.Entry {
	return edit.Entry{Key: "labels", Value: edit.Map(a.labels)}
}

// keepsNamespace reports whether an object's namespace holds a ${NAME}.
func keepsNamespace(original syntax.Node) bool {
	for p := range template.Placeholders(original.Lookup("metadata").Lookup("namespace").Value()) {
		if !p.Double {
			return true
		}
	}
	return false
}

func onlyStrings(labels syntax.Node) bool {
	for _, value := range labels.MergedEntries() {
		tag, _ := value.Tag()
		if value.Kind() != syntax.Scalar || tag == "" && value.IsPlain() && scalar.Kubernetes.TypeOf(value.Value()) != scalar.String {
			return false
		}
	}
	return true
}

// groupEdits gives an OpenShift kind with the legacy apiVersion v1 its group.
func groupEdits(object syntax.Node) []syntax.Edit {
	version := object.Lookup("apiVersion")
	group := legacyGroup(object.Lookup("kind").Value())
	if version.Value() != "v1" || group == "" {
		return nil
	}
	return []syntax.Edit{{Span: version.Content(), Text: scalar.Quote(group + ".openshift.io/v1")}}
}

func legacyGroup(kind string) string {
	switch kind {
	case "DeploymentConfig":
		return "apps"
	case "Route":
		return "route"
	case "Image", "ImageStream", "ImageStreamTag", "ImageStreamImage", "ImageStreamMapping", "ImageStreamImport":
		return "image"
	case "Build", "BuildConfig":
		return "build"
	case "Role", "ClusterRole", "RoleBinding", "ClusterRoleBinding", "RoleBindingRestriction":
		return "authorization"
	case "Project", "ProjectRequest":
		return "project"
	case "Template":
		return "template"
	case "User", "Group", "Identity", "UserIdentityMapping":
		return "user"
	case "OAuthClient":
		return "oauth"
	case "SecurityContextConstraints":
		return "security"
	case "ClusterResourceQuota":
		return "quota"
	case "EgressNetworkPolicy", "NetNamespace", "HostSubnet", "ClusterNetwork":
		return "network"
	}
	return ""
}
