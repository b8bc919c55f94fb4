--- A split beside a buffer, whose text follows every change that the server hears of.
local M = {}

--- Asks for a preview's content, and calls back once. With no text, the last one stays.
---@alias kyaml.Producer fun(show: fun(notes: string[], text: string?))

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
  vim.b[preview].kyaml_source = source
  return preview
end

---@param preview integer
---@param notes string[]
---@param text string
local function fill(preview, notes, text)
  local comments = vim.tbl_map(function(note)
    return '# ' .. note:gsub('\n', '\n# ') .. '\n'
  end, notes)
  vim.bo[preview].modifiable = true
  vim.api.nvim_buf_set_lines(preview, 0, -1, false, vim.split(table.concat(comments) .. text, '\r?\n', { trimempty = true }))
  vim.bo[preview].modifiable = false
end

--- Opens a source's preview, or gives the open one another producer.
---@param client vim.lsp.Client
---@param source integer
---@param produce kyaml.Producer
function M.open(client, source, produce)
  local preview = preview_buffer(source)
  local turn = (vim.b[preview].kyaml_turn or 0) + 1
  vim.b[preview].kyaml_turn = turn
  local last_text, running, wanted = '', false, false

  ---@return boolean
  local function is_current()
    return vim.api.nvim_buf_is_valid(preview) and vim.b[preview].kyaml_turn == turn
  end

  --- The changes that come while one answer is awaited share the next.
  ---@return boolean ended True also deletes the autocommand.
  local function refresh()
    if not is_current() or client:is_stopped() or not vim.api.nvim_buf_is_valid(source) then
      return true
    end
    running, wanted = true, running
    if not wanted then
      produce(function(notes, text)
        running, last_text = false, text or last_text
        if is_current() then
          fill(preview, notes, last_text)
        end
        if wanted then
          refresh()
        end
      end)
    end
    return false
  end

  local group = vim.api.nvim_create_augroup('kyaml.preview.' .. source, { clear = true })
  -- TextChanged would come too early: Neovim holds a change back for a moment before it sends it.
  vim.api.nvim_create_autocmd('LspNotify', {
    group = group,
    callback = function(event)
      return event.data.client_id == client.id and vim.startswith(event.data.method, 'textDocument/did') and refresh()
    end,
  })
  -- A build also reads files that the server is not attached to, and that other programs change.
  vim.api.nvim_create_autocmd({ 'BufWritePost', 'FocusGained' }, { group = group, callback = refresh })
  refresh()
end

return M
