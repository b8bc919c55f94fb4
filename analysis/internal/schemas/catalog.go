package schemas

import (
	"cmp"
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/filekind"
	"github.com/kyaml/kyaml/analysis/internal/glob"
	"github.com/kyaml/kyaml/analysis/internal/settings"
)

const publicCatalog = "https://www.schemastore.org/api/json/catalog.json"

// A catalog ties file names to schemas, in the format of SchemaStore.
type catalog struct {
	entries []catalogEntry
	matches sync.Map // a path to its catalogListing
}

type catalogEntry struct {
	files   glob.List
	listing catalogListing
}

type catalogListing struct {
	URL       string   `json:"url"`
	FileMatch []string `json:"fileMatch"`
}

var catalogs = loadedFrom(loader.catalog)

func (l loader) catalog(address string) (*catalog, error) {
	text, err := l.text(address)
	if err != nil {
		return nil, err
	}
	var listing struct{ Schemas []catalogListing }
	if json.Unmarshal([]byte(strings.TrimPrefix(text, disk.ByteOrderMark)), &listing) != nil || listing.Schemas == nil {
		return nil, errors.New("it is not a catalog of schemas")
	}
	c := &catalog{}
	for _, listed := range listing.Schemas {
		entry := catalogEntry{listing: listed}
		if !isURL(address) {
			entry.listing.URL = settings.Resolve(filepath.Dir(localPath(address)), listed.URL)
		} else if !isURL(listed.URL) {
			continue
		}
		for _, pattern := range listed.FileMatch {
			if g, valid := glob.ParseSuffix(pattern); valid && !strings.HasSuffix(pattern, ".json") {
				entry.files = append(entry.files, g)
			}
		}
		c.entries = append(c.entries, entry)
	}
	return c, nil
}

// listingFor returns one with no URL if the catalog does not know the file.
func (c *catalog) listingFor(path string) (found catalogListing) {
	if known, is := c.matches.Load(path); is {
		return known.(catalogListing)
	}
	if at := slices.IndexFunc(c.entries, func(entry catalogEntry) bool { return entry.files.MatchSuffix(path) }); at >= 0 {
		found = c.entries[at].listing
	}
	c.matches.Store(path, found)
	return found
}

func storeAddress(s *settings.Settings) string {
	return cmp.Or(settings.InternalOf(s).SchemaStoreURL, publicCatalog)
}

// catalogSchema finds a file's schema by its name, among the saved ones and then in the catalog if that is turned on.
func (f File) catalogSchema() (string, error) {
	if f.Path == "" || f.Kind == filekind.HelmTemplate || filekind.IsBuilt(f.Kind) {
		return "", nil
	}
	if folder := f.loadOptions().savedIn; folder != "" {
		if c, err := catalogs(f, disk.Child(folder, savedIndex)); err == nil && c.listingFor(f.Path).URL != "" {
			return c.listingFor(f.Path).URL, nil
		}
	}
	if !settings.InternalOf(f.Settings).SchemaStore {
		return "", nil
	}
	c, err := catalogs(f, storeAddress(f.Settings))
	if err != nil {
		return storeAddress(f.Settings), err
	}
	return c.listingFor(f.Path).URL, nil
}
