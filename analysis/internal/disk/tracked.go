// Package disk reads and writes files without loss. Its functions that take a
// [store.Reader] record what they read, absent files included, and see an open
// buffer in place of its file. All paths are absolute and clean.
package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/kyaml/kyaml/analysis/internal/store"
	"github.com/kyaml/kyaml/analysis/syntax"
)

// Roots holds the project's folders. A file among them stands for itself.
var Roots store.Var[[]string]

// RootOf returns the innermost root that holds path, or "".
func RootOf(r *store.Reader, path string) string {
	found := ""
	for _, root := range Roots.Get(r) {
		if _, inside := Below(root, path); inside && len(root) > len(found) {
			found = root
		}
	}
	return found
}

// A Type says what is at a path, after following links.
type Type uint8

// The types. Anything else, such as a pipe, counts as absent.
const (
	Absent Type = iota
	File
	Folder
)

var types = store.Query[string, Type]{
	Compute: func(r *store.Reader, path string) Type { return stamps.Get(r, path).typ },
	Equal:   store.Same[Type],
}

// Stat says what is at a path on disk. It does not depend on a file's text.
func Stat(r *store.Reader, path string) Type { return types.Get(r, path) }

// SavedText returns a file's text as it is on disk, whatever a buffer holds.
// The error leaves the path to the caller, and is [fs.ErrNotExist] for an absent file.
func SavedText(r *store.Reader, path string) (string, error) {
	source, err := savedSource(r, path)
	if err != nil {
		return "", err
	}
	return source.Text, nil
}

func savedSource(r *store.Reader, path string) (*Source, error) {
	if stamps.Get(r, path).typ != File {
		if _, err := os.Stat(path); err != nil {
			return nil, errors.Unwrap(err)
		}
		return nil, errors.New("it is not a file")
	}
	return ReadSource(path)
}

// EncodedText is like [Text], and also tells whether a file that is not open is in UTF-16.
func EncodedText(r *store.Reader, path string) (text string, isUTF16 bool, err error) {
	if buffer := BufferAt(r, path); buffer.Tree != nil {
		return buffer.Tree.Text(), false, nil
	}
	source, err := savedSource(r, path)
	if err != nil {
		return "", false, err
	}
	return source.Text, source.encoding.order != nil, nil
}

// Text is [SavedText], or the text of the open buffer.
func Text(r *store.Reader, path string) (string, error) {
	text, _, err := EncodedText(r, path)
	return text, err
}

// Bytes is like [Text] for a file that need not be text: nothing is decoded.
func Bytes(r *store.Reader, path string) (string, error) {
	if buffer := BufferAt(r, path); buffer.Tree != nil {
		return buffer.Tree.Text(), nil
	}
	if seen := stamps.Get(r, path); seen.typ != File {
		return "", fs.ErrNotExist
	} else if seen.size > syntax.MaxFileSize {
		return "", errTooLarge()
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return "", Plainly("cannot be read", err)
	}
	return string(content), nil
}

// Parse returns the tree of [Text], or nil if there is none. It keeps nothing,
// which suits a walk over many files.
func Parse(r *store.Reader, path string, dialect syntax.Dialect) *syntax.File {
	if tree := BufferAt(r, path).Tree; tree != nil && tree.Dialect() == dialect {
		return tree
	}
	if text, err := Text(r, path); err == nil {
		return ParseText(path, text, dialect)
	}
	return nil
}

type treeKey struct {
	path    string
	dialect syntax.Dialect
}

var trees = store.Query[treeKey, *syntax.File]{
	Compute: func(r *store.Reader, key treeKey) *syntax.File { return Parse(r, key.path, key.dialect) },
	Equal: func(a, b *syntax.File) bool {
		return a == b || a != nil && b != nil && a.Len() == b.Len() && a.Text() == b.Text()
	},
}

// Tree is like [Parse], but keeps the tree for as long as the text stays the same.
func Tree(r *store.Reader, path string, dialect syntax.Dialect) *syntax.File {
	return trees.Get(r, treeKey{path, dialect})
}

type listing struct {
	entries []fs.DirEntry
	err     error
}

var listings = store.Query[string, listing]{
	Compute: func(r *store.Reader, dir string) listing {
		stamps.Get(r, dir)
		entries, err := os.ReadDir(dir)
		return listing{entries, err}
	},
	Equal: func(a, b listing) bool {
		return (a.err == nil) == (b.err == nil) &&
			slices.EqualFunc(a.entries, b.entries, func(x, y fs.DirEntry) bool { return x.Name() == y.Name() && x.Type() == y.Type() })
	},
}

// List is [os.ReadDir]. The caller must not change the result.
func List(r *store.Reader, dir string) ([]fs.DirEntry, error) {
	listed := listings.Get(r, dir)
	return listed.entries, listed.err
}

// FS returns the saved files below root, for walks and globs.
func FS(r *store.Reader, root string) fs.ReadDirFS { return trackedFS{r, root} }

type trackedFS struct {
	reads *store.Reader
	root  string
}

func (t trackedFS) Open(name string) (fs.File, error) {
	stamps.Get(t.reads, filepath.Join(t.root, name))
	return os.DirFS(t.root).Open(name)
}

func (t trackedFS) Stat(name string) (fs.FileInfo, error) {
	Stat(t.reads, filepath.Join(t.root, name))
	return fs.Stat(os.DirFS(t.root), name)
}

func (t trackedFS) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := List(t.reads, filepath.Join(t.root, name))
	return slices.Clone(entries), err
}
