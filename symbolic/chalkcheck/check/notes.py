"""From proofs, counterexamples and what the rules find to the verdict."""

from contextlib import suppress
from dataclasses import replace
from itertools import islice

from chalkcheck.argument import plausibility
from chalkcheck.argument.attempts import Attempts
from chalkcheck.argument.leaps import (
    by_a_closed_form,
    by_a_line_put_in,
    by_an_average,
    by_its_complement,
    by_its_leaps,
)
from chalkcheck.argument.presumptions import presumptions
from chalkcheck.argument.proofs import EFFORT, Grounds, find_proof, is_contradictory
from chalkcheck.argument.support import descent_of
from chalkcheck.argument.trials import second_look, trial
from chalkcheck.argument.views import relevant
from chalkcheck.check.complete import IN_THIS_READING, prove_or_refute
from chalkcheck.kernel.evaluation import Counterexample, holds
from chalkcheck.read.scope.symbols import bound_letters
from chalkcheck.refute.rescue import rescuing_assumptions
from chalkcheck.rules.inquiry import alarm, refutation
from chalkcheck.rules.readings import ambiguous, comment, functions, has_bare_log, in_base, may_be_rounded
from chalkcheck.steps import ESTABLISHED, Outcome, Step, Verdict
from chalkcheck.terms import REAL, Array, Op, SortError, Term, forall, in_order, rational, subterms
from chalkcheck.terms.opaque import is_a_measure, obscure, opaque, spine, template_of
from chalkcheck.terms.printing import latex

_COMPLETE_EFFORT = 0.4
_MOST_READINGS = 2


def judge_notes(step: Step) -> Outcome:
    assert step.claim is not None
    if template_of(step.claim) is not None and step.reading.hedge:
        return Outcome(Verdict.OPEN, f"It was not checked, as {step.reading.hedge}.")
    if step.complete and not any(map(opaque, (step.sequent.claim, *step.sequent.assumptions))):
        return _in_a_complete_context(step)
    step = replace(step, complete=False)
    attempts = Attempts(step)
    proof = attempts.alone() or attempts.by_restating()
    if proof is None and (found := alarm(step, early=True)):
        return found
    proof = proof or by_a_closed_form(step) or attempts.with_help()
    if not step.unusual:  # A proof under another convention would only spare a proviso.
        proof = proof or by_an_average(step) or by_its_leaps(step)
        proof = proof or by_a_line_put_in(step) or by_its_complement(step)
        proof = proof or attempts.with_more_work()
    if proof is not None:
        return _in_every_reading(step, proof.outcome(presumptions(step)))
    if outcome := _in_another_reading(step):
        return outcome
    outcome = _unproved(step)
    return outcome if outcome.verdict is Verdict.SUSPECT else _with_its_leap(step, outcome)


def _in_another_reading(step: Step) -> Outcome | None:
    """Where authors differ, as over the reach of a log, the one in which the step holds may be meant."""
    assert step.claim is not None
    others = [each for each in step.reading.alternatives if _is_sensible(each, step.claim)]
    powers = (each.args for each in subterms(step.claim) if each.op is Op.POW and has_bare_log(each.args[1]))
    others[:0] = [in_base(step.claim, 2)] * any(rational(base) == 2 for base, _ in powers)
    others[:0] = [] if step.reading.likely is None else [step.reading.likely]
    for claim in islice(others, _MOST_READINGS):
        with suppress(SortError):
            attempts = Attempts(other := replace(step, claim=claim))
            if claim is step.reading.likely:
                proof = by_its_complement(other) or attempts.with_help()
            else:
                proof = attempts.alone() or attempts.by_its_support() or attempts.from_the_text()
            if proof:
                return proof.outcome([*presumptions(other), rf"\text{{it is read as }} {latex(claim)}"])
    return None


def _is_sensible(reading: Term, claim: Term) -> bool:
    """No matrix has become a number, nor a function a factor."""
    return reading.free == claim.free and functions(claim) <= functions(reading)


def _with_its_leap(step: Step, outcome: Outcome) -> Outcome:
    """Say what the step needs, in the author's notation, and the comment that would supply it."""
    assert step.claim is not None
    leaps = [each.written for each in descent_of(step.claim, step.assumptions).leaps]
    if not leaps or any(not each.free for each in leaps):
        return outcome
    points = [x for x in in_order(leaps[0].free) if x.name in bound_letters(step.claim) and x.sort == REAL]
    supplied = comment(step, f"assume {latex(forall(points, leaps[0]))}") if len(leaps) == 1 else None
    return replace(outcome, needs=tuple(map(latex, leaps)), suggestion=outcome.suggestion or supplied)


def _in_a_complete_context(step: Step) -> Outcome:
    sequent = step.sequent
    if may_be_rounded(sequent.claim) and trial(sequent.claim, sequent.assumptions).counterexample:
        return Outcome(Verdict.OPEN, "It is not exact, but its decimals may be rounded.")
    has_premises = bool(step.premises and sequent.claim.free)
    outcome = prove_or_refute(replace(step, premises=()), _COMPLETE_EFFORT / (1 + 3 * has_premises))
    if has_premises and outcome.verdict not in ESTABLISHED:  # A premise may be false, so it comes second.
        outcome = prove_or_refute(step, _COMPLETE_EFFORT)
    if outcome.verdict in ESTABLISHED:
        if guesses := presumptions(step):
            reason = "It holds under conditions that the text does not assume here."
            provided = (*outcome.provided, *guesses)
            outcome = replace(outcome, verdict=Verdict.CONDITIONAL, reason=reason, provided=provided)
        return _in_every_reading(step, outcome)
    return refutation(step, outcome) if outcome.verdict is Verdict.REFUTED else outcome


def _in_every_reading(step: Step, outcome: Outcome) -> Outcome:
    """f(x + y) = f(x) + f(y) is not to be proved by taking f for a number.

    What is proved of any function or sequence holds of a product or a power too.
    """
    assert step.claim is not None
    vectors = {each.name for each in step.claim.free if isinstance(each.sort, Array)}  # xⱼ is an entry
    for other in step.reading.alternatives:
        with suppress(SortError):
            if (
                functions(other) - functions(step.claim) - vectors
                and trial(step.unfold(other), relevant(step)).counterexample
            ):
                return ambiguous(step, other)
    if step.reading.rivals and not step.complete:
        provided = tuple(dict.fromkeys((*outcome.provided, *(x for x, _ in step.reading.rivals))))
        reason = IN_THIS_READING if outcome.verdict is Verdict.PROVED else outcome.reason
        return replace(outcome, verdict=Verdict.CONDITIONAL, reason=reason, provided=provided)
    return outcome


def _unproved(step: Step) -> Outcome:
    claim, assumed = step.sequent.claim, relevant(step)
    found = second_look(claim, assumed)
    if step.reading.theorems and found.tested and not found.counterexample:  # It may be misquoted.
        found = trial(claim, assumed, 0.7)
    is_tested = found.counterexample is None and found.tested and not obscure(claim)
    is_cramped = any(
        each.op is Op.FORALL for each in assumed
    )  # Then only trivial points may have been found.
    if (is_cramped or not is_tested) and (outcome := alarm(step)):
        return outcome
    if is_tested:
        reason = f"No proof was found. It holds at all {found.tested} points tried."
        return Outcome(Verdict.TESTED, reason, tested=found.tested)
    if obscure(claim):
        parts = (each for each in reversed([*subterms(claim)]) if not is_a_measure(each))
        unknown = next((x for x in parts if obscure(spine(x)[0]) and template_of(spine(x)[0])), None)
        why = "" if unknown is None else f"; the checker knows no rules for ${latex(unknown)}$"
        return Outcome(Verdict.OPEN, f"No proof was found{why}.")
    if found.counterexample is not None:
        why = step.reading.hedge or "a hypothesis may be missing"
        reason = f"It does not follow from the context that was read; {why}."
        return Outcome(Verdict.OPEN, reason, suggestion=_remedy(step, found.counterexample))
    if assumed and is_contradictory(assumed):
        return Outcome(Verdict.OPEN, "The assumptions contradict each other.")
    return Outcome(Verdict.OPEN, "No proof was found, and it could not be evaluated at an admissible point.")


def _remedy(step: Step, counterexample: Counterexample) -> str | None:
    """The comment that would settle the step."""
    sequent = counterexample.sequent
    if (
        step.reading.hedge
        or opaque(sequent.claim)
        or sequent.claim.size > 40
        or len(sequent.claim.free) > 3
        or step.definitions
    ):
        return None
    orders = (
        each
        for each in plausibility.orders(sequent.claim)
        if holds(each, counterexample.world.values) is False
    )
    saving = (
        each for each in orders if not trial(sequent.claim, (*sequent.assumptions, each)).counterexample
    )
    plain = list(filter(plausibility.is_likely, rescuing_assumptions(sequent, counterexample)))
    for extra in plain[:2] or islice(filter(plausibility.is_likely, saving), 1):
        wider = Grounds((*sequent.assumptions, extra))
        if extra != sequent.claim and find_proof(sequent.claim, wider, EFFORT):
            return comment(step, f"assume {latex(extra)}")
    return None
