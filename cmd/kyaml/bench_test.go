package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/kyaml/kyaml/.ci/testenv"
)

const benchManifests = `---
# The front end of shop NUMBER
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web-NUMBER
  labels: {app: web, tier: front}
spec:
  replicas: 2
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
        - name: web
          image: example.com/web:1.4.2
          args: ["--port", "8080"]
          env:
            - name: CACHE
              value: "off"
          ports:
            - containerPort: 8080
          resources:
            limits: {cpu: 500m, memory: 256Mi}
---
apiVersion: v1
kind: Service
metadata:
  name: web-NUMBER
spec:
  selector:
    app: web
  ports:
    - port: 80
      targetPort: 8080
`

// manifests returns about size bytes of valid objects.
func manifests(size int) string {
	var text strings.Builder
	for i := 0; text.Len() < size; i++ {
		text.WriteString(strings.ReplaceAll(benchManifests, "NUMBER", strconv.Itoa(i)))
	}
	return text.String()
}

func benchFile(b *testing.B, path, text string) string {
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
		b.Fatal(err)
	}
	return path
}

// benchCommand runs a command in this process, from its flags to its report.
func benchCommand(b *testing.B, arguments ...string) {
	b.Setenv("KYAML_OFFLINE", "1")
	b.ReportAllocs()
	for b.Loop() {
		root := rootCommand()
		root.SetArgs(arguments)
		root.SetOut(io.Discard)
		root.SetErr(io.Discard)
		if err := root.Execute(); err != nil && !errors.Is(err, statusFindings) {
			b.Fatal(err)
		}
	}
}

// BenchmarkStart times a whole process on a small file.
func BenchmarkStart(b *testing.B) {
	path := benchFile(b, filepath.Join(b.TempDir(), "small.yaml"), manifests(1))
	for b.Loop() {
		if out, err := exec.Command("kyaml", "check", path).CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, out)
		}
	}
}

func BenchmarkCheckLargeFile(b *testing.B) {
	text := manifests(10 << 20)
	b.SetBytes(int64(len(text)))
	benchCommand(b, "check", benchFile(b, filepath.Join(b.TempDir(), "large.yaml"), text))
}

// BenchmarkDiffSinceRestyled has the input of BenchmarkCheckLargeFile, converted to KYAML since the last commit.
func BenchmarkDiffSinceRestyled(b *testing.B) {
	git := testenv.Program(b, "git")
	b.Chdir(b.TempDir())
	benchFile(b, "large.yaml", manifests(10<<20))
	for _, command := range [][]string{
		{git, "init", "-q"}, {git, "add", "-A"}, {git, "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "start"},
		{"kyaml", "convert", "-w", "."},
	} {
		if out, err := exec.Command(command[0], command[1:]...).CombinedOutput(); err != nil {
			b.Fatalf("%v\n%s", err, out)
		}
	}
	benchCommand(b, "diff", "--since", "HEAD")
}

func BenchmarkCheckManyFiles(b *testing.B) {
	dir, text := b.TempDir(), manifests(1)
	for i := range 5000 {
		benchFile(b, filepath.Join(dir, fmt.Sprint("team-", i/500), fmt.Sprint("app-", i/5), fmt.Sprint(i, ".yaml")), text)
	}
	benchCommand(b, "check", dir)
}

func BenchmarkCheckRealFiles(b *testing.B) { benchCommand(b, "check", testenv.Data(b, "corpus")) }

func BenchmarkCheckManyFindings(b *testing.B) {
	var text strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&text, "key%d: NO\n", i)
	}
	path := benchFile(b, filepath.Join(b.TempDir(), "findings.yaml"), text.String())
	for _, output := range []string{"text", "json", "github", "sarif"} {
		b.Run(output, func(b *testing.B) { benchCommand(b, "check", "--output", output, path) })
	}
}
