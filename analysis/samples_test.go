package analysis

import (
	"testing"

	"github.com/kyaml/kyaml/analysis/workspace"
)

const blockSample = `# A web server.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web # the name
  namespace: shop
spec:
  paused: false
  template:
    spec:
      containers:
        - name: app
          imagePullPolicy: Always
          ports:
            - containerPort: 80
              protocol: TCP

            - protocol: UDP
              containerPort: 53
          args:
            - --verbose
        # The helper.
        - image: "helper"
          tty: true
      restartPolicy: Always
  replicas: 2
`

const wideSample = `---
apiVersion: v1
kind: Service
spec:
    ports:
    - port: 80
      protocol: TCP
    -   protocol: UDP
        port: 53
    sessionAffinityConfig:
        clientIP:
            timeoutSeconds: 5
    type: NodePort
---
apiVersion: v1
kind: Pod
spec:
    hostNetwork: true
`

const kyamlSample = `---
{
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: {
    name: "web", # the name
    namespace: "shop",
  },
  spec: {
    paused: false,
    template: {
      spec: {
        containers: [{
          name: "app",
          imagePullPolicy: "Always",
          ports: [{
            containerPort: 80,
            protocol: "TCP",
          }],
          args: [
            "--verbose",
          ],
        }, {
          # The helper.
          image: "helper",
          tty: true,
        }],
        restartPolicy: "Always",
      },
    },
    replicas: 2,
  },
}
`

const jsonSample = `{
  "apiVersion": "v1",
  "kind": "Service",
  "spec": {
    "type": "NodePort",
    "ports": [
      {
        "port": 80,
        "protocol": "TCP"
      }
    ]
  }
}
`

const inlineSample = `apiVersion: v1
kind: Service
metadata: {name: web, namespace: shop}
spec:
  ports:
    - { port: 80, protocol: TCP }
    - {protocol: UDP}
  sessionAffinityConfig: {clientIP: {timeoutSeconds: 5}}
`

const helmSample = `{{- if .Values.enabled }}
apiVersion: v1
kind: Service
metadata:
  name: {{ include "name" . }}
  labels:
    {{- include "labels" . | nindent 4 }}
spec:
  {{- /* Which kind? */}}
  type: NodePort
  ports:
    {{- range .Values.ports }}
    - port: {{ . }}
      protocol: TCP
    {{- end }}
  sessionAffinity: None
{{- end }}
`

const oddSample = "\ufeff%YAML 1.1\n---\nbase: &base !!map {é: 'it''s 🚀', ? [k]: v}\nuse:\n  <<: *base\n  text: |+\n    https://example.com/a\n\n" +
	"  long: one\n    two\n  n: NO\n...\n# region\n- [a: b, \"c\\\n  d\"]\n- - ./x.yaml\n# endregion\n---\nkind: Pod\napiVersion: v1\nmetadata: &m {name: &n a}\n" +
	"spec:\n  volumes: [{name: v, secret: {secretName: *n}}]\n  containers:\n  - volumeMounts: [{name: v}]\n    image: ${IMAGE}\nparameters:\n- name: IMAGE\n  value: x\n"

func openSample(t testing.TB, text string, helm bool) *workspace.File {
	t.Helper()
	language := "yaml"
	if helm {
		language = "helm"
	}
	return workspace.New(workspace.Options{}).Open("", language, text)
}
