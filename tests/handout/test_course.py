"""The handout of all of proofs/."""

import re
from itertools import count
from pathlib import Path

import pytest

from chalkcheck.read.notes import read_notes
from chalkcheck.report.handout import Course, Edition, handout
from chalkcheck.report.handout.contents import contents_of
from chalkcheck.steps import Role

PROOFS = Path(__file__).parents[2] / "proofs"


@pytest.fixture(scope="module")
def latex(course, experiments):
    contents = contents_of([PROOFS])
    whole = Course.of(contents.arranged(course), experiments)
    return handout(whole, Edition(title=contents.title))


def with_a_check_on_page_breaks(latex):
    """TeX stops if a statement ends on another page than it began."""
    numbers = count()

    def marked(statement):
        start, end = (f"edge:{next(numbers)}" for _ in range(2))
        same = rf"\ifnum\getpagerefnumber{{{start}}}=\getpagerefnumber{{{end}}}"
        check = rf"{same}\else\errmessage{{a statement is split}}\fi"
        return rf"{statement[1]}\label{{{start}}}{statement[3]}\label{{{end}}}{statement[4]}{check}"

    statements = r"(?s)(\\begin\{(theorem|lemma|corollary|exercise)\}[^\n]*)(.*?)(\n\\end\{\2\})"
    latex, found = re.subn(statements, marked, latex)
    assert found > 100
    return latex


def test_it_compiles_with_no_overfull_line_undefined_reference_or_split_statement(latex, pdflatex):
    assert pdflatex(with_a_check_on_page_breaks(latex)) == ()


def test_it_is_no_draft_and_has_its_appendix(latex):
    assert "DRAFT" not in latex
    appendix = latex.split(r"\appendix")[1]
    assert r"\begin{erratum}" in appendix
    assert appendix.count(r"\begin{figure}") == 4
    assert re.findall(r"\\section\{(.*)\}", appendix)[-2:] == ["What each result rests on", "Stress tests"]


def test_the_checker_reads_every_step_of_it(latex, tmp_path):
    (tmp_path / "handout.tex").write_text(latex, encoding="utf-8")
    steps = read_notes(tmp_path / "handout.tex").steps
    assert [(step.place.source, step.remark) for step in steps if step.role is Role.UNREAD] == []
    assert len(steps) > 300
