"""The two lectures, as the scripts in proofs/ have them."""

import re
from pathlib import Path

from chalkcheck.check.digests import exact_digest
from chalkcheck.check.indexing import THEOREMS, candidates, objections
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
    assert sum(result.step.role in checked for result in course.results) > 400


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
        "The law of the iterated logarithm": {"No forecaster does better"},
    }


def test_the_map_of_the_course_names_every_script_and_no_other(course):
    page = (ROOT / "docs" / "course.md").read_text("utf-8")
    scripts = {Path(result.step.place.file).name for result in course.results}
    assert set(re.findall(r"`(\w+\.py)`", page)) == scripts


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
