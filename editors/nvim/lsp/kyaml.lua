---@brief
---
--- https://github.com/kyaml/kyaml
---
--- A language server for YAML and KYAML that knows Kubernetes offline. It
--- formats on save by itself; to turn that off:
---
--- ```lua
--- vim.lsp.config('kyaml', { settings = { kyaml = { formatOnSave = false } } })
--- ```

--- The language id tells the server which program reads the file.
---@type table<string, string>
local language_ids = {
  ['yaml.ansible'] = 'ansible',
  ['yaml.docker-compose'] = 'dockercompose',
  ['yaml.ghaction'] = 'github-actions-workflow',
  helm = 'helm',
}

---@type vim.lsp.Config
return {
  cmd = { 'kyaml', 'lsp' },
  filetypes = {
    'yaml',
    'yaml.ansible',
    'yaml.docker-compose',
    'yaml.ghaction',
    'yaml.gitlab',
    'yaml.helm-values',
    'helm',
  },
  root_markers = { '.git', '.kyaml.yaml' },
  ---@param params lsp.InitializeParams
  before_init = function(params)
    -- The protocol has no token type for booleans; without this they are keywords.
    local types = vim.tbl_get(params.capabilities, 'textDocument', 'semanticTokens', 'tokenTypes')
    if types and not vim.list_contains(types, 'boolean') then
      table.insert(types, 'boolean')
    end
    vim.api.nvim_set_hl(0, '@lsp.type.boolean', { link = '@boolean', default = true })
    -- Neovim 0.11 cannot be told to pull again when a setting or a schema changes, so the server pushes.
    if params.capabilities.textDocument and not vim.tbl_get(params.capabilities, 'workspace', 'diagnostics', 'refreshSupport') then
      params.capabilities.textDocument.diagnostic = nil
    end
  end,
  ---@param filetype string
  ---@return string
  get_language_id = function(_, filetype)
    return language_ids[filetype] or 'yaml'
  end,
}
