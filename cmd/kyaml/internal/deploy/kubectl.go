package deploy

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/kyaml/kyaml/format/render"
)

// crdPatience is how long a cluster may take to establish a CRD, and again to list its kind.
const crdPatience = time.Minute

const fieldManager = "kyaml"

func kubectl(options Options) tool {
	return tool{program: "kubectl", flags: slices.Concat(
		flag("kubeconfig", options.Kubeconfig), flag("context", options.Context), flag("request-timeout", "60s"))}
}

func locateCluster(ctx context.Context, options Options) (Target, error) {
	out, err := kubectl(options).run(ctx, nil, "config", "view", "--minify", "--output=json")
	if err != nil && mentions(err, "current-context must exist") {
		return Target{}, setupError("kubectl has no current context: choose a cluster with --context or --kubeconfig")
	} else if err != nil {
		return Target{}, explain(err, "kubectl cannot tell which cluster to use")
	}
	var config struct {
		Clusters []struct{ Cluster struct{ Server string } }
		Contexts []struct {
			Name    string
			Context struct{ Namespace string }
		}
	}
	if json.Unmarshal(out.stdout, &config) != nil || len(config.Contexts) == 0 || len(config.Clusters) == 0 {
		return Target{}, errors.New("kubectl's context names no cluster: choose one with --context or --kubeconfig")
	}
	current := config.Contexts[0]
	target := Target{
		Context:   current.Name,
		Server:    withoutPassword(config.Clusters[0].Cluster.Server),
		platform:  render.Kubernetes,
		namespace: cmp.Or(options.Namespace, current.Context.Namespace, "default"),
	}
	role := "namespace"
	if options.Namespace == "" {
		role = "default namespace" // Objects may name others.
	}
	target.Description = fmt.Sprintf("Kubernetes context %q (%s), %s %q", target.Context, target.Server, role, target.namespace)
	return target, nil
}

func withoutPassword(address string) string {
	if parsed, err := url.Parse(address); err == nil {
		return parsed.Redacted()
	}
	return address
}

// cluster is the few things that we ask of kubectl.
type cluster struct {
	kubectl tool
	options Options
	target  Target
	// namespaces holds those that the job makes, by name.
	namespaces map[string]object
}

func (c *cluster) reach(ctx context.Context) error {
	if err := c.ping(ctx); err != nil {
		return explain(err, "cannot reach the cluster of context %q at %s", c.target.Context, c.target.Server)
	}
	return nil
}

func (c *cluster) get(ctx context.Context, args ...string) ([]object, error) {
	out, err := c.kubectl.run(ctx, nil, append([]string{"get", "--output=json"}, args...)...)
	if err != nil {
		return nil, err
	}
	return objectsIn(out.stdout), nil
}

func (c *cluster) ping(ctx context.Context) error {
	_, err := c.kubectl.run(ctx, nil, "get", "--raw=/version")
	return err
}

// read returns those of the objects that the cluster holds. It is not complete
// if some could not be read, as when the user may write Secrets but not read them.
func (c *cluster) read(ctx context.Context, objects []object) (found []object, complete bool) {
	var input bytes.Buffer
	for _, o := range objects {
		input.Write(o.json)
		input.WriteByte('\n')
	}
	out, err := c.onInput(ctx, input.Bytes(), "get", "--ignore-not-found", "--show-managed-fields")
	complete = true
	if err != nil {
		for line := range strings.Lines(err.Error()) {
			// A kind that the cluster does not know has no objects.
			unknownKind := strings.Contains(line, "no matches for kind") || strings.Contains(line, "ensure CRDs are installed")
			complete = complete && unknownKind
		}
	}
	return objectsIn(out.stdout), complete
}

// objectsIn reads kubectl's answer, which is nothing, an object or a List.
func objectsIn(stdout []byte) (found []object) {
	var answer object
	if json.Unmarshal(stdout, &answer.fields) != nil {
		return nil
	}
	if answer.kind() != "List" {
		return []object{answer}
	}
	items, _ := answer.fields["items"].([]any)
	for _, item := range items {
		fields, _ := item.(map[string]any)
		found = append(found, object{fields: fields})
	}
	return found
}

// apply returns the object as the cluster now holds it, and the cluster's warnings.
func (c *cluster) apply(ctx context.Context, o object, flags ...string) (stored object, warnings string, err error) {
	args := append([]string{"apply", "--server-side", "--field-manager=" + fieldManager}, flags...)
	if c.options.DryRun {
		args = append(args, "--dry-run=server")
	}
	if c.options.allows(ForceConflicts) {
		args = append(args, "--force-conflicts")
	}
	out, err := c.onInput(ctx, o.json, args...)
	if err != nil {
		return object{}, "", err
	}
	if err := json.Unmarshal(out.stdout, &stored.fields); err != nil {
		return object{}, "", fmt.Errorf("kubectl's answer is not JSON: %w", err)
	}
	return stored, plain(out.stderr), nil
}

// validateElsewhere has the server judge an object whose Namespace does not exist
// yet, as a dry run in the default one. Validation comes before the check for a taken name.
func (c *cluster) validateElsewhere(ctx context.Context, o object) error {
	moved, err := json.Marshal(o.without("namespace"))
	if err != nil {
		return err
	}
	elsewhere := *c
	elsewhere.options.Namespace = "default"
	if _, err = elsewhere.onInput(ctx, moved, "create", "--dry-run=server"); err != nil && !mentions(err, "already exists") {
		return err
	}
	return nil
}

// awaitEstablished polls, since `kubectl wait` fails on a CRD that has no conditions
// yet, and does not notice one whose names are taken.
func (c *cluster) awaitEstablished(ctx context.Context, crd object) error {
	for deadline := time.Now().Add(crdPatience); ; {
		out, err := c.kubectl.run(ctx, nil, "get", "customresourcedefinition/"+crd.name(), "--output=json")
		if err != nil {
			return err
		}
		var held struct {
			Status struct {
				Conditions []struct{ Type, Status, Message string }
			}
		}
		if err := json.Unmarshal(out.stdout, &held); err != nil {
			return fmt.Errorf("kubectl's answer is not JSON: %w", err)
		}
		for _, condition := range held.Status.Conditions {
			switch condition.Type + "=" + condition.Status {
			case "Established=True":
				return nil
			case "NamesAccepted=False":
				return errors.New(condition.Message)
			}
		}
		if !pauseBefore(ctx, deadline) {
			return cmp.Or(ctx.Err(), fmt.Errorf("the cluster took more than %v", crdPatience))
		}
	}
}

func (c *cluster) onInput(ctx context.Context, input []byte, args ...string) (output, error) {
	return c.kubectl.run(ctx, input, slices.Concat(args, flag("namespace", c.options.Namespace), []string{"--filename=-", "--output=json"})...)
}

func lacksNamespace(err error, name string) bool {
	return mentions(err, fmt.Sprintf("namespaces %q not found", name))
}
