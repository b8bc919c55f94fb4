local kit = dofile(vim.env.KYAML_PLUGIN .. '/testdata/kit.lua')

vim.cmd.argument() -- With -l, Neovim opens no file by itself.
local findings = kit.findings(2)
kit.contains(findings[1].message, 'Kubernetes reads `NO` as false')
kit.contains(findings[2].message, '`1.20` as')
kit.act('NO #', '^Quote')
kit.findings(1)
kit.act('1\\.20', 'KYAML')
kit.findings(0)
vim.cmd('Kyaml preview')
kit.wait_text('replicas: 2,', vim.b.kyaml_preview)
