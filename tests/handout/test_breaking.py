import re
import shutil
import subprocess

import pytest

from chalkcheck.report.handout.breaking import breakable, broken
from chalkcheck.report.handout.widths import width
from chalkcheck.terms import add, sqrt, variable
from chalkcheck.terms.printing import latex


def test_a_relation_is_a_better_place_to_break_than_a_sum():
    assert broken("a + b + c + d = x + y + z", 9) == ("a + b + c + d", "= x + y + z")


def test_outside_brackets_is_better_than_inside():
    assert broken("(a + b + c) + (x + y + z)", 10) == ("(a + b + c)", "+ (x + y + z)")


def test_brackets_that_are_parted_get_a_size():
    first, second = broken(r"\ln\left(\frac{a}{b} + c + d + x + y + \frac{z}{2}\right)", 10)
    assert first.startswith(r"\ln \biggl(")
    assert second.endswith(r"\biggr)")


def test_factors_are_parted_by_a_sign_but_never_a_function_from_its_argument():
    assert broken(r"\ln(abcdef) \exp(uvwxyz)", 9) == (r"\ln(abcdef)", r"\times \exp(uvwxyz)")
    assert broken(r"\sum_{k=1}^n f(k)", 2) == (r"\sum_{k=1}^n f(k)",)


def test_what_cannot_be_broken_is_written_along_the_line():
    total, c = add(map(variable, "uvwxyz")), variable("c")
    shown = [latex(breakable(term, 8)) for term in (total / c, c / total, sqrt(total), c / 2)]
    assert [each.replace(latex(total), "S") for each in shown] == [
        r"\frac{1}{c} (S)",
        r"c\,(S)^{-1}",
        "(S)^{1/2}",
        r"\frac{c}{2}",
    ]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_the_estimated_widths_are_close_to_those_of_tex(awkward, tmp_path):
    formulas = [
        *(latex(result.step.claim) for result in awkward.results.values()),
        r"\mathbb{P}\left(\max_{1 \le t \le T} |S_t| \ge \sqrt{\frac{V_T}{2} \ln \frac{1}{\delta}}\right)",
        r"\mathbb{E}[e^{\lambda S_t} \mid \mathcal{F}_{t - 1}] \le e^{\lambda^2\,(b_t - a_t)^2/8} M_{t - 1}",
        r"X_t \text{ is } \mathcal{F}_t\text{-measurable} \quad \text{for all } t \in \{1, \dots, T\}",
        r"f(x) = \begin{cases} x^2 + 1 & \text{if } x > 0 \\ 0 & \text{otherwise} \end{cases}",
    ]
    boxes = "".join(rf"\setbox0\hbox{{$\displaystyle {each}$}}\typeout{{wide \the\wd0}}" for each in formulas)
    document = (
        rf"\documentclass{{article}}\usepackage{{amsmath,amssymb}}\begin{{document}}{boxes}\end{{document}}"
    )
    (tmp_path / "widths.tex").write_text(document)
    command = ["pdflatex", "-interaction=nonstopmode", "widths.tex"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    for formula, points in zip(formulas, re.findall(r"wide ([\d.]+)pt", log), strict=True):
        ems = float(points) / 10
        assert ems - 0.3 <= width(formula) <= 1.15 * ems + 0.3, formula
