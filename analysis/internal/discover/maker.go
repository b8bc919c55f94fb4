package discover

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kyaml/kyaml/analysis/internal/disk"
	"github.com/kyaml/kyaml/analysis/internal/store"
)

// Maker returns the file which shows that a script or the user makes the absent one at path:
// a sample to copy, a script or a README that names it, or an Ansible role's tasks. It returns "" if there is none.
func Maker(r *store.Reader, path string) string {
	root := disk.RootOf(r, path)
	if root == "" || root == path {
		return ""
	}
	return cmp.Or(sampleOf(r, path), nearMaker(r, root, path), farMaker(r, root, path), ansibleTasks(r, root, path), kubebuilderOf(r, path))
}

// ansibleTasks finds the tasks of the role whose files hold path. They copy those to another place before use.
func ansibleTasks(r *store.Reader, root, path string) string {
	for dir := range disk.Upward(filepath.Dir(path)) {
		if dir == root {
			break
		}
		name, tasks := filepath.Base(dir), disk.Child(filepath.Dir(dir), "tasks")
		if (name == "files" || name == "templates") && disk.Stat(r, tasks) == disk.Folder {
			return tasks
		}
	}
	return ""
}

var sampleMarks = []string{"example", "sample", "template", "tmpl", "tpl", "dist", "in", "j2", "enc", "gpg", "age"}

// sampleOf finds params.env.example, params.example.env or example-params.env for params.env.
func sampleOf(r *store.Reader, path string) string {
	parts := func(name string) []string {
		return strings.FieldsFunc(name, func(c rune) bool { return c == '.' || c == '-' || c == '_' })
	}
	dir, wanted := filepath.Dir(path), parts(filepath.Base(path))
	entries, _ := disk.List(r, dir) // one that cannot be read holds no sample
	for _, entry := range entries {
		own := parts(entry.Name())
		for i, part := range own {
			if slices.Contains(sampleMarks, part) && slices.Equal(slices.Concat(own[:i], own[i+1:]), wanted) {
				return disk.Child(dir, entry.Name())
			}
		}
	}
	return ""
}

func isScript(name string) bool {
	stem, _, _ := strings.Cut(strings.ToLower(name), ".")
	return slices.Contains([]string{".sh", ".bash", ".mk", ".ps1"}, filepath.Ext(name)) || slices.Contains([]string{"makefile", "justfile", "taskfile", "tiltfile"}, stem)
}

// nearMaker looks in the file's folder and the one above, where its name alone is enough.
func nearMaker(r *store.Reader, root, path string) string {
	for _, dir := range []string{filepath.Dir(path), filepath.Dir(filepath.Dir(path))} {
		entries, _ := disk.List(r, dir)
		for _, entry := range entries {
			name, file := entry.Name(), disk.Child(dir, entry.Name())
			isCode := isScript(name) || filepath.Ext(name) == ".go" || filepath.Ext(name) == ".py"
			if isCode && names(r, file, filepath.Base(path)) || strings.HasPrefix(strings.ToLower(name), "readme") && tellsToMake(r, file, filepath.Base(path)) {
				return file
			}
		}
		if dir == root {
			break
		}
	}
	return ""
}

// farMaker looks for a script near the top of the project that names both the file and its folder.
func farMaker(r *store.Reader, root, path string) string {
	for _, script := range scriptsBelow(r, root, 2) {
		if names(r, script, filepath.Base(path)) && names(r, script, filepath.Base(filepath.Dir(path))) {
			return script
		}
	}
	return ""
}

// kubebuilderOf returns the PROJECT file of an operator, for the manifests that controller-gen writes once it has a webhook.
func kubebuilderOf(r *store.Reader, path string) string {
	top, found := strings.CutSuffix(path, filepath.FromSlash("/config/webhook/manifests.yaml"))
	if project := disk.Child(top, "PROJECT"); found && disk.Stat(r, project) == disk.File {
		return project
	}
	return ""
}

func scriptsBelow(r *store.Reader, dir string, depth int) (scripts []string) {
	entries, _ := disk.List(r, dir)
	for _, entry := range entries {
		switch name := entry.Name(); {
		case !entry.IsDir() && isScript(name):
			scripts = append(scripts, disk.Child(dir, name))
		case entry.IsDir() && depth > 0 && name[0] != '.' && name != "vendor" && name != "node_modules":
			scripts = append(scripts, scriptsBelow(r, disk.Child(dir, name), depth-1)...)
		}
	}
	return scripts
}

// patchCommands holds, by script, the lines that run `kustomize edit add patch` or `kubectl patch`.
var patchCommands = store.Query[string, [][2]string]{Equal: slices.Equal[[][2]string], Compute: func(r *store.Reader, root string) (found [][2]string) {
	for _, script := range scriptsBelow(r, root, 1) {
		text, _ := disk.SavedText(r, script)
		for line := range strings.Lines(text) {
			if strings.Contains(line, " patch ") {
				found = append(found, [2]string{script, line})
			}
		}
	}
	return found
}}

// Patcher returns a script near the top of the project that uses a file as a patch, or "".
func Patcher(r *store.Reader, path string) string {
	for _, command := range patchCommands.Get(r, cmp.Or(disk.RootOf(r, filepath.Dir(path)), filepath.Dir(path))) {
		if hasName(command[1], filepath.Base(path)) {
			return command[0]
		}
	}
	return ""
}

func names(r *store.Reader, file, name string) bool {
	text, _ := disk.SavedText(r, file) // one that cannot be read names nothing
	return hasName(text, name)
}

// tellsToMake passes over a README that merely lists the file.
func tellsToMake(r *store.Reader, file, name string) bool {
	text, _ := disk.SavedText(r, file)
	for line := range strings.Lines(text) {
		if hasName(line, name) && slices.ContainsFunc([]string{"> ", "cp ", "touch ", "tee ", "-out ", "curl ", "wget ", "reate ", "enerate", "opy ", "ownload"}, func(verb string) bool {
			return strings.Contains(line, verb)
		}) {
			return true
		}
	}
	return false
}

func hasName(text, name string) bool {
	for word := range strings.FieldsFuncSeq(text, func(c rune) bool { return strings.ContainsRune(" \t\r\n/\\\"'`=<>(){},;:*", c) }) {
		if strings.TrimSuffix(word, ".") == name {
			return true
		}
	}
	return false
}
