package analysis

import (
	"context"
	"slices"

	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

func yamlName(ctx context.Context, c cursor) (name, bool) {
	if anchor, found := anchorName(c); found {
		return anchor, true
	}
	n := c.doc.NodeAt(c.at)
	if n.Kind() != syntax.Scalar || n.IsKey() || n.Value() == "" {
		return name{}, false
	}
	found := name{span: c.inFile(unquotedSpan(n))}
	if pod := podNaming(n); pod.Exists() {
		found.occurrences = func(bool) []Occurrence { return volumeOccurrences(c, pod, n.Value()) }
	} else if id, isKey := dataSourceOf(n); isKey {
		found.occurrences = func(everywhere bool) []Occurrence {
			here := Occurrence{Location: locate(c.file, c.doc, n)}
			return append(dataKeyDeclarations(filesOf(ctx, c.file, id, everywhere), id, n.Value()), here)
		}
	} else if id, isName := objectNamedBy(n); isName {
		found.occurrences = func(everywhere bool) []Occurrence {
			return objectOccurrences(ctx, filesOf(ctx, c.file, id, everywhere), id)
		}
		found.definitions = func() []Location {
			if own := objectDeclarations([]*workspace.File{c.file}, id); len(own) > 0 {
				return own
			}
			declares := func(s fileSummary) bool { return slices.ContainsFunc(s.declared, id.matches) }
			return objectDeclarations(filesWith(ctx, c.file, declares), id)
		}
	}
	return found, found.occurrences != nil
}

func locate(file *workspace.File, doc syntax.Placed, n syntax.Node) Location {
	return Location{file, unquotedSpan(n).Shift(doc.Offset)}
}

// objectNamedBy returns the object that n declares or refers to.
func objectNamedBy(n syntax.Node) (objectID, bool) {
	if owner := objectAround(n); owner.nameNode == n {
		return owner.objectID, true
	}
	return referenceAt(n)
}

// filesOf returns the files to search for an object.
func filesOf(ctx context.Context, from *workspace.File, id objectID, everywhere bool) []*workspace.File {
	if !everywhere {
		return []*workspace.File{from}
	}
	return filesWith(ctx, from, func(s fileSummary) bool {
		return slices.ContainsFunc(s.declared, id.matches) || slices.ContainsFunc(s.referred, id.matches)
	})
}

// A placedObject is an object with the file and the document that declare it.
type placedObject struct {
	object
	file *workspace.File
	doc  syntax.Placed
}

// objectsWhere returns the wanted objects of some files, in order.
func objectsWhere(files []*workspace.File, wanted func(objectID) bool) []placedObject {
	var found []placedObject
	for _, file := range files {
		docs, _ := documentObjects.Collect(context.Background(), file.File, struct{}{}, findObjects)
		for doc, objects := range docs {
			for _, obj := range objects {
				if wanted(obj.objectID) {
					found = append(found, placedObject{obj, file, doc})
				}
			}
		}
	}
	return found
}

func objectDeclarations(files []*workspace.File, id objectID) []Location {
	var declarations []Location
	for _, obj := range objectsWhere(files, id.matches) {
		declarations = append(declarations, locate(obj.file, obj.doc, obj.nameNode))
	}
	return declarations
}

func objectOccurrences(ctx context.Context, files []*workspace.File, id objectID) []Occurrence {
	var all []Occurrence
	for _, declaration := range objectDeclarations(files, id) {
		all = append(all, Occurrence{declaration, true})
	}
	for _, file := range files {
		docs, _ := documentReferences.Collect(ctx, file.File, struct{}{}, findReferences)
		for doc, references := range docs {
			for _, ref := range references {
				if ref.matches(id) {
					all = append(all, Occurrence{Location: locate(file, doc, ref.node)})
				}
			}
		}
	}
	return all
}

func dataKeyDeclarations(files []*workspace.File, id objectID, name string) []Occurrence {
	var declarations []Occurrence
	for _, obj := range objectsWhere(files, id.matches) {
		for _, key := range obj.dataKeys() {
			if key.Value() == name {
				declarations = append(declarations, Occurrence{locate(obj.file, obj.doc, key), true})
			}
		}
	}
	return declarations
}

// podNaming returns the pod spec in which n declares or mounts a volume.
func podNaming(n syntax.Node) syntax.Node {
	if n.Key().Value() != "name" {
		return syntax.Node{}
	}
	holder := n.Parent()
	switch owner := holder.Parent().Parent(); fieldOf(holder) {
	case "volumes":
		return owner
	case "volumeMounts", "volumeDevices":
		return owner.Parent().Parent()
	case "metadata":
		if fieldOf(holder.Parent()) == "volumeClaimTemplates" {
			return owner.Parent().Get("template").Get("spec")
		}
	}
	return syntax.Node{}
}

// volumesOf returns the names of a pod spec's volumes, with the claims that a
// StatefulSet around it adds.
func volumesOf(pod syntax.Node) []syntax.Node {
	var names []syntax.Node
	for volume := range pod.Lookup("volumes").Items() {
		names = append(names, volume.Lookup("name"))
	}
	for claim := range pod.Parent().Parent().Lookup("volumeClaimTemplates").Items() {
		names = append(names, claim.Lookup("metadata").Lookup("name"))
	}
	return names
}

func volumeOccurrences(c cursor, pod syntax.Node, volume string) []Occurrence {
	var all []Occurrence
	for _, n := range volumesOf(pod) {
		if n.Value() == volume {
			all = append(all, Occurrence{locate(c.file, c.doc, n), true})
		}
	}
	for n := range pod.Subtree() {
		if n.Value() == volume && podNaming(n) == pod && fieldOf(n.Parent()) != "volumes" {
			all = append(all, Occurrence{Location: locate(c.file, c.doc, n)})
		}
	}
	return all
}
