//go:build linux

package main

import (
	"fmt"
	"strings"

	"sigs.k8s.io/yaml/kyaml"
)

const (
	kilobyte = 1000
	megabyte = 1000 * kilobyte

	// Each input has these two keys side by side, halfway down. A keystroke turns
	// the second into a duplicate of the first, or back.
	firstKey, secondKey = "twin0", "twin1"
	// The cursor for completion and hover is on the next such key.
	cursorKey = "restartPolicy"

	inputName, schemaName = "input.yaml", "schema.json"
)

// The first line has a space too many, so that a formatter has work to do.
const untidyStart = "apiVersion:  "

const workload = `---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: store-%[1]d
  namespace: region-%[2]d
  annotations:
    example.com/owner: "Checkout team" # on call
spec:
  replicas: %[2]d
  selector:
    matchLabels:
      app: store-%[1]d
  template:
    metadata:
      labels:
        app: store-%[1]d%[3]s
    spec:
      restartPolicy: Always
      containers:
        - name: store
          image: example.com/store:2.%[2]d.1
          command:
            - /bin/sh
            - -c
            - |
              echo "starting store %[1]d"
              exec store --listen :8080
          env:
            - name: CURRENCY
              value: EUR
            - name: WORKERS
              value: "4"
          ports:
            - containerPort: 8080
              name: web
          resources:
            requests:
              cpu: 250m
              memory: 64Mi
---
apiVersion: v1
kind: Service
metadata:
  name: store-%[1]d
spec:
  selector:
    app: store-%[1]d
  ports:
    - port: 443
      targetPort: web
`

func manifests(size int) string {
	var out strings.Builder
	count := max(size/len(workload), 1)
	for i := range count {
		twins := ""
		if i == count/2 {
			twins = "\n        " + firstKey + ": left\n        " + secondKey + ": right"
		}
		fmt.Fprintf(&out, workload, i, i%9+1, twins)
	}
	return strings.Replace(out.String(), "apiVersion: ", untidyStart, 1)
}

func asKYAML(text string) string {
	var out strings.Builder
	if err := new(kyaml.Encoder).FromYAML(strings.NewReader(text), &out); err != nil {
		panic(err)
	}
	return out.String()
}

// definition returns one CustomResourceDefinition.
func definition(size int) string {
	var out strings.Builder
	out.WriteString(untidyStart + `apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: stores.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Store, plural: stores}
  versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
`)
	const pad = "            "
	var field func(pad, name string, depth int)
	field = func(pad, name string, depth int) {
		fmt.Fprintf(&out, "%[1]s%[2]s:\n%[1]s  description: |-\n%[1]s    Says how the store treats %[2]s.\n%[1]s    Leave it out to get the default.\n", pad, name)
		if depth == 0 {
			out.WriteString(pad + "  type: string\n")
			return
		}
		out.WriteString(pad + "  type: object\n" + pad + "  properties:\n")
		for _, child := range []string{"stock", "prices", "delivery"} {
			field(pad+"    ", child, depth-1)
		}
	}
	for i, hasTwins := 0, false; out.Len() < size; i++ {
		if field(pad, fmt.Sprint("aisle", i), 3); !hasTwins && out.Len() > size/2 {
			field(pad, firstKey, 0)
			field(pad, secondKey, 0)
			hasTwins = true
		}
	}
	return out.String()
}

// containerSchema gives yaml-language-server something to complete, without the network.
const containerSchema = `{"properties": {"spec": {"properties": {"template": {"properties": {"spec": {"properties": {
  "restartPolicy": {"description": "When to restart.", "type": "string"},
  "runtimeClassName": {"description": "Which runtime to use.", "type": "string"}
}}}}}}}}`
