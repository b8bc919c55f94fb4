if vim.g.loaded_kyaml then
  return
end
vim.g.loaded_kyaml = true

vim.filetype.add({ extension = { kyaml = 'yaml' } })

vim.api.nvim_create_autocmd('LspAttach', {
  group = vim.api.nvim_create_augroup('kyaml', {}),
  callback = function(event)
    local client = vim.lsp.get_client_by_id(event.data.client_id)
    if client and client.name == 'kyaml' and vim.api.nvim_buf_get_name(event.buf) == '' then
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
