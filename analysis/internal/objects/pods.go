package objects

import "github.com/kyaml/kyaml/analysis/syntax"

// PodTemplate returns the map that holds the metadata and spec of a built-in workload's pods.
func PodTemplate(kind string, object syntax.Node) syntax.Node {
	switch kind {
	case "Pod":
		return object
	case "PodTemplate":
		return object.Lookup("template")
	case "CronJob":
		return PodTemplate("Job", object.Lookup("spec").Lookup("jobTemplate"))
	case "Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "ReplicationController", "Job":
		return object.Lookup("spec").Lookup("template")
	}
	return syntax.Node{}
}
