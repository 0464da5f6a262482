-- Uses the server through Neovim's own client and commands, as a person would.

local function wait(what, condition) assert(vim.wait(60000, condition, 10), 'no ' .. what) end
local function text() return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), '\n') end
local function has(piece) return text():find(piece, 1, true) ~= nil end

local function go_to(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern) > 0, 'cannot find ' .. pattern)
end

local function session()
  local main = vim.env.WORKSPACE .. '/shop/src/main.osr'
  vim.cmd('edit ' .. vim.fn.fnameescape(main))
  assert(vim.bo.filetype == 'osier')
  go_to('{\\zscount')
  local group = vim.fn.synIDattr(vim.fn.synID(vim.fn.line('.'), vim.fn.col('.'), 1), 'name')
  assert(group == 'osierHole', group)
  local buffer = vim.api.nvim_get_current_buf()

  vim.cmd([[%s/{count}/{cuont}/]])
  wait('diagnostic', function() return #vim.diagnostic.get(buffer) == 1 end)
  local diagnostic = vim.diagnostic.get(buffer)[1]
  local line = vim.fn.getline(diagnostic.lnum + 1)
  assert(line:sub(diagnostic.col + 1, diagnostic.end_col) == 'cuont', 'wrong columns')

  go_to('cuont')
  vim.ui.select = function(actions, _, choose) choose(actions[1]) end
  vim.lsp.buf.code_action()
  wait('fix', function() return has('{count}') and #vim.diagnostic.get(buffer) == 0 end)

  go_to('{\\zseuros')
  vim.lsp.buf.hover()
  wait('hover', function() return #vim.api.nvim_list_wins() == 2 end)
  local popup = vim.api.nvim_list_wins()[2]
  local shown = table.concat(vim.api.nvim_buf_get_lines(vim.fn.winbufnr(popup), 0, -1, true))
  assert(shown:find('Rounds down', 1, true), shown)
  vim.api.nvim_win_close(popup, true)

  go_to('{\\zscount}')
  vim.lsp.buf.rename('number')
  wait('rename', function() return has('count: number') and has('{number}') end)

  vim.cmd([[%s/width = 8/width=8/]])
  local format = vim.lsp.buf.format or vim.lsp.buf.formatting_sync
  format()
  assert(has('width = 8'), 'not formatted')

  go_to('show(&tea')
  vim.fn.append('.', '    if tea.')
  local position = { line = vim.fn.line('.'), character = 11 }
  local params = { textDocument = { uri = vim.uri_from_bufnr(0) }, position = position }
  local _, answer = next(vim.lsp.buf_request_sync(0, 'textDocument/completion', params, 60000))
  assert(answer.result[1].label == 'name', 'the fields do not come first')

  go_to('println')
  vim.lsp.buf.definition()
  wait('jump into std', function() return vim.api.nvim_get_current_buf() ~= buffer end)
  assert(vim.fn.getline('.'):find('fn println', 1, true) and vim.bo.readonly)
end

local is_done, fault = pcall(session)
if is_done then io.stdout:write('passed\n') else io.stderr:write(fault, '\n') end
vim.cmd(is_done and 'quitall!' or 'cquit!')
