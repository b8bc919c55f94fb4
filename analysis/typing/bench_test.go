package typing

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kyaml/kyaml/analysis/workspace"
)

const deployment = `---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  labels: {app: web, tier: front}
spec:
  replicas: 2
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: web
          image: example.com/web:1.4.2
          imagePullPolicy: IfNotPresent
          env:
            - {name: MODE, value: "fast"}
          ports:
            - containerPort: 8080
          resources:
            limits: {cpu: 500m, memory: 256Mi}
`

// largeCRD is one document of about a megabyte.
func largeCRD() string {
	var text strings.Builder
	text.WriteString("apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: widgets.example.com}\nspec:\n" +
		"  group: example.com\n  scope: Cluster\n  names: {kind: Widget, plural: widgets}\n  versions:\n  - name: v1\n    served: true\n" +
		"    storage: true\n    schema:\n      openAPIV3Schema:\n        properties:\n")
	for i := 0; text.Len() < 1<<20; i++ {
		fmt.Fprintf(&text, "          part%d:\n            description: A part of the widget.\n            type: object\n            required: [size]\n"+
			"            properties:\n              size:\n                description: |\n                  How large it is.\n                type: integer\n", i)
	}
	return text.String()
}

// BenchmarkValidate is the schema's share of checking a file, and for the CRD of each keystroke too.
func BenchmarkValidate(b *testing.B) {
	for name, text := range map[string]string{"manifests-10MB": strings.Repeat(deployment, 10<<20/len(deployment)), "crd-1MB": largeCRD()} {
		b.Run(name, func(b *testing.B) {
			f := workspace.New(workspace.Options{}).Open("", "", text)
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				for doc := range f.Documents() {
					if s := Subjects(f, doc.Document)[0]; s.Schema == nil || s.Problems() != nil {
						b.Fatal("the document has no schema, or has problems")
					}
				}
			}
		})
	}
}
