--- Formats as the user types. Neovim's own way needs 0.12 and a line of
--- configuration, and rests while a completion is under way.
local M = {}

local method = 'textDocument/onTypeFormatting'
local namespace = vim.api.nvim_create_namespace('kyaml.typing')

---@return boolean
local function is_typing()
  return vim.api.nvim_get_mode().mode:sub(1, 1) == 'i'
end

---@param client vim.lsp.Client
---@param character string
---@return boolean
local function is_trigger(client, character)
  local triggers = client.server_capabilities.documentOnTypeFormattingProvider or {}
  return character == triggers.firstTriggerCharacter or vim.list_contains(triggers.moreTriggerCharacter or {}, character)
end

--- Applies edits, and keeps the cursor after what they put before it.
---@param edits lsp.TextEdit[]
---@param encoding string
local function apply(edits, encoding)
  local bufnr, last = vim.api.nvim_get_current_buf(), edits[#edits]
  if last.range.start.line == vim.api.nvim_buf_line_count(bufnr) then
    last.newText = last.newText:gsub('\r?\n$', '') -- Neovim ends the last line itself.
  end
  if vim.fn.pumvisible() == 1 then
    vim.fn.complete(vim.fn.col('.'), {}) -- The menu's column is about to move.
  end
  local mark = vim.api.nvim_buf_set_extmark(bufnr, namespace, vim.fn.line('.') - 1, vim.fn.col('.') - 1, {})
  vim.lsp.util.apply_text_edits(edits, bufnr, encoding)
  local row, column = unpack(vim.api.nvim_buf_get_extmark_by_id(bufnr, namespace, mark, {}))
  vim.api.nvim_buf_del_extmark(bufnr, namespace, mark)
  vim.api.nvim_win_set_cursor(0, { row + 1, column })
end

---@param client vim.lsp.Client
---@param character string
local function format(client, character)
  local bufnr = vim.api.nvim_get_current_buf()
  local tick = vim.b.changedtick
  local params = vim.lsp.util.make_position_params(0, client.offset_encoding)
  params = vim.tbl_extend('keep', params, vim.lsp.util.make_formatting_params(), { ch = character })
  client:request(method, params, function(_, edits)
    if not edits or #edits == 0 or vim.api.nvim_get_current_buf() ~= bufnr or vim.b.changedtick ~= tick or not is_typing() then
      return
    end
    apply(edits, client.offset_encoding)
  end, bufnr)
end

--- The number of keys so far, which tells whether one is still the latest.
local keys = 0

---@param typed string Empty for the keys that a mapping or a macro sends.
local function on_key(_, typed)
  if typed == '' or vim.g.kyaml_format_on_type == false or not is_typing() then
    return
  end
  keys = keys + 1
  local key, character = keys, typed == '\r' and '\n' or typed
  local client = vim.lsp.get_clients({ name = 'kyaml', bufnr = 0 })[1]
  if client and is_trigger(client, character) then
    -- The key has yet to reach the buffer.
    vim.schedule(function()
      if key == keys and is_typing() then
        format(client, character)
      end
    end)
  end
end

---@param bufnr integer
function M.enable(bufnr)
  vim.on_key(on_key, namespace)
  if vim.g.kyaml_format_on_type ~= false and vim.bo[bufnr].filetype ~= 'helm' then
    -- At a colon, Neovim would move a line in brackets to where block YAML has it.
    vim.bo[bufnr].indentkeys = vim.bo[bufnr].indentkeys:gsub(',<:>', '')
  end
end

return M
