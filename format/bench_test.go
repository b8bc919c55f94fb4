package format

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kyaml/kyaml/analysis/syntax"
)

const application = `---
# Deployment %[1]d
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop-%[1]d
  labels:
    app.kubernetes.io/name: shop-%[1]d
spec:
  replicas: 3
  template:
    spec:
      containers:
      - name: shop
        image: registry.example/shop:1.%[1]d.0
        args:
        - --port=8080
        env:
        - name: VERBOSE
          value: "true"
        - name: REGION
          value: north
        resources:
          limits:
            cpu: 500m
            memory: 256Mi
        readinessProbe:
          httpGet:
            path: /healthz
            port: 8080
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: shop-%[1]d
data:
  greeting: héllo
  start.sh: |
    set -eu
    exec shop --config /etc/shop/settings.yaml --instance %[1]d
`

// manifests returns about size bytes of block YAML, with one stray space.
func manifests(size int) string {
	var text strings.Builder
	for i := 0; text.Len() < size; i++ {
		fmt.Fprintf(&text, application, i)
	}
	return strings.Replace(text.String(), "kind: ", "kind:  ", 1)
}

// benchmarkCold times parsing too, since a parsed file remembers its outcome.
func benchmarkCold(b *testing.B, name, text string, style Style) {
	b.Run(name, func(b *testing.B) {
		b.SetBytes(int64(len(text)))
		b.ReportAllocs()
		for b.Loop() {
			result, err := Format(background, open(text), style)
			if err != nil || result.Text() == text {
				b.Fatalf("nothing was formatted: %v", err)
			}
		}
	})
}

func BenchmarkFormat(b *testing.B) {
	benchmarkCold(b, "1KB", manifests(1<<10), Keep)
	benchmarkCold(b, "1MB", manifests(1<<20), Keep)
	benchmarkCold(b, "10MB", manifests(10<<20), Keep)
	benchmarkCold(b, "1MB-all-untidy", strings.ReplaceAll(manifests(1<<20), "kind: ", "kind:  "), Keep)
}

func BenchmarkRestyle(b *testing.B) {
	text := manifests(1 << 20)
	benchmarkCold(b, "to-kyaml", text, KYAML)
	benchmarkCold(b, "to-block", checkFormat(b, open(text), KYAML), Block)
}

// BenchmarkConvert includes the check by sigs.k8s.io/yaml, which takes most of the time.
func BenchmarkConvert(b *testing.B) {
	text := manifests(1 << 20)
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		mustConvert(b, open(text), ConvertOptions{}).Text()
	}
}

// BenchmarkSave is one keystroke, then the edits of format on save.
func BenchmarkSave(b *testing.B) {
	for _, megabytes := range []int{1, 10} {
		b.Run(fmt.Sprintf("%dMB", megabytes), func(b *testing.B) {
			f := open(manifests(megabytes << 20))
			at := f.Len()/2 + strings.Index(f.Text()[f.Len()/2:], "north")
			save := func(key string) {
				f = f.Edit(syntax.Edit{Span: syntax.Span{Start: at, End: at + 1}, Text: key})
				if result, err := Format(background, f, Keep); err != nil || len(result.Edits()) != 1 {
					b.Fatalf("want one edit: %v", err)
				}
			}
			save("n")
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				save("ab"[i%2 : i%2+1])
			}
		})
	}
}
