package schemas

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/sourcegraph/conc/stream"

	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/settings"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/schema"
)

// A Need is what one file asks of `kyaml schema fetch`.
type Need struct {
	File File
	// Kinds are those of its objects that are not built in.
	Kinds []schema.Kind
	// Sources are the schemas that it has been given.
	Sources []string
	// Unsure says that a syntax error may hide more.
	Unsure bool
	// ByName says that it has a document for which SchemaStore may have a schema.
	ByName bool
}

// Fetched is the outcome of [Save].
type Fetched struct {
	Folder string
	// Saved counts the files in the folder, Changed those that are new or differ, and Removed those that are gone.
	Saved, Changed, Removed int
	// Lacking lists the kinds that the catalog does not have.
	Lacking []schema.Kind
	// Failures are the downloads that failed. Their earlier copies are kept.
	Failures []error
}

// refetched gathers the downloads of one run.
type refetched struct{ copies sync.Map }

func (all *refetched) get(r *store.Reader, address string) (copyOf, error) {
	d := downloads.Get(r, address)
	if d == nil {
		return copyOf{}, r.Context().Err()
	}
	if d.err == nil {
		all.copies.Store(address, d.value)
	}
	return d.value, d.err
}

// A job gets one schema, with all that it refers to.
type job struct {
	name string
	run  func() error
	kind savedKind
	// listing is set for a schema that SchemaStore chose.
	listing catalogListing
}

// Save downloads what some files need into dir's .kyaml/schemas. The reader must not be live.
// If nothing fails or is in doubt, it removes the copies that none of them needs.
func Save(r *store.Reader, dir string, needs []Need, progress func(done, total int, name string)) (Fetched, error) {
	if settings.Global.Get(r).Offline {
		return Fetched{}, errors.New("KYAML_OFFLINE is set, which forbids the network; unset it to fetch schemas")
	}
	result := Fetched{Folder: filepath.Join(dir, savedFolder)}
	old := savedLists.Get(r, result.Folder)
	if old.value.Version > savedVersion {
		return result, old.err
	}
	l := loader{reads: r, refetched: &refetched{}}
	jobs, failures := l.jobsFor(needs, result.Folder)
	list := savedList{Version: savedVersion, Kinds: []savedKind{}, Schemas: []catalogListing{}, Copies: map[string]savedFile{}}
	const atOnce = 8
	done, finished := 0, stream.New().WithMaxGoroutines(atOnce)
	for _, j := range jobs {
		finished.Go(func() stream.Callback {
			err := j.run()
			return func() {
				done++
				progress(done, len(jobs), j.name)
				switch {
				case isMissing(err) && j.kind.URL != "":
					result.Lacking = append(result.Lacking, schema.Kind{APIVersion: j.kind.APIVersion, Name: j.kind.Kind})
				case err != nil:
					failures = append(failures, fmt.Errorf("%s: %w", j.name, err))
				case j.kind.URL != "":
					list.Kinds = append(list.Kinds, j.kind)
				case j.listing.URL != "":
					list.Schemas = append(list.Schemas, j.listing)
				}
			}
		})
	}
	if finished.Wait(); r.Context().Err() != nil {
		return result, r.Context().Err()
	}
	result.Failures = failures
	wasSaved := func(kind schema.Kind) bool { return old.value.urlOf(kind) != "" }
	if len(failures) > 0 || slices.ContainsFunc(result.Lacking, wasSaved) || slices.ContainsFunc(needs, func(n Need) bool { return n.Unsure }) {
		list.keep(old.value)
	}
	err := result.write(list, old.value, l.refetched)
	return result, err
}

// jobsFor lists each download once, in a fixed order.
func (l loader) jobsFor(needs []Need, folder string) (jobs []job, failures []error) {
	// A local file is not copied, and its path must hold in every checkout.
	portable := func(source string) string {
		if relative, err := filepath.Rel(folder, localPath(source)); err == nil && !isURL(source) {
			return filepath.ToSlash(relative)
		}
		return source
	}
	compile := func(source string) func() error {
		return func() error { _, err := l.compile(source); return err }
	}
	stores := map[string]*catalog{}
	for _, need := range needs {
		f := need.File
		for _, kind := range need.Kinds {
			if d, _ := f.ownDefinition(kind); d == nil {
				source := catalogEntryOf(f.Settings, kind)
				jobs = append(jobs, job{
					name: kind.APIVersion + " " + kind.Name, kind: savedKind{kind.APIVersion, kind.Name, portable(source)},
					run: func() error { _, err := l.text(source); return err },
				})
			}
		}
		for i := 0; len(need.Kinds) > 0 && i < len(f.Settings.CRDs); i++ {
			if source := f.Settings.CRDs[i]; isURL(source) {
				jobs = append(jobs, job{name: source, run: func() error { _, err := l.definitions(source); return err }})
			}
		}
		// A local schema may refer to URLs.
		for _, source := range need.Sources {
			if isURL(source) || disk.Stat(l.reads, source) == disk.File {
				jobs = append(jobs, job{name: source, run: compile(source)})
			}
		}
		if !need.ByName {
			continue
		}
		address := storeAddress(f.Settings)
		if _, asked := stores[address]; !asked {
			var err error
			if stores[address], err = (loader{reads: l.reads, refetched: &refetched{}}).catalog(address); err != nil {
				failures = append(failures, fmt.Errorf("%s: %w", address, err))
			}
		}
		if c := stores[address]; c != nil && c.listingFor(f.Path).URL != "" {
			listing := c.listingFor(f.Path)
			jobs = append(jobs, job{name: listing.URL, run: compile(listing.URL), listing: catalogListing{portable(listing.URL), listing.FileMatch}})
		}
	}
	// Of two jobs for one schema, the one with a listing stays.
	slices.SortStableFunc(jobs, func(a, b job) int {
		return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(b.listing.URL, a.listing.URL))
	})
	return slices.CompactFunc(jobs, func(a, b job) bool {
		return a.name == b.name && (a.listing.URL == "" || b.listing.URL == "" || slices.Equal(a.listing.FileMatch, b.listing.FileMatch))
	}), failures
}

// keep adds what an earlier run saved and this one did not.
func (s *savedList) keep(old savedList) {
	for _, saved := range old.Kinds {
		if s.urlOf(schema.Kind{APIVersion: saved.APIVersion, Name: saved.Kind}) == "" {
			s.Kinds = append(s.Kinds, saved)
		}
	}
	for _, saved := range old.Schemas {
		if !slices.ContainsFunc(s.Schemas, func(l catalogListing) bool { return l.URL == saved.URL }) {
			s.Schemas = append(s.Schemas, saved)
		}
	}
	maps.Copy(s.Copies, old.Copies)
}

// write saves the index after the copies, so that an interrupted run leaves one that is true.
func (result *Fetched) write(list, old savedList, fetched *refetched) (err error) {
	texts := map[string]string{}
	for address, got := range fetched.copies.Range {
		saved := savedFile{fileNameFor(address.(string)), got.(copyOf).finalURL}
		list.Copies[address.(string)], texts[saved.File] = saved, got.(copyOf).text
	}
	if result.Saved = len(list.Copies); len(list.Copies)+len(list.Kinds)+len(list.Schemas) == 0 && old.Version == 0 {
		return nil
	}
	if err := os.MkdirAll(result.Folder, 0o755); err != nil {
		return disk.Plainly(result.Folder+" cannot be made", err)
	}
	for name, text := range texts {
		path := filepath.Join(result.Folder, name)
		if held, _ := os.ReadFile(path); string(held) != text {
			if err := disk.WriteFile(path, text, 0o644); err != nil {
				return err
			}
			result.Changed++
		}
	}
	slices.SortFunc(list.Kinds, func(a, b savedKind) int { return cmp.Compare(a.URL, b.URL) })
	slices.SortFunc(list.Schemas, func(a, b catalogListing) int { return cmp.Compare(a.URL, b.URL) })
	if _, err := saveJSON(filepath.Join(result.Folder, savedIndex), list); err != nil {
		return err
	}
	for address, saved := range old.Copies {
		if _, needed := list.Copies[address]; !needed && saved.File == fileNameFor(address) {
			_ = os.Remove(filepath.Join(result.Folder, saved.File)) // It does no harm if it stays.
			result.Removed++
		}
	}
	return nil
}

// fileNameFor gives a name that a reviewer can read, and that no other URL has.
func fileNameFor(address string) string {
	parts := strings.FieldsFunc(strings.ToLower(strings.TrimSuffix(address, ".json")), func(r rune) bool { return r == '/' })
	name := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r == '.' || r == '_' {
			return r
		}
		return '-'
	}, strings.Join(parts[max(len(parts)-2, 0):], "-"))
	return fmt.Sprintf("%.80s-%.8s.json", strings.TrimLeft(name, "."), cacheName(address))
}
