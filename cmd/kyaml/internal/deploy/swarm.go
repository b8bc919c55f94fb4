package deploy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

func docker(options Options) tool {
	return tool{program: "docker", flags: flag("context", options.Context)}
}

func locateSwarm(ctx context.Context, stack string, options Options) (Target, error) {
	if !isStackName(stack) {
		return Target{}, fmt.Errorf("%q is no name for a stack: give one that has only letters, digits and, after the first, `-` or `_`", stack)
	}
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
	target := Target{Context: contexts[0].Name, Server: withoutPassword(contexts[0].Endpoints.Docker.Host), stack: stack}
	target.Description = fmt.Sprintf("Docker context %q (%s), stack %q", target.Context, target.Server, stack)
	return target, nil
}

func stackNamedAfter(template string) string {
	name, _, _ := strings.Cut(template, ".")
	return name
}

func isStackName(name string) bool {
	const alphanumerics = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	return strings.IndexAny(name, alphanumerics) == 0 && strings.Trim(name, alphanumerics+"-_") == ""
}

// stack deploys with one call, and learns each object's fate from what docker prints.
type stack struct {
	docker  tool
	options Options
	file    []byte
	// services holds each definition by its full name, as in service/demo_web.
	services map[string]any
}

func (p *Plan) prepareSwarm(ctx context.Context, options Options) error {
	var file struct{ Services map[string]any }
	if len(p.job.objects) != 1 || json.Unmarshal(p.job.objects[0], &file) != nil || len(file.Services) == 0 {
		return errors.New("a Swarm stack is one document with a `services` map")
	}
	s := &stack{docker: docker(options), options: options, file: []byte(p.job.rendered.Stack()), services: map[string]any{}}
	s.docker.dir, s.docker.mask = p.job.dir, p.job.rendered.Mask
	for name, definition := range file.Services {
		s.services["service/"+options.Stack+"_"+name] = definition
	}
	if options.DryRun {
		p.run = s.validate
		return nil
	}
	deployed, err := s.docker.run(ctx, nil, "stack", "services", "--format=service/{{.Name}}", options.Stack)
	switch {
	case err != nil && mentions(err, "not a swarm manager"):
		return fmt.Errorf("the Docker daemon at %s is not a Swarm manager: run `docker swarm init` there, or choose another with --context", p.target.Server)
	case err != nil:
		return explain(err, "cannot reach the Docker daemon of context %q at %s", p.target.Context, p.target.Server)
	}
	escaped := map[string]string{}
	for parameter, value := range p.job.generated {
		escaped[parameter] = strings.ReplaceAll(value, "$", "$$")
	}
	for name := range strings.FieldsSeq(string(deployed.stdout)) {
		for _, parameter := range generatedIn(s.services[name], escaped) {
			p.noteReplacement(name, parameter)
		}
	}
	p.run = s.deploy
	return nil
}

// validate is the dry run. Docker has none, but can check a file without a daemon.
func (s *stack) validate(ctx context.Context, record func(Result)) []string {
	if _, err := s.docker.run(ctx, s.file, "stack", "config", "--compose-file=-"); err != nil {
		record(Result{Object: "stack/" + s.options.Stack, Status: failed, Message: err.Error()})
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(s.services)) {
		record(Result{Object: name, Status: valid})
	}
	return nil
}

func (s *stack) deploy(ctx context.Context, record func(Result)) []string {
	args := append([]string{"stack", "deploy", "--compose-file=-"}, flag("resolve-image", s.options.ResolveImage)...)
	if s.options.WithRegistryAuth {
		args = append(args, "--with-registry-auth")
	}
	out, err := s.docker.run(ctx, s.file, append(args, s.options.Stack)...)
	results := announced(string(out.stdout))
	complaint := withoutDetachAdvice(out.stderr)
	var notes []string
	if err != nil {
		results = s.blame(results, complaint, ctx.Err() != nil)
	} else if complaint != "" {
		notes = []string{complaint}
	}
	for _, name := range slices.Sorted(maps.Keys(s.services)) {
		if slices.ContainsFunc(results, func(r Result) bool { return r.Object == name }) {
			continue
		}
		if err != nil {
			results = append(results, Result{Object: name, Status: skipped})
		} else {
			results = append(results, Result{Object: name, Status: applied})
		}
	}
	for _, result := range results {
		record(result)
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
	failure := Result{Object: "stack/" + s.options.Stack, Status: failed, Message: plain(complaint)}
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
