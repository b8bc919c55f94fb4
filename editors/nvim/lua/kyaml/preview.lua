--- Shows a template's manifest in a split, and renders it again on each change.
local server = require('kyaml.server')

local M = {}

---@class kyaml.Rendered
---@field manifest string
---@field errors? { name: string, message: string }[]
---@field warnings? string[]

---@param text string
---@return string
local function comment(text)
  return '# ' .. text:gsub('\n', '\n# ') .. '\n'
end

---@param rendered kyaml.Rendered
---@return string
local function describe(rendered)
  local parts = {} ---@type string[]
  for _, err in ipairs(rendered.errors or {}) do
    table.insert(parts, comment(('Error (%s): %s'):format(err.name, err.message)))
  end
  if rendered.errors then
    table.insert(parts, comment('Give values with :Kyaml preview NAME=VALUE'))
  end
  for _, warning in ipairs(rendered.warnings or {}) do
    table.insert(parts, comment('Warning: ' .. warning))
  end
  return table.concat(parts) .. rendered.manifest
end

--- Returns the buffer that previews a source, which it opens if need be.
---@param source integer
---@return integer
local function preview_buffer(source)
  local preview = vim.b[source].kyaml_preview ---@type integer?
  if preview and vim.api.nvim_buf_is_valid(preview) then
    return preview
  end
  preview = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_name(preview, 'kyaml-preview://' .. vim.api.nvim_buf_get_name(source))
  vim.bo[preview].bufhidden = 'wipe'
  vim.bo[preview].modifiable = false
  vim.bo[preview].filetype = 'yaml'
  vim.api.nvim_open_win(preview, false, { split = 'right' })
  vim.b[source].kyaml_preview = preview
  return preview
end

---@param client vim.lsp.Client
---@param source integer The template's buffer.
---@param values table<string, string>
function M.open(client, source, values)
  local preview = preview_buffer(source)
  local latest = 0

  ---@return boolean closed True also deletes the autocommand.
  local function render()
    if not vim.api.nvim_buf_is_valid(preview) or client:is_stopped() then
      return true
    end
    latest = latest + 1
    local request = latest

    ---@param text string
    local function show(text)
      if request == latest and vim.api.nvim_buf_is_valid(preview) then
        vim.bo[preview].modifiable = true
        vim.api.nvim_buf_set_lines(preview, 0, -1, false, vim.split(text, '\r?\n', { trimempty = true }))
        vim.bo[preview].modifiable = false
      end
    end

    server.execute(client, source, 'kyaml.render', { values = values }, function(rendered)
      show(describe(rendered))
    end, function(message)
      show(comment('Error: ' .. message))
    end)
    return false
  end

  vim.api.nvim_create_autocmd({ 'TextChanged', 'TextChangedI' }, {
    group = vim.api.nvim_create_augroup('kyaml.preview.' .. source, { clear = true }),
    buffer = source,
    callback = render,
  })
  render()
end

return M
