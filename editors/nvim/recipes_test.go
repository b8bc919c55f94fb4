package nvim

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/kyaml/kyaml/.ci/testenv"
)

// recipe returns the first Lua block of docs/editors.md that holds a text.
func recipe(t *testing.T, holding string) string {
	t.Helper()
	page, err := os.ReadFile(filepath.Join(testenv.Root(t), "docs", "editors.md"))
	if err != nil {
		t.Fatal(err)
	}
	for _, block := range regexp.MustCompile("(?s)```lua\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		if strings.Contains(block[1], holding) {
			return block[1]
		}
	}
	t.Fatalf("no recipe holds %q", holding)
	return ""
}

// useRecipe runs a script as a user whose init.lua is config, with this repository in ~/src/kyaml.
func useRecipe(t *testing.T, kyaml, config, script string) (project string) {
	t.Helper()
	home, project := t.TempDir(), t.TempDir()
	file := filepath.Join(home, "init.lua")
	for _, err := range []error{
		os.Mkdir(filepath.Join(project, ".git"), 0o777),
		os.Mkdir(filepath.Join(home, "src"), 0o777),
		os.Symlink(testenv.Root(t), filepath.Join(home, "src", "kyaml")),
		os.WriteFile(file, []byte(config), 0o666),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	run(t, project, script, []string{onPath(kyaml), "HOME=" + home, "KYAML_INIT=" + file}, "-u", file)
	return project
}

func TestTypingKeyByKey(t *testing.T) {
	testenv.Program(t, "nvim")
	cluster, kyaml, plain := testenv.StartCluster(t), testenv.Binary(t), recipe(t, "runtimepath")
	for name, config := range map[string]string{"no settings": plain, "with the menu": plain + recipe(t, "completeopt")} {
		t.Run(name, func(t *testing.T) { testenv.CheckTyped(t, cluster, kyaml, useRecipe(t, kyaml, config, "typing")) })
	}
}

func TestRecipes(t *testing.T) {
	testenv.Program(t, "nvim")
	kyaml, plain, settings := testenv.Binary(t), recipe(t, "runtimepath"), recipe(t, "inlayHints")
	addPlugin, _, _ := strings.Cut(plain, "\n")
	for _, c := range []struct{ name, plugin, config, script string }{
		{"runtimepath", "", plain, "attaching"},
		{"settings", "", plain + settings, "styled"},
		{"lazy", "lazy.nvim", "require('lazy').setup({" + recipe(t, "lazy =") + "})\nassert(require('lazy.core.config').plugins.kyaml)", "attaching"},
		{"lspconfig", "nvim-lspconfig", addPlugin + "\nvim.lsp.enable('yamlls')\n" + recipe(t, "yamlls"), "attaching"},
		{"lspconfig's setup", "nvim-lspconfig", addPlugin + "\n" + recipe(t, "kyaml.setup"), "attaching"},
		{"conform", "conform.nvim", plain + settings + recipe(t, "lsp_format"), "styled"},
		{"conform alone", "conform.nvim", addPlugin + "\n" + recipe(t, "{ 'kyaml' }"), "serverless"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if c.plugin != "" {
				// No package registry has these, so CI does not either.
				folder := os.Getenv("KYAML_NVIM_PLUGINS")
				if folder == "" {
					t.Skipf("set KYAML_NVIM_PLUGINS to a folder with a clone of %s", c.plugin)
				}
				c.config = "vim.opt.runtimepath:prepend([[" + filepath.Join(folder, c.plugin) + "]])\n" + c.config
			}
			useRecipe(t, kyaml, c.config, c.script)
		})
	}
}
