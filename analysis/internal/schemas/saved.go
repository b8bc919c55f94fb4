package schemas

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/schema"
)

// The copies that `kyaml schema fetch` saves. Their names end in .json, so that
// they are neither checked nor formatted.
const (
	savedFolder  = ".kyaml/schemas"
	savedIndex   = "index.json"
	savedVersion = 1
)

// A savedList says which saved copy serves what. It is also a catalog in SchemaStore's format.
type savedList struct {
	Version int                  `json:"version"`
	Kinds   []savedKind          `json:"kinds"`
	Schemas []catalogListing     `json:"schemas"`
	Copies  map[string]savedFile `json:"copies"` // by URL
}

type savedKind struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	URL        string `json:"url"`
}

type savedFile struct {
	File     string `json:"file"`
	FinalURL string `json:"finalUrl,omitempty"`
}

var savedLists = store.Query[string, loaded[savedList]]{Compute: func(r *store.Reader, folder string) (list loaded[savedList]) {
	path := disk.Child(folder, savedIndex)
	text, err := disk.Text(r, path)
	switch {
	case err != nil || json.Unmarshal([]byte(strings.TrimPrefix(text, disk.ByteOrderMark)), &list.value) != nil:
		return loaded[savedList]{err: fmt.Errorf("%s is damaged, so run `kyaml schema fetch` again", path)}
	case list.value.Version > savedVersion:
		return loaded[savedList]{savedList{Version: list.value.Version}, fmt.Errorf("%s was written by a newer kyaml", path)}
	}
	return list
}}

func (f File) saved() (savedList, error) {
	folder := f.loadOptions().savedIn
	if folder == "" {
		return savedList{}, nil
	}
	list := savedLists.Get(f.Reads, folder)
	return list.value, list.err
}

// urlOf returns the source of a kind's schema, or "".
func (s savedList) urlOf(kind schema.Kind) string {
	for _, saved := range s.Kinds {
		if saved.APIVersion == kind.APIVersion && saved.Kind == kind.Name {
			return saved.URL
		}
	}
	return ""
}

func (f File) savedKinds() (kinds []schema.Kind) {
	list, _ := f.saved()
	for _, saved := range list.Kinds {
		kinds = append(kinds, schema.Kind{APIVersion: saved.APIVersion, Name: saved.Kind})
	}
	return kinds
}

func (l loader) savedCopy(address string) (got copyOf, found bool, err error) {
	if l.savedIn == "" {
		return got, false, nil
	}
	saved, found := savedLists.Get(l.reads, l.savedIn).value.Copies[address]
	if !found {
		return got, false, nil
	}
	path := disk.Child(l.savedIn, filepath.Base(saved.File))
	if got.text, err = disk.Text(l.reads, path); err != nil {
		err = fmt.Errorf("its saved copy %s is lost (%s), so run `kyaml schema fetch` again", path, err.Error())
	}
	got.finalURL = saved.FinalURL
	return got, true, err
}
