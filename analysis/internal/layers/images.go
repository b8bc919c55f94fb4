package layers

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/syntax"
)

// An Image is one item of images.
type Image struct{ Name, NewName, NewTag, Digest string }

// ImageOf reads an item of images, or Argo CD's name=newName:tag.
func ImageOf(entry Node) Image {
	if entry.Kind() != syntax.Scalar {
		return Image{entry.Field("name").Value(), entry.Field("newName").Value(), entry.Field("newTag").Value(), entry.Field("digest").Value()}
	}
	old, next, renames := strings.Cut(entry.Value(), "=")
	if !renames {
		next = old
	}
	image := Image{Name: ImageName(old), NewName: ImageName(next)}
	tag, digest, _ := strings.Cut(strings.TrimPrefix(next, image.NewName), "@")
	image.NewTag, image.Digest = strings.TrimPrefix(tag, ":"), digest
	return image
}

// ImageName returns an image without its tag and digest.
func ImageName(image string) string {
	image, _, _ = strings.Cut(image, "@")
	if colon := strings.LastIndex(image, ":"); colon > strings.LastIndex(image, "/") {
		return image[:colon]
	}
	return image
}

func (s *scope) addImageKeys(fieldSpecs []Node) {
	for _, spec := range fieldSpecs {
		path := spec.Field("path").Value()
		s.imageKeys = append(s.imageKeys, strings.TrimSuffix(path[strings.LastIndex(path, "/")+1:], "[]"))
	}
}

// Images returns every image that the objects have, or had in an inner layer.
func (p *Plan) Images(objects []*Object) []string {
	var images []string
	for _, o := range objects {
		if o.ID().Kind == "CustomResourceDefinition" {
			continue
		}
		for _, w := range o.writes {
			if w.image != "" {
				images = append(images, w.image)
			}
			for n := range w.value.Subtree() {
				key := n.Key().Value()
				if key == "value" && n.Parent() == w.value.Node {
					pointer := w.value.Get("path").Value()
					key = pointer[strings.LastIndex(pointer, "/")+1:]
				}
				if image := n.Resolve().Value(); image != "" && slices.Contains(p.imageKeys, key) {
					images = append(images, image)
				}
			}
		}
	}
	return images
}

func (s *scope) imageEntry(step *Step) {
	entry := step.Node
	// Flux and Argo CD put their item in the place of the kustomization's.
	step.Skipped = entry.Path() == s.layer.Root.Path() && slices.ContainsFunc(s.layer.Delivery.Field("images").List(), func(added Node) bool {
		return ImageOf(added).Name == ImageOf(entry).Name
	})
	if !step.Skipped {
		s.setImage(step, entry)
	}
}

func (s *scope) setImage(step *Step, entry Node) {
	image, name := ImageOf(entry), entry.Field("name").Or(entry)
	pattern, err := regexp.Compile("^" + image.Name + "(:[^/@]*)?(@.*)?$")
	if err != nil || hasPlaceholder(name.Value()) {
		return
	}
	var names []string
	unsure := false
	for _, o := range s.objects {
		images := s.Images([]*Object{o})
		for _, own := range images {
			names = append(names, ImageName(own))
		}
		if unsure = unsure || o.anyImage; !slices.ContainsFunc(images, pattern.MatchString) {
			continue
		}
		step.Objects = append(step.Objects, o)
		result := cmp.Or(image.NewName, ImageName(images[slices.IndexFunc(images, pattern.MatchString)]))
		o.set(func(p path) Node {
			if len(p) > 0 && slices.Contains(s.imageKeys, p[len(p)-1].key) && ImageName(p.node().Value()) == result {
				return entry.Field("newTag").Or(entry.Field("newName")).Or(entry.Field("digest")).Or(entry)
			}
			return Node{}
		})
		if last := &o.writes[len(o.writes)-1]; image.NewTag != "" {
			last.image = result + ":" + image.NewTag
		} else {
			last.image = result
		}
	}
	s.expectMatch(entry, len(step.Objects) > 0 || unsure, func() *Fault { return noSuchImage(entry, names) })
}

func noSuchImage(entry Node, names []string) *Fault {
	image, name := ImageOf(entry), entry.Field("name").Or(entry)
	fault := NewFault(UnmatchedEntry, name, "Kustomize skips this entry, as no image in the build is named "+Code(image.Name))
	// The same image from another registry is nearer than a misspelling.
	lastPart := func(name string) string { return name[strings.LastIndex(name, "/")+1:] }
	if i := slices.IndexFunc(names, func(own string) bool { return lastPart(own) == lastPart(ImageName(image.Name)) }); i >= 0 {
		fault.offer(names[i])
	} else {
		fault.suggestName(image.Name, names)
	}
	if entry.Kind() == syntax.Scalar {
		fault.Near = ""
	}
	return fault
}
