package kustomize

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"golang.org/x/sync/semaphore"
	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	"sigs.k8s.io/kustomize/kyaml/openapi"

	"github.com/kyaml/kyaml/analysis/internal/build"
	"github.com/kyaml/kyaml/analysis/internal/layers"
)

// This file keeps the library's global state apart from other builds.

// needs says which of that state a build touches.
type needs struct {
	schema    bool // it merges patches
	ownSchema bool // it has an openapi field
}

func needsOf(plan *layers.Plan) needs {
	var n needs
	for _, l := range plan.Layers {
		for _, step := range l.Steps {
			n.schema = n.schema || step.Field == "transformers" || step.Field == "validators" ||
				step.Part > 0 && !step.Node.Get("op").Exists()
		}
		n.ownSchema = n.ownSchema || l.Root.Field("openapi").Exists()
	}
	return n
}

// The library reads its schema without a lock. So builds share it, and whoever
// loads or replaces it takes every share.
const allShares = 1 << 20

var (
	schemaShares = semaphore.NewWeighted(allShares)
	schemaLoaded atomic.Bool
)

func init() { jsonpatch.AccumulatedCopySizeLimit = build.MaxOutput }

func holdSchema(ctx context.Context, n needs) (release func(), err error) {
	if !n.ownSchema {
		if err := schemaShares.Acquire(ctx, 1); err != nil {
			return nil, err
		}
		if !n.schema || schemaLoaded.Load() {
			return func() { schemaShares.Release(1) }, nil
		}
		schemaShares.Release(1)
	}
	if err := schemaShares.Acquire(ctx, allShares); err != nil {
		return nil, err
	}
	if n.ownSchema {
		openapi.ResetOpenAPI()
		schemaLoaded.Store(false)
		return func() {
			openapi.ResetOpenAPI()
			schemaShares.Release(allShares)
		}, nil
	}
	openapi.Schema()
	schemaLoaded.Store(true)
	schemaShares.Release(allShares - 1)
	return func() { schemaShares.Release(1) }, nil
}

var errTooSlow = errors.New("the build is too slow")

// guarded runs work that calls the library. The library cannot be interrupted, so
// when the context or the time ends, the work is left to fail at its next read.
func guarded(ctx context.Context, n needs, work func(context.Context) *Result) (*Result, error) {
	release, err := holdSchema(ctx, n)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, timeLimit, errTooSlow)
	defer cancel()
	done := make(chan *Result, 1)
	var failure error
	go func() {
		var result *Result
		defer func() {
			if cause := recover(); cause != nil {
				failure = fmt.Errorf("%v", cause)
			}
			done <- result
		}()
		defer release()
		result = work(ctx)
	}()
	select {
	case result := <-done:
		if ctx.Err() == nil {
			return result, failure
		}
	case <-ctx.Done():
	}
	return nil, context.Cause(ctx)
}
