"""The library's own scripts. Those that it takes from the course are in course/test_course.py."""

from chalkcheck.check.candidates import ROOT, THEOREMS, candidates
from chalkcheck.check.indexing import objections
from chalkcheck.check.settings import Settings
from chalkcheck.check.workspace import check_paths
from chalkcheck.library.index import theorems
from chalkcheck.steps import Role, Verdict


def test_the_kernel_proves_every_step_and_so_every_entry():
    run = check_paths([ROOT / THEOREMS], Settings(timeout=300))
    assert run.account.errors == ()
    unproved = [
        (result.step.place, result.outcome.reason)
        for result in run.results
        if result.step.role not in (Role.HYPOTHESIS, Role.DEFINITION)
        and result.outcome.verdict is not Verdict.PROVED
    ]
    assert unproved == []
    own, results = candidates(course={}), {result.step.key: result for result in run.results}
    assert [str(error) for each in own for error in objections(each, results)] == []
    assert [each.entry for each in own] == [x for x in theorems().values() if x.source.startswith(THEOREMS)]
