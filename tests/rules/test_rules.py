"""Small documents, with the alarm that is expected written beside its line.

After `%!` comes the rule, and after a colon perhaps a piece of the line as its fix leaves it.
"""

import re
from pathlib import Path

import pytest

from chalkcheck.check.judge import judge
from chalkcheck.read.notes import read_notes
from chalkcheck.rules.catalogue import FAMILIES, names, rules
from chalkcheck.rules.linting import alarms_of_form, fix_for, linted
from chalkcheck.rules.manual import manual
from chalkcheck.steps import Result, Role

DOCUMENTS = Path(__file__).with_name("documents")


def of_form(notes):
    return [(alarm.place.line, alarm.rule, alarm.fix) for alarm in alarms_of_form(notes)]


def of_reasoning(notes):
    results = (Result(step, judge(step)) for step in linted(notes) if step.role is Role.CLAIM)
    return [(x.step.place.line, x.outcome.rule, fix_for(notes, x)) for x in results if x.outcome.rule]


ALARMS = {"form": of_form, "reasoning": of_reasoning}


def fixed(fix):
    place = fix.place
    return place.source[: place.column - 1] + fix.text + place.source[place.end_column - 1 :]


@pytest.mark.parametrize("family", FAMILIES)
def test_the_alarms_are_those_beside_the_lines(family):
    path = DOCUMENTS / f"{family}.tex"
    lines = enumerate(path.read_text().split("\n"), 1)
    expected = {
        at: found.groups() for at, line in lines if (found := re.search(r"%! ([\w-]+):? ?(.*)", line))
    }
    found = ALARMS[family](read_notes(path))
    assert {at: rule for at, rule, _ in found} == {at: rule for at, (rule, _) in expected.items()}
    for at, _, fix in (each for each in found if expected[each[0]][1]):
        assert expected[at][1] in fixed(fix).partition("%!")[0]


@pytest.mark.parametrize(
    ("family", "name"), [(family, name) for family in FAMILIES for name in names(family)]
)
def test_a_rule_flags_the_example_on_its_page(family, name, tmp_path):
    (tmp_path / "notes.tex").write_text(re.search(r"(?s)```latex\n(.*?)```", rules(family)[name].__doc__)[1])
    assert name in {rule for _, rule, _ in ALARMS[family](read_notes(tmp_path / "notes.tex"))}


def test_the_page_of_the_rules_is_current():
    page = Path(__file__).parents[2] / "docs" / "rules.md"
    assert page.read_text("utf-8") == manual(), "run: python -m chalkcheck.rules.manual > docs/rules.md"


def test_a_part_that_a_macro_typed_has_no_fix(tmp_path):
    (tmp_path / "notes.tex").write_text(r"\newcommand{\total}{\sum_{i=1}^n} \[ S = \total x_j \]")
    (alarm,) = alarms_of_form(read_notes(tmp_path / "notes.tex"))
    assert (alarm.rule, alarm.fix) == ("unused-binder", None)


def test_a_fix_in_a_notebook_is_valid_json(tmp_path):
    cell = r'"Let $A \\in \\mathbb{R}^{m \\times n}$ and $b \\in \\mathbb{R}^m$. $$x = A b$$"'
    path = tmp_path / "notes.ipynb"
    path.write_text(f'{{"cells": [{{"cell_type": "markdown", "source": [{cell}]}}], "nbformat": 4}}')
    (alarm,) = alarms_of_form(read_notes(path))
    path.write_text(fixed(alarm.fix))
    assert r"A^\\top" in path.read_text()
    assert alarms_of_form(read_notes(path)) == []
