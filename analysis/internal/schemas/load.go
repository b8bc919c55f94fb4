package schemas

import (
	_ "embed" // for the schema of Chart.yaml
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/kyaml/kyaml/analysis/decode"
	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/kustomization"
	"github.com/kyaml/kyaml/analysis/internal/settings"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/schema"
)

const (
	settingsSource = "kyaml:settings"
	// ChartSource names the built-in schema of Chart.yaml.
	ChartSource = "kyaml:chart"
	// KustomizationSource names the built-in schema of a kustomization.
	KustomizationSource = "kyaml:kustomization"
)

//go:embed chart.schema.json
var chartSchema string

var compiled = loadedFrom(loader.compile)

// compile loads the JSON Schema at a URL or an absolute path, either of which may
// end in a fragment.
func (l loader) compile(source string) (*schema.Schema, error) {
	root, fragment := source, ""
	if at := strings.LastIndex(source, "#"); at >= 0 && (isURL(source) || disk.Stat(l.reads, source) != disk.File) {
		root, fragment = source[:at], source[at:]
	}
	if filepath.IsAbs(root) {
		root = (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(root), "/")}).String()
	}
	isRoot := true
	return schema.Compile(root+fragment, func(uri string) (any, error) {
		defer func() { isRoot = false }()
		if isURL(root) && !isURL(uri) {
			return nil, fmt.Errorf("it refers to %s, and a remote schema may refer only to URLs", uri)
		}
		value, err := l.decode(uri)
		if err != nil && !isRoot {
			err = fmt.Errorf("it refers to %s: %w", localPath(uri), err)
		}
		return value, err
	})
}

// localPath turns a file URI into a path, and leaves anything else alone.
func localPath(source string) string {
	parsed, err := url.Parse(source)
	if err != nil || parsed.Scheme != "file" {
		return source
	}
	path := filepath.FromSlash(parsed.Path)
	if drive := strings.TrimPrefix(path, `\`); filepath.VolumeName(drive) != "" {
		return drive
	}
	return path
}

// read returns what is at a URL, a file URI or an absolute path.
func (l loader) read(source string) (copyOf, error) {
	path := localPath(source)
	switch {
	case source == settingsSource:
		return copyOf{text: settings.Schema}, nil
	case source == ChartSource:
		return copyOf{text: chartSchema}, nil
	case source == KustomizationSource:
		return copyOf{text: kustomization.Schema}, nil
	case isURL(source):
		return l.fetch(source)
	case !filepath.IsAbs(path):
		return copyOf{}, errors.New("only files and http or https URLs can be read")
	}
	text, err := disk.Text(l.reads, filepath.Clean(path))
	return copyOf{text: text}, err
}

func (l loader) text(source string) (string, error) {
	got, err := l.read(source)
	return got.text, err
}

// decode returns the JSON or YAML at a source as decoded JSON, in the form that [schema.Compile] loads.
func (l loader) decode(source string) (any, error) {
	got, err := l.read(source)
	if err != nil {
		return nil, err
	}
	value, err := decodeText(got.text)
	if got.finalURL != "" && err == nil {
		return redirected{got.finalURL, value}, nil
	}
	return value, err
}

type redirected struct {
	finalURL string
	value    any
}

func (r redirected) Redirected() (string, any) { return r.finalURL, r.value }

// decodeText takes JSON, with comments too, or else YAML.
func decodeText(text string) (value any, err error) {
	if json.Unmarshal([]byte(text), &value) == nil {
		return value, nil
	}
	// The line break ends a last comment.
	if plain, err := hujson.Standardize([]byte(strings.TrimPrefix(text, disk.ByteOrderMark) + "\n")); err == nil {
		err = json.Unmarshal(plain, &value)
		return value, err
	}
	file := syntax.Parse(text, syntax.YAML)
	if err := firstMistake(file); err != nil {
		return nil, err
	}
	for d := range file.Documents() {
		if root := d.Root(); root.Exists() && !root.IsEmpty() {
			return decode.Decoder{Reader: scalar.YAML12, Lenient: true}.Value(root)
		}
	}
	return nil, errors.New("it is empty")
}

func firstMistake(file *syntax.File) error {
	for d := range file.Documents() {
		if !d.Sound() {
			problem := d.Problems()[0]
			return fmt.Errorf("line %d: %s", file.Position(d.Offset+problem.Start, syntax.UTF8).Line+1, problem.Message)
		}
	}
	return nil
}
