"""What a worker does with a step."""

from chalkcheck.check.complete import disprove, prove_or_refute
from chalkcheck.check.notes import judge_notes
from chalkcheck.check.notional import with_notions, with_what_is_said_nearby
from chalkcheck.prove.sharing import sharing
from chalkcheck.steps import Origin, Outcome, Role, Step, Verdict


def judge(step: Step) -> Outcome:
    with sharing():
        outcome = _by_its_notions(step)
        is_undecided = outcome.verdict in (Verdict.OPEN, Verdict.TESTED)
        return (is_undecided and with_what_is_said_nearby(step, _by_its_notions)) or outcome


def _by_its_notions(step: Step) -> Outcome:
    return with_notions(step, step.notions, _as_it_stands) if step.notions else _as_it_stands(step)


def _as_it_stands(step: Step) -> Outcome:
    if step.origin is Origin.NOTES:
        return judge_notes(step)
    return disprove(step) if step.role is Role.DISPROOF else prove_or_refute(step)
