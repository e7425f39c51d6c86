-- Opens the file that is named, mends the mistake on its third line as a user would, and prints what it saw as JSON.
local PATIENCE_MS = 25000

local function await(what, condition)
  assert(vim.wait(PATIENCE_MS, condition), 'gave up waiting for ' .. what)
end

vim.cmd.edit(arg[1])
await('a diagnostic', function() return #vim.diagnostic.get(0) > 0 end)
local diagnostics = vim.tbl_map(function(found)
  return { line = found.lnum + 1, code = found.code }
end, vim.diagnostic.get(0))

vim.api.nvim_win_set_cursor(0, { 3, 4 })
local client = vim.lsp.get_clients({ name = 'lanewise' })[1]
local position = vim.lsp.util.make_position_params(0, client.offset_encoding)
local hover = client:request_sync('textDocument/hover', position, PATIENCE_MS).result.contents.value

await('inlay hints', function() return #vim.lsp.inlay_hint.get({ bufnr = 0 }) > 0 end)
local hints = vim.tbl_map(function(hint) return hint.inlay_hint.label end, vim.lsp.inlay_hint.get({ bufnr = 0 }))

vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
await('the diagnostic to go', function() return #vim.diagnostic.get(0) == 0 end)
local fixed = table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), '\n') .. '\n'

io.stdout:write(vim.json.encode({ diagnostics = diagnostics, hover = hover, hints = hints, fixed = fixed }))
