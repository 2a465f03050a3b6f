"""The verdict on a step that has notions. It must not hinge on a convention that the text did not state."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from chalkcheck.check.complete import IN_THIS_READING, SAID_TO_BE_FALSE
from chalkcheck.kernel.sequent import Sequent
from chalkcheck.notions.defined.proportion import PROPORTIONAL
from chalkcheck.notions.notion import Criterion
from chalkcheck.notions.registry import notions_in
from chalkcheck.notions.unfolding import Unfolding
from chalkcheck.prove.samples import is_numerical
from chalkcheck.prove.search import Prover
from chalkcheck.refute.describe import describe
from chalkcheck.refute.search import find_counterexample
from chalkcheck.remarks import Example
from chalkcheck.steps import ALARMS, COUNTEREXAMPLE, ESTABLISHED, Origin, Outcome, Role, Step, Verdict
from chalkcheck.terms import TRUE, Op, SortError, Term, all_of, conjuncts, substitute
from chalkcheck.terms.opaque import opaque
from chalkcheck.terms.printing import latex

Judge = Callable[[Step], Outcome]


def with_notions(step: Step, notions: Unfolding, judge: Judge) -> Outcome:
    outcome = _in_one_reading(step, judge)
    if outcome.verdict not in (*ESTABLISHED, *ALARMS):
        return outcome
    provisos = [] if step.origin is Origin.NOTES else _presumed(notions)
    accepted = notions.usual if step.origin is Origin.SCRIPT else []
    for convention in [each for each in notions.known.conventions if each not in accepted]:
        other = replace(step, unusual=frozenset({convention}))
        if outcome.verdict in ESTABLISHED:
            rival = _in_one_reading(other, judge)
            is_moot = rival.verdict in ESTABLISHED and set(rival.provided) <= set(outcome.provided)
            if not is_moot and any(each in convention for each in step.reading.unconventional):
                return Outcome(Verdict.OPEN, f"It holds if ${convention}$, which the text seems to deny.")
            provisos += [convention] * (not is_moot)
        elif _in_one_reading(other, judge).verdict not in ALARMS:
            return Outcome(
                Verdict.OPEN, f"It fails if ${convention}$, but may hold under another convention."
            )
    return provided(outcome, *provisos)


def _presumed(notions: Unfolding) -> list[str]:
    """But not a domain that follows from the assumptions, as 0 ≤ p does from p > 0."""
    known = notions.known
    assumed = [each for each in known.assumptions if is_numerical(each)]
    evident = {latex(each) for each in known.granted if Prover(assumed, effort=0.02).establish(each)}
    return [each for each in known.presumed if each not in evident]


def provided(outcome: Outcome, *provisos: str) -> Outcome:
    if outcome.verdict not in ESTABLISHED or not any(provisos):
        return outcome
    reason = IN_THIS_READING if outcome.verdict is Verdict.PROVED else outcome.reason
    return replace(
        outcome, verdict=Verdict.CONDITIONAL, reason=reason, provided=(*outcome.provided, *provisos)
    )


def _in_one_reading(step: Step, judge: Judge) -> Outcome:
    """A counterexample that gives a symbol an arbitrary meaning is none."""
    sequent = step.sequent
    if (outcome := _by_criteria(step, judge)) is not None:
        return outcome
    outcome = judge(step)
    if step.origin is Origin.NOTES or not any(map(opaque, (sequent.claim, *sequent.assumptions))):
        return outcome
    undecided = Outcome(Verdict.OPEN, "No proof was found, and no counterexample.", needs=outcome.needs)
    if step.role is Role.DISPROOF:
        return undecided if outcome.verdict is Verdict.PROVED else outcome
    if outcome.verdict in ESTABLISHED:
        return outcome
    return _in_a_special_case(step) or (outcome if outcome.verdict is Verdict.OPEN else undecided)


def _criteria(step: Step) -> list[Criterion]:
    assert step.notions is not None
    found: list[Criterion] = []
    for notion in step.notions.notions:
        with suppress(SortError):
            claim = step.sequent.claim
            if notion.equated and claim.op is Op.EQ and all(map(notion.arguments, claim.args)):
                found += notion.equated(step.notions.known, *claim.args)
            if notion.criteria and (arguments := notion.arguments(claim)):
                for each in notion.criteria(step.notions.known, *arguments):
                    found.append(each)  # Those before one that does not apply still count.
    return found


def _by_criteria(step: Step, judge: Judge) -> Outcome | None:
    if not (criteria := _criteria(step)):
        return None
    if step.role is Role.DISPROOF:
        return _as_a_disproof(_by_criteria(replace(step, role=Role.CLAIM), judge))
    for each in (each for each in criteria if each.holds or step.origin is not Origin.NOTES):
        growing = not each.holds and step.sequent.claim.free - each.claim.free
        if growing and not all(_holds_in_the_end(x, growing) for x in step.sequent.assumptions):
            continue
        hedged = replace(step.reading, hedge="it is a rate", alternatives=(), rivals=(), presumable=())
        other = replace(step, claim=each.claim, assumptions=(*step.assumptions, *each.given), reading=hedged)
        if not each.claim.free:  # A limit in the one letter needs no context.
            other = replace(other, assumptions=(), complete=True)
        if (outcome := judge(other)).verdict not in ESTABLISHED:
            continue
        if each.holds:
            return provided(outcome, *[each.proviso] * bool(each.proviso))
        if outcome.verdict is Verdict.PROVED and growing:
            path = Example(tuple((latex(x), r"\infty") for x in growing))
            return Outcome(
                Verdict.REFUTED, f"The step is false, since ${latex(each.claim)}$.", counterexample=path
            )
    if PROPORTIONAL.arguments(step.sequent.claim):
        return Outcome(Verdict.OPEN, "No proof was found that the ratio of its sides is constant.")
    is_a_rate = step.sequent.claim.op is not Op.EQ
    return Outcome(Verdict.OPEN, "No bound or limit was found that shows this rate.") if is_a_rate else None


def _as_a_disproof(outcome: Outcome | None) -> Outcome:
    """A criterion says more than the claim, so a counterexample to it would show nothing."""
    if outcome is not None and outcome.verdict is Verdict.REFUTED:
        return replace(outcome, verdict=Verdict.PROVED)
    if outcome is not None and outcome.verdict is Verdict.PROVED:
        return Outcome(Verdict.REFUTED, SAID_TO_BE_FALSE, rule=COUNTEREXAMPLE)
    return Outcome(Verdict.OPEN, "The claim was said to be false, but no limit was found that shows it.")


def _holds_in_the_end(assumption: Term, growing: frozenset[Term]) -> bool:
    """It is a lower bound on the variable that grows."""
    if assumption.op not in (Op.LT, Op.LE, Op.GT, Op.GE):
        return False
    small, large = assumption.args if assumption.op in (Op.LT, Op.LE) else assumption.args[::-1]
    return large in growing and not small.free


def _in_a_special_case(step: Step) -> Outcome | None:
    assert step.notions is not None
    described: list[tuple[str, str]] = []
    with suppress(SortError):
        for notion in step.notions.notions:
            sequent, notions = step.sequent, step.notions
            if notions and notion.case and notion in notions_in(sequent.claim, *sequent.assumptions):
                case = notion.case(notions.known, notion.uses(sequent.claim, *sequent.assumptions))
                claim, *assumed = (
                    substitute(each, case.values)
                    for each in (sequent.claim, *map(notions, notions.known.assumptions))
                )
                claim, *assumed = (substitute(each, case.values) for each in (claim, *assumed))
                step = replace(step, claim=claim, assumptions=(*assumed, *case.conditions), definitions=())
                described += case.described
        sequent = _without_theorems(step.sequent)
        if not any(map(opaque, (sequent.claim, *sequent.assumptions))):
            if counterexample := find_counterexample(sequent).counterexample:
                example = describe(counterexample)
                example = replace(example, values=(*described, *example.values))
                return Outcome(Verdict.REFUTED, "The step is false.", counterexample=example)
    return None


def _without_theorems(sequent: Sequent) -> Sequent:
    """An assumption about all vectors cannot be evaluated, but in a special case it may be proved."""
    facts = [each for each in conjuncts(all_of(sequent.assumptions)) if each != TRUE]
    plain = [each for each in facts if is_numerical(each)]
    laws = (each for each in facts if each.op in (Op.FORALL, Op.EXISTS))
    proved = [each for each in laws if Prover(plain, effort=0.2).establish(each)]
    return Sequent(tuple(each for each in facts if each not in proved), sequent.claim)
