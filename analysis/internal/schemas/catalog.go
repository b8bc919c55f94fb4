package schemas

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"
	"sync"

	"github.com/kyaml/kyaml/analysis/internal/glob"
	"github.com/kyaml/kyaml/analysis/internal/settings"
)

const publicCatalog = "https://www.schemastore.org/api/json/catalog.json"

// A catalog ties file names to schemas, in the format of SchemaStore.
type catalog struct {
	entries []catalogEntry
	matches sync.Map // a path to its schema's source
}

type catalogEntry struct {
	files  glob.List
	source string
}

var catalogs = loadedFrom(loader.catalog)

func (l loader) catalog(address string) (*catalog, error) {
	text, err := l.text(address)
	if err != nil {
		return nil, err
	}
	var listing struct {
		Schemas []struct {
			URL       string
			FileMatch []string
		}
	}
	if json.Unmarshal([]byte(text), &listing) != nil || listing.Schemas == nil {
		return nil, errors.New("it is not a catalog of schemas")
	}
	c := &catalog{}
	for _, listed := range listing.Schemas {
		entry := catalogEntry{source: listed.URL}
		if !isURL(address) {
			entry.source = settings.Resolve(filepath.Dir(localPath(address)), listed.URL)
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

func (c *catalog) schemaOf(path string) string {
	if source, known := c.matches.Load(path); known {
		return source.(string)
	}
	source := ""
	for _, entry := range c.entries {
		if entry.files.MatchSuffix(path) {
			source = entry.source
			break
		}
	}
	c.matches.Store(path, source)
	return source
}
