import pytest

from chalkcheck.check.lock.marking import Marked, change_between
from chalkcheck.report.marks import underlined
from chalkcheck.report.plain import harmless

NOTES = "Let $n \\ge 2 m$.\n\\[ 1 + 1 = 2 \\]\n\\[ 2 + 2 = 4 \\]\n"


@pytest.fixture
def edited(project):
    project.lock({"my notes.tex": NOTES})
    project.edit("my notes.tex", "2 m", "3 m", "\\[ 2 + 2 = 4 \\]", "")
    return project


def test_the_old_formula_stands_above_the_new_with_carets_beneath_the_change(edited):
    assert edited.run("check", ".") == 1
    rows = [
        "  locked as:      n \\ge 2 m",
        "                        ^",
        "  now:            n \\ge 3 m",
        "                        ^",
        "  if it is meant: chalkcheck lock --accept 'my notes.tex:1'",
    ]
    assert "\n".join(rows) in edited.out
    assert "Gone since the lock: 1 established step." in edited.out
    edited.run("check", "--format", "github", ".")
    assert "locked as: n \\ge 2 m%0A                 ^%0Anow: n \\ge 3 m%0A           ^" in edited.out
    edited.run("check", "--format", "html", ".")
    assert "n \\ge <del>2</del> m" in edited.out
    assert "n \\ge <ins>3</ins> m" in edited.out


def test_a_formula_that_is_no_step_is_listed_among_the_steps(edited):
    assert edited.failures() == [1]
    mention, step = edited.steps
    assert (mention["verdict"], mention["role"], mention["claim"]) == ("stated", "mention", "n \\ge 3 m")
    assert mention["locked"]["claim"] == "n \\ge 2 m"
    assert mention["change"]["new"] == {"text": "n \\ge 3 m", "marks": [[6, 7]]}
    assert (step["line"], step["change"]) == (2, None)


def test_the_summary_counts_the_new_formulas(project):
    project.lock({"notes.tex": NOTES})
    project.write({"notes.tex": NOTES + "So $u < v < w$."})
    assert project.run("check", ".") == 0
    assert "Not yet in the lock: 1 formula." in project.out


def test_layout_is_not_marked():
    change = change_between(r"\left( a+b \right)^{2} \leq c", r"(a - b)^2 \le c")
    assert [change.old.text[slice(*mark)] for mark in change.old.marks] == ["+"]


def test_carets_stay_in_place_in_a_long_formula_and_after_an_escape():
    text = "a + " * 50 + "\x1b B" + " + c" * 50
    row, carets = underlined(Marked(text, ((202, 203),)), harmless)
    assert row[carets.index("^")] == "B"
    assert len(row) < 100
