package kustomize

import (
	"context"
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/kyaml/kyaml/analysis/internal/layers"
)

// diagnose finds the cause of the library's error. If that is something which an
// unread part may cure, it leaves the step out of later runs and returns nothing.
func (j *job) diagnose(ctx context.Context, err error) []*layers.Fault {
	s := search{j, ctx, essence(err)}
	if len(j.suspects) > 0 && !s.fails(j.plan.Root, j.suspects) {
		var faults []*layers.Fault
		for _, step := range j.suspects {
			faults = append(faults, step.Suspect)
		}
		return faults
	}
	l, steps := s.locate()
	if len(steps) == 0 {
		return []*layers.Fault{explainSettings(l, err)}
	}
	step := steps[0]
	if j.isCurable(step, err) && !j.skipped[step.Key] {
		j.skipped[step.Key] = true
		for _, o := range step.Objects {
			j.unsure[o] = true
		}
		return nil
	}
	// The objects as they are just before the step hold the near names.
	before, _ := j.objects(ctx, l.Dir, append(slices.Clone(step.Objects), l.Objects...), slices.Concat(steps, j.plan.Vars))
	var same []*layers.Step // A plugin or a file of replacements is several steps with one key.
	for _, other := range steps {
		if other.Key == step.Key {
			same = append(same, other)
		}
	}
	return []*layers.Fault{explain(same, err, before)}
}

func (j *job) isCurable(step *layers.Step, err error) bool {
	if slices.Contains([]string{"resources", "bases", "components"}, step.Field) {
		return false
	}
	return slices.ContainsFunc(step.Objects, func(o *layers.Object) bool { return o.Unsure || j.unsure[o] }) || step.Open && lacksObject().MatchString(err.Error())
}

var (
	lacksObject = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`no matches for|nothing selected by|does not match a config|cannot merge or replace|cannot be mapped`)
	})
	varying = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`0x[0-9a-f]+|\\+[nt]|[\\"\s]`)
	})
)

// essence drops what differs between two runs, and the quoting that each layer adds.
func essence(err error) string { return varying().ReplaceAllString(err.Error(), "") }

// A search finds the step that fails by running the library with fewer and fewer steps.
type search struct {
	*job
	ctx     context.Context
	failure string
}

// fails reports whether a layer, without some steps, fails as the whole build does.
func (s search) fails(l *layers.Layer, without []*layers.Step) bool {
	_, err := s.objects(s.ctx, l.Dir, nil, without)
	return err != nil && strings.Contains(s.failure, essence(err))
}

// locate returns the layer, and its steps from the failing one on.
func (s search) locate() (*layers.Layer, []*layers.Step) {
	l := s.plan.Root
	if len(s.plan.Vars) > 0 && !s.fails(l, s.plan.Vars) {
		return l, s.firstFailing(l, s.plan.Vars, nil)
	}
	for {
		steps := s.firstFailing(l, l.Steps, s.plan.Vars)
		if len(steps) == 0 || steps[0].Child == nil || !s.fails(steps[0].Child, s.plan.Vars) {
			return l, steps
		}
		l = steps[0].Child
	}
}

// firstFailing returns nothing if the layer fails even with no steps.
func (s search) firstFailing(l *layers.Layer, steps, without []*layers.Step) []*layers.Step {
	rank := map[layers.Key]int{} // Steps with one key are left out together.
	for _, step := range steps {
		if _, seen := rank[step.Key]; !seen {
			rank[step.Key] = len(rank)
		}
	}
	from := func(first int) []*layers.Step {
		return slices.DeleteFunc(slices.Clone(steps), func(step *layers.Step) bool { return rank[step.Key] < first })
	}
	kept := sort.Search(len(rank), func(kept int) bool { return s.fails(l, slices.Concat(from(kept), without)) })
	if kept == 0 {
		return nil
	}
	return from(kept - 1)
}
