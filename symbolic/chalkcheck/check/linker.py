"""The linker, which is trusted. A worker proves a step *from* its premises; here they are held to account.

A premise counts only if it is a step of this run or a theorem of the library, with the very sequent that the
worker was given. Steps are taken after their premises, so those on a circle of proofs, which are never
reached, count for nothing.
A premise holds for all values of its variables, so hypotheses and definitions go in the sequent instead.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter

from chalkcheck.files import relative
from chalkcheck.library.index import entry_at
from chalkcheck.steps import ALARMS, ESTABLISHED, Origin, Outcome, Result, Role, Step, Verdict
from chalkcheck.terms.printing import latex


def link(results: Sequence[Result]) -> list[Result]:
    by_key = {result.step.key: result for result in results}
    if len(by_key) != len(results):
        raise ValueError("two steps have the same key")
    order = TopologicalSorter({key: result.outcome.uses for key, result in by_key.items()})
    with suppress(CycleError):
        order.prepare()
    linked: dict[str, Result] = {}
    while ready := order.get_ready():
        for key in by_key.keys() & ready:
            linked[key] = Result(by_key[key].step, _discharge(by_key[key], linked))
        order.done(*ready)
    circular = Outcome(Verdict.OPEN, "Its proof rests on a circle of steps that use one another.")
    return [linked.get(key) or Result(result.step, circular) for key, result in by_key.items()]


def _discharge(result: Result, linked: Mapping[str, Result]) -> Outcome:
    step, outcome = result.step, result.outcome
    if outcome.verdict not in ESTABLISHED:
        return outcome
    rests_on: list[str] = []
    unproved: list[Result] = []
    for key in outcome.uses:
        given = {premise.sequent for premise in step.premises if premise.key == key}
        if theorem := entry_at(key):
            if not given <= {theorem.sequent} or not (given or step.origin is Origin.NOTES):
                return Outcome(Verdict.OPEN, "Its proof uses a premise that is not as the library states it.")
            continue
        source = linked.get(key)
        if source is None or source.step.claim is None or given != {source.step.sequent}:
            return Outcome(Verdict.OPEN, "Its proof uses a premise that is not a step of this run.")
        if source.step.role is Role.CITATION:
            rests_on.append(key)
        elif source.step.role is Role.CLAIM and source.outcome.verdict is Verdict.PROVED:
            rests_on += source.outcome.rests_on
        else:
            unproved.append(source)
    outcome = replace(outcome, rests_on=tuple(dict.fromkeys(rests_on)))
    return _depending_on(unproved, step, outcome) if unproved else outcome


def _depending_on(unproved: Sequence[Result], step: Step, outcome: Outcome) -> Outcome:
    interrupted = outcome.interrupted or any(each.outcome.interrupted for each in unproved)
    names = " and ".join(_name(each.step, step) for each in unproved)
    reason = f"It follows from {names}, which {'is' if len(unproved) == 1 else 'are'} not proved."
    doubtful = any(each.outcome.verdict in ALARMS or each.step.role is Role.DISPROOF for each in unproved)
    if step.origin is not Origin.NOTES or doubtful:
        return Outcome(Verdict.OPEN, reason, uses=outcome.uses, interrupted=interrupted)
    repeated = [
        x for x in unproved if x.step.claim == step.claim or x.step.sequent.claim == step.sequent.claim
    ]
    owed = {source for offer in step.reading.offers if not offer.on_trust for source in offer.sources}
    if any(x.outcome.verdict not in ESTABLISHED for x in unproved if x in repeated or x.step.sequent in owed):
        return Outcome(Verdict.OPEN, reason, uses=outcome.uses, interrupted=interrupted)
    formulas = [latex(x.step.claim) for x in unproved if x.step.claim is not None and x not in repeated]
    formulas += (proviso for each in repeated for proviso in each.outcome.provided)
    provided = tuple(dict.fromkeys((*outcome.provided, *formulas)))
    return replace(
        outcome, verdict=Verdict.CONDITIONAL, reason=reason, provided=provided, interrupted=interrupted
    )


def _name(premise: Step, user: Step) -> str:
    file = "" if premise.place.file == user.place.file else f" of {relative(premise.place.file)}"
    return f"the step at line {premise.place.line}{file}"
