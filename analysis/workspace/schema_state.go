package workspace

import (
	"errors"
	"maps"
	"slices"
	"sync"
	"time"
)

// A server tries a failed download again after this long.
const retryAfter = time.Minute

// errPending stands for a source whose download has yet to end.
var errPending = errors.New("still downloading")

// schemaState holds what has been made of schemas, catalogs and CRDs.
type schemaState struct {
	index crdIndex

	mu        sync.Mutex // guards the rest
	products  map[productKey]*product
	downloads map[string]*download
}

type productKey struct {
	role    string
	source  string
	offline bool
}

// A product is made once from local files and URLs, and dropped when one changes.
type product struct {
	workspace *Workspace
	offline   bool
	inputs    []string // guarded by schemaState.mu

	once  sync.Once
	value any
	err   error
	made  time.Time
}

// produce returns what build makes of a source, for files with f's settings.
func produce[T any](f *File, role, source string, build func(*product, string) (T, error)) (T, error) {
	state, key := &f.Workspace.schemas, productKey{role, source, f.Settings.offline}
	state.mu.Lock()
	p := state.products[key]
	if p == nil {
		if state.products == nil {
			state.products = map[productKey]*product{}
		}
		p = &product{workspace: f.Workspace, offline: key.offline}
		state.products[key] = p
	}
	state.mu.Unlock()
	p.once.Do(func() {
		p.value, p.err = build(p, source)
		p.made = time.Now()
	})
	if p.err != nil && f.Workspace.options.Live && time.Since(p.made) > retryAfter {
		state.mu.Lock()
		delete(state.products, key)
		state.mu.Unlock()
	}
	value, _ := p.value.(T)
	return value, p.err
}

// uses records a URL, a file or a folder that the product is made from.
func (p *product) uses(input string) {
	state := &p.workspace.schemas
	state.mu.Lock()
	defer state.mu.Unlock()
	p.inputs = append(p.inputs, input)
}

// inputChanged drops the products that are made from a URL or a path.
func (s *schemaState) inputChanged(w *Workspace, changed string) {
	s.mu.Lock()
	before := len(s.products)
	maps.DeleteFunc(s.products, func(_ productKey, p *product) bool {
		return slices.ContainsFunc(p.inputs, func(input string) bool {
			_, inside := below(input, changed)
			return inside || input == changed
		})
	})
	dropped := len(s.products) < before
	s.mu.Unlock()
	if dropped {
		w.invalidate()
	}
}

func (s *schemaState) bufferSet(w *Workspace, f *File) {
	s.inputChanged(w, f.Path)
	s.index.bufferSet(w, f)
}

func (s *schemaState) pathChanged(w *Workspace, path string) {
	s.inputChanged(w, path)
	s.index.pathChanged(w, path)
}
