import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from chalkcheck.cli import run
from chalkcheck.messages import InputError
from chalkcheck.report.handout.pdf import compiled

needs_tex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")

TRUE = """
with proof.lemma("A square") as square:
    proof.state(2 * x * y <= x**2 + y**2)
    proof.chain(2 * x * y).eq(x**2 + y**2 - (x - y) ** 2).le(x**2 + y**2, "a square is not negative")
with proof.erratum("Roots"):
    proof.disprove(Eq(sqrt(x**2), x), {x: -1})
    proof.state(sqrt(x**2) >= x)
"""
FALSE = """
with proof.lemma("A slip"):
    proof.state(x**2 >= x)
"""


def handout(*words):
    return run(["handout", "--jobs", "1", *words])


@pytest.fixture
def lecture(script):
    return script(TRUE)


def test_the_checker_reads_a_handout_and_raises_no_alarm(lecture, capsys):
    assert handout(".", "-o", "out/notes.tex") == 0
    capsys.readouterr()
    assert run(["check", "out/notes.tex", "--strict", "--format", "json", "--jobs", "1"]) == 0
    verdicts = [step["verdict"] for step in json.loads(capsys.readouterr().out)["steps"]]
    assert verdicts == ["proved", "proved", "proved", "stated", "proved"]


def test_a_step_that_fails_stops_it_unless_a_draft_is_wanted(script, capsys):
    script(TRUE + FALSE)
    assert handout("script.py", "-o", "notes.tex") == 1
    assert "script.py:16: a step of 'A slip' is refuted" in capsys.readouterr().err
    assert handout("script.py", "--fragments", "parts") == 1
    assert sorted(os.listdir()) in (["script.py"], ["__pycache__", "script.py"])
    assert handout("script.py", "-o", "notes.tex", "--only", "A square") == 0
    assert handout("script.py", "-o", "notes.tex", "--draft") == 0
    assert r"A slip; \textbf{FALSE}" in Path("notes.tex").read_text()


def test_only_a_file_that_is_as_chalkcheck_left_it_is_overwritten(lecture, capsys):
    notes = Path("notes.tex")
    assert handout("script.py", "-o", "notes.tex") == 0
    generated = notes.read_bytes()
    notes.write_bytes(generated.replace(b"\n", b"\r\n"))
    assert handout("script.py", "-o", "notes.tex") == 0
    for text, fault in ((b"My own \xe9", "not written by chalkcheck"), (generated + b"% mine", "edited")):
        notes.write_bytes(text)
        assert handout("script.py", "-o", "notes.tex") == 2
        assert fault in capsys.readouterr().err
        assert notes.read_bytes() == text
    assert handout("script.py", "-o", "notes.tex", "--force") == 0
    assert notes.read_bytes() == generated


def test_one_foreign_fragment_stops_them_all(lecture):
    Path("parts").mkdir()
    Path("parts/roots.tex").write_text("Mine")
    assert handout("script.py", "--fragments", "parts") == 2
    assert os.listdir("parts") == ["roots.tex"]


def test_a_foreign_pdf_is_kept(lecture):
    Path("notes.pdf").write_bytes(b"%PDF-1.5 mine")
    assert handout("script.py", "-o", "notes.tex", "--pdf") == 2
    assert Path("notes.pdf").read_bytes() == b"%PDF-1.5 mine"


def test_without_tex_it_writes_the_source_and_says_what_to_install(lecture, monkeypatch, capsys):
    monkeypatch.setenv("PATH", "")
    assert handout("script.py", "-o", "notes.tex", "--pdf") == 2
    assert "apt install texlive-latex-base" in capsys.readouterr().err
    assert Path("notes.tex").exists()


@needs_tex
def test_two_runs_give_the_same_bytes(lecture):
    assert handout("script.py", "-o", "notes.tex", "--pdf") == 0
    first = [Path(name).read_bytes() for name in ("notes.tex", "notes.pdf")]
    command = [sys.executable, "-m", "chalkcheck", "handout", "script.py", "-o", "notes.tex", "--pdf"]
    subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": "7", "TZ": "Asia/Tokyo"}, check=True)
    assert [Path(name).read_bytes() for name in ("notes.tex", "notes.pdf")] == first
    assert not list(Path().glob("notes.[al]*"))


@needs_tex
def test_tex_runs_with_shell_escape_off_and_its_errors_are_located(lecture, capsys):
    Path("macros.tex").write_text(r"\ifnum\pdfshellescape=0 \else\ShellEscapeIsOn\fi")
    Path("mine.tex").write_text("\\input{macros}\n\\Misspelt")
    assert handout("script.py", "-o", "out/notes.tex", "--pdf", "--preamble", "mine.tex") == 2
    assert "notes.tex:4: pdflatex failed: Undefined control sequence. It stopped at: \\Misspelt" in (
        capsys.readouterr().err
    )


EVERYWHERE = r"""
from chalkcheck.experiments import Curve, Figure, Finding, Status, experiment
T = r"$\mbox{\InputIfFileExists{private.txt}{}{}}$"
proof.title = T
proof.section(T)
proof.text(T)
proof.define("S", x + y, remark=T)
proof.cite(Le(x, x + 1), T)
with proof.theorem(T, cited=T) as cited:
    proof.state(Le(x, x + 2))
with proof.erratum(T + "!"):
    proof.disprove(Eq(x, 1), {x: 0}, because=T)
    proof.state(Le(x, x + 3))
    proof.text(cited)
    proof.example({x: 0}, remark=T)
    proof.chain(x).le(x + 3, T)

@experiment
def trial():
    yield Finding(T, T, Status.HELD, T)
    yield Figure(T, T, T, T, (Curve(T, (0, 1), (0, 1)),))
trial.function.__doc__ = T
"""


def test_no_text_of_an_author_reaches_tex_as_a_command(script, capsys):
    script(EVERYWHERE)
    Path("handout.toml").write_text(r"author = '$\InputIfFileExists{private.txt}{}{}$'")
    assert handout(".", "-o", "notes.tex", "--title", r"$\InputIfFileExists{x}{}{}$") == 0
    latex = Path("notes.tex").read_text()
    assert latex.count(r"\textbackslash{}InputIfFileExists") == latex.count("InputIfFileExists") > 20
    assert capsys.readouterr().err.count(r"is set as text, since \InputIfFileExists is not a known") == 3
    assert handout(".", "-o", "notes.tex", "--strict") == 1


@pytest.mark.parametrize(
    "name", [r"\input", r"x_{\minipage}", r"\dots", "\\hat\n\nx", "x^^5c", r"\mathrm{\a}"]
)
def test_the_name_of_a_symbol_holds_no_command(script, capsys, name):
    script(f"import sympy\nproof.claim(Ge(sympy.Symbol({name!r}, real=True) ** 2, 0))")
    assert handout("script.py", "-o", "notes.tex") == 2
    assert "cannot name a symbol" in capsys.readouterr().err


@pytest.mark.parametrize("where", [["-o", "parts/a.tex"], ["--fragments", "parts"]])
def test_prose_may_use_the_macros_of_a_preamble(script, where):
    script('with proof.lemma("A"):\n    proof.text(r"In $\\R$.")\n    proof.state(Le(x, x + 1))')
    Path("mine.tex").write_text(r"\newcommand{\R}{\mathbb{R}}")
    assert handout("script.py", *where, "--preamble", "mine.tex", "--strict") == 0
    assert r"In $\R$." in Path("parts/a.tex").read_text()


@needs_tex
@pytest.mark.parametrize(("folder", "cause"), [("", "not found"), ("{here}/", "may not read")])
def test_tex_itself_finds_no_file_of_the_user(tmp_path, monkeypatch, folder, cause):
    monkeypatch.chdir(tmp_path)
    Path("private.txt").write_text("Private")
    name = folder.format(here=tmp_path.as_posix()) + "private.txt"
    Path("a.tex").write_text(rf"\documentclass{{article}}\begin{{document}}\input{{{name}}}\end{{document}}")
    with pytest.raises(InputError, match=cause):
        compiled(Path("a.tex"))


def test_handout_toml_gives_the_title_and_an_order_that_respects_what_is_used(script):
    for name, source in (
        ("a", ""),
        ("b", ""),
        ("c", "from b import fact\nproof.claim(Le(x, x + 2), using=fact)"),
    ):
        script(f'proof.title = "{name}"\n{source}\nfact = proof.claim(Le(x, x + 1))', f"course/{name}.py")
    Path("course/handout.toml").write_text('title = "My course"\norder = ["c.py"]')
    assert handout("course", "-o", "notes.tex") == 0
    lines = [x for x in Path("notes.tex").read_text().splitlines() if x.startswith((r"\section", r"\title"))]
    assert lines == [r"\title{My course}", r"\section{b}", r"\section{c}", r"\section{a}"]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["script.py"], "one of the arguments -o/--output --fragments is required"),
        (["script.py", "-o", "script.py"], "must end in .tex"),
        (["notes.md", "-o", "a.tex"], "made from scripts"),
        (["script.py", "-o", "a.tex", "--preamble", "none.tex"], "none.tex: No such file"),
        (["script.py", "-o", "a.tex", "--width", "nan"], "--width is in ems"),
        (["script.py", "--fragments", "parts", "--pdf"], "whole document"),
        (["script.py", "--fragments", "notes.md"], "notes.md: File exists"),
        ([".", "-o", "a.tex"], "handout.toml: no such script: gone.py"),
    ],
)
def test_bad_usage_gets_one_line(lecture, capsys, words, cause):
    Path("notes.md").write_text("$$1 = 1$$")
    Path("handout.toml").write_text('order = ["gone.py"]')
    assert handout(*words) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
