import pytest

from chalkcheck.report.handout import Course, Edition, handout
from chalkcheck.report.handout.text import tex, unknown_characters
from chalkcheck.script.document import Document, Prose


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


def test_characters_that_latex_lacks_are_named():
    assert unknown_characters(tex("é σ 概 я")) == ["я", "概"]


def test_every_character_that_is_spelt_compiles(pdflatex):
    every = [chr(code) for code in (*range(1, 0x2800), 0x1D53C)]
    spelt = [each for each in every if not unknown_characters(tex(each))]
    assert len(spelt) > 400
    paragraphs = tuple(Prose((f"a {each} b ${each}$.",)) for each in spelt if not each.isascii())
    document = Document("All", "", (Prose((" ".join(spelt) + ".",)), *paragraphs))
    assert pdflatex(handout(Course((document,), {}), Edition())) == ()
