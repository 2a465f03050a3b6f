"""Formulas as MathML, and the plot of a counterexample."""

import html
import re

import pytest

from chalkcheck.remarks import Example
from chalkcheck.report.html.dialect import Dialect
from chalkcheck.report.html.mathml import compared, formula, prose, typeset
from chalkcheck.report.html.plot import plot_of
from chalkcheck.report.html.tex import atoms_of


def symbols(mathml):
    return "".join(html.unescape(re.sub("<.*?>", "", str(mathml))).split())


@pytest.mark.parametrize(
    ("latex", "shown"),
    [
        (r"1 \text{ if $2 > 0$, as in \emph{P\'olya}}", "1if2>0,asinPo\u0301lya"),
        (r"\mbox{a_b} \mathds{1} \nonumber \label{eq:one}", "a_b𝟙"),
        (r"\left< 1 \right> \dotsc \hspace*{\fill} \smash[b]{2}", "⟨1⟩...2"),
        (r"\operatorname*{\mathbb{E}}_{\substack{1 \\ 2}} \operatorname{\mathbb{P}}", "𝔼12ℙ"),
        (r"\begin{smallmatrix} 1 \end{smallmatrix} \begin{alignedat}[t]{2} 2 &= 3 \end{alignedat}", "12=3"),
        (r"\begin{array}{@{}r|l} 1 & 2 \end{array}", "12"),
    ],
)
def test_what_authors_write_is_typeset(latex, shown):
    assert "raw" not in formula(latex)
    assert symbols(formula(latex)) == shown


def test_an_unknown_command_costs_only_itself():
    assert re.fullmatch(r"<math><mfrac><merror.*\\mine</mtext></merror><mn>2.*", formula(r"\frac{\mine}{2}"))


@pytest.mark.parametrize("latex", ["x^1^2", r"\left( x", "{" * 5000 + "x^", r"\sqrt" * 5000])
def test_what_cannot_be_typeset_is_shown_as_latex(latex):
    assert formula(latex).startswith('<code class="raw">')


@pytest.mark.parametrize(
    "latex", [r"\text{<i>}", r"\operatorname{<i>}", r"\href{x}{<i>}", r"x \tag{<i>}", r"\ref{<i>}", "<i>^^"]
)
def test_markup_in_a_formula_stays_text(latex):
    assert "<i>" not in formula(latex) + prose(f"<i> ${latex}$")


def test_a_long_formula_may_break_but_not_within_a_fence():
    long = " + ".join(["x_{1}"] * 30)
    assert formula(long).count("<wbr>") > 2
    assert symbols(formula(long)) == "+".join("x1" for _ in range(30))
    assert "<wbr>" not in formula(rf"\left( {long} \right)")


@pytest.mark.parametrize("latex", [r"\sum_i \hat x^\alpha \not= \frac ab", r"a \overset{1}{\le} \text{b c}"])
def test_a_mark_anywhere_leaves_the_formula_as_it_is(latex):
    def shape(mathml):
        return re.findall(r"</?m(?:su[bp]|frac|under|over)|(?<=>)[^<]+", str(mathml))

    for offset in range(len(latex)):
        assert shape(typeset(atoms_of(latex), Dialect({offset: 1}))) == shape(formula(latex))


@pytest.mark.parametrize(
    ("old", "new", "gone", "come"),
    [
        (r"e^{s^2/4} \le 4", r"e^{s^2/2} \le 4", ["mn>4"], ["mn>2"]),
        ("x = 2 y", "x = y", ["mn>2"], []),
        (r"x = \sqrt{y}", "x = y", ["msqrt>"], []),
    ],
)
def test_the_part_that_a_suggestion_changes_is_marked(old, new, gone, come):
    marked = [re.findall(r'<(\w+) class="(?:gone|come)"[^>]*(>\w*)', each) for each in compared(old, new)]
    assert [["".join(mark) for mark in marks] for marks in marked] == [gone, come]


def test_a_curve_is_lifted_over_a_gap_and_a_pole_does_not_flatten_it():
    samples = [(x, 1e9 if x == 9 else x, 0) for x in range(20) if x != 5]
    plot = plot_of(Example((), along="x", profile=((1, 1, 0), *samples)))
    assert plot.paths[0].count("M") == 2
    assert [text for _, text in plot.y.ticks] == ["0", "5", "10", "15", "20"]


@pytest.mark.parametrize("sides", [(0.0, 0.0), (1.0, 1 + 1e-15), (1e-200, 2e-200), (-1e99, 1e99)])
def test_any_two_numbers_can_be_plotted(sides):
    plot = plot_of(Example((), profile=((0.0, *sides),)))
    assert all(plot.y.end <= height <= plot.y.start for height in plot.point[1:])
    assert len(plot.y.ticks) >= 2
