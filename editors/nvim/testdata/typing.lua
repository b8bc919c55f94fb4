-- Types the scripts of editors/testdata/typing into a second Neovim, and saves them.
-- A script that -l runs has no main loop to type into.
local kit = dofile(vim.env.KYAML_PLUGIN .. '/testdata/kit.lua')

local nvim = vim.fn.jobstart({ 'nvim', '--embed', '--headless', '-n', '-u', vim.env.KYAML_INIT }, { rpc = true })

local function lua(code, ...)
  return vim.rpcrequest(nvim, 'nvim_exec_lua', code, { ... })
end

local function marked()
  return lua([[
    local lines, row, column = vim.api.nvim_buf_get_lines(0, 0, -1, false), unpack(vim.api.nvim_win_get_cursor(0))
    lines[row] = lines[row]:sub(1, column) .. '‸' .. lines[row]:sub(column + 1)
    return table.concat(lines, '\n')
  ]])
end
kit.text = marked

local function await(what, code, ...)
  local args = { ... }
  kit.wait(what, function()
    return lua(code, unpack(args)) == true
  end)
end

-- Timers fire in order, so ours comes after the one of 25 ms that opens Neovim's menu.
local function press(key)
  vim.rpcrequest(nvim, 'nvim_input', key)
  lua('vim.g.settled = false; vim.defer_fn(function() vim.g.settled = true end, 30)')
  await('the answers to ' .. key, 'return vim.g.settled and next(vim.lsp.get_clients()[1].requests) == nil')
end

local offers = [[
  local label = ...
  return vim.iter(vim.fn.complete_info({ 'matches' }).matches or {}):any(function(item) return item.abbr == label end)
]]

local keys = {}

function keys.Menu(label)
  if lua('return vim.o.completeopt:find("noinsert") ~= nil and vim.fn.pumvisible() == 1') then
    await(label .. ' in the menu', offers, label)
  end
end

function keys.Full()
  await('the menu to close', 'return vim.fn.pumvisible() == 0')
end

function keys.Pick(label)
  if not lua(offers, label) then
    press('<C-x><C-o>')
  end
  kit.wait(label, function()
    return lua('return vim.tbl_get(vim.fn.complete_info({ "completed" }), "completed", "abbr") or vim.v.completed_item.abbr') == label or press('<C-n>')
  end)
  press('<C-y>')
end

function keys.After(text)
  press('<Esc>')
  press('gg/\\V' .. text .. '/e<CR>a')
end

function keys.Fix(title)
  press('<Esc>')
  await('a finding here', 'return #vim.diagnostic.get(0, { lnum = vim.fn.line(".") - 1 }) > 0')
  lua([[
    local title = ...
    vim.ui.select = function(items, options, choose)
      choose(vim.iter(items):find(function(item) return vim.startswith(options.format_item(item), title) end))
    end
  ]], title)
  press('gra')
end

local function type_step(typed, shown)
  while typed ~= '' do
    local key = typed:match('^<[^>]+>') or typed:sub(1, 1)
    local name, argument = key:match('^<(%w+) ?(.*)>$');
    (keys[name] or press)(keys[name] and argument or key)
    typed = typed:sub(#key + 1)
  end
  local want = shown:gsub('⏎', '\n'):gsub('·', ' ')
  kit.wait(shown, function()
    return (want:find('‸') and marked() or marked():gsub('‸', '')):find(want, 1, true) ~= nil
  end)
end

for _, style in ipairs({ 'block', 'kyaml' }) do
  local scripts = vim.env.KYAML_PLUGIN .. '/../testdata/typing/'
  lua('vim.cmd.edit(...)', style .. '.yaml')
  await('the server', 'return #vim.lsp.get_clients({ bufnr = 0 }) == 1')
  press('i')
  for line in io.lines(scripts .. style .. '.keys') do
    type_step(line:match('^(.-) *→ (.*)$'))
  end
  press('<Esc>')
  -- Neovim gives the server one second at a save, which a busy machine may miss.
  kit.wait('the formatted file', function()
    lua('vim.cmd("silent write")')
    return kit.read(style .. '.yaml') == kit.read(scripts .. style .. '.yaml')
  end)
end
vim.rpcnotify(nvim, 'nvim_command', 'qall!')
vim.fn.jobwait({ nvim })
