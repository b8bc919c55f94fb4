package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// thirdPartyNotices gathers the licences of Go and of each module that is linked
// for the platform, with those of any code that a module carries in a subfolder.
func thirdPartyNotices(root string, p platform) (string, error) {
	goRoot, err := output(root, nil, "go", "env", "GOROOT")
	if err != nil {
		return "", err
	}
	const format = `{{if and .Module (not .Module.Main)}}{{.Module.Path}} {{.Module.Version}}{{"\t"}}{{.Module.Dir}}{{"\t"}}{{.Dir}}{{end}}`
	packages, err := output(root, p.env(), "go", "list", "-deps", "-f", format, command)
	if err != nil {
		return "", err
	}
	folders := map[string][]string{}
	var modules []string
	for line := range strings.SplitSeq(packages, "\n") {
		parts := strings.Split(line, "\t")
		if len(parts) != 3 {
			continue
		}
		module, top, dir := parts[0], parts[1], parts[2]
		modules = append(modules, module)
		for ; len(dir) >= len(top); dir = filepath.Dir(dir) {
			folders[module] = append(folders[module], dir)
		}
	}

	var text strings.Builder
	text.WriteString("kyaml is built with the software below, each part under its own licence.\n")
	// Some distributions of Go keep the licence one folder up.
	if appendNotices(&text, "Go", []string{goRoot}) != nil {
		if err := appendNotices(&text, "Go", []string{filepath.Dir(goRoot)}); err != nil {
			return "", err
		}
	}
	slices.Sort(modules)
	for _, module := range slices.Compact(modules) {
		slices.Sort(folders[module])
		if err := appendNotices(&text, module, slices.Compact(folders[module])); err != nil {
			return "", err
		}
	}
	return text.String(), nil
}

func appendNotices(text *strings.Builder, owner string, folders []string) error {
	before := text.Len()
	for _, dir := range folders {
		entries, err := os.ReadDir(dir)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			if entry.IsDir() || !isNotice(entry.Name()) {
				continue
			}
			path := filepath.Join(dir, entry.Name())
			notice, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			name, _ := filepath.Rel(folders[0], path)
			rule := strings.Repeat("=", 80)
			fmt.Fprintf(text, "\n%s\n%s: %s\n%s\n\n%s\n", rule, owner, filepath.ToSlash(name), rule, strings.TrimRight(string(notice), "\n"))
		}
	}
	if text.Len() == before {
		return fmt.Errorf("%s has no licence file in %s", owner, folders[0])
	}
	return nil
}

func isNotice(name string) bool {
	name = strings.ToUpper(name)
	return !strings.HasSuffix(name, ".GO") && slices.ContainsFunc([]string{"LICENSE", "LICENCE", "COPYING", "NOTICE", "PATENTS"},
		func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}
