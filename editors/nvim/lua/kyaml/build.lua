--- Previews what a kustomization or a chart builds.
local server = require('kyaml.server')

local M = {}

---@class kyaml.Choice
---@field build? string
---@field values? string[]

---@class kyaml.Built
---@field build string
---@field builds string[]
---@field values string[]
---@field valuesUsed string[]
---@field text? string
---@field faults string[]

---@param built kyaml.Built
---@return string[]
local function notes_on(built)
  local notes = { 'Build: ' .. built.build .. (#built.builds > 1 and (' (one of %d; see :Kyaml build)'):format(#built.builds) or '') }
  if #built.valuesUsed > 0 then
    table.insert(notes, 'Values: ' .. table.concat(built.valuesUsed, ', '))
  elseif #built.values > 0 then
    table.insert(notes, "Values: the chart's defaults (see :Kyaml values)")
  end
  if not built.text then
    table.insert(notes, 'Not up to date: the build fails.')
  elseif built.text == '' then
    table.insert(notes, 'This gives no objects.')
  end
  return vim.list_extend(notes, built.faults)
end

--- Builds once, so that a file which nothing builds gets a message and no split.
---@param call kyaml.Call
---@param choice kyaml.Choice
---@param on_built fun(built: kyaml.Built)
local function try(call, choice, on_built)
  server.execute(call.client, call.bufnr, 'kyaml.build', vim.deepcopy(choice), function(built)
    if vim.api.nvim_buf_is_valid(call.bufnr) then
      on_built(built)
    end
  end)
end

---@param call kyaml.Call
---@param choice kyaml.Choice
local function open(call, choice)
  vim.b[call.bufnr].kyaml_choice = choice
  require('kyaml.preview').open(call.client, call.bufnr, function(show)
    server.execute(call.client, call.bufnr, 'kyaml.build', vim.deepcopy(choice), function(built)
      show(notes_on(built), built.text)
    end, function(message)
      show({ 'Not up to date: ' .. message })
    end)
  end)
end

--- Previews the named build, or the only one, or asks which.
---@param call kyaml.Call
function M.choose_build(call)
  local name = call.args[1] and table.concat(call.args, ' ')
  local values = vim.tbl_get(vim.b[call.bufnr].kyaml_choice or {}, 'values')
  try(call, { build = name, values = values }, function(built)
    if name or #built.builds == 1 then
      return open(call, { build = built.build, values = values })
    end
    vim.ui.select(built.builds, { prompt = 'Build to preview' }, function(picked)
      if picked then
        open(call, { build = picked, values = values })
      end
    end)
  end)
end

--- Previews a chart with the named values files, or asks for one.
---@param call kyaml.Call
function M.choose_values(call)
  local defaults = "The chart's defaults"
  try(call, { build = vim.tbl_get(vim.b[call.bufnr].kyaml_choice or {}, 'build') }, function(built)
    if #call.args > 0 then
      return open(call, { build = built.build, values = call.args })
    elseif #built.values == 0 then
      return vim.notify(('kyaml: %s has no values files to choose from'):format(built.build), vim.log.levels.WARN)
    end
    vim.ui.select({ defaults, unpack(built.values) }, { prompt = 'Values file' }, function(picked)
      if picked then
        open(call, { build = built.build, values = picked == defaults and {} or { picked } })
      end
    end)
  end)
end

return M
