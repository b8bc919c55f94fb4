local kit = dofile(vim.env.KYAML_PLUGIN .. '/testdata/kit.lua')

local fixture = vim.env.KYAML_PLUGIN .. '/../testdata/builds'
for name, kind in vim.fs.dir(fixture, { depth = 4 }) do
  if kind == 'file' then
    kit.write(name, kit.read(fixture .. '/' .. name))
  end
end

local function open(name)
  vim.cmd.edit(name)
  kit.client()
  return vim.api.nvim_get_current_buf()
end

local function replace(bufnr, old, new)
  local row, column = unpack(vim.iter(ipairs(vim.api.nvim_buf_get_lines(bufnr, 0, -1, false))):map(function(i, line)
    return line:find(old, 1, true) and { i - 1, line:find(old, 1, true) - 1 }
  end):next())
  vim.api.nvim_buf_set_text(bufnr, row, column, row, column + #old, { new })
end

local function errors_in(name)
  local bufnr = vim.fn.bufnr(vim.fs.abspath(name))
  return bufnr < 0 and {} or vim.diagnostic.get(bufnr, { severity = vim.diagnostic.severity.ERROR })
end

-- Makes a mistake, waits for its one mark, and takes it back.
local function marks(what, bufnr, old, new, marked, part)
  kit.equal(errors_in(marked), {})
  local start = vim.uv.hrtime()
  replace(bufnr, old, new)
  kit.wait(what, function()
    return #errors_in(marked) > 0
  end)
  io.write(('%s: marked after %d ms, at load %.1f\n'):format(what, (vim.uv.hrtime() - start) / 1e6, (vim.uv.loadavg())))
  kit.equal(#errors_in(marked), 1)
  kit.contains(errors_in(marked)[1].message, part)
  replace(bufnr, new, old)
  kit.wait('the end of the mark', function()
    return #errors_in(marked) == 0
  end)
end

local offered
local function picking(item)
  vim.ui.select = function(items, _, on_choice)
    offered = items
    on_choice(item)
  end
end

local function preview_of(source)
  kit.wait('the preview', function()
    return vim.b[source].kyaml_preview ~= nil
  end)
  return vim.b[source].kyaml_preview
end

local patch = 'overlays/prod/replicas.yaml'
local base = open('base/deployment.yaml')
picking('overlays/prod')
vim.cmd('Kyaml build')
local preview = preview_of(base)
kit.wait_text('replicas: 3', preview)
kit.equal(offered, { 'overlays/dev', 'overlays/prod' })

marks('the patch, not open', base, 'name: web', 'name: store', patch, 'web')
local patch_buffer = open(patch)
vim.cmd('Kyaml explain')
kit.wait_message('Role:   patch, because ')
kit.wait_message('Reader: Kubernetes, because ')
kit.wait_message('Build:  overlays/prod, because ')
vim.cmd.buffer(base)
marks('the patch, open', base, 'name: web', 'name: store', patch, 'web')

replace(patch_buffer, '3', '5')
kit.wait_text('replicas: 5', preview)
replace(base, 'name: web', 'name: store')
kit.wait_text('# Not up to date: the build fails.\n# overlays/prod/replicas.yaml:4: ', preview)
kit.contains(kit.text(preview), 'replicas: 5')
vim.cmd('wincmd l')
vim.cmd('Kyaml build overlays/dev')
kit.wait_text('name: store\n  namespace: dev', preview)
vim.cmd('Kyaml build overlays/test')
kit.wait_message('overlays/test does not read this file')
vim.cmd.close()

local template = open('chart/templates/settings.yaml')
vim.cmd('Kyaml build')
preview = preview_of(template)
kit.wait_text('greeting: hello', preview)
assert(not kit.text(preview):find('ServiceAccount'), 'it shows another template')
picking('values-prod.yaml')
vim.cmd('Kyaml values')
kit.wait_text('greeting: welcome', preview)
kit.equal(offered, { "The chart's defaults", 'values-prod.yaml' })
replace(open('chart/values-prod.yaml'), 'welcome', 'cheers')
kit.wait_text('greeting: cheers', preview)

local helpers = open('chart/templates/_helpers.tpl')
replace(helpers, '-settings', '-options')
kit.wait_text('name: shop-options', preview)
marks('a helper that does not parse', helpers, '.Chart.Name', '.Chart.Name | lowr', 'chart/templates/_helpers.tpl', 'lowr')
marks('a helper that fails', helpers, '.Chart.Name', '.Values.image.name', 'chart/templates/_helpers.tpl', 'image')

kit.edit('alone.yaml', 'a: b\n')
vim.cmd('Kyaml build')
kit.wait_message('no kustomization or chart')
kit.equal(vim.b.kyaml_preview, nil)
