// Getdata downloads the public data of sources.txt to where the tests look for it.
// It needs git, whose url.<base>.insteadOf setting points it at local copies.
//
//	go run ./.ci/getdata
package main

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/kyaml/kyaml/.ci/testenv"
)

//go:embed sources.txt
var sources string

func main() {
	log.SetFlags(0)
	if err := get(sources, testenv.DataDir()); err != nil {
		log.Fatal("getdata: ", err)
	}
	log.Print("The test data is in ", testenv.DataDir())
}

// get fills dir all at once, so that no test runs on a part of the data.
func get(sources, dir string) error {
	const stamp = ".getdata" // marks a folder that this program may replace
	old, err := os.ReadFile(filepath.Join(dir, stamp))
	if string(old) == sources {
		return nil
	}
	if held, _ := os.ReadDir(dir); len(held) > 0 && err != nil {
		return fmt.Errorf("%s holds other files; set KYAML_TEST_DATA to a new folder", dir)
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	work, err := os.MkdirTemp(filepath.Dir(dir), "getdata-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	data := filepath.Join(work, "data")
	for line := range strings.Lines(sources) {
		if f := strings.Fields(line); len(f) > 0 && f[0] != "#" {
			log.Print(f[0])
			if err := getOne(filepath.Join(data, f[0]), filepath.Join(work, f[2]), f[1], f[2], f[3]); err != nil {
				return fmt.Errorf("%s: %w", f[1], err)
			}
		}
	}
	if err := errors.Join(write(filepath.Join(data, stamp), []byte(sources)), os.RemoveAll(dir)); err != nil {
		return err
	}
	return os.Rename(data, dir)
}

// getOne downloads only the files below from, and of a whole repository only the data.
func getOne(to, clone, repository, commit, from string) error {
	tree, isSuite := clone+".tree", repository == "yaml/yaml-test-suite"
	wanted := "/" + from
	if isSuite {
		wanted = "*"
	} else if from == "." {
		wanted = "*.yaml\n*.yml\n*.json"
	}
	commands := []string{
		"init --quiet",
		"fetch --quiet --depth=1 --filter=blob:none https://github.com/" + repository + " " + commit,
		"read-tree --empty",
		"-c core.sparseCheckout=true -c core.symlinks=false read-tree -mu " + commit,
	}
	if _, err := os.Stat(clone); err == nil {
		commands = commands[2:]
	}
	err := errors.Join(os.RemoveAll(tree), os.Mkdir(tree, 0o755),
		write(filepath.Join(clone, "info", "sparse-checkout"), []byte(wanted)),
		write(filepath.Join(clone, "info", "attributes"), []byte("* -text -filter -ident"))) // every byte as committed
	for _, command := range commands {
		git := exec.Command("git", append([]string{"--git-dir", clone, "--work-tree", tree}, strings.Fields(command)...)...)
		if git.Stderr = os.Stderr; err == nil && git.Run() != nil {
			err = fmt.Errorf("git %s failed", command)
		}
	}
	switch {
	case err != nil:
		return err
	case isSuite:
		return writeSuite(to+".jsonl", os.DirFS(tree))
	}
	return errors.Join(os.MkdirAll(filepath.Dir(to), 0o755), os.Rename(filepath.Join(tree, from), to))
}

// writeSuite turns the YAML test suite's folders into one line of JSON for each case.
func writeSuite(to string, files fs.FS) error {
	var lines []byte
	err := fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, err error) error {
		if id, found := strings.CutSuffix(name, "/in.yaml"); found {
			read := func(name string) string {
				text, _ := fs.ReadFile(files, id+"/"+name)
				return string(text)
			}
			_, unmarked := fs.Stat(files, id+"/error")
			line, _ := json.Marshal(map[string]any{
				"id": id, "name": strings.TrimSpace(read("===")), "yaml": read("in.yaml"), "events": read("test.event"), "error": unmarked == nil,
			})
			lines = append(append(lines, line...), '\n')
		}
		return err
	})
	return errors.Join(err, write(to, lines))
}

func write(path string, data []byte) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, data, 0o644))
}
