if vim.g.loaded_kyaml then
  return
end
vim.g.loaded_kyaml = true

--- Neovim takes a chart's helpers for Smarty, and its notes for text.
---@param path string
---@return string?
local function helm_in_chart(path)
  for folder in vim.fs.parents(path) do
    if vim.fs.basename(folder) == 'templates' and vim.uv.fs_stat(vim.fs.joinpath(vim.fs.dirname(folder), 'Chart.yaml')) then
      return 'helm'
    end
  end
end

vim.filetype.add({
  extension = { kyaml = 'yaml' },
  pattern = { ['.*/templates/.*%.tpl'] = helm_in_chart, ['.*/templates/NOTES%.txt'] = helm_in_chart },
})

vim.api.nvim_create_autocmd('LspAttach', {
  group = vim.api.nvim_create_augroup('kyaml', {}),
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if not client or client.name ~= 'kyaml' then
      return
    end
    require('kyaml.typing').enable(event.buf)
    -- Without a menu, a sole match cannot be accepted, and stays a word with no colon.
    if vim.o.completeopt == vim.api.nvim_get_option_info2('completeopt', {}).default then
      vim.bo[event.buf].completeopt = vim.go.completeopt .. ',menuone'
    end
    if vim.api.nvim_buf_get_name(event.buf) == '' then
      require('kyaml.unnamed').adopt(client, event.buf)
    end
  end,
})

vim.api.nvim_create_user_command('Kyaml', function(call)
  require('kyaml.commands').run(call)
end, {
  desc = 'Convert, fix or preview YAML',
  nargs = '+',
  range = true,
  complete = function(lead, line)
    return require('kyaml.commands').complete(lead, line)
  end,
})
