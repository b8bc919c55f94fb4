--- :checkhealth kyaml
local M = {}

local function check_program()
  local cmd = vim.lsp.config.kyaml.cmd
  if type(cmd) ~= 'table' then
    return vim.health.info('`cmd` is a function, so the program was not checked')
  end
  if vim.fn.executable(cmd[1]) == 0 then
    return vim.health.error(('`%s` was not found'):format(cmd[1]), {
      'Run `go install ./cmd/kyaml` in the repository, and put ~/go/bin on PATH.',
      "Or name it: vim.lsp.config('kyaml', { cmd = { '/path/to/kyaml', 'lsp' } })",
    })
  end
  local result = vim.system({ cmd[1], 'version' }, { text = true }):wait(10000)
  if result.code ~= 0 then
    return vim.health.error(('`%s version` failed: %s'):format(cmd[1], result.stderr))
  end
  vim.health.ok(('%s (%s)'):format(result.stdout:match('[^\r\n]*'), vim.fn.exepath(cmd[1])))
end

local function check_clients()
  local clients = vim.lsp.get_clients({ name = 'kyaml' })
  for _, client in ipairs(clients) do
    local buffers = vim.tbl_count(client.attached_buffers)
    vim.health.ok(('running in %s, attached to %d buffer(s)'):format(client.root_dir or 'no folder', buffers))
  end
  if #clients == 0 and vim.lsp.is_enabled('kyaml') then
    vim.health.info('enabled; it starts when a YAML file is opened')
  elseif #clients == 0 then
    vim.health.warn('not enabled', "Add vim.lsp.enable('kyaml') to your configuration.")
  end
  if vim.lsp.is_enabled('yamlls') or #vim.lsp.get_clients({ name = 'yamlls' }) > 0 then
    vim.health.warn('yamlls is on too, so findings appear twice', "Add vim.lsp.enable('yamlls', false).")
  end
end

function M.check()
  vim.health.start('kyaml')
  if vim.fn.has('nvim-0.11.3') == 0 then
    return vim.health.error('Neovim 0.11.3 or later is needed')
  end
  check_program()
  check_clients()
end

return M
