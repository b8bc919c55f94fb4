package kustomize

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"

	"github.com/kyaml/kyaml/analysis/decode"
	"github.com/kyaml/kyaml/analysis/internal/kustomization"
	"github.com/kyaml/kyaml/analysis/internal/layers"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// decoded lets the builds of one base share the decoding of its kustomization.
var decoded syntax.Cache[string, types.Kustomization]

// settingsOf decodes a layer's kustomization as the library does, with what Flux or Argo CD adds.
func (j *job) settingsOf(l *layers.Layer) (*types.Kustomization, error) {
	k := &types.Kustomization{Resources: l.Listed}
	if path := l.Root.Path(); path != "" {
		text, err := j.read(path)
		if err != nil {
			return nil, err
		}
		isShared := false
		if l.Delivery == nil && l.Root.Exists() {
			*k, isShared = decoded.Get(l.Root.Document(), text, func(*syntax.Document) (k types.Kustomization, sound bool) {
				sound = k.Unmarshal([]byte(text)) == nil
				return k, sound
			})
		}
		if !isShared {
			err = k.Unmarshal([]byte(text))
		}
		if err = cmp.Or(err, k.CheckEmpty()); err != nil {
			return nil, err
		}
	}
	if l.Delivery != nil {
		addDelivery(k, l.Delivery)
	}
	k.MetaData = &types.ObjectMeta{} // It must not be empty, whatever is left out.
	k.HelmCharts, k.HelmChartInflationGenerator = nil, nil
	return k, nil
}

// decodeInto takes a field of Flux or Argo CD that does not decode for empty. Its mistake is for the schema of its kind to find.
func decodeInto(n layers.Node, value any) {
	if text, err := (decode.Decoder{}).JSON(n.Node); err == nil {
		_ = json.Unmarshal(text, value)
	}
}

func addDelivery(k *types.Kustomization, d *layers.Delivery) {
	for field, value := range map[string]any{
		"namespace": &k.Namespace, "namePrefix": &k.NamePrefix, "nameSuffix": &k.NameSuffix,
		"commonLabels": &k.CommonLabels, "commonAnnotations": &k.CommonAnnotations, //nolint:staticcheck // deprecated fields still build
	} {
		if d.Field(field).Exists() {
			decodeInto(d.Field(field), value)
		}
	}
	for _, entry := range d.Field("components").List() {
		k.Components = append(k.Components, entry.Value())
	}
	for _, entry := range d.Field("patches").List() {
		k.Patches = append(k.Patches, types.Patch{})
		decodeInto(entry, &k.Patches[len(k.Patches)-1])
	}
	for _, entry := range d.Field("replicas").List() {
		k.Replicas = append(k.Replicas, types.Replica{})
		decodeInto(entry, &k.Replicas[len(k.Replicas)-1])
	}
	for _, entry := range d.Field("images").List() {
		image := layers.ImageOf(entry)
		k.Images = append(k.Images, types.Image{Name: image.Name, NewName: image.NewName, NewTag: image.NewTag, Digest: image.Digest})
	}
}

// rewrite returns a layer's kustomization without the entries that the run leaves out.
func (r *run) rewrite(l *layers.Layer) ([]byte, error) {
	k := *r.settings[l.Dir]
	e := entries{r, l.Dir}
	if k.Resources = e.resources(&k); r.shortcuts != nil {
		k.Resources = e.shorten(l.Dir, k.Resources)
	}
	k.Components = keep(e, "components", k.Components, localFolder)
	k.Configurations = keep(e, "configurations", k.Configurations, localFile)
	k.Crds = keep(e, "crds", k.Crds, localFile)
	k.ConfigMapGenerator = keep(e, "configMapGenerator", k.ConfigMapGenerator, func(g types.ConfigMapArgs) types.ConfigMapArgs {
		g.KvPairSources = localSources(g.KvPairSources)
		return g
	})
	k.SecretGenerator = keep(e, "secretGenerator", k.SecretGenerator, func(g types.SecretArgs) types.SecretArgs {
		g.KvPairSources = localSources(g.KvPairSources)
		return g
	})
	k.Replacements = keep(e, "replacements", k.Replacements, func(f types.ReplacementField) types.ReplacementField {
		f.Path = localFile(f.Path)
		return f
	})
	k.Labels = keep(e, "labels", k.Labels, nil)
	k.Replicas = keep(e, "replicas", k.Replicas, nil)
	k.Images = keep(e, "images", k.Images, nil)
	if k.Patches = e.patches("patches", k.Patches); r.shortcuts != nil {
		k.Patches = e.joinPatches(k.Patches)
	}
	e.rewriteDeprecated(&k)
	for field, value := range map[string]*string{"namespace": &k.Namespace, "namePrefix": &k.NamePrefix, "nameSuffix": &k.NameSuffix} {
		if e.leaves(field, 0, 0) {
			*value = ""
		}
	}
	if e.leaves("commonAnnotations", 0, 0) {
		k.CommonAnnotations = nil
	}
	if path, named := k.OpenAPI["path"]; named {
		k.OpenAPI = maps.Clone(k.OpenAPI)
		if k.OpenAPI["path"] = localFile(path); e.leaves("openapi", 0, 0) {
			k.OpenAPI = nil
		}
	}
	for field, list := range map[string]*[]string{"generators": &k.Generators, "transformers": &k.Transformers, "validators": &k.Validators} {
		var err error
		if *list, err = e.plugins(keep(e, field, *list, nil)); err != nil {
			return nil, err
		}
	}
	if !e.leaves("commonMetadata", 0, 0) {
		k.Transformers = append(k.Transformers, metadataTransformers(l.Delivery.Field("commonMetadata"))...)
	}
	return json.Marshal(k)
}

// metadataTransformers does as Flux, which sets commonMetadata last, and on the objects' own metadata only.
func metadataTransformers(metadata layers.Node) (transformers []string) {
	for _, each := range [][2]string{{"LabelTransformer", "labels"}, {"AnnotationsTransformer", "annotations"}} {
		var pairs map[string]string
		if decodeInto(metadata.Get(each[1]), &pairs); len(pairs) > 0 {
			settings, _ := json.Marshal(map[string]any{
				"apiVersion": "builtin", "kind": each[0], "metadata": types.ObjectMeta{Name: "commonMetadata"},
				each[1]: pairs, "fieldSpecs": []types.FieldSpec{{Path: "metadata/" + each[1], CreateIfNotPresent: true}},
			})
			transformers = append(transformers, string(settings))
		}
	}
	return transformers
}

// resources returns the resources and then the bases.
func (e entries) resources(k *types.Kustomization) []string {
	return append(keep(e, "resources", k.Resources, localFolder), keep(e, "bases", k.Bases, localFolder)...) //nolint:staticcheck // deprecated fields still build
}

//nolint:staticcheck // Users still write the deprecated fields.
func (e entries) rewriteDeprecated(k *types.Kustomization) {
	k.Bases = nil
	k.ImageTags = keep(e, "imageTags", k.ImageTags, nil)
	k.Vars = keep(e, "vars", k.Vars, nil)
	k.PatchesJson6902 = e.patches("patchesJson6902", k.PatchesJson6902)
	if e.leaves("commonLabels", 0, 0) {
		k.CommonLabels = nil
	}
	patches := make([]types.Patch, len(k.PatchesStrategicMerge))
	for i, entry := range k.PatchesStrategicMerge {
		if patches[i].Path = string(entry); kustomization.IsInlineText(string(entry)) {
			patches[i] = types.Patch{Patch: string(entry)}
		}
	}
	k.PatchesStrategicMerge = nil
	for _, patch := range e.patches("patchesStrategicMerge", patches) {
		k.PatchesStrategicMerge = append(k.PatchesStrategicMerge, types.PatchStrategicMerge(localFile(patch.Path+patch.Patch)))
	}
}

// entries knows which entries of one kustomization a run leaves out.
type entries struct {
	*run
	dir string
}

func (e entries) leaves(field string, index, part int) bool {
	key := layers.Key{Dir: e.dir, Field: field, Index: index, Part: part}
	return e.batch.leaves(key) || e.without[key]
}

func keep[T any](e entries, field string, items []T, change func(T) T) []T {
	var kept []T
	for i, item := range items {
		if e.leaves(field, i, 0) {
			continue
		}
		if change != nil {
			item = change(item)
		}
		kept = append(kept, item)
	}
	return kept
}

func (e entries) patches(field string, patches []types.Patch) []types.Patch {
	var kept []types.Patch
	for i, patch := range patches {
		if e.leaves(field, i, 0) {
			continue
		}
		parts := e.parts[layers.Key{Dir: e.dir, Field: field, Index: i}]
		left := func(part int) bool { return e.leaves(field, i, part) }
		switch patch.Path = localFile(patch.Path); {
		case !slices.ContainsFunc(parts, left):
			kept = append(kept, patch)
		case slices.ContainsFunc(parts, func(part int) bool { return !left(part) }):
			if patch.Path != "" {
				patch.Patch, _ = e.read(kustomization.Ref{Path: patch.Path}.In(e.dir))
			}
			patch.Path, patch.Patch = "", withoutParts(patch.Patch, left)
			kept = append(kept, patch)
		}
	}
	return kept
}

// withoutParts takes operations out of a JSON patch, or documents out of any other.
func withoutParts(patch string, left func(part int) bool) string {
	var operations []json.RawMessage
	var kept []string
	if yaml.Unmarshal([]byte(patch), &operations) == nil && len(operations) > 0 {
		for i, operation := range operations {
			if !left(i + 1) {
				kept = append(kept, string(operation))
			}
		}
		return "[" + strings.Join(kept, ",") + "]"
	}
	for d := range syntax.Parse(patch, syntax.YAML).Documents() {
		if !left(d.Index + 1) {
			kept = append(kept, d.Text())
		}
	}
	return strings.Join(kept, "")
}

// localFolder spells a path so that the library cannot take it for a git repository.
func localFolder(path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return "./" + path
}

// localFile spells a path so that the library cannot take it for a download.
func localFile(path string) string {
	if address, err := url.Parse(path); err == nil && (address.Scheme == "http" || address.Scheme == "https") {
		return "./" + path
	}
	return path
}

// localInput is localFile for a generator's key=path.
func localInput(input string) string {
	if key, path, named := strings.Cut(input, "="); named {
		return key + "=" + localFile(path)
	}
	return localFile(input)
}

func localSources(s types.KvPairSources) types.KvPairSources {
	s.FileSources, s.EnvSources, s.EnvSource = slices.Clone(s.FileSources), slices.Clone(s.EnvSources), localFile(s.EnvSource)
	for i, input := range s.FileSources {
		s.FileSources[i] = localInput(input)
	}
	for i, path := range s.EnvSources {
		s.EnvSources[i] = localFile(path)
	}
	return s
}
