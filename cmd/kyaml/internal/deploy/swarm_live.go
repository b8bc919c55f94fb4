package deploy

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// swarmPatience is how long a removed service's tasks may keep its network.
const swarmPatience = time.Minute

// names lists a stack's objects of one kind.
func (s *swarm) names(ctx context.Context, kind, stack string) ([]string, error) {
	out, err := s.docker.run(ctx, nil, kind, "ls", "--filter=label="+stackLabel+"="+stack, "--format={{.Name}}")
	return strings.Fields(string(out.stdout)), err
}

func (s *swarm) presence(ctx context.Context, o reference, r *record) (presence, error) {
	names, err := s.names(ctx, o.Kind, r.Stack)
	if err == nil && !slices.Contains(names, o.Name) {
		return gone, nil
	}
	return present, err
}

func (s *swarm) holdsVolumes(context.Context, string) (bool, error) { return false, nil }

func (s *swarm) remove(ctx context.Context, o reference) error {
	for deadline := time.Now().Add(swarmPatience); ; {
		_, err := s.docker.run(ctx, nil, o.Kind, "rm", "--", o.Name)
		if err == nil || !mentions(err, "in use by task") || !pauseBefore(ctx, deadline) {
			return err
		}
	}
}

// A service is what docker service inspect tells.
type service struct {
	Spec struct {
		Labels       map[string]any
		TaskTemplate struct {
			ContainerSpec struct {
				Image, User, Dir, Hostname string
				Env                        []string
				Command, Args              []any
				Labels                     map[string]any
			}
			Placement struct{ Constraints []any }
		}
		Mode         struct{ Replicated *struct{ Replicas float64 } }
		EndpointSpec struct {
			Ports []struct {
				Protocol, PublishMode     string
				TargetPort, PublishedPort float64
			}
		}
	}
	UpdatedAt    time.Time
	UpdateStatus struct{ State, Message string }
}

func (s *swarm) inspect(ctx context.Context, name string) (live service, err error) {
	out, err := s.docker.run(ctx, nil, "service", "inspect", "--format={{json .}}", "--", name)
	if err == nil {
		err = json.Unmarshal(out.stdout, &live)
	}
	return live, err
}

// definition writes a service as a stack file would. Docker cannot do that, so only
// the common fields are read from the swarm, and the rest are those last sent.
func (live service) definition(sent map[string]any) map[string]any {
	container, fields := live.Spec.TaskTemplate.ContainerSpec, map[string]any{}
	maps.Copy(fields, sent)
	environment := map[string]any{}
	for _, variable := range container.Env {
		name, value, _ := strings.Cut(variable, "=")
		environment[name] = value
	}
	var ports []any
	for _, port := range live.Spec.EndpointSpec.Ports {
		ports = append(ports, map[string]any{"mode": port.PublishMode, "protocol": port.Protocol, "target": port.TargetPort, "published": port.PublishedPort})
	}
	image := container.Image
	if given, _ := live.Spec.Labels[imageLabel].(string); given != "" && strings.HasPrefix(image, given) &&
		(strings.HasPrefix(image[len(given):], "@") || strings.HasPrefix(image[len(given):], ":latest")) {
		image = given // Docker has added the digest or the default tag.
	}
	maps.Copy(fields, map[string]any{
		"image": image, "environment": environment, "entrypoint": container.Command, "command": container.Args, "ports": ports,
		"user": container.User, "working_dir": container.Dir, "hostname": container.Hostname, "labels": ownLabels(container.Labels),
	})
	deploy := section(fields, "deploy")
	deploy["labels"], section(deploy, "placement")["constraints"] = ownLabels(live.Spec.Labels), live.Spec.TaskTemplate.Placement.Constraints
	if replicated := live.Spec.Mode.Replicated; replicated != nil {
		deploy["replicas"] = replicated.Replicas
	}
	return fields
}

func ownLabels(labels map[string]any) map[string]any {
	maps.DeleteFunc(labels, func(key string, _ any) bool { return key == stackLabel || key == imageLabel })
	return labels
}

// section puts a copy of a nested map in its place, to be changed.
func section(fields map[string]any, key string) map[string]any {
	earlier, _ := fields[key].(map[string]any)
	copied := map[string]any{}
	maps.Copy(copied, earlier)
	fields[key] = copied
	return copied
}

// normalized spells out Docker's defaults in a service's definition, and leaves out what is empty.
func normalized(definition map[string]any) map[string]any {
	fields := maps.Clone(definition)
	if deploy := section(fields, "deploy"); deploy["replicas"] == nil && (deploy["mode"] == nil || deploy["mode"] == "replicated") {
		deploy["replicas"] = 1.0
	}
	written, _ := fields["ports"].([]any)
	var ports []any
	for _, port := range written {
		full := map[string]any{"mode": "ingress", "protocol": "tcp", "published": 0.0}
		given, _ := port.(map[string]any)
		maps.Copy(full, given)
		ports = append(ports, full)
	}
	slices.SortFunc(ports, func(a, b any) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	fields["ports"] = ports
	return withoutEmpty(fields)
}

func withoutEmpty(fields map[string]any) map[string]any {
	rest := map[string]any{}
	for key, value := range fields {
		// A variable, a label or a network means something even with no value.
		if nested, isMap := value.(map[string]any); isMap && !slices.Contains([]string{"environment", "labels", "networks"}, key) {
			value = withoutEmpty(nested)
		}
		if !slices.Contains([]string{"", "null", `""`, "[]", "{}"}, string(shown(value, false))) {
			rest[key] = value
		}
	}
	return rest
}

func (s *swarm) readiness(ctx context.Context, o reference) (Status, string, error) {
	live, err := s.inspect(ctx, o.Name)
	if err != nil {
		return "", "", err
	}
	out, err := s.docker.run(ctx, nil, "service", "ls", "--filter=name="+o.Name, "--format={{.Name}} {{.Replicas}}")
	if err != nil {
		return "", "", err
	}
	status, message := waiting, "docker does not list it"
	for line := range strings.Lines(string(out.stdout)) {
		if replicas, found := strings.CutPrefix(line, o.Name+" "); found {
			status, message = countedTasks(replicas)
		}
	}
	switch update := live.UpdateStatus; {
	case update.State == "paused", strings.HasPrefix(update.State, "rollback"):
		status, message = failed, update.Message
	case update.State == "updating":
		status, message = waiting, "its tasks are being replaced"
	case status == ready && s.seen[o.Name] != live.UpdatedAt:
		// Just after a change, the old tasks still count and no update has begun.
		status, message = waiting, "it has just changed"
	}
	s.seen[o.Name] = live.UpdatedAt
	if status != ready {
		tasks, _ := s.docker.run(ctx, nil, "service", "ps", "--no-trunc", "--format={{.Error}}", "--", o.Name) // They only add the reason.
		if reason, _, _ := strings.Cut(strings.TrimSpace(string(tasks.stdout)), "\n"); reason != "" {
			message += "; " + strings.Trim(reason, `"`)
		}
	}
	return status, message, nil
}

// countedTasks reads docker's "1/3", or a job's "0/1 (2/3 completed)".
func countedTasks(text string) (Status, string) {
	var running, wanted, done, total int
	if read, _ := fmt.Sscanf(text, "%d/%d (%d/%d completed)", &running, &wanted, &done, &total); read == 4 {
		if done < total {
			return waiting, fmt.Sprintf("%d of %d tasks have completed", done, total)
		}
		return ready, "it has completed"
	}
	return counted(0, 0, running, wanted)
}
