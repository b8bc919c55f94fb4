if vim.g.loaded_kyaml then
  return
end
vim.g.loaded_kyaml = true

vim.filetype.add({ extension = { kyaml = 'yaml' } })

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
