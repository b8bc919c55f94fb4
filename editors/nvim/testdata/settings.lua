local kit = dofile(vim.env.KYAML_PLUGIN .. '/testdata/kit.lua')

vim.lsp.config('kyaml', { settings = { kyaml = { formatOnSave = false } } })
kit.edit('a.yaml', 'a:   NO\n')
kit.findings(1)
vim.cmd('silent write')
kit.equal(kit.read('a.yaml'), 'a:   NO\n')

kit.write('.kyaml.yaml', 'rules:\n  ambiguous-scalar: off\n')
kit.findings(0)

local formatter = require('conform.formatters.kyaml')
local command = vim.tbl_map(function(arg)
  return arg == '$FILENAME' and 'b.kyaml' or arg
end, { formatter.command, unpack(formatter.args) })
kit.equal(vim.system(command, { stdin = '{a: 1}\n' }):wait().stdout, '---\n{\n  a: 1,\n}\n')

local function health()
  vim.cmd('silent checkhealth kyaml')
  kit.wait_text('kyaml ~')
  local report = kit.text()
  vim.cmd.bwipeout()
  return report
end
local report = health()
kit.contains(report, 'attached to 1 buffer')
assert(not report:find('ERROR') and not report:find('WARNING'), report)
vim.lsp.config('kyaml', { cmd = { './absent', 'lsp' } })
kit.contains(health(), '`./absent` was not found')
