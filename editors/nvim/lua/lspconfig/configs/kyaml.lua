--- What require('lspconfig').kyaml.setup() loads: lsp/kyaml.lua, in nvim-lspconfig's older form.
local config = dofile(vim.api.nvim_get_runtime_file('lsp/kyaml.lua', false)[1])

return {
  default_config = vim.tbl_extend('force', config, {
    ---@param path string
    ---@return string?
    root_dir = function(path)
      return vim.fs.root(path ~= '' and path or vim.fn.getcwd(), config.root_markers)
    end,
    single_file_support = true,
  }),
  docs = { description = 'A language server for YAML and KYAML that knows Kubernetes offline.' },
}
