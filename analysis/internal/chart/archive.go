package chart

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

// ErrTooLarge says that a file or an archive is past a limit. A [Source] may return it in place of reading a file.
var ErrTooLarge = fmt.Errorf("it holds a file of more than %d MiB, or more than %d MiB in all, the limits", MaxFileSize>>20, maxChartSize>>20)

func kindOf(err error) FaultKind {
	if errors.Is(err, ErrTooLarge) {
		return PastLimit
	}
	return Invalid
}

// unpack reads a packaged chart into memory.
func (l *loader) unpack(archive string) (tree, error) {
	unzipped, err := gzip.NewReader(strings.NewReader(archive))
	if err != nil {
		return tree{}, err
	}
	// Headers and skipped entries count too, so the limit is on the stream.
	limited := &io.LimitedReader{R: unzipped, N: int64(maxChartSize - l.size + 1)}
	defer func() { l.size = maxChartSize + 1 - int(limited.N) }()
	texts := map[string]string{}
	for entries := tar.NewReader(limited); ; l.files++ {
		header, err := entries.Next()
		switch {
		case limited.N == 0 || l.files > maxFiles || err == nil && header.Size > MaxFileSize:
			return tree{}, ErrTooLarge
		case errors.Is(err, io.EOF):
			return tree{names: slices.Sorted(maps.Keys(texts)), read: func(name string) (string, error) { return texts[name], nil }}, nil
		case err != nil:
			return tree{}, err
		}
		_, name, _ := strings.Cut(strings.ReplaceAll(header.Name, `\`, "/"), "/")
		if name = path.Clean(name); header.Typeflag != tar.TypeReg {
			continue
		}
		if !fs.ValidPath(name) {
			return tree{}, fmt.Errorf("`%s` lies outside the chart", header.Name)
		}
		var text strings.Builder
		text.Grow(int(header.Size))
		if _, err := io.Copy(&text, entries); err != nil && limited.N > 0 {
			return tree{}, err
		}
		texts[name] = text.String()
	}
}
