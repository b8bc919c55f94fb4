# kyaml works on files in parallel itself, so each hook runs as one process.
- id: kyaml-check
  name: kyaml check
  description: Find mistakes in YAML and KYAML files, and in a chart's helpers and notes.
  entry: kyaml check
  args: [--]
  language: golang
  files: \.(ya?ml|kyaml)$|(^|/)templates/(.*/)?(_[^/]*\.tpl|NOTES\.txt)$
  require_serial: true

- id: kyaml-fmt
  name: kyaml fmt
  description: Format YAML and KYAML files.
  entry: kyaml fmt
  args: [--]
  language: golang
  files: \.(ya?ml|kyaml)$
  require_serial: true
