local kit = dofile(vim.env.KYAML_PLUGIN .. '/testdata/kit.lua')

local client = kit.edit('markets.yaml', '# markets\nmarkets: ["🍐", DK, NO]\nrelease: 1.20\n')
local finding = kit.findings(2)[1]
kit.contains(finding.message, 'Kubernetes reads `NO` as false')
kit.equal({ finding.code, kit.text():match('markets:.-\n'):sub(finding.col + 1, finding.end_col) }, { 'ambiguous-scalar', 'NO' })
kit.wait('the colour of a boolean', function()
  return vim.tbl_get(vim.lsp.semantic_tokens.get_at_pos(0, finding.lnum, finding.col) or {}, 1, 'type') == 'boolean'
end)

kit.act('NO', '^Quote')
kit.equal(kit.text(), '# markets\nmarkets: ["🍐", DK, "NO"]\nrelease: 1.20\n')
kit.findings(1)
kit.act('1\\.20', 'KYAML')
kit.contains(kit.text(), '  markets: [\n    "🍐",\n    "DK",\n    "NO",\n  ],\n  release: "1.20",\n}\n')
kit.findings(0)

local parameters = 'parameters:\n  - name: TEAM\n    description: Who owns it.\n'
kit.edit('team.yaml', 'apiVersion: v1\nkind:    Namespace\nmetadata:\n  name: \n' .. parameters)
vim.api.nvim_buf_set_text(0, 3, 8, 3, 8, { '${' })
local at = { textDocument = vim.lsp.util.make_text_document_params(), position = { line = 3, character = 10 } }
local item = client:request_sync('textDocument/completion', at, 60000).result.items[1]
kit.equal(item.label, 'TEAM')
kit.contains(client:request_sync('completionItem/resolve', item, 60000).result.documentation.value, 'Who owns it.')
vim.lsp.util.apply_text_edits({ item.textEdit }, vim.api.nvim_get_current_buf(), client.offset_encoding)
kit.save_until('team.yaml', 'apiVersion: v1\nkind: Namespace\nmetadata:\n  name: ${TEAM}\n' .. parameters)

kit.edit('pod.kyaml', '---\n{\n  apiVersion: "v1",\n  kind: "Pod",\n  spec: {\n    \n  },\n}\n')
at = { textDocument = vim.lsp.util.make_text_document_params(), position = { line = 5, character = 4 } }
item = client:request_sync('textDocument/completion', at, 60000).result.items[1]
vim.wo.virtualedit = 'onemore'
vim.api.nvim_win_set_cursor(0, { 6, 4 })
vim.snippet.expand(item.textEdit.newText)
vim.snippet.stop()
kit.contains(kit.text(), '  spec: {\n    containers: [{\n      name: "",\n    }],\n  },\n')
vim.bo.modified = false

kit.edit('flow.kyaml', '{a: b}\n')
kit.save_until('flow.kyaml', '---\n{\n  a: "b",\n}\n')

kit.edit('broken.yaml', 'a:   "open\n')
vim.cmd('silent write')
kit.wait_message('kyaml did not format broken.yaml:1: ')
kit.equal(kit.read('broken.yaml'), 'a:   "open\n')
