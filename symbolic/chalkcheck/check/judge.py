"""What a worker does with a step."""

from chalkcheck.check.complete import disprove, prove_or_refute
from chalkcheck.check.notes import judge_notes
from chalkcheck.check.notional import provided, with_notions
from chalkcheck.check.oblong import at_any_size
from chalkcheck.check.retries import granting_more
from chalkcheck.prove.sharing import sharing
from chalkcheck.steps import ESTABLISHED, Origin, Outcome, Role, Step, Verdict

_UNSETTLED = (Verdict.OPEN, Verdict.TESTED, Verdict.SUSPECT)


def judge(step: Step) -> Outcome:
    with sharing():
        return at_any_size(step, _at_its_sizes(step), _at_its_sizes)


def _at_its_sizes(step: Step) -> Outcome:
    outcome = _by_its_notions(step)
    if outcome.verdict in _UNSETTLED and step.origin is Origin.NOTES:
        other, provisos = granting_more(step)
        if provisos and (again := _by_its_notions(other)).verdict in ESTABLISHED:
            return provided(again, *provisos)
    return outcome


def _by_its_notions(step: Step) -> Outcome:
    return with_notions(step, step.notions, _as_it_stands) if step.notions else _as_it_stands(step)


def _as_it_stands(step: Step) -> Outcome:
    if step.origin is Origin.NOTES:
        return judge_notes(step)
    return disprove(step) if step.role is Role.DISPROOF else prove_or_refute(step)
