//go:build linux

package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/kyaml/kyaml/.ci/testenv"
)

// buildJobs have a folder of the outside test data as their input.
func buildJobs() []job {
	kubectl, helm := tool{name: "`kubectl kustomize`", path: installed("kubectl")}, tool{name: "`helm lint`", path: installed("helm")}
	return []job{
		{"`check` of public overlays", "ms", kubectl, filepath.Join(testenv.DataDir(), "overlays"), builds("kustomize", "kustomization.yaml")},
		{"`check` of public charts", "ms", helm, filepath.Join(testenv.DataDir(), "corpus", "charts"), builds("lint", "Chart.yaml")},
	}
}

// builds times one check of a folder, or one command of the peer's on each folder below it that has a file.
func builds(theirs, file string) func(tool, string) (float64, error) {
	return func(t tool, root string) (float64, error) {
		verb := "check"
		folders, err := foldersWith(root, file)
		if err != nil {
			return 0, fmt.Errorf("%w (go run ./.ci/getdata)", err)
		}
		if t.name == "kyaml" {
			folders = []string{root}
		} else {
			verb = theirs
		}
		return inFolder(t, "", func(dir string) (float64, error) {
			return median(sample(runs, func() (total float64, _ error) {
				for _, folder := range folders {
					cmd := t.command(dir, verb, folder)
					cmd.Env = append(cmd.Env, "KUBECONFIG="+os.DevNull)
					// Status 1 stands for findings, or for a base that builds only as part of an overlay.
					if err, failed := errors.AsType[*exec.ExitError](cmd.Run()); cmd.ProcessState == nil || failed && err.ExitCode() != 1 {
						return 0, fmt.Errorf("%s %s failed", verb, folder)
					}
					total += milliseconds(cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime())
				}
				return total, nil
			}))
		})
	}
}

// foldersWith leaves out subcharts, which their parent's command covers.
func foldersWith(root, file string) (folders []string, err error) {
	err = fs.WalkDir(os.DirFS(root), ".", func(path string, _ fs.DirEntry, err error) error {
		if filepath.Base(path) == file && !strings.Contains(path, "/charts/") {
			folders = append(folders, filepath.Join(root, filepath.Dir(path)))
		}
		return err
	})
	return folders, err
}
