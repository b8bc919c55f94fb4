// Package review compares two states of a project: what their files mean, and
// which findings are new.
package review

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A Revision is a commit's files in a temporary folder. Making one leaves the
// work tree and git's index alone.
type Revision struct {
	// Top is the top of the work tree, and Dir stands for it.
	Top, Dir string

	scratch string
	names   []string // from Dir, with forward slashes
}

// CheckOut copies what kyaml may read of a revision, in the repository that holds path.
func CheckOut(ctx context.Context, name, path string) (*Revision, error) {
	dir, _ := filepath.Abs(path)
	for info, err := os.Stat(dir); err != nil || !info.IsDir(); info, err = os.Stat(dir) {
		if dir == filepath.Dir(dir) {
			return nil, err
		}
		dir = filepath.Dir(dir)
	}
	// The way up keeps the spelling of the user's path, which may hold links.
	up, err := git{ctx, dir, nil}.run("", "rev-parse", "--show-cdup")
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("--since needs git, which is not on PATH")
	} else if err != nil {
		return nil, fmt.Errorf("--since needs a git repository, and %s is in none; run it in a clone (%w)", dir, err)
	}
	r := &Revision{Top: filepath.Join(dir, strings.TrimSpace(up))}
	g := git{ctx, r.Top, nil}
	tree, err := g.run("", "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{tree}")
	if err != nil {
		return nil, g.missing(name)
	}
	if r.scratch, err = os.MkdirTemp("", "kyaml-revision-"); err != nil {
		return nil, err
	}
	// Some findings name the project's folder.
	r.Dir = filepath.Join(r.scratch, "tree", filepath.Base(r.Top))
	if err := r.fill(g, strings.TrimSpace(tree)); err != nil {
		r.Close()
		return nil, fmt.Errorf("the revision %s cannot be read: %w", name, err)
	}
	return r, nil
}

// Close removes the folder.
func (r *Revision) Close() { _ = os.RemoveAll(r.scratch) }

// Path returns where a path of the work tree is in the revision.
func (r *Revision) Path(path string) (string, bool) {
	path, _ = filepath.Abs(path)
	name, err := filepath.Rel(r.Top, path)
	return filepath.Join(r.Dir, name), err == nil && filepath.IsLocal(name)
}

// Changed lists the revision's YAML files that the work tree lacks, or has with another text.
func (r *Revision) Changed() (paths []string) {
	for _, name := range r.names {
		if extension := strings.ToLower(path.Ext(name)); extension != ".yaml" && extension != ".yml" && extension != ".kyaml" {
			continue
		}
		old, _ := os.ReadFile(filepath.Join(r.Dir, name))
		if now, err := os.ReadFile(filepath.Join(r.Top, name)); err != nil || !bytes.Equal(old, now) {
			paths = append(paths, filepath.Join(r.Dir, name))
		}
	}
	return paths
}

// fill goes through an index of its own, so that line ends and filters are as in a checkout.
func (r *Revision) fill(g git, tree string) error {
	// An empty .git marks the project's top.
	if err := os.MkdirAll(filepath.Join(r.Dir, ".git"), 0o700); err != nil {
		return err
	}
	ignored, _ := g.run("", "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	g.env = []string{"GIT_INDEX_FILE=" + filepath.Join(r.scratch, "index"), "GIT_LFS_SKIP_SMUDGE=1"}
	if _, err := g.run("", "read-tree", "--no-sparse-checkout", "--no-recurse-submodules", tree); err != nil {
		return err
	}
	listing, err := g.run("", "ls-files", "-z", "--stage")
	if err != nil {
		return err
	}
	var submodules []string
	for entry := range strings.SplitSeq(listing, "\x00") {
		if _, name, found := strings.Cut(entry, "\t"); strings.HasPrefix(entry, "160000 ") {
			submodules = append(submodules, name)
		} else if found {
			r.names = append(r.names, name)
		}
	}
	r.names = readable(r.names)
	if _, err := g.run(strings.Join(r.names, "\x00"), "checkout-index", "-z", "--stdin", "--prefix="+filepath.ToSlash(r.Dir)+"/"); err != nil {
		return err
	}
	// What no commit holds is taken to have been as it is now, lest its findings all seem new.
	for _, name := range slices.Concat(submodules, slices.DeleteFunc(strings.Split(ignored, "\x00"), func(name string) bool { return !isFetched(name) })) {
		link := filepath.Join(r.Dir, name)
		if _, err := os.Stat(filepath.Dir(link)); err == nil {
			_ = os.Symlink(filepath.Join(r.Top, name), link)
		}
	}
	return nil
}

// isFetched reports whether an ignored name holds saved schemas, subcharts or variables.
func isFetched(name string) bool {
	return slices.Contains([]string{".kyaml", "charts", ".env"}, path.Base(name)) || strings.HasSuffix(name, ".tgz") || strings.Contains(name, ".kyaml/")
}

// programFiles end so. They are most of a large repository, and kyaml reads them only in a kustomization or a chart.
var programFiles = strings.Fields(".c .cc .cpp .cs .css .gif .go .h .html .java .jpg .js .jsx .kt .md .pdf .php .png .py .rb .rs .svg .swift .ts .tsx")

// readable keeps the files that kyaml may read.
func readable(names []string) []string {
	builds := map[string]bool{}
	for _, name := range names {
		if base := path.Base(name); base == "Chart.yaml" || strings.HasPrefix(strings.ToLower(base), "kustomization") {
			builds[path.Dir(name)] = true
		}
	}
	return slices.DeleteFunc(names, func(name string) bool {
		// All of a commit's files are tracked, so none is ignored.
		if path.Base(name) == ".gitignore" {
			return true
		}
		wanted := !slices.Contains(programFiles, path.Ext(name))
		for dir := name; !wanted && dir != "."; wanted = builds[dir] {
			dir = path.Dir(dir)
		}
		return !wanted
	})
}
