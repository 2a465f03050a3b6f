import re
from pathlib import Path

import pytest

from chalkcheck.report.handout import Course, Edition, handout
from chalkcheck.report.handout.macros import macros_of
from chalkcheck.report.handout.screening import objection, screening, tokens_of
from chalkcheck.report.handout.text import tex, unknown_characters
from chalkcheck.report.handout.vocabulary import STANDARD
from chalkcheck.script.document import Document, Prose
from chalkcheck.terms import printing


@pytest.mark.parametrize(
    ("prose", "latex"),
    [
        ("50% of R&D_costs #1", r"50\% of R\&D\_costs \#1"),
        (r"\input{x}", r"\textbackslash{}input\{x\}"),
        ("a < b | c", r"a \textless{} b \textbar{} c"),
        ("Rényi", r"R{\'e}nyi"),
        ("Re\u0301nyi", r"R{\'e}nyi"),
        ('the "best" arm', "the ``best'' arm"),
        ("--flag, 1–2", "-{}-flag, 1--2"),
        ("two\n\nlines", "two lines"),
        ("from $5 to $6", r"from \$5 to \$6"),
        (r"\$x\$", r"\$x\$"),
        (r"$x_1 \iff y$", r"$x_1 \iff y$"),
        ("$λ ≤ 5%$", r"$\lambda  \leq  5\%$"),
        (r"$\frac{1}{2$", r"\$\textbackslash{}frac\{1\}\{2\$"),
        (r"$\iffalse$", r"\$\textbackslash{}iffalse\$"),
    ],
)
def test_prose_comes_out_as_text(prose, latex):
    assert tex(prose) == latex


@pytest.mark.parametrize(
    "formula",
    [
        r"\mbox{\InputIfFileExists{private.txt}{}{}}",
        r"\pdffiledump length 9 {private.txt}",
        r"\UseName{input}{private.txt}",
        r"\text{^^5cinput private.txt }",
        r"\begin{input}{private.txt}\end{input}",
        r"\begin {matrix}\end{document}",
        r"\begin\text{matrix}",
        r"\begin{matrix}{\end{matrix}}",
        r"\begin{cases} x",
        r"\makeatletter\@input{private.txt}",
        r"x } \text{",
        r"x \\ y",
        r"\) x \(",
        "\\α",
        "\\in\u212a",  # The Kelvin sign becomes the letter K.
    ],
)
def test_a_formula_with_anything_unknown_is_set_as_text(formula):
    with screening() as screen:
        commands = {token for token in tokens_of(tex(f"${formula}$")) if token[1:2].isalpha()}
    assert commands <= {r"\textbackslash", r"\textasciicircum", r"\ensuremath", r"\alpha"}
    assert len(screen.refused) == 1


def test_a_comment_cannot_follow_the_end_of_a_row():
    assert tex(r"$\begin{matrix}a & b\\% c\end{matrix}$") == r"$\begin{matrix}a & b\\\% c\end{matrix}$"


def test_every_standard_command_exists(pdflatex):
    tests = "\n".join(rf"\ifdefined{name}\else\errmessage{{{name[1:]}}}\fi" for name in sorted(STANDARD))
    opening = r"\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}"
    assert pdflatex(f"{opening}\n{tests}\nAll exist.\\end{{document}}") == ()


def test_prose_may_hold_whatever_terms_are_printed_with():
    source = "".join(file.read_text("utf-8") for file in Path(printing.__file__).parent.glob("*.py"))
    commands = set(re.findall(r"\\[A-Za-z]{2,}", source)) - {r"\begin", r"\end"}
    assert r"\frac" in commands
    assert [command for command in commands if objection([command])] == []


def test_prose_may_use_the_macros_that_are_mathematics(tmp_path):
    (tmp_path / "mine.sty").write_text(r"\def\pair(#1,#2){\langle #1, #2 \rangle}\input{more}")
    (tmp_path / "more.tex").write_text(r"\let\eps=\varepsilon \let\load\input \input more")
    preamble = r"""
        \usepackage[final]{amsmath, mine}
        \newcommand{\Rn}[1][n]{\R^{#1}} \newcommand*\R{\ensuremath{\mathbb{R}}\xspace}
        \DeclareMathOperator*{\argmin}{arg\,min} \DeclarePairedDelimiter\abs{\lvert}{\rvert}
        \newcommand{\fig}[1]{\includegraphics{#1}} \newcommand{\wide}[1][{}]{\fig{#1}}
        \newcommand{\twice}{x} \renewcommand{\twice}{\load} \def\loop{\loop}
        \newcommand{\start}[1]{\begin{#1}}
        % \newcommand{\gone}{x}
        % handout: allow \SI, \metre
    """
    expected = {"pair", "eps", "Rn", "R", "argmin", "abs", "SI", "metre"}
    assert macros_of(preamble, [tmp_path]) == {"\\" + name for name in expected}


def test_characters_that_latex_lacks_are_named():
    assert unknown_characters(tex("é σ 概 я")) == ["я", "概"]


def test_every_character_that_is_spelt_compiles(pdflatex):
    every = [chr(code) for code in (*range(1, 0x2800), 0x1D53C)]
    spelt = [each for each in every if not unknown_characters(tex(each))]
    assert len(spelt) > 400
    paragraphs = tuple(Prose((f"a {each} b ${each}$.",)) for each in spelt if not each.isascii())
    document = Document("All", "", (Prose((" ".join(spelt) + ".",)), *paragraphs))
    assert pdflatex(handout(Course((document,), {}), Edition())) == ()


def test_a_notion_is_not_declared_and_its_convention_is_said(course_of):
    source = """
X = random_variables("X")
with proof.theorem("Spread"):
    proof.assume(Follows(X, notion("Exp", x)))
    proof.state(Eq(notion("SD", X), 1 / x))
    proof.qed()
"""
    text = " ".join(handout(course_of(source), Edition()).split())
    assert r"Suppose that $X \sim \operatorname{Exp}(x)$. By convention, $x$ is the rate. Then \[" in text
    assert "$X$ be a random variable." in text and r"\cdot" not in text
