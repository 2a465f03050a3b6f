"""A real editor, with the plugin of editors/neovim and the server as it is by default."""

import json
import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

PLUGIN = Path(__file__).parents[2] / "editors" / "neovim"
# The plugin sends no Python file by default, so the script is attached by hand.
SESSION = r"""
local function wait_for(count)
  assert(vim.wait(120000, function() return #vim.diagnostic.get(0) == count end))
  return vim.diagnostic.get(0)
end
wait_for(1)
local notes, client = vim.api.nvim_get_current_buf(), (vim.lsp.get_clients or vim.lsp.get_active_clients)()[1]
vim.cmd("set hidden | edit a.py")
vim.lsp.buf_attach_client(0, client.id)
vim.cmd("write | buffer " .. notes)
vim.api.nvim_buf_set_lines(0, 1, 1, false, { "Né 𝒳: \\[ a + = b \\]" })
local found = wait_for(2)[2]
local text = vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})
vim.api.nvim_buf_set_lines(0, 0, -1, false, { "\\[ 1 + 1 = 2 \\]" })
wait_for(0)
vim.wait(3000, function() return vim.fn.filereadable("ran") == 1 end)
io.stdout:write(vim.fn.json_encode({ found.code or found.user_data.lsp.code, text[1] }))
"""


@pytest.mark.skipif(not shutil.which("nvim"), reason="it needs Neovim")
def test_neovim_underlines_as_one_types_and_no_project_can_have_its_scripts_run(tmp_path):
    (tmp_path / "a.tex").write_text("\\[ 1 + 1 = 3 \\]\n")
    (tmp_path / "a.py").write_text('open("ran", "w")\nimport chalkcheck\n')
    (tmp_path / "chalkcheck.toml").write_text('jobs = 1\npaths = ["a.py", "a.tex"]')
    (tmp_path / "session.lua").write_text(SESSION, "utf-8")
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    homes = {f"XDG_{kind}_HOME": str(tmp_path) for kind in ("CACHE", "STATE", "DATA")}
    options = ["--clean", "--headless", "--cmd", f"set runtimepath+={PLUGIN}"]
    done = subprocess.run(
        ["nvim", *options, "a.tex", "-c", "luafile session.lua", "-c", "qall!"],
        cwd=tmp_path,
        env=os.environ | homes | {"PATH": path},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert json.loads(done.stdout or "null") == ["dangling-sign", "+"], done.stderr
    assert not (tmp_path / "ran").exists()
