-- A whole Neovim configuration, for trying kyaml from a clone with only Go:
--
--   nvim -u editors/nvim/try.lua docs/examples/shop.yaml
--
-- It builds the program into Neovim's cache folder and installs nothing.

local plugin = vim.fs.dirname(vim.fs.abspath(debug.getinfo(1, 'S').source:sub(2)))
local repository = vim.fs.dirname(vim.fs.dirname(plugin))
local program = vim.fs.joinpath(vim.fn.stdpath('cache'), vim.fn.has('win32') == 1 and 'kyaml.exe' or 'kyaml')
local letters = 'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ'

---@param message string
local function say(message)
  vim.api.nvim_echo({ { message } }, false, {})
end

---@param event vim.api.keyset.create_autocmd.callback_args
local function on_attach(event)
  local client = assert(vim.lsp.get_client_by_id(event.data.client_id))
  -- Neovim opens the menu only at these characters, so letters join them.
  local completion = client.server_capabilities.completionProvider
  local triggers = table.concat(completion.triggerCharacters):gsub('%a', '') .. letters
  completion.triggerCharacters = vim.split(triggers, '')
  vim.lsp.completion.enable(true, client.id, event.buf, { autotrigger = true })
  say(']d finding   gra fix   K explain   ${ complete   :w format   :Kyaml preview')
end

---@param result vim.SystemCompleted
local function on_built(result)
  if result.code ~= 0 then
    return vim.notify('Building kyaml failed:\n' .. result.stderr, vim.log.levels.ERROR)
  end
  vim.lsp.config('kyaml', { cmd = { program, 'lsp' } })
  vim.lsp.enable('kyaml')
end

local function build()
  if vim.fn.has('nvim-0.11.3') == 0 or vim.fn.executable('go') == 0 then
    return vim.notify('This needs Neovim 0.11.3 or later, and Go on PATH.', vim.log.levels.ERROR)
  end
  say('Building kyaml; the first time takes a few minutes...')
  local command = { 'go', 'build', '-pgo=off', '-buildvcs=false', '-ldflags=-s -w', '-o', program, './cmd/kyaml' }
  vim.system(command, { cwd = repository, text = true }, vim.schedule_wrap(on_built))
end

vim.opt.runtimepath:prepend(plugin)
vim.o.number = true
vim.o.signcolumn = 'yes'
vim.o.completeopt = 'menuone,noinsert,popup'
vim.diagnostic.config({ virtual_lines = true })
vim.api.nvim_create_autocmd('LspAttach', { callback = on_attach })
vim.schedule(build)
