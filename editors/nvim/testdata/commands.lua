local kit = dofile(vim.env.KYAML_PLUGIN .. '/testdata/kit.lua')

vim.cmd('Kyaml fix')
kit.wait_message('not attached')
kit.equal(vim.fn.getcompletion('Kyaml conv', 'cmdline'), { 'convert', 'convert-folder' })
kit.equal(vim.fn.getcompletion('Kyaml convert b', 'cmdline'), { 'block' })

local block = 'a: b\n---\nports:\n  - name: web\nopen: true\n'
kit.edit('a.yaml', block)
vim.cmd('3,5Kyaml convert')
kit.wait_text('a: b\n---\n{\n  ports: [{\n    name: "web",\n')
vim.cmd('Kyaml convert block')
kit.wait_text('- name: web\n')
vim.cmd('Kyaml convert toml')
kit.wait_message('cannot convert to "toml"')

vim.fn.search('web')
vim.cmd('Kyaml path')
kit.wait_message('Copied')
kit.equal(vim.fn.getreg('"'), 'ports[0].name')

kit.edit('time.yaml', 'at: 12:30\n')
vim.cmd('Kyaml fix')
kit.wait_text('at: "12:30"\n')

kit.write('my apps/one.yaml', '\239\187\191a: b\n')
kit.write('my apps/deep/two.yaml', 'c: NO\r\n')
vim.cmd('Kyaml convert-folder my\\ apps')
kit.wait_message('Converted 2 file(s)')
kit.equal({ #vim.fn.getqflist(), kit.read('my apps/deep/two.yaml') }, { 2, 'c: NO\r\n' })
vim.cmd('silent wall')
kit.equal(kit.read('my apps/one.yaml'), '\239\187\191---\n{\n  a: "b",\n}\n')
kit.equal(kit.read('my apps/deep/two.yaml'), '---\r\n{\r\n  c: "NO",\r\n}\r\n')

kit.edit('team.yaml', 'apiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop\n')
vim.cmd('Kyaml preview')
local preview = vim.b.kyaml_preview
kit.wait_text('# Error: this file is no template', preview)
vim.cmd('Kyaml make-template')
kit.wait_text('parameters:')
-- A script never gets to the main loop, where Neovim would raise the event.
vim.api.nvim_exec_autocmds('TextChanged', { buffer = 0 })
kit.wait_text('name: "shop"', preview)
vim.cmd('Kyaml preview NAME=other')
kit.wait_text('name: "other"', preview)
kit.equal(#vim.api.nvim_list_wins(), 2)

vim.cmd('new +set\\ filetype=yaml')
kit.client()
vim.cmd('Kyaml convert')
kit.wait_message('this buffer has no name')
