package syntax

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	yamlv3 "go.yaml.in/yaml/v3"
)

func manifests(count int) string {
	var out strings.Builder
	for i := range count {
		fmt.Fprintf(&out, `---
# Serves shop %[1]d.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop-%[1]d
  labels:
    app.kubernetes.io/name: shop-%[1]d
spec:
  replicas: 2
  template:
    spec:
      containers:
      - name: shop
        image: example.com/shop:1.%[1]d.0
        args: ["--port", "8080"]
        env:
        - name: GREETING
          value: "good morning"
        command:
          - |
            exec /bin/shop --id %[1]d
        resources:
          limits:
            memory: 256Mi
`, i)
	}
	return out.String()
}

func kyamlManifests(count int) string {
	var out strings.Builder
	for i := range count {
		fmt.Fprintf(&out, `---
{
  apiVersion: "v1",
  kind: "Service",
  metadata: {
    name: "shop-%d", # public
  },
  spec: {
    ports: [{
      name: "http",
      port: 80,
    }, {
      name: "metrics",
      port: 9090,
    }],
    externalIPs: [
      "192.0.2.1",
    ],
  },
}
`, i)
	}
	return out.String()
}

// nestedSchema returns one deep document of about the given size, like a CRD.
func nestedSchema(size int) string {
	var out strings.Builder
	var field func(pad string, name, depth int)
	field = func(pad string, name, depth int) {
		fmt.Fprintf(&out, "%[1]sfield%[2]d:\n%[1]s  description: |\n%[1]s    What the field is for.\n%[1]s  type: object\n", pad, name)
		if depth > 0 && out.Len() < size {
			out.WriteString(pad + "  properties:\n")
			for child := range 3 {
				field(pad+"    ", child, depth-1)
			}
		}
	}
	out.WriteString("kind: Schema\nproperties:\n")
	for name := 0; out.Len() < size; name++ {
		field("  ", name, 3)
	}
	return out.String()
}

func ofSize(generate func(int) string, size int) string { return generate(size / len(generate(1))) }

// BenchmarkParse uses one core, as the library that it is compared with does.
func BenchmarkParse(b *testing.B) {
	for _, input := range []struct{ name, text string }{
		{"manifests", ofSize(manifests, 1e6)}, {"kyaml", ofSize(kyamlManifests, 1e6)}, {"crd", nestedSchema(1e6)},
	} {
		b.Run(input.name+"/kyaml", func(b *testing.B) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
			b.SetBytes(int64(len(input.text)))
			for b.Loop() {
				Parse(input.text, YAML)
			}
		})
		b.Run(input.name+"/go-yaml-v3", func(b *testing.B) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
			b.SetBytes(int64(len(input.text)))
			for b.Loop() {
				for decoder := yamlv3.NewDecoder(strings.NewReader(input.text)); ; {
					if err := decoder.Decode(new(yamlv3.Node)); errors.Is(err, io.EOF) {
						break
					} else if err != nil {
						b.Fatal(err)
					}
				}
			}
		})
	}
}

// BenchmarkKeystroke types a letter at places all over a file, and takes it back.
func BenchmarkKeystroke(b *testing.B) {
	for _, input := range []struct{ name, text string }{
		{"one-1MB-document", nestedSchema(1e6)},
		{"one-1MB-kyaml-document", "[" + strings.ReplaceAll(ofSize(kyamlManifests, 1e6)[4:], "---\n", ",") + "]\n"},
		{"manifests-1MB", ofSize(manifests, 1e6)},
		{"manifests-10MB", ofSize(manifests, 1e7)},
	} {
		b.Run(input.name, func(b *testing.B) {
			f := Parse(input.text, YAML)
			var times []time.Duration
			for i := 0; b.Loop(); i++ {
				at := i / 2 * 7919 % (len(input.text) - 1000)
				at += strings.Index(input.text[at:], ": ")
				edit := Insert(at, "x")
				if i%2 == 1 {
					edit = Edit{Span: Span{at, at + 1}}
				}
				start := time.Now()
				f = f.Edit(edit)
				times = append(times, time.Since(start))
			}
			slices.Sort(times)
			b.ReportMetric(float64(times[len(times)/2].Microseconds()), "median-µs")
		})
	}
}
