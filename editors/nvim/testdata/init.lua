vim.opt.runtimepath:prepend(vim.env.KYAML_PLUGIN)
vim.lsp.enable('kyaml')
