--- Tells how the document at the cursor is judged, and why.
local server = require('kyaml.server')

local M = {}

---@class kyaml.Status
---@field role string
---@field roleReason string
---@field reader string
---@field readerReason string
---@field schema string
---@field schemaReason string
---@field builds { name: string, reason: string }[]

---@param status kyaml.Status
local function tell(status)
  local line = '%-7s %s, because %s'
  local lines = {
    line:format('Role:', status.role, status.roleReason),
    line:format('Reader:', status.reader, status.readerReason),
    line:format('Schema:', status.schema ~= '' and status.schema or 'none', status.schemaReason),
  }
  for _, build in ipairs(status.builds) do
    table.insert(lines, line:format('Build:', build.name, build.reason))
  end
  vim.notify(table.concat(lines, '\n'))
end

---@param call kyaml.Call
function M.run(call)
  local position = vim.lsp.util.make_position_params(0, call.client.offset_encoding).position
  server.execute(call.client, call.bufnr, 'kyaml.status', { position = position }, tell)
end

return M
