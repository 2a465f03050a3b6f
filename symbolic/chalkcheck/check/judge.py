"""What a worker does with a step."""

from chalkcheck.check.settle import disprove, settle
from chalkcheck.steps import Origin, Outcome, Role, Step


def judge(step: Step) -> Outcome:
    if step.origin is Origin.NOTES:
        from chalkcheck.check.notes.verdicts import judge_notes

        return judge_notes(step)
    return disprove(step) if step.role is Role.DISPROOF else settle(step)
