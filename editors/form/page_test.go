package form_test

import (
	"os"
	"os/exec"
	"path"
	"regexp"
	"testing"

	"github.com/kyaml/kyaml/.ci/testenv"
)

func TestPageInChromium(t *testing.T) {
	scripts := []*exec.Cmd{testenv.Browser(t, "testdata/page.mjs"), testenv.Browser(t, "testdata/cycle.mjs")}
	cluster := testenv.StartCluster(t)
	kyaml := testenv.Binary(t)
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/templates")); err != nil {
		t.Fatal(err)
	}

	serve := func(flags ...string) string {
		cmd := exec.Command(kyaml, append([]string{"serve", dir}, flags...)...)
		cmd.Env = append(append(os.Environ(), "KYAML_OFFLINE=1"), cluster.Env()...)
		server, address := testenv.Start(t, cmd), regexp.MustCompile(`(http://\S+)\n`)
		server.Await(t, "its address", func() bool { return address.MatchString(server.Output()) })
		return address.FindStringSubmatch(server.Output())[1]
	}
	env := append(cluster.Env(), "TEMPLATES="+dir,
		"PAGE="+serve("--allow-apply"), "PAGE_WITHOUT_APPLY="+serve(), "PAGE_FOR_TEAM="+serve("--allow-apply", "--namespace=team"))
	for _, script := range scripts {
		t.Run(path.Base(script.Args[1]), func(t *testing.T) {
			script.Env = append(script.Env, env...)
			testenv.Start(t, script).Wait(t)
		})
	}
}
