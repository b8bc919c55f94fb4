--- Serves buffers without a name. Neovim gives them all one URI, and cannot find
--- a buffer by it, so one at a time is attached and its findings are placed here.
local M = {}

local shared_uri = 'file://'

---@type table<integer, true> by client
local routed = {}

---@param bufnr integer
---@return boolean
local function is_unnamed(bufnr)
  return vim.api.nvim_buf_get_name(bufnr) == ''
end

---@param client vim.lsp.Client
---@return integer[]
local function attached(client)
  return vim.tbl_filter(is_unnamed, vim.tbl_keys(client.attached_buffers))
end

--- Makes a buffer the only one whose text the server has under the shared URI.
---@param client vim.lsp.Client
---@param bufnr integer
local function claim(client, bufnr)
  local holders = attached(client)
  if client:is_stopped() or not is_unnamed(bufnr) or vim.deep_equal(holders, { bufnr }) then
    return
  end
  for _, holder in ipairs(holders) do
    vim.lsp.buf_detach_client(holder, client.id)
  end
  vim.lsp.buf_attach_client(bufnr, client.id)
end

--- Reloads an unnamed buffer once it is written. Naming it so drops its
--- autocommands, and Neovim never tells the server of the new name.
---@param bufnr integer
local function follow_naming(bufnr)
  vim.api.nvim_create_autocmd('BufWritePost', {
    callback = function(event)
      if event.buf ~= bufnr or vim.api.nvim_buf_get_name(bufnr) == '' then
        return not vim.api.nvim_buf_is_valid(bufnr)
      end
      vim.schedule(function()
        if vim.api.nvim_buf_is_loaded(bufnr) and not vim.bo[bufnr].modified then
          vim.api.nvim_buf_call(bufnr, vim.cmd.edit)
        end
      end)
      return true
    end,
  })
end

---@param client vim.lsp.Client
---@param items lsp.Diagnostic[]
local function show(client, items)
  local holders = attached(client)
  if #holders ~= 1 then
    return
  end
  local lines = vim.api.nvim_buf_get_lines(holders[1], 0, -1, false)
  ---@param position lsp.Position
  local function column(position)
    return vim.str_byteindex(lines[position.line + 1] or '', client.offset_encoding, position.character, false)
  end
  local findings = vim.tbl_map(function(item)
    return {
      lnum = item.range.start.line,
      col = column(item.range.start),
      end_lnum = item.range['end'].line,
      end_col = column(item.range['end']),
      severity = item.severity,
      message = item.message,
      source = item.source,
      code = item.code,
    }
  end, items)
  vim.diagnostic.set(vim.lsp.diagnostic.get_namespace(client.id), holders[1], findings)
end

--- Makes the client's findings for the shared URI reach their buffer.
---@param client vim.lsp.Client
local function route_findings(client)
  if routed[client.id] then
    return
  end
  routed[client.id] = true
  for _, method in ipairs({ 'textDocument/publishDiagnostics', 'textDocument/diagnostic' }) do
    local own = client.handlers[method]
    client.handlers[method] = function(err, result, context)
      local uri = result and (result.uri or context.params.textDocument.uri)
      if uri ~= shared_uri then
        return (own or vim.lsp.handlers[method])(err, result, context)
      end
      show(client, result.diagnostics or result.items)
    end
  end
end

--- Takes care of an unnamed buffer that the client has just attached to.
---@param client vim.lsp.Client
---@param bufnr integer
function M.adopt(client, bufnr)
  route_findings(client)
  if vim.b[bufnr].kyaml_unnamed ~= client.id then
    vim.b[bufnr].kyaml_unnamed = client.id
    follow_naming(bufnr)
    vim.api.nvim_create_autocmd('BufEnter', {
      buffer = bufnr,
      callback = function()
        if vim.list_contains(client.config.filetypes or {}, vim.bo[bufnr].filetype) then
          claim(client, bufnr)
        end
      end,
    })
  end
  -- Neovim has yet to finish attaching.
  vim.schedule(function()
    local holders, current = attached(client), vim.api.nvim_get_current_buf()
    if #holders > 1 then
      claim(client, vim.list_contains(holders, current) and current or holders[1])
    end
  end)
end

return M
