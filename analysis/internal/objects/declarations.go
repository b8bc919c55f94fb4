package objects

import (
	"cmp"
	"iter"
	"path"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// Declarations yields the names that an object declares, its own first.
func (o Object) Declarations() iter.Seq[Mention] {
	return func(yield func(Mention) bool) {
		d := declarer{Object: o}
		d.declare()
		for _, name := range d.names {
			if !yield(Mention{Name: name.Name, Node: name.node, Object: o.ID, Declares: true}) {
				return
			}
		}
		if id, n := o.made(); n.Exists() {
			yield(Mention{Name: Name{Value: id.Name}, Node: n, Object: id, Declares: true})
		}
	}
}

// A declarer gathers the names of one object.
type declarer struct {
	Object
	names  []declared
	unsure partSet // of which the object may have more than is written
}

type declared struct {
	Name
	node syntax.Node
}

type partSet uint8

func (s partSet) has(p Part) bool { return s&(1<<p) != 0 }

func (d *declarer) declare() {
	o := &d.Object
	d.add(Whole, o.NameNode)
	switch {
	case o.Generated:
		d.addGeneratedKeys()
	case o.Kind == "ConfigMap" || o.Kind == "Secret":
		d.addKeys()
	case o.Kind == "Service" && mayEqual(o.Group, CoreGroup):
		d.addService()
	default:
		d.addPods()
	}
}

// made returns the Secret that an operator makes of the object, and where its name is written.
func (o *Object) made() (ID, syntax.Node) {
	name := o.madeSecret()
	return ID{CoreGroup, "Secret", o.Namespace, name.Resolve().Value()}, name
}

func (o *Object) madeSecret() syntax.Node {
	switch o.Kind {
	case "Certificate":
		return written(o.Node.Lookup("spec"), "secretName")
	case "ExternalSecret":
		return cmp.Or(written(o.Node.Lookup("spec").Lookup("target"), "name"), o.NameNode)
	case "SealedSecret":
		return o.NameNode
	}
	return syntax.Node{}
}

// add returns the new name, or nil if n is absent.
func (d *declarer) add(part Part, n syntax.Node) *declared {
	if !n.Exists() {
		return nil
	}
	name := Name{Part: part, Value: n.Resolve().Value()}
	d.names = append(d.names, declared{name, n})
	d.unsureIf(part, isVagueName(name, n))
	return &d.names[len(d.names)-1]
}

func (d *declarer) unsureIf(part Part, unsure bool) {
	if unsure {
		d.unsure |= 1 << part
	}
}

// addItems adds some fields of each item of a list.
func (d *declarer) addItems(part Part, list syntax.Node, fields ...string) {
	d.unsureIf(part, isVagueCollection(list))
	for item := range list.Items() {
		for _, field := range fields {
			if d.add(part, written(item, field)) == nil {
				d.unsureIf(part, isVagueCollection(item))
			}
		}
	}
}

func (d *declarer) addLabels(part Part, labels syntax.Node) {
	d.unsureIf(part, isVagueCollection(labels))
	for key, value := range labels.MergedEntries() {
		if m := d.add(part, value); m != nil {
			m.Key = key.Value()
		}
	}
}

func (d *declarer) addKeys() {
	before := len(d.names)
	for _, field := range [...]string{"data", "stringData", "binaryData"} {
		data := d.Node.Lookup(field)
		d.unsureIf(DataKey, isVagueCollection(data))
		for key := range data.MergedEntries() {
			d.add(DataKey, key)
		}
	}
	// A controller fills in an object that is empty, and the token of a service account.
	d.unsureIf(DataKey, len(d.names) == before || d.Node.Lookup("type").Value() == "kubernetes.io/service-account-token")
}

func (d *declarer) addGeneratedKeys() {
	d.unsureIf(DataKey, true) // env files and other layers add theirs
	for _, field := range [...]string{"literals", "files"} {
		for item := range d.Node.Lookup(field).Items() {
			key, _, _ := strings.Cut(item.Value(), "=")
			d.add(DataKey, item).Value = path.Base(key)
		}
	}
}

func (d *declarer) addService() {
	spec := d.Node.Lookup("spec")
	d.addItems(ServicePort, spec.Lookup("ports"), "name", "port")
	d.unsureIf(ServicePort, spec.Lookup("externalName").Exists() || !spec.Lookup("ports").First().Exists())
	d.addLabels(ServiceLabel, d.Node.Lookup("metadata").Lookup("labels"))
}

func (d *declarer) addPods() {
	template := PodTemplate(d.Kind, d.Node)
	if !template.Exists() {
		return
	}
	pod := template.Lookup("spec")
	labels := template.Lookup("metadata").Lookup("labels")
	d.addLabels(PodLabel, labels)
	if d.Kind == "Rollout" { // Its strategy labels the pods of each stage and experiment.
		for n := range d.Node.Lookup("spec").Lookup("strategy").Subtree() {
			if n.Kind() == syntax.Map && n.Key().Value() == "labels" {
				d.addLabels(PodLabel, n)
			}
		}
	}
	// Labels that the workload's own selector misses are a mistake that is reported there.
	if selector := d.Node.Lookup("spec").Lookup("selector").Lookup("matchLabels"); selector.Size() <= maxSelectorSize {
		for key, value := range selector.MergedEntries() {
			d.unsureIf(PodLabel, labels.Lookup(key.Value()).Value() != value.Resolve().Value())
		}
	}
	d.unsureIf(ContainerPort, d.isMergedByOperator() || !pod.Lookup("containers").First().Exists())
	for _, field := range [...]string{"containers", "initContainers"} {
		for container := range pod.Lookup(field).Items() {
			d.addItems(ContainerPort, container.Lookup("ports"), "name")
		}
	}
	d.addItems(Volume, pod.Lookup("volumes"), "name")
	for claim := range d.Node.Lookup("spec").Lookup("volumeClaimTemplates").Items() {
		d.add(Volume, written(claim.Lookup("metadata"), "name"))
	}
}

// isMergedByOperator reports whether the object is of a custom kind, whose pod template may be only a part of its pods.
func (o Object) isMergedByOperator() bool {
	return strings.Contains(o.Group, ".") && o.Kind != "Rollout" && o.Kind != "DeploymentConfig"
}

// PortsOf returns the named ports of one of the object's containers, and whether it is sure to have no others.
func (o Object) PortsOf(container syntax.Node) (ports []Name, sure bool) {
	d := declarer{Object: o}
	d.addItems(ContainerPort, container.Lookup("ports"), "name")
	for _, m := range d.names {
		ports = append(ports, m.Name)
	}
	return ports, d.unsure == 0 && !o.isMergedByOperator()
}
