-- Saving, where the configuration gives the server style = 'kyaml'.
local kit = dofile(vim.env.KYAML_PLUGIN .. '/testdata/kit.lua')

vim.lsp.config('kyaml', { settings = { kyaml = { exclude = { 'vendor/' } } } })

-- With one of these, the edits end past the last line, or it has no line break.
for index, text in ipairs({ 'a: 1\n', 'a: 1', 'a: 1\n\n', '{a: 1}', 'a: 1\r\n' }) do
  local name = index .. '.yaml'
  kit.edit(name, text)
  kit.wait('the formatted file', function()
    vim.cmd('silent write')
    return kit.read(name):find('---', 1, true) ~= nil
  end)
  kit.equal(kit.read(name), (('---\n{\n  a: 1,\n}\n'):gsub('\n', text:match('\r\n') or '\n')))
end

kit.edit('vendor/a.yaml', 'a:   1\n')
vim.cmd('silent write')
kit.equal(kit.read('vendor/a.yaml'), 'a:   1\n')
