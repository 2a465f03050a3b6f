"""What the page holds of notes and scripts, and what it keeps back."""

import html
import re
from contextlib import chdir
from unicodedata import normalize

import pytest

from chalkcheck.cli import run

SCRIPT = """
from chalkcheck import Eq, Ge, Proof, symbols

x = symbols("x", positive=True)
proof = Proof("On <squares>")
proof.text("Squares of $x$ are tame.")
with proof.lemma("A square"):
    proof.state(Ge((x + 1) ** 2, 1))  # SECRET
    with proof.assuming(x > 2):
        proof.claim(Eq(x, x), "it is #1")
    proof.chain((x + 1) ** 2).eq(x**2 + 2 * x + 1, "expanding").ge(1)
"""


def text_of(page):
    """What a reader sees with all details closed."""
    body = page.partition("<main>")[2].partition("</main>")[0]
    body = re.sub(r"(?s)<header>\n<b>.*?</dl>|<button.*?</button>", "", body)
    return " ".join(normalize("NFKC", html.unescape(re.sub(r"<.*?>", "", body))).split())


def rows_of_marks(page):
    margins = re.findall(r'(?s)class="margin" style="grid-row:(\d+)">(.*?)</div>', page)
    return [(int(row) + 1) // 2 for row, marks in margins for _ in re.findall('id="step-', marks)]


def steps_in(page):
    return int(re.search(r"(\d+) steps?:", page)[1])


def test_the_notes_are_typeset_with_their_macros_and_references(unjudged):
    page = unjudged(r"""
        \documentclass{article} \newtheorem{lem}{Lemma} \newcommand{\two}{2} \title{Sums \& means}
        \begin{document} \section{First}
        \begin{lem}[Gauss]\label{g} It's \emph{plain} that \[ 1 + 1 = \two \label{e} \] \end{lem}
        \begin{proof} \begin{enumerate} \item By Lemma~\ref{g}, \cref{g}, (\ref{e}) and \eqref{e}.
        \item See \ref{far}.\footnote{Or not.} \end{enumerate} \end{proof} \end{document}""")
    assert text_of(page) == (
        "Sums & meansnotes.tex First Lemma 1 (Gauss) It’s plain that 1+1=2 (1) "
        "Proof 1. By Lemma 1, Lemma 1, (1) and (1). 2. See far.† Or not."
    )
    assert "<em>plain</em>" in page
    assert set(re.findall('href="#(.*?)"', page)) <= set(re.findall('id="(.*?)"', page))


@pytest.mark.parametrize(
    ("display", "rows"),
    [
        (r"\begin{align} a &= b = c \\[2pt] &\quad + d \\ &\le e \end{align}", [1, 1, 3]),
        (r"\[ \begin{aligned} a &= b \\ &\le c \end{aligned}. \label{e} \]", [1, 2]),
        (r"\begin{eqnarray} a &=& b \\ &<& c \end{eqnarray}", [1, 2]),
        (r"\begin{align} a &= b \intertext{so} c &= d \end{align}", [1, 3]),
        (r"\def\both#1{\begin{align} a &= #1 \\ &\le c \end{align}} \both{b}", [1, 2]),
        ("\\begin{align} a &= b \\\\ % check: by Jensen\n &\\le c \\end{align}", [1, 2]),
        (r"\begin{tabular}{ll} Case & Bound \\ odd & so $2 + 2 = 4 \le 5$ \end{tabular}", [2, 2]),
    ],
)
def test_each_step_stands_beside_its_row_and_marks_its_sign(unjudged, display, rows):
    page = unjudged(display)
    assert rows_of_marks(page) == rows
    assert re.findall(r'<mo data-step="(\d+)"', page) == [str(number + 1) for number in range(len(rows))]


def test_a_table_of_markdown_keeps_its_columns(unjudged):
    page = unjudged("| n | bound |\n|---|---|\n|   | $1 + 1 = 2$ |\n", "notes.md")
    assert re.findall(r'grid-area:(\d/\d)"> ?(\w*)', page) == [
        ("1/2", "n"),
        ("1/3", "bound"),
        ("3/2", ""),
        ("3/3", ""),
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "notes.tex",
            "So $$1 + 1 = 2$$. % SECRET\n\\[ 2 + 2 = 4 % SECRET\n\\] \\todo{SECRET} \\note<2>{SECRET}",
        ),
        (
            "notes.tex",
            r"\iffalse SECRET \fi So $$1 + 1 = 2 \iffalse SECRET \fi$$. \phantom{SECRET $x_{SECRET}$}",
        ),
        (
            "notes.tex",
            r"\def\pick#1#2{(#1)} \[ \pick{1 + 1}{SECRET} = 2 \] \begin{comment} SECRET \end{comment}",
        ),
        (
            "notes.tex",
            r"\title{A \iffalse SECRET \fi} SECRET \begin{document} $$1 + 1 = 2$$ \end{document} SECRET",
        ),
        (
            "notes.md",
            "---\ntitle: A # SECRET\nby: SECRET\n---\nSo $$1 + 1 = 2$$. <!-- SECRET -->\n\n[//]: # (SECRET)",
        ),
        ("notes.qmd", "So $$1 + 1 = 2$$ `r SECRET`.\n\n::: {.notes}\nSECRET\n:::\n\n```{r}\nSECRET\n```\n"),
        (
            "notes.ipynb",
            '{"cells": [{"cell_type": "code", "source": "SECRET", "outputs": ["SECRET"]}, '
            '{"cell_type": "markdown", "source": "So $$1 + 1 = 2$$.", "metadata": {"by": "SECRET"}}]}',
        ),
    ],
)
def test_what_the_notes_leave_out_is_not_disclosed(unjudged, name, text):
    page = unjudged(text, name)
    assert "<dt>Source</dt>" in page
    assert "SECRET" not in re.sub("<.*?>", "", page) + page


def test_a_stepping_stone_has_a_row_of_its_own(unjudged):
    page = unjudged("So\n% check: via 1 + 1 \\le 3\n\\[ 1 + 1 \\le 4 \\]")
    assert text_of(page).endswith("So 1+1≤3 (stepping stone) 1+1≤4")


@pytest.mark.parametrize("edited", ["Nothing is left.", "\0"])
def test_steps_whose_text_has_gone_are_still_shown(unjudged, edited):
    page = unjudged(r"\[ 1 + 1 = 2 \le 3 \]", edited=edited)
    assert text_of(page).endswith("Other steps 1+1=2 line 1 2≤3 line 1")
    assert len(rows_of_marks(page)) == 2


def test_a_script_shows_its_text_its_results_and_every_step(unjudged):
    page = unjudged(SCRIPT, "squares.py")
    assert text_of(page).replace(" ", "") == (
        "On<squares>squares.pySquaresofxaretame.Lemma(Asquare)Herex>0.Then(x+1)2≥1"
        "ProofSupposex>2.x=xitis#1(x+1)2=2x+x2+1expanding≥1So(x+1)2≥1."
    )
    assert len(rows_of_marks(page)) == steps_in(page)
    assert "it is #1&#34;)" in page
    assert "SECRET" not in page


def test_a_formula_that_a_script_disproves_is_never_called_proved(checked, tmp_path):
    script = SCRIPT.partition("proof.text")[0] + "proof.disprove(x**2 >= x)"
    page = checked(tmp_path, {"false.py": script})
    assert text_of(page).endswith("False: x2≥x")
    assert re.findall("<span>(.*?)</span></button>", page) == ["disproved"]


def test_regressions_stand_where_they_are_or_else_at_the_end(checked, tmp_path):
    (tmp_path / "part.tex").write_text(r"\[ 2 + 2 = 4 \]")
    (tmp_path / "a.tex").write_text(
        "Let $k > 0$ and $n \\ge 2 m$. \\[ 1 + 1 = 2 \\]\n\\input{part} % SECRET\n"
    )
    with chdir(tmp_path):
        assert run(["lock", "a.tex", "--jobs", "1"]) == 0
    (tmp_path / "part.tex").unlink()
    page = checked(tmp_path, {"a.tex": (tmp_path / "a.tex").read_text().replace("2 m", "3 m")})
    text, _, others = page.partition("<main>")[2].partition("Other steps")
    assert "<ins>3</ins>" in text
    assert "<span>warning</span>" in others
    assert "<span>regression</span>" in others
    assert len(rows_of_marks(page)) == steps_in(page)
    assert "SECRET" not in page


def test_the_page_grows_in_step_with_the_notes(unjudged):
    part = "\\section{More} So \\begin{align} 1 + 1 &= 2 \\\\ &\\le 3 \\end{align} and $2 + 2 = 4$. "
    one, some, many = (len(unjudged(part * count)) for count in (1, 11, 41))
    assert many - one < 4.2 * (some - one)
