// Package build says what Kustomize and Helm have in common: each makes objects
// from several files, and knows the source line behind each field.
package build

import (
	"time"

	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// The limits of one build.
const (
	MaxDuration = 10 * time.Second
	MaxOutput   = 256 << 20
)

// A Builder is one tool's way to make objects. It reads only through the reader,
// stops when the reader's context ends, and uses no network and no program.
type Builder interface {
	// Targets lists the builds that read a file, or that can have a fault in it.
	// Every checked or formatted file is asked about, so it must be cheap.
	Targets(r *store.Reader, path string) []Target
	// At returns the build of a folder with the given values files, if it is this tool's.
	At(r *store.Reader, dir string, values []string) (Target, bool)
	// Objects builds a target. The faults are those that stop it or leave it open.
	Objects(r *store.Reader, t Target) (Output, []Fault)
	// Check returns all of a target's faults, those of its objects included, at their sources.
	Check(r *store.Reader, t Target, judge Judge) []Fault
}

// A Target is one build. It is a key of the store, so its builder must be comparable.
type Target struct {
	Builder Builder
	// Path is the folder or file that people know the build by.
	Path string
	// Variant tells apart the builds of one path, in the builder's own terms.
	Variant string
}

// An Output is the objects of a build.
type Output struct {
	// Text holds a YAML document for each object.
	Text string
	// Open says that something could not be read, such as a remote base.
	Open bool
	// Origin returns the sources of a span of Text, the one that set it last first.
	// It is nil if the build failed.
	Origin func(syntax.Span) []Place
}

// A Judge runs the rules for objects and references on a build's output, under the
// settings and CRDs of the folder dir. The faults' places are in the output's text.
type Judge func(r *store.Reader, dir string, out Output) []Fault
