package chart

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"
	"sigs.k8s.io/yaml"
)

// Metadata is Chart.yaml. Templates see its fields under their Go names.
type Metadata struct {
	APIVersion   string            `json:"apiVersion"`
	Name         string            `json:"name"`
	Version      string            `json:"version"`
	AppVersion   string            `json:"appVersion"`
	KubeVersion  string            `json:"kubeVersion"`
	Type         string            `json:"type"`
	Description  string            `json:"description"`
	Home         string            `json:"home"`
	Icon         string            `json:"icon"`
	Condition    string            `json:"condition"`
	Tags         string            `json:"tags"`
	Deprecated   bool              `json:"deprecated"`
	Keywords     []string          `json:"keywords"`
	Sources      []string          `json:"sources"`
	Annotations  map[string]string `json:"annotations"`
	Maintainers  []*Maintainer     `json:"maintainers"`
	Dependencies []Dependency      `json:"dependencies"`
}

// A Maintainer is someone who looks after a chart.
type Maintainer struct {
	Name  string `json:"name"`
	Email string `json:"email"`
	URL   string `json:"url"`
}

// A Dependency names a subchart, and says when it is used.
type Dependency struct {
	Name         string   `json:"name"`
	Version      string   `json:"version"`
	Repository   string   `json:"repository"`
	Alias        string   `json:"alias"`
	Condition    string   `json:"condition"`
	Tags         []string `json:"tags"`
	Enabled      bool     `json:"enabled"`
	ImportValues []any    `json:"import-values"`
}

// Key returns the name under which the parent holds the dependency's values.
func (d Dependency) Key() string { return cmp.Or(d.Alias, d.Name) }

func (d Dependency) accepts(c *Chart) bool { return d.Name == c.Name && Allows(d.Version, c.Version) }

// Allows reports whether a version is in a range. Neither may be malformed.
func Allows(versions, version string) bool {
	v, err := semver.NewVersion(version)
	if err != nil {
		return false
	}
	constraint, err := semver.NewConstraint(versions)
	return err == nil && constraint.Check(v)
}

func (c *Chart) readMetadata(f File) {
	if err := yaml.Unmarshal([]byte(f.Text), &c.Metadata); err != nil {
		c.Faults = append(c.Faults, Fault{File: f, Span: f.Near(), Kind: Unreadable, Message: "Helm cannot read this file: " + innermost(err).Error()})
	}
	c.APIVersion = cmp.Or(c.APIVersion, "v1")
}

func innermost(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

var aliasPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\w-]*$`) })

// validate checks the metadata, whose dependencies are written in listing.
func (c *Chart) validate(listing File) {
	if len(c.Faults) > 0 {
		return
	}
	refuse := func(f File, message string, path ...any) {
		c.Faults = append(c.Faults, Fault{File: f, Span: f.Near(path...), Message: message})
	}
	if c.Name == "" {
		refuse(c.Manifest, "A chart needs a `name`", "name")
	} else if c.Name != path.Base(c.Name) || strings.Trim(c.Name, ".") == "" {
		refuse(c.Manifest, "A chart's name cannot be a path", "name")
	}
	if c.Version == "" {
		refuse(c.Manifest, "A chart needs a `version`", "version")
	} else if _, err := semver.NewVersion(c.Version); err != nil {
		refuse(c.Manifest, fmt.Sprintf("`%s` is no semantic version, such as `1.2.3`", c.Version), "version")
	}
	if !slices.Contains([]string{"", "application", "library"}, c.Type) {
		refuse(c.Manifest, "A chart's type is `application` or `library`", "type")
	}
	if i := slices.Index(c.Maintainers, nil); i >= 0 {
		refuse(c.Manifest, "A maintainer cannot be empty", "maintainers", i)
	}
	keys := map[string]bool{}
	for i, d := range c.Dependencies {
		switch {
		case d.Name == "":
			refuse(listing, "A dependency needs a `name`", "dependencies", i)
		case !aliasPattern().MatchString(d.Alias):
			refuse(listing, "An alias has only letters, digits, `-` and `_`", "dependencies", i, "alias")
		case keys[d.Key()]:
			refuse(listing, fmt.Sprintf("Another dependency is called `%s`: give one an `alias`", d.Key()), "dependencies", i)
		}
		keys[d.Key()] = true
	}
	c.Listing = listing
}

// Object returns what a template gets as .Chart, the same map each time.
func (in *Instance) Object() map[string]any {
	if in.object == nil {
		in.object = in.newObject()
	}
	return in.object
}

func (in *Instance) newObject() map[string]any {
	m := in.Metadata
	maintainers, dependencies := []any{}, []any{}
	for _, who := range m.Maintainers {
		if who != nil {
			maintainers = append(maintainers, map[string]any{"Name": who.Name, "Email": who.Email, "URL": who.URL})
		}
	}
	for _, d := range in.enabled {
		dependencies = append(dependencies, map[string]any{
			"Name": d.Key(), "Version": d.Version, "Repository": d.Repository, "Alias": d.Alias,
			"Condition": d.Condition, "Tags": anyList(d.Tags), "Enabled": true, "ImportValues": d.ImportValues,
		})
	}
	return map[string]any{
		"APIVersion": m.APIVersion, "Name": in.Key, "Version": m.Version, "AppVersion": m.AppVersion, "KubeVersion": m.KubeVersion,
		"Type": m.Type, "Description": m.Description, "Home": m.Home, "Icon": m.Icon, "Condition": m.Condition, "Tags": m.Tags,
		"Deprecated": m.Deprecated, "Keywords": anyList(m.Keywords), "Sources": anyList(m.Sources), "Annotations": m.Annotations,
		"Maintainers": maintainers, "Dependencies": dependencies, "IsRoot": in.Parent == nil,
	}
}

func anyList(texts []string) []any {
	list := make([]any, len(texts))
	for i, text := range texts {
		list[i] = text
	}
	return list
}
