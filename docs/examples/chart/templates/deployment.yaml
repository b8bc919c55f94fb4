{{- $labels := dict "app" .Release.Name }}
---
{
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: {
    name: {{ .Release.Name | quote }},
  },
  spec: {
    replicas: {{ .Values.replicas }},
    selector: {
      matchLabels: {{ toJson $labels }},
    },
    template: {
      metadata: {
        labels: {{ toJson $labels }},
      },
      spec: {
        containers: [{
          name: "shop",
          image: "{{ .Values.image.repository }}:{{ .Values.image.tag }}",
          env: [
            {{- range $name, $value := .Values.env }}
            { name: {{ quote $name }}, value: {{ quote $value }} },
            {{- end }}
          ],
          {{- with .Values.resources }}
          resources: {{ toJson . }},
          {{- end }}
        }],
      },
    },
  },
}
