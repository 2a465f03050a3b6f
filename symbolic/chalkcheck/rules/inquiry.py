"""Running the rules of reasoning on a step that was not proved."""

from contextlib import suppress
from dataclasses import replace
from types import ModuleType
from typing import cast

from chalkcheck.kernel.sequent import Sequent
from chalkcheck.refute.describe import describe
from chalkcheck.refute.search import find_counterexample
from chalkcheck.rules.acceptance import objection
from chalkcheck.rules.catalogue import rules
from chalkcheck.rules.corrections import Correction
from chalkcheck.steps import COUNTEREXAMPLE, Outcome, Step, Verdict
from chalkcheck.terms import SortError
from chalkcheck.terms.printing import latex


def alarm(step: Step, *, early: bool = False) -> Outcome | None:
    """The first alarm that is accepted, or else the objection to one.

    It is `early` while a proof from the other formulas of the text has yet to be tried.
    """
    excuse = None
    for name, rule in rules("reasoning").items():
        if early == getattr(rule, "BEFORE_THE_TEXT", False) and (correction := _found_by(rule, step)):
            if (excuse := objection(name, correction, step)) is None:
                return _suspect(name, correction, step)
            if name in step.reading.ignored:
                break  # The author has seen this slip, which another rule would only find again.
    return excuse


def _found_by(rule: ModuleType, step: Step) -> Correction | None:
    """A rule tries terms that nobody wrote, and one whose parts do not fit is no correction."""
    with suppress(SortError):
        return cast(Correction | None, rule.check(step))
    return None


def refutation(step: Step, refuted: Outcome) -> Outcome:
    """The outcome of a step that the kernel has found false in a complete context."""
    if excuse := objection(COUNTEREXAMPLE, Correction(refuted.reason, None, step.sequent.assumptions), step):
        return excuse
    correction = rules("reasoning")[COUNTEREXAMPLE].check(step)
    return replace(refuted, suggestion=latex(correction.claim) if correction else None)


def _suspect(rule: str, correction: Correction, step: Step) -> Outcome:
    found = correction.failure
    if found is not None:
        sequent = Sequent(correction.facts, step.sequent.claim)
        found = find_counterexample(sequent, effort=0.3).counterexample or found  # the simplest
    return Outcome(
        Verdict.SUSPECT,
        correction.message,
        counterexample=describe(found) if found else None,
        suggestion=None if correction.claim is None else latex(correction.claim),
        uses=correction.uses,
        rule=rule,
    )
