package deploy

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// A workload holds what the kinds that run Pods say of their rollouts.
type workload struct {
	Metadata struct{ Generation int64 }
	Spec     struct {
		Replicas        *int
		Paused, Suspend bool
		Selector        json.RawMessage
		UpdateStrategy  struct {
			Type          string
			RollingUpdate struct{ Partition int }
		}
	}
	Status struct {
		ObservedGeneration                                              int64
		Replicas, UpdatedReplicas, ReadyReplicas, AvailableReplicas     int
		DesiredNumberScheduled, UpdatedNumberScheduled, NumberAvailable int
		Active, Failed                                                  int
		Phase                                                           corev1.PodPhase
		Conditions                                                      []condition
	}
}

type condition struct{ Type, Status, Reason, Message string }

func (c condition) String() string { return withReason(c.Reason, c.Message) }

func withReason(reason, message string) string {
	return strings.Trim(reason+": "+strings.TrimSpace(message), ": ")
}

// workloads judges each kind, by the rules of kubectl rollout status where that has any.
var workloads = map[string]func(workload) (Status, string){
	"Deployment.apps":                    controlled(workload.asDeployment),
	"DeploymentConfig.apps.openshift.io": controlled(workload.asDeployment),
	"StatefulSet.apps":                   controlled(workload.asStatefulSet),
	"DaemonSet.apps":                     controlled(workload.asDaemonSet),
	"ReplicaSet.apps":                    controlled(workload.asReplicaSet),
	"ReplicationController.":             controlled(workload.asReplicaSet),
	"Job.batch":                          workload.asJob,
	"Pod.":                               workload.asPod,
}

// controlled distrusts a status that is older than the object.
func controlled(judge func(workload) (Status, string)) func(workload) (Status, string) {
	return func(w workload) (Status, string) {
		if w.Spec.Paused {
			return unchecked, "it is paused"
		} else if w.Status.ObservedGeneration < w.Metadata.Generation {
			return waiting, "its controller has not seen the change yet"
		}
		status, message := judge(w)
		if refusal, found := w.condition("ReplicaFailure", "True"); found && status != ready {
			message += "; " + refusal.String()
		}
		return status, message
	}
}

func (w workload) condition(kind, status string) (condition, bool) {
	for _, c := range w.Status.Conditions {
		if c.Type == kind && c.Status == status {
			return c, true
		}
	}
	return condition{}, false
}

func (w workload) wanted() int { return *cmp.Or(w.Spec.Replicas, new(1)) }

func counted(updated, toUpdate, running, wanted int) (Status, string) {
	if updated < toUpdate {
		return waiting, fmt.Sprintf("%d of %d replicas are updated", updated, toUpdate)
	}
	message := fmt.Sprintf("%d of %d replicas are ready", running, wanted)
	if running < wanted {
		return waiting, message
	}
	return ready, message
}

func (w workload) asDeployment() (Status, string) {
	if stalled, found := w.condition("Progressing", "False"); found {
		return failed, stalled.String()
	}
	if s := w.Status; s.UpdatedReplicas >= w.wanted() && s.Replicas > s.UpdatedReplicas {
		return waiting, fmt.Sprintf("%d of %d replicas are still the old ones", s.Replicas-s.UpdatedReplicas, s.Replicas)
	}
	return counted(w.Status.UpdatedReplicas, w.wanted(), w.Status.AvailableReplicas, w.wanted())
}

func (w workload) asStatefulSet() (Status, string) {
	return counted(w.Status.UpdatedReplicas, w.toUpdate(w.wanted()), w.Status.ReadyReplicas, w.wanted())
}

func (w workload) asDaemonSet() (Status, string) {
	s := w.Status
	return counted(s.UpdatedNumberScheduled, w.toUpdate(s.DesiredNumberScheduled), s.NumberAvailable, s.DesiredNumberScheduled)
}

// toUpdate is how many of the replicas the controller replaces on its own.
func (w workload) toUpdate(replicas int) int {
	if w.Spec.UpdateStrategy.Type == "OnDelete" {
		return 0
	}
	return replicas - w.Spec.UpdateStrategy.RollingUpdate.Partition
}

func (w workload) asReplicaSet() (Status, string) {
	return counted(0, 0, w.Status.ReadyReplicas, w.wanted())
}

func (w workload) asJob() (Status, string) {
	if failure, found := w.condition("Failed", "True"); found {
		return failed, failure.String()
	} else if _, found := w.condition("Complete", "True"); found {
		return ready, "it has completed"
	} else if w.Spec.Suspend {
		return unchecked, "it is suspended"
	}
	return waiting, fmt.Sprintf("it has not completed: %d running, %d failed", w.Status.Active, w.Status.Failed)
}

func (w workload) asPod() (Status, string) {
	message := "it is " + strings.ToLower(string(w.Status.Phase))
	if _, found := w.condition("Ready", "True"); found || w.Status.Phase == corev1.PodSucceeded {
		return ready, ""
	} else if w.Status.Phase == corev1.PodFailed {
		return failed, "it has failed"
	}
	return waiting, message
}

func (c *cluster) readiness(ctx context.Context, o reference) (Status, string, error) {
	out, err := c.kubectl.run(ctx, nil, append([]string{"get", "--output=json", "--ignore-not-found"}, o.arguments()...)...)
	switch {
	case err != nil:
		return "", "", err
	case len(out.stdout) == 0 && o.Kind == "Job":
		return unchecked, "it is gone, as a finished Job may be", nil
	case len(out.stdout) == 0:
		return failed, "it has been deleted", nil
	}
	var w workload
	if err := json.Unmarshal(out.stdout, &w); err != nil {
		return "", "", fmt.Errorf("kubectl's answer is not a workload: %w", err)
	}
	status, message := workloads[o.groupKind()](w)
	if status == waiting || status == failed {
		if trouble := c.podTrouble(ctx, o, w); trouble != "" {
			message += "; " + trouble
		}
	}
	return status, message, nil
}

// podTrouble says what keeps one of a workload's Pods from running. It is empty if it cannot tell.
func (c *cluster) podTrouble(ctx context.Context, o reference, w workload) string {
	choice := "--field-selector=metadata.name=" + o.Name
	if o.Kind != "Pod" {
		// The older kinds have a plain map of labels.
		var selector metav1.LabelSelector
		if json.Unmarshal(w.Spec.Selector, &selector.MatchLabels) != nil {
			selector.MatchLabels = nil
			_ = json.Unmarshal(w.Spec.Selector, &selector) // An empty selector is caught below.
		}
		labels, err := metav1.LabelSelectorAsSelector(&selector)
		if err != nil || labels.Empty() {
			return ""
		}
		choice = "--selector=" + labels.String()
	}
	out, err := c.kubectl.run(ctx, nil, "get", "pods", "--namespace="+o.Namespace, choice, "--output=json")
	var pods corev1.PodList
	if err != nil || json.Unmarshal(out.stdout, &pods) != nil {
		return ""
	}
	// The newest Pod is of this rollout, while an old one's trouble may be what it cures.
	slices.SortStableFunc(pods.Items, func(a, b corev1.Pod) int { return b.CreationTimestamp.Compare(a.CreationTimestamp.Time) })
	for _, pod := range pods.Items {
		if trouble := troubleOf(pod.Status); trouble != "" && pod.DeletionTimestamp == nil {
			return "Pod " + pod.Name + ": " + trouble
		}
	}
	return ""
}

func troubleOf(pod corev1.PodStatus) string {
	for _, container := range slices.Concat(pod.InitContainerStatuses, pod.ContainerStatuses) {
		switch wait, end := container.State.Waiting, container.State.Terminated; {
		case wait != nil && wait.Reason != "ContainerCreating" && wait.Reason != "PodInitializing":
			return withReason(wait.Reason, wait.Message)
		case end != nil && end.ExitCode != 0:
			return withReason(end.Reason, fmt.Sprintf("container %s exited with status %d", container.Name, end.ExitCode))
		}
	}
	for _, kind := range []corev1.PodConditionType{corev1.PodScheduled, corev1.ContainersReady} {
		for _, c := range pod.Conditions {
			if c.Type == kind && c.Status == corev1.ConditionFalse {
				return withReason(c.Reason, c.Message)
			}
		}
	}
	return ""
}
