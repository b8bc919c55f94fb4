package lint

import (
	"maps"
	"slices"

	"github.com/kyaml/kyaml/analysis/edit"
	"github.com/kyaml/kyaml/analysis/spell"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/typing"
)

var undefinedVolumeRule = Rule{
	Name:     "undefined-volume",
	Severity: Error,
	Summary:  "A container mounts a volume that its pod does not have.",
	Doc: "A StatefulSet's claim templates count as volumes. The fixes write the name of a volume that is nearly the same,\n" +
		"or add an empty volume for you to change.",
	Bad: "apiVersion: v1\nkind: Pod\nmetadata:\n  name: shop\nspec:\n  containers:\n    - name: shop\n      image: shop\n" +
		"      volumeMounts:\n        - {name: cache, mountPath: /cache}\n",
	Good: "apiVersion: v1\nkind: Pod\nmetadata:\n  name: shop\nspec:\n  containers:\n    - name: shop\n      image: shop\n" +
		"      volumeMounts:\n        - {name: cache, mountPath: /cache}\n  volumes:\n    - {name: cache, emptyDir: {}}\n",
	needs:  knownParent | allFields,
	object: (*inspection).checkMounts,
}

func (in *inspection) checkMounts() {
	pod := in.podTemplate().Lookup("spec")
	var volumes map[string]bool
	// Own entries alone, which is quick: mounts that come by alias are checked nowhere.
	for key, containers := range pod.Entries() {
		if name := key.Value(); name != "containers" && name != "initContainers" && name != "ephemeralContainers" {
			continue
		}
		for container := range containers.Items() {
			for _, field := range [...]string{"volumeMounts", "volumeDevices"} {
				for mount := range container.Get(field).Items() {
					if volumes == nil {
						if volumes = volumeNames(pod, in.subject.Node.Lookup("spec")); volumes == nil {
							return
						}
					}
					if name := mount.Lookup("name"); name.Value() != "" && !volumes[name.Value()] && !typing.IsVague(name) {
						in.reportUndefinedVolume(pod, name, volumes)
					}
				}
			}
		}
	}
}

// volumeNames returns nil if the pod may have volumes that are not written out.
func volumeNames(pod, workload syntax.Node) map[string]bool {
	names, known := map[string]bool{}, !typing.IsVague(pod) && !typing.IsVague(workload)
	for key := range pod.Entries() {
		known = known && (key.Value() != "volumes" || !key.Conditional())
	}
	add := func(list syntax.Node, nameOf func(syntax.Node) syntax.Node) {
		known = known && !typing.IsVague(list)
		for item := range list.Items() {
			name := nameOf(item)
			names[name.Value()], known = true, known && name.Exists() && !typing.IsVague(name) && !typing.IsVague(item.Resolve())
		}
	}
	add(pod.Lookup("volumes"), func(n syntax.Node) syntax.Node { return n.Lookup("name") })
	add(workload.Lookup("volumeClaimTemplates"), func(n syntax.Node) syntax.Node { return n.Lookup("metadata").Lookup("name") })
	if !known {
		return nil
	}
	return names
}

func (in *inspection) reportUndefinedVolume(pod, name syntax.Node, volumes map[string]bool) {
	if in.hasProblemIn(name) {
		return
	}
	for volume := range pod.Lookup("volumes").Items() {
		if in.hasProblemIn(volume.Lookup("name")) {
			return // it may be the one that is meant
		}
	}
	f := Finding{Span: head(name), Message: "The pod has no volume named " + code(name.Value())}
	if in.maySearchAmong(len(volumes)) {
		if near, found := spell.Nearest(name.Value(), slices.Sorted(maps.Keys(volumes))); found {
			f.Message += ": did you mean " + code(near) + "?"
			f.Fixes = append(f.Fixes, respellFix(name, near).preferred())
		}
	}
	if list := pod.Get("volumes"); !hasActions(in.doc) && (list.Kind() == syntax.Seq || list.IsEmpty() || !pod.Lookup("volumes").Exists()) {
		writer := in.writer
		f.Fixes = append(f.Fixes, newFix("Add an `emptyDir` volume of that name", func() []syntax.Edit {
			volume := edit.Map{{Key: "name", Value: edit.String(name.Value())}, {Key: "emptyDir", Value: edit.Map{}}}
			if list.Kind() == syntax.Seq {
				return writer.Append(list, volume)
			}
			return writer.Set(pod, edit.Entry{Key: "volumes", Value: edit.List{volume}})
		}))
	}
	in.report(f)
}
