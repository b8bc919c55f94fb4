package kustomize

import (
	"crypto/rand"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/kyaml/kyaml/analysis/internal/kustomization"
	"github.com/kyaml/kyaml/analysis/internal/layers"
	"github.com/kyaml/kyaml/analysis/scalar"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// shortcuts spare the library work that cannot change its result. Most of its time goes on
// copying the schemas of CRDs, and on setting up for each kustomization. So it gets a word in
// the place of each schema, and no kustomization that only lists resources. An entry that does
// reach into such a word fails, and any run that fails is repeated without shortcuts.
type shortcuts struct {
	texts     map[string]string           // of the abridged files, by path
	words     *strings.Replacer           // puts the schemas back, in JSON
	documents map[*syntax.Document]string // the abridged ones
	batches   []*batch
}

// abridgedMark ends the name under which a file is served abridged. No real name has it.
const abridgedMark = "\x00"

func newShortcuts(j *job) *shortcuts {
	if j.plan.Root.Root.Field("buildMetadata").Exists() {
		return nil // The output would name the files.
	}
	written := map[*syntax.Document][][]string{}
	s := &shortcuts{texts: map[string]string{}, documents: map[*syntax.Document]string{}}
	for _, o := range j.plan.Objects {
		if o.IDs[0].Kind == "CustomResourceDefinition" && !o.Source.Parent().Exists() {
			written[o.Source.Document()] = append(written[o.Source.Document()], o.Written()...)
			s.texts[o.Source.Path()] = ""
		}
	}
	var words []string
	for path := range s.texts {
		file := j.files.Tree(path)
		if bytes, _ := j.files.Read(path); file == nil || bytes != file.Text() {
			continue
		}
		var text strings.Builder
		for d := range file.Documents() {
			short := abridged{text: d.Text()}
			if paths, isCRD := written[d.Document]; isCRD && len(d.Problems()) == 0 {
				short, _ = abridgedCRDs.Get(d.Document, fmt.Sprintf("%q", paths), func(d *syntax.Document) (abridged, bool) { return abridge(d, paths), true })
				s.documents[d.Document] = short.text
			}
			text.WriteString(short.text)
			words = append(words, short.words...)
		}
		s.texts[path] = text.String()
	}
	if len(words) > 0 {
		s.words = strings.NewReplacer(words...)
	}
	return s
}

// abridgedText returns what the run serves of a resource file, or "" for all of it.
func (r *run) abridgedText(path string) string {
	switch {
	case r.shortcuts == nil:
		return ""
	case r.batch != nil && r.batch.texts[path] != "":
		return r.batch.texts[path]
	}
	return r.shortcuts.texts[path]
}

// restore puts the schemas back into an object's JSON.
func (s *shortcuts) restore(object string) string {
	if s == nil || s.words == nil || !strings.Contains(object, wordPrefix()) {
		return object
	}
	return s.words.Replace(object)
}

// An abridged is a CRD's text with words for schemas, and pairs of each word and its schema in JSON.
type abridged struct {
	text  string
	words []string
}

var (
	abridgedCRDs syntax.Cache[string, abridged] // so that the builds of one base share the work
	wordPrefix   = sync.OnceValue(rand.Text)
	wordCount    atomic.Int64
)

// abridge keeps the way to the given paths, and to all that the library may read otherwise than kyaml does.
func abridge(d *syntax.Document, written [][]string) abridged {
	const schemaKey, smallest = "openAPIV3Schema", 8
	kept := map[syntax.Node]bool{}
	keep := func(n syntax.Node) {
		for ; n.Exists() && !kept[n]; n = n.Parent() {
			kept[n] = true
		}
	}
	var last syntax.Node
	for last = range d.Nodes() {
		if !isUnremarkable(last) {
			keep(last)
		}
	}
	keep(last) // A block scalar here may lose its line break.

	var short abridged
	var edits []syntax.Edit
	var visit func(n syntax.Node)
	visit = func(n syntax.Node) {
		if kept[n] || n.Kind() != syntax.Map || n.Size() < smallest {
			for child := range n.Children() {
				visit(child)
			}
		} else if schema, err := layers.Reader.JSON(n); err == nil {
			word := `"` + wordPrefix() + strconv.FormatInt(wordCount.Add(1), 10) + `"`
			short.words = append(short.words, word, string(schema))
			edits = append(edits, syntax.Edit{Span: n.Span(), Text: word + n.Text()[len(strings.TrimRight(n.Text(), " \r\n")):]})
		}
	}
	for version := range d.Root().Get("spec").Get("versions").Items() {
		schema := version.Get("schema").Get(schemaKey)
		for _, path := range written {
			if at := slices.Index(path, schemaKey); at >= 0 {
				holder, _ := layers.Walk(schema, path[at+1:])
				keep(holder)
			}
		}
		visit(schema)
	}
	short.text = syntax.Apply(d.Text(), edits)
	return short
}

// isUnremarkable reports whether a node comes out of the library as it goes in.
func isUnremarkable(n syntax.Node) bool {
	switch {
	case n.HasProperties() || n.Kind() == syntax.Alias:
		return false
	case n.Kind() == syntax.Map:
		keys := layers.Keys(n)
		slices.Sort(keys)
		return len(slices.Compact(keys)) == n.Len()
	case n.IsKey():
		return n.Kind() == syntax.Scalar && !n.IsMergeKey() && layers.Reader.Scalar(n).Type == scalar.String
	case n.IsPlain():
		kind := layers.Reader.Scalar(n).Type
		return kind == scalar.String || kind == scalar.Bool || kind == scalar.Int && len(n.Value()) < 16
	}
	return true
}

// shorten returns some resources of the kustomization in dir, as those of e's.
func (e entries) shorten(dir string, resources []string) (short []string) {
	for _, resource := range resources {
		path, _ := e.files.Resolve(kustomization.Ref{Path: resource}.In(dir))
		way, err := filepath.Rel(e.dir, path)
		switch k := e.settings[path]; {
		case err != nil:
			short = append(short, abridgedMark)
		case k != nil && onlyLists(*k):
			short = append(short, e.shorten(path, entries{e.run, path}.resources(k))...)
		case e.abridgedText(path) != "":
			short = append(short, path+abridgedMark)
		default:
			short = append(short, localFolder(way))
		}
	}
	return short
}

// onlyLists reports whether a kustomization is sound and has nothing but resources.
func onlyLists(k types.Kustomization) bool {
	k.Resources, k.Bases, k.MetaData = nil, nil, nil //nolint:staticcheck // Users still write the deprecated fields.
	if !reflect.DeepEqual(k, types.Kustomization{TypeMeta: k.TypeMeta}) {
		return false
	}
	k.FixKustomization()
	return k.Kind == types.KustomizationKind && len(k.EnforceFields()) == 0
}
