--- The subcommands of :Kyaml.
local server = require('kyaml.server')

local M = {}

---@class kyaml.Call
---@field client vim.lsp.Client
---@field bufnr integer
---@field args string[] The words after the subcommand.
---@field range? lsp.Range The lines that were given.

---@class kyaml.Subcommand
---@field run fun(call: kyaml.Call)
---@field complete? fun(lead: string): string[]
---@field in_preview? boolean Whether it also works in a preview, for that one's source.

---@param words string[]
---@param lead string
---@return string[]
local function starting_with(words, lead)
  return vim.tbl_filter(function(word)
    return vim.startswith(word, lead)
  end, words)
end

---@param command string
---@return kyaml.Subcommand
local function on_buffer(command)
  return {
    run = function(call)
      server.execute(call.client, call.bufnr, command, {})
    end,
  }
end

---@param result { changed: string[], files: { uri: string, meanings: string[] }[] }
local function list_changed(result)
  if #result.changed == 0 then
    return
  end
  local items = {}
  for _, file in ipairs(result.files) do
    for _, text in ipairs(#file.meanings > 0 and file.meanings or { 'converted, not yet written' }) do
      table.insert(items, { bufnr = vim.uri_to_bufnr(file.uri), lnum = 1, text = text })
    end
  end
  vim.fn.setqflist({}, ' ', { title = 'Converted to KYAML', items = items })
  vim.notify(('Converted %d file(s); :copen lists them, :wall writes them'):format(#result.changed))
end

---@type table<string, kyaml.Subcommand>
local subcommands = {
  build = { run = require('kyaml.build').choose_build, in_preview = true },
  values = { run = require('kyaml.build').choose_values, in_preview = true },
  explain = { run = require('kyaml.explain').run },
  convert = {
    run = function(call)
      server.execute(call.client, call.bufnr, 'kyaml.convert', { to = call.args[1] or 'kyaml', range = call.range })
    end,
    complete = function(lead)
      return starting_with({ 'kyaml', 'block' }, lead)
    end,
  },
  ['convert-folder'] = {
    run = function(call)
      local folder = call.args[1] or vim.fs.dirname(vim.api.nvim_buf_get_name(call.bufnr))
      local uri = vim.uri_from_fname(vim.fs.normalize(vim.fs.abspath(folder)))
      -- Neovim would ask about each file, and its unwritten buffers are a preview already.
      server.execute(call.client, call.bufnr, 'kyaml.convertFolder', { uri = uri, preview = false }, list_changed)
    end,
    complete = function(lead)
      return vim.fn.getcompletion(lead, 'dir')
    end,
  },
  fix = on_buffer('kyaml.fixAll'),
  ['make-template'] = on_buffer('kyaml.makeTemplate'),
  path = {
    run = function(call)
      local position = vim.lsp.util.make_position_params(0, call.client.offset_encoding).position
      server.execute(call.client, call.bufnr, 'kyaml.keyPath', { position = position }, function(path)
        if path == '' then
          return vim.notify('kyaml: the cursor is on no key', vim.log.levels.WARN)
        end
        vim.fn.setreg('"', path)
        if vim.fn.has('clipboard') == 1 then
          vim.fn.setreg('+', path)
        end
        vim.notify('Copied ' .. path)
      end)
    end,
  },
  preview = {
    run = function(call)
      local values = vim.empty_dict()
      for _, arg in ipairs(call.args) do
        local name, value = arg:match('^([^=]+)=(.*)$')
        if not name then
          return vim.notify(('kyaml: expected NAME=VALUE, not %s'):format(arg), vim.log.levels.ERROR)
        end
        values[name] = value
      end
      require('kyaml.template').preview(call.client, call.bufnr, values)
    end,
  },
}

---@return string[]
local function names()
  local all = vim.tbl_keys(subcommands)
  table.sort(all)
  return all
end

---@param call vim.api.keyset.create_user_command.command_args
function M.run(call)
  local subcommand = subcommands[call.fargs[1]]
  if not subcommand then
    local message = ('kyaml: no command %s; choose from %s'):format(call.fargs[1], table.concat(names(), ', '))
    return vim.notify(message, vim.log.levels.ERROR)
  end
  local bufnr = subcommand.in_preview and vim.b.kyaml_source or vim.api.nvim_get_current_buf()
  local client = server.client(bufnr)
  if not client then
    return
  end
  local range ---@type lsp.Range?
  if call.range > 0 then
    range = {
      start = { line = call.line1 - 1, character = 0 },
      ['end'] = { line = call.line2 - 1, character = vim.str_utfindex(vim.fn.getline(call.line2), client.offset_encoding) },
    }
  end
  subcommand.run({ client = client, bufnr = bufnr, args = vim.list_slice(call.fargs, 2), range = range })
end

---@param lead string The word being typed.
---@param line string The whole command line.
---@return string[]
function M.complete(lead, line)
  local name = line:match('Ky%a*%s+(%S+)%s')
  if not name then
    return starting_with(names(), lead)
  end
  local complete = vim.tbl_get(subcommands, name, 'complete')
  return complete and complete(lead) or {}
end

return M
