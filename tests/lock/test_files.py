import json
import subprocess
import sys
from pathlib import Path

import pytest

from chalkcheck.check.lock.file import LOCK_FILE, read_lock, write_lock
from chalkcheck.messages import InputError

MAIN = "\\documentclass{article}\n\\begin{document}\n\\[ 1 + 1 = 2 \\]\n\\input{one}\n\\end{document}\n"
ONE = "Let $v > 0$.\n\\[ \\oops{u} \\le 2 v + w^2 \\]\n\\[ 2 + 2 = 5 \\]\n"
MARKDOWN = "$$1+1=2$$\n\nWe get $$x+x$$ here.\n\n$$\\oops{u}=4$$\n\nand\n\n$$\\oops{v}=8$$\n"


def test_formulas_are_followed_into_a_renamed_file(project):
    project.lock({"main.tex": MAIN, "one.tex": ONE})
    project.write({"main.tex": MAIN.replace("one", "two"), "one.tex": None, "two.tex": ONE})
    assert project.failures() == []
    project.edit("two.tex", "2 v", "3 v")
    assert project.failures() == [2]


@pytest.mark.parametrize(
    ("edits", "lines"),
    [
        ({"one.tex": None}, [4]),
        ({"one.tex": None, "first.tex": ONE}, [4]),
        ({"main.tex": MAIN.replace("\\input{one}", "\\iffalse \\input{one} \\fi")}, [4]),
        ({"main.tex": MAIN.replace("\\input", "% \\input")}, []),
        ({"main.tex": MAIN.replace("\\input{one}", ""), "one.tex": None}, []),
        ({"main.tex": MAIN.replace("\\input{one}", "\\input{one} \\input{unwritten}")}, []),
    ],
)
def test_an_include_may_be_taken_out_but_may_not_go_missing(project, edits, lines):
    project.lock({"main.tex": MAIN, "one.tex": ONE})
    project.write(edits)
    assert project.failures("main.tex") == lines
    project.edit("main.tex", "1 = 2", "1 = 3")
    assert project.run("lock", "--accept", "main.tex:3") == 0
    assert project.failures("main.tex") == lines
    assert project.run("lock", "main.tex") == 0
    assert project.failures("main.tex") == []


@pytest.mark.parametrize(
    ("old", "new", "fails"),
    [
        ("x$$", "x$", True),
        ("4$$", "4", True),
        ("$$\\oops{v}", "```\n$$\\oops{v}", True),
        ("$$\\oops{v}=8$$", "<!-- $$\\oops{v}=8$$ -->", False),
    ],
)
def test_markdown_that_is_no_longer_read(project, old, new, fails):
    project.lock({"a.md": MARKDOWN})
    project.edit("a.md", old, new)
    assert bool(project.failures()) == fails


def test_a_formula_of_a_notebook_that_is_no_longer_read(project):
    lines = ["$$1+1=2$$\n", "\n", "$$\n", "\\oops{u} \\le\n", "\\nu + 4\n", "$$"]
    cells = [{"cell_type": "markdown", "metadata": {}, "source": lines}]
    project.lock({"a.ipynb": json.dumps({"cells": cells, "nbformat": 4}, indent=1)})
    project.edit("a.ipynb", '"$$\\n"', '"\\n"', '"$$"', '""')
    assert project.failures() == [10]


def test_a_file_that_is_gone_is_unlocked_only_with_its_folder_or_its_successor(project):
    def files_after(name, text, path):
        project.write({LOCK_FILE: lock})
        project.lock({name: text}, path)
        project.write({name: None})
        return set(json.loads(Path(LOCK_FILE).read_text())["files"])

    project.lock({"old.tex": ONE})
    project.write({"old.tex": None})
    lock = Path(LOCK_FILE).read_text()
    assert files_after("new.tex", "$$3 + 3 = 6$$", "new.tex") == {"new.tex", "old.tex"}
    assert (
        files_after("new.tex", "$$3 + 3 = 6$$", ".") == files_after("new.tex", ONE, "new.tex") == {"new.tex"}
    )


def test_the_file_is_sorted_keeps_other_files_and_reads_back(project):
    project.lock({"b.tex": "\\section{A}\\begin{theorem} Let $f$ be convex. \\end{theorem}" + ONE}, "b.tex")
    project.lock({"a.md": MARKDOWN}, "a.md")
    written = Path(LOCK_FILE).read_text()
    assert list(json.loads(written)["files"]) == ["a.md", "b.tex"]
    Path(LOCK_FILE).write_bytes(written.replace("\n", "\r\n").encode("utf-8-sig"))
    write_lock(read_lock())
    assert Path(LOCK_FILE).read_text() == written


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text.replace('"version": 2', '"version": 3'), "newer"),
        (
            lambda text: text.replace(' "files"', '<<<<<<< HEAD\n=======\n>>>>>>> b\n "files"'),
            "merge conflict",
        ),
        (lambda text: "<<<<<<< HEAD\r\n" + text, "lock:1: it has the markers of a merge conflict"),
        (lambda text: text[:-20], "damaged"),
        (lambda text: "", "damaged"),
        (lambda text: "[]", "damaged"),
        (lambda text: "[" * 10**5, "damaged"),
        (lambda text: text.replace("proved", "true"), "damaged"),
        (lambda text: text.replace('"formula"', '"prose"'), "damaged"),
        (lambda text: text.replace('"claim"', '"clam"'), "'claim' is missing"),
        (lambda text: text.replace('"formula"', '"label": 3, "formula"'), "3 is out of place"),
    ],
)
def test_a_damaged_lock_is_a_clear_error(project, damage, cause):
    project.lock({"a.md": "$$1+1=2$$"})
    project.write({LOCK_FILE: damage(Path(LOCK_FILE).read_text())})
    with pytest.raises(InputError, match=cause):
        read_lock()


def test_only_a_regression_can_be_accepted_and_with_the_preamble_that_was_locked(project):
    project.write({"a.tex": "\\[ 1 + 1 = \\two \\]\n\\[ 2 + 2 = 4 \\]", "macros.sty": "\\def\\two{2}"})
    assert project.run("lock", "--accept", "a.tex:1") == 2
    project.lock({}, "a.tex", "--preamble", "macros.sty")
    project.edit("a.tex", "= 4", "= 5")
    lock = Path(LOCK_FILE).read_text()
    assert project.run("lock", "--accept", "a.tex:1") == 2
    assert "a.tex:1: there is no regression" in project.err
    assert Path(LOCK_FILE).read_text() == lock
    assert project.run("lock", "--accept", "./a.tex:2") == 0
    assert project.failures("a.tex", "--preamble", "macros.sty") == []


def test_one_row_of_a_display_is_accepted_without_the_other(project):
    project.lock(
        {"a.tex": "\\begin{align} \\oops{u} &\\le 2 v \\\\\n &= 3 w \\\\\n &\\le 4 z \\end{align} $$1=1$$"}
    )
    project.edit("a.tex", "2 v", "5 v", "4 z", "6 z")
    assert project.failures() == [1, 3]
    assert project.run("lock", "--accept", "a.tex:3") == 0
    assert project.failures() == [1]
    project.edit("a.tex", "5 v", "2 v")
    assert project.failures() == []


def test_a_second_check_of_an_excused_edit_reads_nothing(project):
    project.lock({"a.tex": "Let $n \\ge 2 m$. \\[ 1 + 1 = 2 \\]"})
    project.edit("a.tex", "2 m", "m + m")
    code = (
        "import sys, time; from chalkcheck.cli import run; time.sleep(0.05); status = run(['check', '.']); "
        "print(status, sorted(sys.modules.keys() & {'chalkcheck.read.notes', 'chalkcheck.check.scheduler'}))"
    )
    outputs = [subprocess.check_output([sys.executable, "-c", code], text=True) for _ in range(2)]
    assert outputs[0].endswith("0 ['chalkcheck.check.scheduler', 'chalkcheck.read.notes']\n")
    assert outputs[1].endswith("0 []\n")
