--- Previews a template's manifest.
local server = require('kyaml.server')

local M = {}

---@class kyaml.Rendered
---@field manifest string
---@field errors? { name: string, message: string }[]
---@field warnings? string[]

---@param rendered kyaml.Rendered
---@return string[]
local function notes_on(rendered)
  local notes = {} ---@type string[]
  for _, err in ipairs(rendered.errors or {}) do
    table.insert(notes, ('Error (%s): %s'):format(err.name, err.message))
  end
  if rendered.errors then
    table.insert(notes, 'Give values with :Kyaml preview NAME=VALUE')
  end
  for _, warning in ipairs(rendered.warnings or {}) do
    table.insert(notes, 'Warning: ' .. warning)
  end
  return notes
end

---@param client vim.lsp.Client
---@param source integer The template's buffer.
---@param values table<string, string>
function M.preview(client, source, values)
  require('kyaml.preview').open(client, source, function(show)
    server.execute(client, source, 'kyaml.render', { values = values }, function(rendered)
      show(notes_on(rendered), rendered.manifest)
    end, function(message)
      show({ 'Error: ' .. message })
    end)
  end)
end

return M
