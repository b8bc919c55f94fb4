---@type conform.FileFormatterConfig
return {
  meta = {
    url = 'https://github.com/kyaml/kyaml',
    description = 'Formats YAML and KYAML without changing a value or losing a comment.',
  },
  command = 'kyaml',
  args = { 'fmt', '--stdin-filename', '$FILENAME', '-' },
}
