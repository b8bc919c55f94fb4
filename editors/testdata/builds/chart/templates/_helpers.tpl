{{- define "shop.name" -}}
{{ .Chart.Name }}-settings
{{- end }}
