// Package kustomize builds a kustomization with Kustomize's own library, offline
// and without starting a program, and puts each failure on the line that causes it.
package kustomize

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/kyaml/kyaml/analysis/decode"
	"github.com/kyaml/kyaml/analysis/internal/build"
	"github.com/kyaml/kyaml/analysis/internal/layers"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// timeLimit is a variable for tests.
var timeLimit = build.MaxDuration

// A Result is a finished or failed build.
type Result struct {
	Faults []*layers.Fault
	// Failed says that Kustomize gives no objects.
	Failed bool
	// Output holds one JSON document for each object, and Objects the same objects as the plan knows them.
	Output  *syntax.File
	Objects []*layers.Object
	// Unsure holds the objects that a step which was left out would have changed.
	Unsure map[*layers.Object]bool

	plan *layers.Plan
}

// Build builds what a plan describes. Its only error is the context's.
func Build(ctx context.Context, files layers.Files, plan *layers.Plan) (*Result, error) {
	if plan.Broken || plan.Root == nil {
		return &Result{Faults: plan.Faults, Failed: true}, nil
	}
	if plan.Plain {
		return plainResult(plan), nil
	}
	j := newJob(files, plan)
	result, err := guarded(ctx, needsOf(plan), j.build)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, errTooSlow) && j.failure.Load() != nil: // The time went on looking for the cause.
		return failed(append(slices.Clone(plan.Faults), j.failure.Load())...), nil
	case errors.Is(err, errTooSlow):
		// A busy machine is no mistake in the files.
		fault := j.atRoot(fmt.Sprintf("The build passes the limit of %v, so its objects are not checked", timeLimit))
		fault.Rule = layers.UnreadInput
		return failed(append(slices.Clone(plan.Faults), fault)...), nil
	case err != nil:
		return failed(j.atRoot("The build failed inside kyaml: " + err.Error())), nil //nolint:nilerr // it is a finding
	}
	return result, nil
}

func failed(faults ...*layers.Fault) *Result { return &Result{Faults: faults, Failed: true} }

// plainResult gives the objects as Kubernetes reads them. A file's own findings tell of one that it cannot read.
func plainResult(plan *layers.Plan) *Result {
	var text strings.Builder
	for _, o := range plan.Objects {
		document, err := decode.Decoder{}.JSON(o.Source.Node)
		if err != nil {
			return failed(&layers.Fault{Place: o.Source.Place(), Rule: layers.BrokenBuild, Message: err.Error(), Linted: true})
		}
		fmt.Fprintf(&text, "---\n%s\n", document)
	}
	return &Result{Faults: plan.Faults, Output: syntax.Parse(text.String(), syntax.YAML), Objects: plan.Objects}
}

// A job is one build, which may take several runs of the library.
type job struct {
	files    layers.Files
	plan     *layers.Plan
	layers   map[string]*layers.Layer        // by folder
	settings map[string]*types.Kustomization // by folder
	parts    map[layers.Key][]int            // by entry
	skipped  map[layers.Key]bool
	suspects []*layers.Step
	failure  atomic.Pointer[layers.Fault] // the library's error, while its place is looked for
	unsure   map[*layers.Object]bool
	// shortcuts is nil once a run has failed.
	shortcuts *shortcuts
}

func newJob(files layers.Files, plan *layers.Plan) *job {
	j := &job{
		files: files, plan: plan, layers: map[string]*layers.Layer{}, settings: map[string]*types.Kustomization{},
		parts: map[layers.Key][]int{}, skipped: map[layers.Key]bool{}, unsure: map[*layers.Object]bool{},
	}
	steps := slices.Clone(plan.Vars)
	for _, l := range plan.Layers {
		j.layers[l.Dir], steps = l, append(steps, l.Steps...)
	}
	for _, step := range steps {
		if entry := step.Key; step.Part > 0 {
			entry.Part = 0
			j.parts[entry] = append(j.parts[entry], step.Part)
		}
		if step.Skipped {
			j.skipped[step.Key] = true
		} else if step.Suspect != nil {
			j.suspects = append(j.suspects, step)
		}
	}
	return j
}

func (j *job) rootNode() layers.Node {
	if d := j.plan.Root.Delivery; d != nil {
		return d.Path
	}
	return j.plan.Root.Root
}

func (j *job) atRoot(message string) *layers.Fault {
	return layers.NewFault(layers.BrokenBuild, j.rootNode(), message)
}

func (j *job) build(ctx context.Context) *Result {
	for _, l := range j.plan.Layers {
		if j.settings[l.Dir] == nil {
			k, err := j.settingsOf(l)
			if err != nil {
				return failed(explainSettings(l, err))
			}
			j.settings[l.Dir] = k
		}
	}
	if j.shortcuts = newShortcuts(j); j.shortcuts != nil {
		j.shortcuts.batches = batchesOf(j)
	}
	for {
		result, err := j.objects(ctx, j.plan.Root.Dir, j.plan.Objects, nil)
		if err == nil {
			result.Faults, result.Unsure = j.plan.Faults, j.unsure
			return result
		}
		if j.shortcuts != nil {
			j.shortcuts = nil
			continue
		}
		if ctx.Err() == nil && len(j.suspects) > 0 {
			j.failure.Store(j.suspects[0].Suspect)
		} else if ctx.Err() == nil {
			j.failure.Store(explainIn([]layers.Node{j.rootNode()}, err, false))
		}
		faults := j.diagnose(ctx, err)
		if len(faults) > 0 || ctx.Err() != nil {
			return failed(append(slices.Clone(j.plan.Faults), faults...)...)
		}
		j.failure.Store(nil)
	}
}

// objects runs the library without the given steps, and pairs what it gives with the expected objects.
func (j *job) objects(ctx context.Context, dir string, expected []*layers.Object, without []*layers.Step) (*Result, error) {
	r := &run{job: j, ctx: ctx, without: maps.Clone(j.skipped)}
	for _, step := range without {
		r.without[step.Key] = true
	}
	built, err := r.buildAll(dir)
	if err != nil {
		return nil, err
	}
	var text strings.Builder
	for _, object := range built {
		encoded, err := object.MarshalJSON()
		if err != nil {
			return nil, err
		}
		document := j.shortcuts.restore(string(encoded))
		if text.Len()+len(document) > build.MaxOutput {
			return nil, fmt.Errorf("its output passes the limit of %d MiB", build.MaxOutput>>20)
		}
		fmt.Fprintf(&text, "---\n%s\n", document)
	}
	output := syntax.Parse(text.String(), syntax.YAML)
	return &Result{Output: output, Objects: pair(layers.Documents("", output)[:len(built)], expected)}, nil
}

// pair finds the planned object for each built one, or nil. It takes the surest matches first.
func pair(built []layers.Node, expected []*layers.Object) []*layers.Object {
	const hashLength = len("-0123456789")
	byID := make(map[layers.ID]*layers.Object, len(expected))
	for _, o := range slices.Backward(expected) {
		byID[o.ID()] = o
	}
	ids, paired, taken := make([]layers.ID, len(built)), make([]*layers.Object, len(built)), map[*layers.Object]bool{}
	for _, cut := range []int{0, hashLength} {
		for i, root := range built {
			ids[i] = layers.IDOf(root)
			id := ids[i]
			id.Name = id.Name[:max(len(id.Name)-cut, 0)]
			if o := byID[id]; o != nil && paired[i] == nil && !taken[o] {
				paired[i], taken[o] = o, true
			}
		}
	}
	left := slices.DeleteFunc(slices.Clone(expected), func(o *layers.Object) bool { return taken[o] })
	for _, same := range []func(id layers.ID, o *layers.Object) bool{
		func(id layers.ID, o *layers.Object) bool { return id.Kind == o.ID().Kind && id.Name == o.ID().Name },
		func(id layers.ID, o *layers.Object) bool {
			return id.Kind == o.ID().Kind && strings.Contains(id.Name, o.IDs[0].Name)
		},
		func(id layers.ID, o *layers.Object) bool { return id.Kind == o.ID().Kind },
	} {
		for i, id := range ids {
			if paired[i] != nil {
				continue
			}
			if at := slices.IndexFunc(left, func(o *layers.Object) bool { return same(id, o) }); at >= 0 {
				paired[i] = left[at]
				left = slices.Delete(left, at, at+1)
			}
		}
	}
	return paired
}
