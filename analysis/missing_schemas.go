package analysis

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/sourcegraph/conc/iter"

	"github.com/kyaml/kyaml/analysis/internal/discover"
	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/schemas"
	"github.com/kyaml/kyaml/analysis/internal/settings"
	"github.com/kyaml/kyaml/analysis/typing"
	"github.com/kyaml/kyaml/analysis/workspace"
	"github.com/kyaml/kyaml/schema"
)

// MissingSchemas names each document of a file that has no schema, and that a
// catalog may have one for: by its kind, or by the file's name if that is well known.
func MissingSchemas(f *workspace.File) (names []string) {
	wellKnown := f.Kind == workspace.Compose || f.Kind == workspace.Workflow || slices.Contains(wellKnownNames, strings.TrimSuffix(filepath.Base(f.Path), filepath.Ext(f.Path)))
	for doc := range f.Documents() {
		// A custom group has a dot. Most documents are passed over by that alone.
		if root := doc.Root(); !wellKnown && !strings.Contains(root.Get("apiVersion").Value(), ".") && root.Get("kind").Value() != "List" {
			continue
		}
		for _, s := range typing.Subjects(f, doc.Document) {
			switch {
			case errors.Is(s.Choice.Err, workspace.ErrOffline) && s.Schema == nil:
				names = append(names, s.Choice.Source)
			case s.Schema != nil || s.Err != nil || s.Choice.Source != "" || s.Choice.Err != nil:
			case schemas.MayBeInCatalog(s.Kind):
				names = append(names, s.Kind.Name)
			case wellKnown && s.Choice.ByKind && s.Node.IsCollection():
				names = append(names, filepath.Base(f.Path))
			}
		}
	}
	return names
}

// wellKnownNames are a few of SchemaStore's, without their extensions.
var wellKnownNames = []string{
	".gitlab-ci", ".golangci", ".goreleaser", ".pre-commit-config", ".readthedocs", ".travis", "azure-pipelines",
	"bitbucket-pipelines", "cloudbuild", "codecov", "dependabot", "helmfile", "mkdocs", "skaffold", "Taskfile",
}

// FetchedSchemas is the outcome of [FetchSchemas].
type FetchedSchemas = schemas.Fetched

// FetchSchemas saves in dir's .kyaml/schemas what the files below it need: from the
// CRD catalog, from SchemaStore, and from the URLs that they or the settings name.
// The workspace must not be live.
func FetchSchemas(ctx context.Context, ws *workspace.Workspace, dir string, progress func(done, total int, name string)) (FetchedSchemas, error) {
	r, dir := ws.Reads(ctx), disk.Absolute(dir)
	// Finding out what is needed must not download it one file at a time.
	offline := r.Store().Fork()
	settings.Global.Update(offline, func(options settings.Options) (settings.Options, bool) {
		options.Offline = true
		return options, true
	})
	needs := iter.Map(discover.Folders.Get(r, dir).Paths, func(path *string) schemas.Need {
		return needOf(workspace.Scan(offline.Reader(ctx), *path))
	})
	return schemas.Save(r, dir, needs, progress)
}

func needOf(f *workspace.File) (need schemas.Need) {
	if f == nil {
		return need
	}
	own := schemas.Definitions{}.Add(schemas.DefinitionsIn(f.File))
	need.File = schemas.File{Reads: f.Reads(), Path: f.Path, Settings: f.Settings, Kind: f.Kind, Own: func() schemas.Definitions { return own }}
	for doc := range f.Documents() {
		subjects := typing.Subjects(f, doc.Document)
		need.Unsure = need.Unsure || !doc.Sound() && f.Kind != workspace.HelmTemplate && !doc.IsTemplateText()
		choice := subjects[0].Choice
		if choice.Source != "" && !schemas.IsByName(choice) {
			need.Sources = append(need.Sources, strings.Clone(choice.Source))
			continue
		}
		isKnown := subjects[0].Schema != nil && choice.Schema == nil
		need.ByName = need.ByName || choice.ByKind && !isKnown && f.Kind != workspace.HelmTemplate && doc.Root().IsCollection()
		for _, s := range subjects {
			if schemas.MayBeInCatalog(s.Kind) {
				need.Kinds = append(need.Kinds, schema.Kind{APIVersion: strings.Clone(s.Kind.APIVersion), Name: strings.Clone(s.Kind.Name)})
			}
		}
	}
	return need
}

// OnlineSchemas holds the user's answer to an editor's offer to look schemas up
// online. It applies where no setting decides, and is kept between sessions.
type OnlineSchemas struct {
	ws      *workspace.Workspace
	settled atomic.Bool
}

// NewOnlineSchemas has a workspace follow an earlier answer.
func NewOnlineSchemas(ws *workspace.Workspace) *OnlineSchemas {
	o := &OnlineSchemas{ws: ws}
	o.settled.Store(schemas.ApplyConsent(ws.Reads(context.Background()).Store()))
	return o
}

// Offer names what a file lacks a schema for, if it is time to ask. It does so once.
func (o *OnlineSchemas) Offer(f *workspace.File) (lacking string, ask bool) {
	if chosen := settings.InternalOf(f.Settings); o.settled.Load() || chosen.Offline || chosen.CatalogsChosen {
		return "", false
	}
	if names := MissingSchemas(f); len(names) > 0 && !o.settled.Swap(true) {
		return names[0], true
	}
	return "", false
}

// Answer follows the user's answer, and keeps it.
func (o *OnlineSchemas) Answer(yes bool) {
	schemas.StoreConsent(o.ws.Reads(context.Background()).Store(), yes)
}
