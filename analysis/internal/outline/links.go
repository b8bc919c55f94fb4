package outline

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/feature"
	"github.com/kyaml/kyaml/analysis/internal/markdown"
	"github.com/kyaml/kyaml/analysis/syntax"
	"github.com/kyaml/kyaml/analysis/workspace"
)

// A Link is a span that leads to a web page or a file. One of URL and Path is set.
type Link struct {
	Span syntax.Span
	URL  string
	Path string
}

// documentLinks holds the URLs of each document, and what may be paths. Its key
// is the file's path, which a modeline's schema is relative to.
var documentLinks syntax.Cache[string, []Link]

// Links returns the file's first links, at most limit: URLs anywhere, and the
// relative paths of files that exist. If ctx ends it returns none.
func Links(ctx context.Context, file *workspace.File, limit int) []Link {
	documents, _ := documentLinks.Collect(ctx, file.File, file.Path, func(doc *syntax.Document) ([]Link, bool) {
		found := findLinks(file, doc)
		return found, len(found) > 0
	})
	var links []Link
	for doc, candidates := range documents {
		for _, link := range candidates {
			// A path that leads nowhere counts too, which bounds the calls to stat.
			if limit--; limit < 0 {
				return links
			}
			if link.Path != "" {
				link.Path = existingFile(file, link.Path)
			}
			if link.URL != "" || link.Path != "" {
				link.Span = link.Span.Shift(doc.Offset)
				links = append(links, link)
			}
		}
	}
	return links
}

func findLinks(file *workspace.File, doc *syntax.Document) []Link {
	links := append(findURLs(doc.Text()), findPaths(doc)...)
	if target, span, found := file.SchemaLink(doc); found && !slices.ContainsFunc(links, func(l Link) bool { return l.Span.Touches(span) }) {
		path, _, _ := strings.Cut(target, "#")
		links = append(links, Link{Span: span, Path: path})
	}
	slices.SortFunc(links, func(a, b Link) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	return links
}

func findURLs(text string) []Link {
	var links []Link
	for at := 0; ; {
		found := strings.Index(text[at:], "http")
		if found < 0 {
			return links
		}
		at += found
		length := markdown.URLLength(text[at:])
		url := text[at : at+length]
		// What a template or a shell completes is not an address yet.
		if length > 0 && !strings.ContainsAny(url, "${") {
			links = append(links, Link{Span: syntax.Span{Start: at, End: at + length}, URL: url})
		}
		at += max(length, len("http"))
	}
}

func findPaths(doc *syntax.Document) []Link {
	var links []Link
	for n := range doc.Nodes() {
		if n.Kind() != syntax.Scalar || n.Span().Len() > maxPath {
			continue
		}
		if path := pathIn(n); path != "" {
			links = append(links, Link{Span: feature.UnquotedSpan(n), Path: path})
		}
	}
	return links
}

const maxPath = 260

// pathIn returns the relative path that a scalar seems to hold, or "".
func pathIn(n syntax.Node) string {
	path, _, _ := strings.Cut(n.Value(), "#")
	if path == "" || path[0] == '/' || path[0] == '\\' || strings.ContainsAny(path, ":*$\n") {
		return ""
	}
	switch filepath.Ext(path) {
	case ".yaml", ".yml", ".kyaml", ".json", ".env", ".properties", ".toml", ".conf", ".sh":
		return path
	}
	if strings.HasPrefix(path, "./") || strings.HasPrefix(path, "../") {
		return path
	}
	// Only a Kustomization names folders without a leading dot.
	if n.Indicator() < 0 || n.Document().Text()[n.Indicator()] == '-' {
		if list := n.Parent(); list.Kind() == syntax.Seq && list.Parent() == n.Document().Root() {
			if key := list.Key().Value(); key == "resources" || key == "components" || key == "bases" {
				return path
			}
		}
	}
	return ""
}

// existingFile returns the file that a path in a file leads to, or "". A folder
// stands for the file that describes it.
func existingFile(from *workspace.File, path string) string {
	if !filepath.IsAbs(from.Path) {
		return ""
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(from.Path), path)
	}
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	if info.Mode().IsRegular() {
		return path
	}
	for _, name := range [...]string{"kustomization.yaml", "kustomization.yml", "Kustomization", "Chart.yaml", "Dockerfile"} {
		if info, err := os.Stat(filepath.Join(path, name)); err == nil && info.Mode().IsRegular() {
			return filepath.Join(path, name)
		}
	}
	return ""
}
