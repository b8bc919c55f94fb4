-- Saving through conform.nvim, with no server.
local kit = dofile(vim.env.KYAML_PLUGIN .. '/testdata/kit.lua')

kit.write('.kyaml.yaml', 'style: kyaml\nexclude: [vendor/]\n')
kit.write('a.yaml', 'a: 1\n')
vim.cmd.edit('a.yaml')
kit.save_until('a.yaml', '---\n{\n  a: 1,\n}\n')

kit.write('vendor/a.yaml', 'a:   1\n')
vim.cmd.edit('vendor/a.yaml')
vim.cmd('silent write')
kit.equal(kit.read('vendor/a.yaml'), 'a:   1\n')
