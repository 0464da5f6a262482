vim.bo.commentstring = '// %s'
vim.bo.comments = ':///,://!,://'
vim.bo.expandtab = true
vim.bo.shiftwidth = 4
vim.bo.softtabstop = 4

-- One server does for every file, since it finds each file's package itself.
local client = vim.g.osier_client and vim.lsp.get_client_by_id(vim.g.osier_client)
if not client then
  local config = { name = 'osier', cmd = { 'osier', 'lsp' }, root_dir = vim.fn.getcwd() }
  vim.g.osier_client = (vim.lsp.start or vim.lsp.start_client)(config)
end
if vim.g.osier_client then vim.lsp.buf_attach_client(0, vim.g.osier_client) end
vim.bo.omnifunc = 'v:lua.vim.lsp.omnifunc'
