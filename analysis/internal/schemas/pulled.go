package schemas

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"

	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/schema"
)

// A cluster's CRDs are kept as JSON, so that they are neither checked nor
// formatted. A cluster may have thousands, so a listing says which file to read.
const (
	pulledFolder  = ".kyaml/crds"
	pulledListing = "kinds.json"
)

type pulledKind struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	CRD        string `json:"crd"`
}

// isCRDName also keeps a name from leading out of the folder.
func isCRDName(name string) bool { return crdName().MatchString(name) }

var crdName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[a-z0-9-]+(\.[a-z0-9-]+)+$`) })

// SaveCRDs keeps a cluster's CRDs for the files below dir.
func SaveCRDs(dir string, crds []map[string]any) (folder string, err error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", fmt.Errorf("%s is not a folder", dir)
	}
	folder = filepath.Join(dir, pulledFolder)
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return "", disk.Plainly(folder+" cannot be made", err)
	}
	kinds := []pulledKind{}
	if old, err := os.ReadFile(filepath.Join(folder, pulledListing)); err == nil {
		_ = json.Unmarshal(old, &kinds) // a damaged listing starts afresh
	}
	for _, crd := range crds {
		metadata, _ := crd["metadata"].(map[string]any)
		name, _ := metadata["name"].(string)
		if !isCRDName(name) {
			return "", fmt.Errorf("the cluster sent a CRD with the invalid name %q", name)
		}
		// The rest describes this cluster, and may hold its addresses and certificates.
		spec, _ := crd["spec"].(map[string]any)
		delete(spec, "conversion")
		text, err := saveJSON(filepath.Join(folder, name+".json"), map[string]any{
			"apiVersion": crd["apiVersion"], "kind": crdKind, "metadata": map[string]any{"name": name}, "spec": spec,
		})
		if err != nil {
			return "", err
		}
		kinds = slices.DeleteFunc(kinds, func(k pulledKind) bool { return k.CRD == name })
		for _, d := range DefinitionsIn(syntax.Parse(text, syntax.YAML)) {
			kinds = append(kinds, pulledKind{d.Kind.APIVersion, d.Kind.Name, name})
		}
	}
	slices.SortFunc(kinds, func(a, b pulledKind) int { return a.kind().Compare(b.kind()) })
	_, err = saveJSON(filepath.Join(folder, pulledListing), kinds)
	return folder, err
}

func (k pulledKind) kind() schema.Kind { return schema.Kind{APIVersion: k.APIVersion, Name: k.Kind} }

func saveJSON(path string, value any) (string, error) {
	encoded, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return "", err
	}
	text := string(encoded) + "\n"
	return text, disk.WriteFile(path, text, 0o644)
}

// pulled gives the file of each kind that was saved for f's folder or one above it.
func (f File) pulled() (map[schema.Kind]string, error) {
	folder := f.nearest(pulledFolder, pulledListing)
	if folder == "" {
		return nil, nil
	}
	listing := disk.Child(folder, pulledListing)
	files, err := pulledFiles(f, listing)
	return files, crdFailure(listing, err)
}

var pulledFiles = loadedFrom(loader.pulled)

func (l loader) pulled(listing string) (map[schema.Kind]string, error) {
	text, err := l.text(listing)
	if err != nil {
		return nil, err
	}
	var kinds []pulledKind
	if json.Unmarshal([]byte(text), &kinds) != nil {
		return nil, errors.New("the listing is damaged, so run `kyaml schema pull` again")
	}
	files := map[schema.Kind]string{}
	for _, k := range kinds {
		files[k.kind()] = filepath.Join(filepath.Dir(listing), filepath.Base(k.CRD)+".json")
	}
	return files, nil
}
