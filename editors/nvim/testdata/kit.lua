local kit = { messages = {} }

vim.notify = function(message)
  table.insert(kit.messages, message)
end
vim.lsp.handlers['window/showMessage'] = function(_, params)
  vim.notify(params.message)
end

function kit.text(bufnr)
  return table.concat(vim.api.nvim_buf_get_lines(bufnr or 0, 0, -1, false), '\n') .. '\n'
end

function kit.wait(what, holds)
  if not vim.wait((vim.env.KYAML_PATIENCE or 240) * 1000, holds, 20) then
    error(('gave up waiting for %s:\n%s%s'):format(what, kit.text(), vim.inspect(kit.messages)), 2)
  end
end

function kit.equal(got, want)
  assert(vim.deep_equal(got, want), ('\n got %s\nwant %s'):format(vim.inspect(got), vim.inspect(want)))
end

function kit.contains(text, part)
  assert(text:find(part, 1, true), ('%q is not in:\n%s'):format(part, text))
end

function kit.wait_text(part, bufnr)
  kit.wait(part, function()
    return kit.text(bufnr):find(part, 1, true) ~= nil
  end)
end

function kit.wait_message(part)
  kit.wait(part, function()
    return table.concat(kit.messages, '\n'):find(part, 1, true) ~= nil
  end)
end

function kit.client()
  kit.wait('the server', function()
    return #vim.lsp.get_clients({ name = 'kyaml', bufnr = 0 }) == 1
  end)
  return vim.lsp.get_clients({ name = 'kyaml', bufnr = 0 })[1]
end

function kit.write(name, text)
  vim.fn.mkdir(vim.fs.dirname(name), 'p')
  vim.fn.writefile(vim.split(text, '\n'), name, 'b')
end

function kit.read(name)
  return table.concat(vim.fn.readfile(name, 'b'), '\n')
end

function kit.edit(name, text)
  kit.write(name, text)
  vim.cmd.edit(name)
  return kit.client()
end

-- Waits until the buffer has that many findings, and returns them in order.
function kit.findings(count)
  kit.wait(count .. ' findings', function()
    return #vim.diagnostic.get(0) == count
  end)
  local all = vim.diagnostic.get(0)
  table.sort(all, function(a, b)
    return a.lnum < b.lnum
  end)
  return all
end

function kit.act(at, title)
  assert(vim.fn.search(at, 'cw') > 0, at)
  local tick, found = vim.b.changedtick, false
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      local first = not found and action.title:find(title) ~= nil
      found = found or first
      return first
    end,
  })
  kit.wait(title, function()
    return vim.b.changedtick ~= tick
  end)
end

-- Neovim gives the server one second at a save, which a busy machine may miss.
function kit.save_until(name, text)
  kit.wait('the formatted file', function()
    vim.cmd('silent write')
    return kit.read(name) == text
  end)
end

return kit
