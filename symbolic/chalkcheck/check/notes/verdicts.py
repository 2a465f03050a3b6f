"""From proofs, counterexamples and corrections to the verdict."""

from contextlib import suppress
from dataclasses import replace
from itertools import islice

from chalkcheck.check.notes import ranges
from chalkcheck.check.notes.attempts import Attempts
from chalkcheck.check.notes.hunt import Correction, Hunt
from chalkcheck.check.notes.presumptions import presumptions
from chalkcheck.check.notes.proofs import EFFORT, Grounds, find_proof, is_contradictory
from chalkcheck.check.notes.readings import (
    convention,
    from_the_right,
    has_bare_log,
    in_base,
    may_be_rounded,
    other_letters,
)
from chalkcheck.check.notes.slips import correction_in_restating, find_correction
from chalkcheck.check.notes.trials import second_look, trial
from chalkcheck.check.notes.views import bearing, relevant
from chalkcheck.check.settle import settle
from chalkcheck.kernel.evaluation import Counterexample, holds
from chalkcheck.kernel.sequent import Sequent
from chalkcheck.prove.needs import needs
from chalkcheck.prove.search import Prover
from chalkcheck.read.formula import counting_from_one
from chalkcheck.refute.describe import describe
from chalkcheck.refute.rescue import rescuing_assumptions
from chalkcheck.refute.search import find_counterexample
from chalkcheck.steps import ESTABLISHED, Outcome, Step, Verdict
from chalkcheck.terms import INFINITE, Function, SortError, Term, all_of, subterms
from chalkcheck.terms.opaque import obscure, opaque, spine, template_of
from chalkcheck.terms.printing import latex

_COMPLETE_EFFORT = 0.4


def judge_notes(step: Step) -> Outcome:
    assert step.claim is not None
    if template_of(step.claim) is not None and step.reading.hedge:
        return Outcome(Verdict.OPEN, f"It was not checked, as {step.reading.hedge}.")
    if step.complete and not any(map(opaque, (step.sequent.claim, *step.sequent.assumptions))):
        return _in_a_complete_context(step)
    step = replace(step, complete=False)
    attempts = Attempts(step)
    proof = attempts.alone() or attempts.by_restating()
    if proof is None and _may_have_a_slip(step) and (correction := correction_in_restating(step)):
        return _excuse(step, correction.facts) or _suspect(step, correction)
    proof = proof or attempts.from_the_text() or attempts.by_theorems() or attempts.with_more_work()
    if proof is not None:
        return _in_every_reading(step, proof.outcome(presumptions(step)))
    outcome = _unproved(step)
    return outcome if outcome.verdict is Verdict.SUSPECT else _with_its_leap(step, outcome)


def _with_its_leap(step: Step, outcome: Outcome) -> Outcome:
    """Say what the step needs, in the author's notation, and the comment that would supply it."""
    assert step.claim is not None
    assumed = bearing(step.assumptions, step.claim)
    leaps = needs(step.claim, Prover((*assumed, *ranges.evident(step.claim, assumed)), effort=0))
    if not leaps or any(not each.free for each in leaps):
        return outcome
    supplied = _comment(step, f"assume {', '.join(map(latex, leaps))}") if len(leaps) == 1 else None
    return replace(outcome, needs=tuple(map(latex, leaps)), suggestion=outcome.suggestion or supplied)


def _in_a_complete_context(step: Step) -> Outcome:
    sequent = step.sequent
    if may_be_rounded(sequent.claim) and trial(sequent.claim, sequent.assumptions).counterexample:
        return Outcome(Verdict.OPEN, "It is not exact, but its decimals may be rounded.")
    outcome = settle(step if sequent.claim.free else replace(step, premises=()), _COMPLETE_EFFORT)
    if outcome.verdict in ESTABLISHED:
        if guesses := presumptions(step):
            reason = "It holds under conditions that the text does not assume here."
            provided = (*outcome.provided, *guesses)
            outcome = replace(outcome, verdict=Verdict.CONDITIONAL, reason=reason, provided=provided)
        return _in_every_reading(step, outcome)
    if outcome.verdict is not Verdict.REFUTED:
        return outcome
    if (excuse := _excuse(step, sequent.assumptions)) is not None:
        return excuse
    correction = Hunt(step, Grounds(sequent.assumptions)).correction()
    return replace(outcome, suggestion=latex(correction.edit.claim) if correction else None)


def _doubtful_letter(step: Step, other: Term) -> str | None:
    """The letter that is a function in one of the two readings only."""
    assert step.claim is not None
    return min(_functions(step.claim) ^ _functions(other), default=None)


def _functions(term: Term) -> set[str]:
    return {each.name for each in term.free if isinstance(each.sort, Function) and template_of(each) is None}


def _in_every_reading(step: Step, outcome: Outcome) -> Outcome:
    """f(x + y) = f(x) + f(y) is not to be proved by taking f for a number.

    What is proved of any function or sequence holds of a product or a power too.
    """
    assert step.claim is not None
    for other in step.reading.alternatives:
        with suppress(SortError):
            if (
                _functions(other) - _functions(step.claim)
                and trial(step.unfold(other), relevant(step)).counterexample
            ):
                return _ambiguous(step, other)
    if step.reading.rivals and not step.complete:
        provided = (*outcome.provided, *(proviso for proviso, _ in step.reading.rivals))
        return replace(outcome, verdict=Verdict.CONDITIONAL, provided=provided)
    return outcome


def _ambiguous(step: Step, other: Term) -> Outcome:
    name = _doubtful_letter(step, other)
    if name is None:
        reason = f"It may also be read as ${latex(other)}$, and the two readings disagree."
        return Outcome(Verdict.OPEN, reason, suggestion="Add brackets to say which is meant.")
    choices = (rf"assume {name} \text{{ is a function}}", rf"assume {name} \in \mathbb{{R}}")
    return Outcome(
        Verdict.OPEN,
        f"${name}(\\ldots)$ may be a product or the value of a function, and the two readings disagree.",
        suggestion=" or ".join(_comment(step, choice) for choice in choices),
    )


def _comment(step: Step, text: str) -> str:
    return f"<!-- check: {text} -->" if step.reading.markdown else f"% check: {text}"


def _excuse(step: Step, facts: tuple[Term, ...]) -> Outcome | None:
    """Why there is no alarm after all: the step may hold in another reading."""

    def fails(claim: Term, facts: tuple[Term, ...]) -> bool:
        plain = () if step.complete else ranges.fractional(claim, facts)
        return all(trial(claim, each, 0.4).counterexample for each in {facts, (*facts, *plain)})

    assert step.claim is not None
    claim = step.sequent.claim
    if why := convention(claim) or (not step.complete and other_letters(step.claim)):
        return Outcome(Verdict.OPEN, f"It fails as it was read, but {why}.")
    for other in step.reading.alternatives:
        with suppress(SortError):
            if not fails(step.unfold(other), facts):
                return _ambiguous(step, other)
    with suppress(SortError):
        customs = tuple(map(step.unfold, (*step.reading.presumable, *step.reading.laws)))
        if customs and not is_contradictory((*facts, *customs)) and not fails(claim, (*facts, *customs)):
            return Outcome(
                Verdict.OPEN, f"It fails as it was read, but may hold if ${latex(all_of(customs))}$."
            )
    from_one = counting_from_one(claim), tuple(map(counting_from_one, facts))
    if from_one != (claim, facts) and not fails(*from_one):
        return Outcome(Verdict.OPEN, "It fails if 0 is a natural number, but may hold otherwise.")
    one_sided = from_the_right(claim, any(side.sort == INFINITE for side in claim.args))
    if one_sided != claim and not fails(one_sided, facts):
        return Outcome(Verdict.OPEN, "It fails for a limit from both sides, but may hold from the right.")
    for base in (2, 10) if any(map(has_bare_log, (claim, *facts))) else ():
        if not fails(in_base(claim, base), tuple(in_base(fact, base) for fact in facts)):
            return Outcome(Verdict.OPEN, f"It fails for the natural logarithm, but may hold in base {base}.")
    return None


def _may_have_a_slip(step: Step) -> bool:
    return not (step.reading.hedge or may_be_rounded(step.sequent.claim))


def _unproved(step: Step) -> Outcome:
    claim, assumed = step.sequent.claim, relevant(step)
    found = second_look(claim, assumed)
    if found.counterexample is None and found.tested and not obscure(claim):
        reason = f"No proof was found. It holds at all {found.tested} points tried."
        return Outcome(Verdict.TESTED, reason, tested=found.tested)
    if _may_have_a_slip(step) and (correction := find_correction(step)):
        return _excuse(step, correction.facts) or _suspect(step, correction)
    if obscure(claim):
        parts = reversed([*subterms(claim)])
        unknown = next(
            (each for each in parts if obscure(spine(each)[0]) and template_of(spine(each)[0])), claim
        )
        return Outcome(
            Verdict.OPEN, f"No proof was found; the checker knows no rules for ${latex(unknown)}$."
        )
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
        each for each in ranges.orders(sequent.claim) if holds(each, counterexample.world.values) is False
    )
    saving = (
        each for each in orders if not trial(sequent.claim, (*sequent.assumptions, each)).counterexample
    )
    plain = list(filter(ranges.is_likely, rescuing_assumptions(sequent, counterexample)))
    for extra in plain[:2] or islice(filter(ranges.is_likely, saving), 1):
        wider = Grounds((*sequent.assumptions, extra))
        if extra != sequent.claim and find_proof(sequent.claim, wider, EFFORT):
            return _comment(step, f"assume {latex(extra)}")
    return None


def _suspect(step: Step, correction: Correction) -> Outcome:
    simplest = find_counterexample(Sequent(correction.facts, step.sequent.claim), effort=0.3).counterexample
    found = simplest or correction.failure
    assert found is not None
    return Outcome(
        Verdict.SUSPECT,
        f"It fails as written, and holds once one {correction.edit.slip} is changed.",
        counterexample=describe(found),
        suggestion=latex(correction.edit.claim),
        uses=correction.uses,
        rule="one-edit",
    )
