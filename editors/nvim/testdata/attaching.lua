-- What every way of installing the plugin must give.
local kit = dofile(vim.env.KYAML_PLUGIN .. '/testdata/kit.lua')

kit.edit('a.kyaml', '---\n{\n  a:   NO,\n}\n')
kit.findings(1)
kit.save_until('a.kyaml', '---\n{\n  a: NO,\n}\n')
vim.cmd('Kyaml convert block')
kit.wait_message('`NO` is now')
vim.bo.modified = false

kit.write('chart/Chart.yaml', 'apiVersion: v2\nname: chart\nversion: 1.0.0\n')
for _, name in ipairs({ '_helpers.tpl', 'db/_names.tpl', 'NOTES.txt' }) do
  kit.edit('chart/templates/' .. name, '{{ if .Release.Name }}\n')
  kit.equal(kit.findings(1)[1].code, 'unbalanced-action')
end
vim.cmd.edit('site/templates/_header.tpl')
kit.equal(vim.bo.filetype, 'smarty')

vim.cmd('checkhealth kyaml')
kit.wait_text('running in')

vim.cmd.help('kyaml')
kit.contains(vim.fn.getline('.'), '*kyaml*')
vim.fn.mkdir('doc')
vim.uv.fs_copyfile(vim.api.nvim_buf_get_name(0), 'doc/kyaml.txt')
vim.cmd.helptags('doc')
kit.equal(kit.read(vim.env.KYAML_PLUGIN .. '/doc/tags'), kit.read('doc/tags'))
