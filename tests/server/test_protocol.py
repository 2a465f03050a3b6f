"""The server as an editor sees it."""

import sys

import psutil
import pytest
from lsprotocol import types

from chalkcheck.cli import run

pytestmark = [pytest.mark.asyncio(loop_scope="module"), pytest.mark.xdist_group("server")]

MAIN = r"""\documentclass{book}
\newcommand{\sq}[1]{(#1)^2}
\begin{document}
\input{parts/one}
\input{parts/two}
\end{document}
"""
ONE = r"""\section{Squares}
Let $v \in \mathbb{R}^d$ and $x > 0$. Then
\begin{align}
  \sq{x + 1} &= x^2 + 2 x + 1 \\
    &\ge 1.
\end{align}
Also \[ \|v\|^2 \ge 0 \] and \[ f(x) + 1 \le y + 1. \]
"""
SCRIPT = """from chalkcheck import Proof, symbols
open("ran", "a").write("once")
print("not for the editor")
x = symbols("x")
Proof("Squares").chain(x**2).ge(2 * x)
"""


@pytest.fixture
def course(editor):
    for name, text in {"main.tex": MAIN, "parts/one.tex": ONE, "parts/two.tex": r"\[ \sq{3} = 9 \]"}.items():
        editor.write(name, text)
    return editor


async def test_a_slip_in_the_unsaved_text_is_underlined_and_mended(course):
    name = "parts/one.tex"
    (course.folder / "parts/.#one.tex").symlink_to("as Emacs leaves it")
    course.open(name)
    await course.shows(name)
    course.type(name, "+ 2 x", "- 2 x")
    (slip,) = await course.shows(name, "one-edit")
    assert slip.range.start.line == 3
    assert course.within(name, slip.range)[1].strip() in "= x^2 - 2 x + 1"
    assert "ounterexample: x = " in slip.message
    await course.apply(name, await course.fix(name, "- 2 x", "Change"))
    await course.shows(name)
    assert course.texts[name] == ONE


async def test_an_unsaved_macro_bears_on_files_that_are_not_open_until_it_is_closed(course):
    course.open("main.tex")
    course.type("main.tex", "(#1)^2", "(#1)^2 + 0 \\cdot 1 - 1")
    await course.shows("parts/two.tex", "counterexample")
    course.close("main.tex")
    await course.shows("parts/two.tex")


async def test_hover_shows_the_step_and_the_symbol(course):
    name = "parts/one.tex"
    course.open(name)
    await course.shows(name)
    assert "**proved**" in (step := await course.hover(name, "&= x^2"))
    assert "read as:        (x + 1)^2 = x^2 + 2 x + 1" in step.replace(r"\left", "").replace(r"\right", "")
    assert "v: vector, as declared (line 2)" in await course.hover(name, r"v\|")
    assert r"needs:          f(x) \le y" in await course.hover(name, r"\le y")
    assert await course.hover(name, "Also") == ""
    await course.apply(name, await course.fix(name, r"\le y", "Add % check: assume"))
    assert "% check: assume f(x) \\le y\n\\[ f(x)" in course.texts[name]
    await course.shows(name)
    assert "**proved**" in await course.hover(name, r"\le y + 1")


async def test_columns_are_counted_in_utf_16_and_lines_as_the_protocol_ends_them(editor):
    editor.open("new.md", "\ufeff😀 é $$2 + 2 = 5$$\r\n\r\nA\f\u2028𝒳 $$a + = b$$\r\n")
    first, second = await editor.shows("new.md", "counterexample", "dangling-sign")
    assert editor.within("new.md", first.range)[1] in "= 5"
    assert editor.within("new.md", second.range)[1] == "+"
    assert "**refuted" in await editor.hover("new.md", "5$$")
    await editor.apply(
        "new.md", await editor.fix("new.md", "+ = b", "Add <!-- check: ignore dangling-sign -->")
    )
    await editor.shows("new.md", "counterexample")


async def test_the_text_of_the_notes_stays_text(editor):
    editor.open("a.tex", "\\[ x = \\oops{``` [a](b) \x1b[2J} \\]")
    await editor.shows("a.tex")
    title, fence, *_, last = (await editor.hover("a.tex", "= ")).split("\n\n")[0].split("\n")
    assert (title, fence, last) == ("**unread**", "````text", "````")
    assert "\x1b" not in await editor.hover("a.tex", "= ")


async def test_every_prefix_of_a_formula_is_survived_and_an_error_loses_nothing(editor):
    text = "\\[ 1 + 1 = 3 \\]\n\n@\n"
    typed = "% check: assume x > 0\n\\begin{align} \\frac{x}{2} &\\le x \\end{align}"

    def beginnings():  # Those of an earlier keystroke may come first.
        shown = editor.client.diagnostics.get(editor.uri("a.tex"), ())
        return [(each.range.start.line, each.message[:30]) for each in shown]

    editor.open("a.tex", text)
    await editor.shows("a.tex", "counterexample")
    for count, character in enumerate(typed):
        editor.type("a.tex", "@", character + "@")
        if typed[: count + 1] == "% check: assume":
            await editor.until(lambda: (2, "this assumption cannot be read") in beginnings())
            await editor.shows("a.tex", "counterexample", None)
        elif count % 8 == 0:
            await editor.hover("a.tex", "@")
    await editor.shows("a.tex", "counterexample")
    assert "**proved**" in await editor.hover("a.tex", "&")


async def test_one_change_is_accepted_into_the_lock_once_it_is_saved(editor, monkeypatch):
    editor.write("a.tex", "Let $a \\le b + 1$.\n\nLet $c \\le u + 2$.\n\n\\[ 1 = 1 \\]")
    monkeypatch.chdir(editor.folder)
    assert run(["lock", "a.tex"]) == 0
    editor.open("a.tex")
    editor.type("a.tex", "+ 1", "+ 3")
    editor.type("a.tex", "+ 2", "+ 4")
    await editor.shows("a.tex", "regression", "regression")
    accept = await editor.fix("a.tex", "+ 4", "Accept")
    await editor.apply("a.tex", accept)
    assert "save the notes first" in editor.client.messages.pop().message
    editor.save("a.tex")
    await editor.apply("a.tex", accept)
    (left,) = await editor.shows("a.tex", "regression")
    assert (left.range.start.line, "b + 1" in left.message) == (0, True)
    assert "u + 4" in (editor.folder / "chalkcheck.lock").read_text()


async def test_a_damaged_lock_or_bad_settings_are_told_until_they_are_mended(editor):
    editor.write("chalkcheck.lock", "{ damaged")
    editor.open("a.tex", "Text.\n\\[ 1 + 1 = 3 \\]")
    damage, _ = await editor.shows("a.tex", None, "counterexample")
    assert "chalkcheck.lock:1: damaged" in damage.message
    assert (editor.folder / "chalkcheck.lock").read_text() == "{ damaged"
    (editor.folder / "chalkcheck.lock").unlink()
    await editor.shows("a.tex", "counterexample")
    editor.write("chalkcheck.toml", "job = 1")
    assert "did you mean 'jobs'" in (await editor.shows("a.tex", None, "counterexample"))[0].message
    editor.write("chalkcheck.toml", 'jobs = 1\nexclude = ["a.*"]')
    await editor.shows("a.tex")


@pytest.mark.skipif(sys.platform == "win32", reason="it sends signals")
async def test_long_work_shows_progress_and_a_worker_may_die(editor):
    editor.open("a.tex", "\\[ 1 + 1 = 3 \\]")
    await editor.shows("a.tex", "counterexample")
    await editor.hover("a.tex", "=")
    (worker,) = psutil.Process(editor.client._server.pid).children()
    worker.suspend()
    reports = editor.client.progress_reports
    reports.clear()
    editor.type("a.tex", "3 \\]", "31 \\]\n\\[ a + = b \\]")
    await editor.shows("a.tex", "dangling-sign")  # It needs no worker.
    await editor.until(
        lambda: any("of 1 steps" in (x.message or "") for each in reports.values() for x in each)
    )
    worker.kill()
    await editor.shows("a.tex", "counterexample", "dangling-sign")
    await editor.until(lambda: all(isinstance(x[-1], types.WorkDoneProgressEnd) for x in reports.values()))


async def test_a_script_is_run_on_save_alone_and_cannot_end_the_server(editor):
    editor.write("a.py", SCRIPT)
    editor.open("a.py")
    editor.type("a.py", "Squares", "A square")
    await editor.hover("a.py", "chain")
    assert not (editor.folder / "ran").exists()
    editor.save("a.py")
    (slip,) = await editor.shows("a.py", "counterexample")
    assert (slip.range.start.line, (editor.folder / "ran").read_text()) == (4, "once")
    editor.type("a.py", SCRIPT.partition("Squares")[0], "import os; os._exit(3)\nimport chalkcheck  # ")
    editor.save("a.py")
    assert "died (status 3)" in (await editor.shows("a.py", None))[0].message
