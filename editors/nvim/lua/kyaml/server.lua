--- Talks to the language server.
local M = {}

--- Returns the buffer's client, or tells the user that there is none.
---@param bufnr integer
---@return vim.lsp.Client?
function M.client(bufnr)
  local client = vim.lsp.get_clients({ name = 'kyaml', bufnr = bufnr })[1]
  if not client then
    vim.notify('kyaml is not attached to this buffer; see :checkhealth kyaml', vim.log.levels.ERROR)
  elseif vim.api.nvim_buf_get_name(bufnr) == '' then
    -- Neovim finds the buffer of an edit by its name.
    vim.notify('kyaml: this buffer has no name; give it one with :write NAME.yaml', vim.log.levels.ERROR)
    return nil
  end
  return client
end

--- Runs a command. Its argument's `uri` defaults to the buffer's.
---@param client vim.lsp.Client
---@param bufnr integer
---@param command string
---@param argument table<string, any>
---@param on_result? fun(result: any)
---@param on_error? fun(message: string) Notifies the user by default.
function M.execute(client, bufnr, command, argument, on_result, on_error)
  argument.uri = argument.uri or vim.uri_from_bufnr(bufnr)
  client:request('workspace/executeCommand', { command = command, arguments = { argument } }, function(err, result)
    if err and on_error then
      on_error(err.message)
    elseif err then
      vim.notify('kyaml: ' .. err.message, vim.log.levels.ERROR)
    elseif on_result then
      on_result(result)
    end
  end, bufnr)
end

return M
