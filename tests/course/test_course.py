"""The two lectures, as the scripts in proofs/ have them."""

import re
from collections import defaultdict
from itertools import groupby
from pathlib import Path

from chalkcheck.check.candidates import THEOREMS, candidates
from chalkcheck.check.digests import exact_digest
from chalkcheck.check.indexing import objections
from chalkcheck.library.index import INDEX, text_of, theorems
from chalkcheck.steps import Role, Verdict

ROOT = Path(__file__).parents[2]


def test_every_step_is_proved_but_for_what_is_given(course):
    checked = (Role.CLAIM, Role.DISPROOF)
    wrong = [
        (result.step.place, result.outcome.reason)
        for result in course.results
        if result.outcome.verdict != (Verdict.PROVED if result.step.role in checked else Verdict.STATED)
    ]
    assert wrong == []
    assert sum(result.step.role in checked for result in course.results) > 600


def test_only_what_the_lectures_import_is_cited(course):
    cited = {
        result.step.key: result.step.label for result in course.results if result.step.role is Role.CITATION
    }
    resting = {label: set() for label in cited.values()}
    for result in course.results:
        for key in set(result.outcome.rests_on) - {result.step.key}:
            resting[cited[key]].add(result.step.label)
    assert resting == {
        "Taylor's bound, conditionally": {"The conditional lemma, by differentiation"},
        "The mean regret of AdaHedge": {"The regret of randomised AdaHedge"},
        "The law of the iterated logarithm": {
            "No forecaster does better",
            "A fixed sequence of losses is enough",
        },
    }


def test_the_map_of_the_course_names_every_script_and_no_other(course):
    page = (ROOT / "docs" / "course.md").read_text("utf-8")
    scripts = {Path(result.step.place.file).name for result in course.results}
    assert set(re.findall(r"`(\w+\.py)`", page)) == scripts


def inventory():
    """The rows of "Claim by claim": the name of each, its fate, and where or why."""
    page = (ROOT / "docs" / "course.md").read_text("utf-8")
    return re.findall(r"(?m)^\| ([A-Z]+\d+[ab]?) \| [AB] \d.* \| ([a-z ]+) \| ([^|]+) \|$", page)


def test_the_inventory_has_every_claim_once():
    names = [name for name, _, _ in inventory()]
    parts = {part: len(list(rows)) for part, rows in groupby(names, lambda name: re.sub(r"\d.*", "", name))}
    lecture_a = {"AZ": 17, "HL": 10, "CL": 27, "RA": 20, "UC": 33}
    assert parts == {**lecture_a, "HB": 3, "MC": 2, "BA": 8, "ER": 7, "CV": 1, "X": 7}
    assert len(set(names)) == len(names)


def test_each_claim_of_the_inventory_has_the_fate_that_the_scripts_give_it(course):
    fates = defaultdict(set)
    for result in course.results:
        step, outcome = result.step, result.outcome
        where = f"`{Path(step.place.file).stem}`: {step.label}"
        if outcome.verdict is Verdict.PROVED and step.role is Role.DISPROOF:
            fates[where].add("disproved")
        elif outcome.verdict is Verdict.PROVED and step.key.endswith(step.label):
            fates[where].add("cited" if outcome.rests_on else "proved")
    claims = [row for row in inventory() if row[1] != "no claim"]
    assert [
        (name, x) for name, fate, places in claims for x in places.split("; ") if fate not in fates[x]
    ] == []
    listed = {place for _, fate, places in claims if fate == "disproved" for place in places.split("; ")}
    assert {x for x in fates if "disproved" in fates[x] and x.startswith("`errata")} == listed


def test_the_index_of_the_library_is_what_the_scripts_give():
    """If this fails, run `python -m chalkcheck.check.indexing`."""
    offered = [each.entry for each in candidates()]
    assert INDEX.read_text("utf-8") == text_of(offered)
    assert list(map(exact_digest, theorems().values())) == list(map(exact_digest, offered))


def test_what_the_library_takes_from_the_course_is_proved_with_no_citation(course):
    results = {result.step.key: result for result in course.results}
    borrowed = [each for each in candidates() if not each.entry.source.startswith(THEOREMS)]
    assert [str(error) for each in borrowed for error in objections(each, results)] == []
    assert [each.entry for each in borrowed] == [
        entry for entry in theorems().values() if not entry.source.startswith(THEOREMS)
    ]
