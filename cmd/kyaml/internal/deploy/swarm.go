package deploy

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/kyaml/kyaml/format/render"
)

// Docker marks a stack's objects with these labels.
const stackLabel, imageLabel = "com.docker.stack.namespace", "com.docker.stack.image"

func docker(options Options) tool {
	return tool{program: "docker", flags: flag("context", options.Context)}
}

func locateStack(ctx context.Context, stack string, options Options) (Target, error) {
	if !isStackName(stack) {
		return Target{}, fmt.Errorf("%q is no name for a stack: give one that has only letters, digits and, after the first, `-` or `_`", stack)
	}
	target, err := locateSwarm(ctx, options)
	if err != nil {
		return Target{}, err
	}
	// A deployment that was given another stack's name stays in that stack.
	if options.Stack == "" && options.Name != "" {
		if found, _ := recordFolderOf(target).records(ctx, "", options.Name); len(found) > 0 {
			stack = cmp.Or(found[0].Stack, stack)
		}
	}
	return target.withStack(stack), nil
}

func locateSwarm(ctx context.Context, options Options) (Target, error) {
	out, err := docker(options).run(ctx, nil, "context", "inspect")
	if err != nil {
		return Target{}, explain(err, "docker cannot tell which daemon to use")
	}
	var contexts []struct {
		Name      string
		Endpoints struct{ Docker struct{ Host string } }
	}
	if json.Unmarshal(out.stdout, &contexts) != nil || len(contexts) == 0 {
		return Target{}, errors.New("docker has no current context: choose one with --context")
	}
	target := Target{Context: contexts[0].Name, Server: withoutPassword(contexts[0].Endpoints.Docker.Host), platform: render.Swarm}
	target.Description = fmt.Sprintf("Docker context %q (%s)", target.Context, target.Server)
	return target, nil
}

func (t Target) withStack(stack string) Target {
	t.stack, t.Description = stack, fmt.Sprintf("%s, stack %q", t.Description, stack)
	return t
}

func stackNamedAfter(template string) string {
	name, _, _ := strings.Cut(template, ".")
	return name
}

func isStackName(name string) bool {
	const alphanumerics = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	return strings.IndexAny(name, alphanumerics) == 0 && strings.Trim(name, alphanumerics+"-_") == ""
}

// swarm is the few things that we ask of docker.
type swarm struct {
	recordFolder
	docker  tool
	options Options
	target  Target
	// seen holds when each awaited service had last changed, as of the last look.
	seen map[string]time.Time
}

func (s *swarm) reach(ctx context.Context) error {
	switch _, err := s.names(ctx, "service", s.target.stack); {
	case err != nil && mentions(err, "not a swarm manager"):
		return fmt.Errorf("the Docker daemon at %s is not a Swarm manager: run `docker swarm init` there, or choose another with --context", s.target.Server)
	case err != nil:
		return explain(err, "cannot reach the Docker daemon of context %q at %s", s.target.Context, s.target.Server)
	}
	return nil
}

// stack deploys with one call, and learns each object's fate from what docker prints.
type stack struct {
	*swarm
	job     *job
	file    []byte
	planned []planned
	// refusal is what docker stack config has against the file.
	refusal error
}

func (s *swarm) survey(ctx context.Context, j *job) (rollout, error) {
	file, err := parseStack(j.objects)
	if err != nil {
		return nil, err
	}
	s.docker.dir = j.dir
	st := &stack{swarm: s, job: j, file: []byte(j.rendered.Stack())}
	// Docker's own reading has the variables filled and the short forms spelled out. Clients before 23 give none.
	var out output
	var read stackFile
	if out, st.refusal = s.docker.run(ctx, st.file, "stack", "config", "--compose-file=-"); st.refusal == nil && yaml.Unmarshal(out.stdout, &read) == nil {
		file = read
	}
	st.planned = file.objects(s.target.stack)
	if s.options.DryRun && !s.options.Diff {
		return st, nil
	}
	held := map[string][]string{}
	for i := range st.planned {
		o := &st.planned[i]
		if _, listed := held[o.Kind]; !listed {
			if held[o.Kind], err = s.names(ctx, o.Kind, s.target.stack); err != nil {
				return nil, err
			}
		}
		if o.exists = slices.Contains(held[o.Kind], o.Name); o.Kind == "service" {
			o.Definition, _ = o.fields.(map[string]any)
		}
	}
	return st, nil
}

func (s *stack) objects() []planned { return s.planned }

func (s *stack) run(ctx context.Context, report func(Result)) []string {
	if !s.options.DryRun {
		return s.deploy(ctx, report)
	}
	// Docker has no dry run, but can check a file without a daemon.
	if s.refusal != nil {
		report(Result{Object: "stack/" + s.target.stack, Status: failed, Message: s.refusal.Error()})
		return nil
	}
	for _, o := range s.planned {
		if s.options.Diff {
			report(s.compare(ctx, o))
		} else if o.Kind == "service" {
			report(o.result(valid, ""))
		}
	}
	return nil
}

func (s *stack) compare(ctx context.Context, o planned) Result {
	result := o.result(created, "")
	if o.exists {
		result.Status = unchanged
	}
	if o.Kind != "service" {
		return result
	}
	var before map[string]any
	if o.exists {
		live, err := s.inspect(ctx, o.Name)
		if err != nil {
			return o.result(failed, err.Error())
		}
		sent := o.Definition
		if at := slices.IndexFunc(s.job.earlier.Objects, o.is); at >= 0 && s.job.earlier.Objects[at].Definition != nil {
			sent = s.job.earlier.Objects[at].Definition
		}
		before = normalized(live.definition(sent))
	}
	if result.Changes = compare(before, normalized(o.Definition), s.docker.mask); o.exists && len(result.Changes) > 0 {
		result.Status = updated
	}
	return result
}

func (s *stack) deploy(ctx context.Context, report func(Result)) []string {
	args := append([]string{"stack", "deploy", "--compose-file=-"}, flag("resolve-image", s.options.ResolveImage)...)
	if s.options.WithRegistryAuth {
		args = append(args, "--with-registry-auth")
	}
	out, err := s.docker.run(ctx, s.file, append(args, s.target.stack)...)
	results := announced(string(out.stdout))
	complaint := withoutDetachAdvice(out.stderr)
	var notes []string
	unannounced := applied
	if err != nil {
		results, unannounced = s.blame(results, complaint, ctx.Err() != nil), skipped
	} else if complaint != "" {
		notes = []string{complaint}
	}
	for _, o := range s.planned {
		at := slices.IndexFunc(results, func(r Result) bool { return r.Object == o.String() })
		if at < 0 && o.Kind == "service" {
			at, results = len(results), append(results, o.result(unannounced, ""))
		}
		// Docker may have made more than it had time to announce.
		if at >= 0 && ctx.Err() == nil {
			results[at].about = o.reference
		}
	}
	for _, result := range results {
		report(result)
	}
	return notes
}

// announced reads lines such as "Creating service demo_web", which docker prints before each step.
func announced(stdout string) []Result {
	var results []Result
	for line := range strings.Lines(stdout) {
		switch words := strings.Fields(line); {
		case len(words) >= 3 && words[0] == "Creating":
			results = append(results, Result{Object: words[1] + "/" + words[2], Status: created})
		case len(words) >= 3 && words[0] == "Updating":
			results = append(results, Result{Object: words[1] + "/" + words[2], Status: updated})
		}
	}
	return results
}

// blame puts a failure on the last announced step if docker's complaint names it, and else on the stack.
func (s *stack) blame(results []Result, complaint string, interrupted bool) []Result {
	failure := Result{Object: "stack/" + s.target.stack, Status: failed, Message: plain(complaint)}
	if interrupted {
		failure.Status, failure.Message = unknown, "interrupted"
	}
	if last := len(results) - 1; last >= 0 {
		if step := strings.Replace(results[last].Object, "/", " ", 1); interrupted || strings.Contains(complaint, step+":") {
			failure.Object, results = results[last].Object, results[:last]
		}
	}
	return append(results, failure)
}

// withoutDetachAdvice drops docker's remark about a flag that older clients lack, and so we do not pass.
func withoutDetachAdvice(stderr string) string {
	lines := slices.DeleteFunc(strings.Split(stderr, "\n"), func(line string) bool { return strings.Contains(line, "--detach=false") })
	return strings.TrimSpace(strings.Join(lines, "\n"))
}
