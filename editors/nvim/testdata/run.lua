-- Runs the script that KYAML_SCRIPT names, and then ends its servers.
local kit = dofile(vim.env.KYAML_PLUGIN .. '/testdata/kit.lua')

local exits = {}
local function on_exit(code, signal, client_id)
  exits[client_id] = { code = code, signal = signal }
end
vim.lsp.config('*', { on_exit = on_exit })

dofile(vim.env.KYAML_SCRIPT)

-- Neovim may write to a server after its exit, and dies of that once it is itself quitting.
for _, client in ipairs(vim.lsp.get_clients()) do
  local reports = client.config.on_exit == on_exit -- One that lspconfig's setup started does not.
  client:stop()
  kit.wait('the end of the server', function()
    return (exits[client.id] ~= nil or not reports) and vim.lsp.get_client_by_id(client.id) == nil
  end)
  kit.equal(exits[client.id], reports and { code = 0, signal = 0 } or nil)
end
