//go:build linux

package main

import (
	"os/exec"
	"path/filepath"
)

// A tool is kyaml or a peer. Its path is empty if it is not installed.
type tool struct {
	name, path string
	server     []string          // the arguments that start its language server
	files      map[string]string // what it needs in the working folder
}

// A job gives one figure for a tool: CPU time, or memory.
type job struct {
	name, unit string
	peer       tool
	input      string
	measure    func(t tool, input string) (float64, error)
}

func installed(command string) string {
	path, _ := exec.LookPath(command)
	return path
}

// nativeBiome looks past npm's launcher, whose start would count against Biome.
func nativeBiome() string {
	path := installed("biome")
	if launcher, err := filepath.EvalSymlinks(path); path != "" && err == nil {
		if native, _ := filepath.Glob(filepath.Join(launcher, "..", "..", "..", "cli-linux-*", "biome")); len(native) > 0 {
			return native[0]
		}
	}
	return path
}

const biomeSettings = `{
  "yaml": {"linter": {"enabled": true}, "formatter": {"enabled": true}},
  "linter": {"rules": {"nursery": {"noDuplicateMapKeys": "error"}}},
  "formatter": {"indentStyle": "space"},
  "files": {"maxSize": 67108864}
}`

// kubeconform needs a schema, and would otherwise fetch one. This asks the least of it.
const leastSchema = `{"type": "object", "required": ["apiVersion", "kind", "metadata"]}`

func jobs() []job {
	biome := tool{"Biome", nativeBiome(), []string{"lsp-proxy"}, map[string]string{"biome.json": biomeSettings}}
	oxfmt := tool{"oxfmt", installed("oxfmt"), []string{"--lsp"}, nil}
	yls := tool{"yaml-language-server", installed("yaml-language-server"), []string{"--stdio"}, map[string]string{schemaName: containerSchema}}
	yamlfmt := tool{"Kubernetes' yamlfmt", installed("yamlfmt"), nil, nil}
	kubeconform := tool{"kubeconform", installed("kubeconform"), nil, map[string]string{schemaName: leastSchema}}
	small, medium, large := manifests(kilobyte), manifests(megabyte), manifests(10*megabyte)
	return []job{
		{"Keystroke to findings, 1 MB of manifests", "ms", biome, medium, keystroke},
		{"Keystroke to findings, 1 MB of KYAML", "ms", biome, asKYAML(medium), keystroke},
		{"Keystroke to findings, one CRD of 1 MB", "ms", biome, definition(megabyte), keystroke},
		{"Keystroke to findings, 10 MB of manifests", "ms", biome, large, keystroke},
		{"Keystroke, then completion, 1 MB", "ms", yls, medium, afterKeystroke("textDocument/completion")},
		{"Keystroke, then hover, 1 MB", "ms", yls, medium, afterKeystroke("textDocument/hover")},
		{"Start to first findings", "ms", biome, small, start},
		{"Open 1 MB", "ms", biome, medium, open},
		{"Memory with 10 MB open", "MB", biome, large, memory},
		{"Format on save, 1 MB", "ms", oxfmt, medium, afterKeystroke("textDocument/formatting")},
		{"`fmt`, 1 KB", "ms", biome, small, command("fmt", "format --write")},
		{"`fmt`, 1 MB", "ms", biome, medium, command("fmt", "format --write")},
		{"`fmt`, 10 MB", "ms", oxfmt, large, command("fmt", "")},
		{"To KYAML, 1 MB", "ms", yamlfmt, medium, command("fmt --style kyaml", "-o kyaml")},
		{"`check`, 10 MB", "ms", biome, large, command("check", "lint")},
		{"`check`, 10 MB", "ms", kubeconform, large, command("check", "-schema-location ./"+schemaName)},
	}
}

func growthJobs() []job {
	return []job{
		{name: "Keystroke to findings", unit: "ms", measure: keystroke},
		{name: "Open", unit: "ms", measure: open},
		{name: "Memory", unit: "MB", measure: memory},
		{name: "`fmt`", unit: "ms", measure: command("fmt", "")},
		{name: "`check`", unit: "ms", measure: command("check", "")},
	}
}
