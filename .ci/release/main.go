// Release builds kyaml's archives, VS Code extensions and checksums.
//
//	go run ./.ci/release [-version v1.2.3] [-platforms linux/amd64,...] [-vsix=false] [-out dist]
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	allPlatforms = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64"
	command      = "./cmd/kyaml"
	noticesName  = "THIRD-PARTY-NOTICES.txt"
)

type platform struct{ os, arch string }

func (p platform) env() []string {
	return []string{"CGO_ENABLED=0", "GOOS=" + p.os, "GOARCH=" + p.arch}
}

// vscodeTarget returns the platform's name in VS Code.
func (p platform) vscodeTarget() string {
	return strings.NewReplacer("windows", "win32", "amd64", "x64").Replace(p.os + "-" + p.arch)
}

type release struct {
	root, out, scratch string
	version            string // without the v
	stamp              time.Time
	vsix               bool
	made               []string
}

func main() {
	version := flag.String("version", "", "the version, as v1.2.3 (default: the commit's tag, or else 0.0.0 with the commit)")
	platforms := flag.String("platforms", allPlatforms, "the platforms to build for")
	out := flag.String("out", "dist", "the folder for the results")
	vsix := flag.Bool("vsix", true, "also package the VS Code extension, which needs Node.js and npm")
	flag.Parse()
	if err := run(*version, *platforms, *out, *vsix); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func run(version, platformList, out string, vsix bool) error {
	platforms, err := parsePlatforms(platformList)
	if err != nil {
		return err
	}
	r := release{vsix: vsix}
	if r.root, err = output("", nil, "go", "list", "-m", "-f", "{{.Dir}}"); err != nil {
		return err
	}
	if err := r.identify(version); err != nil {
		return err
	}
	if r.out, err = filepath.Abs(out); err != nil {
		return err
	}
	if err := os.MkdirAll(r.out, 0o755); err != nil {
		return err
	}
	if r.scratch, err = os.MkdirTemp("", "kyaml-release"); err != nil {
		return err
	}
	defer os.RemoveAll(r.scratch)

	if vsix {
		if _, err := output(filepath.Join(r.root, "editors"), nil, "npm", "ci"); err != nil {
			return fmt.Errorf("%w\nUse -vsix=false to build the archives alone", err)
		}
	}
	for _, p := range platforms {
		if err := r.build(p); err != nil {
			return fmt.Errorf("%s/%s: %w", p.os, p.arch, err)
		}
	}
	return r.writeChecksums()
}

func parsePlatforms(list string) ([]platform, error) {
	var platforms []platform
	for name := range strings.SplitSeq(list, ",") {
		if !slices.Contains(strings.Split(allPlatforms, ","), name) {
			return nil, fmt.Errorf("the platform %q is not one of %s", name, allPlatforms)
		}
		system, arch, _ := strings.Cut(name, "/")
		platforms = append(platforms, platform{system, arch})
	}
	return platforms, nil
}

// identify settles the version, and dates the files by the commit so that two
// builds of it give the same archives. Outside a checkout it makes do without.
func (r *release) identify(version string) error {
	git := func(arguments ...string) string {
		text, _ := output(r.root, nil, "git", arguments...)
		return text
	}
	r.stamp = time.Now()
	if seconds, err := strconv.ParseInt(git("log", "-1", "--format=%ct"), 10, 64); err == nil {
		r.stamp = time.Unix(seconds, 0)
	}
	if version == "" {
		version = git("describe", "--tags", "--exact-match", "--match", "v[0-9]*")
	}
	if version == "" {
		version = strings.TrimSuffix("0.0.0-dev.g"+git("rev-parse", "--short", "HEAD"), ".g")
	}
	r.version = strings.TrimPrefix(version, "v")
	if !regexp.MustCompile(`^\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?$`).MatchString(r.version) {
		return fmt.Errorf("the version %q is not of the form v1.2.3", version)
	}
	return nil
}

func (r *release) build(p platform) error {
	binary, notices := filepath.Join(r.scratch, "kyaml"), filepath.Join(r.scratch, noticesName)
	extension, pack := ".tar.gz", writeTar
	if p.os == "windows" {
		binary, extension, pack = binary+".exe", ".zip", writeZip
	}
	if _, err := output(r.root, p.env(), "go", "build", "-trimpath", "-buildvcs=auto", "-ldflags=-s -w -X main.version=v"+r.version, "-o", binary, command); err != nil {
		return err
	}
	text, err := thirdPartyNotices(r.root, p)
	if err != nil {
		return err
	}
	if err := os.WriteFile(notices, []byte(text), 0o644); err != nil {
		return err
	}

	members := []member{{binary, 0o755}, {notices, 0o644}, {filepath.Join(r.root, "README.md"), 0o644}}
	archive := fmt.Sprintf("kyaml-%s-%s-%s%s", r.version, p.os, p.arch, extension)
	if err := writeArchive(filepath.Join(r.out, archive), pack, members, r.stamp); err != nil {
		return err
	}
	r.announce(archive)
	if !r.vsix {
		return nil
	}

	vsix := fmt.Sprintf("kyaml-%s-%s.vsix", r.version, p.vscodeTarget())
	if _, err := output(filepath.Join(r.root, "editors"), nil, "node", filepath.Join("vscode", "package.mjs"), "--target", p.vscodeTarget(),
		"--binary", binary, "--notices", notices, "--version", r.version, "--out", filepath.Join(r.out, vsix)); err != nil {
		return err
	}
	r.announce(vsix)
	return nil
}

func (r *release) announce(name string) {
	r.made = append(r.made, name)
	fmt.Println(filepath.Join(r.out, name))
}

// writeChecksums writes the form that sha256sum -c reads.
func (r *release) writeChecksums() error {
	var sums []byte
	for _, name := range slices.Sorted(slices.Values(r.made)) {
		data, err := os.ReadFile(filepath.Join(r.out, name))
		if err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(data), name)
	}
	if err := os.WriteFile(filepath.Join(r.out, "SHA256SUMS"), sums, 0o644); err != nil {
		return err
	}
	r.announce("SHA256SUMS")
	return nil
}

// output runs a program and returns what it prints.
func output(dir string, env []string, program string, arguments ...string) (string, error) {
	cmd := exec.Command(program, arguments...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), env...)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s: %w\n%s%s", cmd, err, out, exit.Stderr)
	}
	return strings.TrimSpace(string(out)), err
}
