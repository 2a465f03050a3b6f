-- Underlines slips in lecture notes as you type. It needs Neovim 0.7 or later.
--
--   vim.g.chalkcheck_command = "/path/to/chalkcheck"   if it is not on the PATH
--   vim.g.chalkcheck_run_scripts = true                to run a proof script whenever you save it

local client

local function attach(event)
  local run_scripts = vim.g.chalkcheck_run_scripts == true
  if vim.bo[event.buf].buftype ~= "" or (event.match == "python" and not run_scripts) then
    return
  end
  local command = vim.g.chalkcheck_command or "chalkcheck"
  if vim.fn.executable(command) == 0 then
    return vim.notify_once(command .. " was not found: set vim.g.chalkcheck_command", vim.log.levels.WARN)
  end
  local config = {
    name = "chalkcheck",
    cmd = { command, "server", run_scripts and "--run-scripts" or nil },
    root_dir = vim.fn.getcwd(),
  }
  if vim.lsp.start then
    vim.lsp.start(config, { bufnr = event.buf })
  else
    client = client and vim.lsp.get_client_by_id(client) and client or vim.lsp.start_client(config)
    vim.lsp.buf_attach_client(event.buf, client)
  end
end

vim.api.nvim_create_autocmd("FileType", {
  group = vim.api.nvim_create_augroup("chalkcheck", {}),
  pattern = { "tex", "plaintex", "markdown", "quarto", "rmd", "python" },
  callback = function(event)
    attach(event)
  end,
})
