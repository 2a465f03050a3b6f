"""The verdict on a step whose context is complete. Proof and refutation take turns, cheapest first."""

from collections.abc import Sequence
from dataclasses import replace

from chalkcheck.check.advice import contradictory, rescue, undecided, unwitnessed, with_advice
from chalkcheck.kernel.logic import establishes
from chalkcheck.kernel.sequent import Sequent
from chalkcheck.kernel.theorem import Theorem, require
from chalkcheck.prove.outline import outline
from chalkcheck.prove.provisos import plainly, provisos
from chalkcheck.prove.search import Prover
from chalkcheck.prove.witness import is_satisfiable
from chalkcheck.refute.describe import describe
from chalkcheck.refute.search import Search, find_counterexample
from chalkcheck.steps import COUNTEREXAMPLE, ESTABLISHED, Origin, Outcome, Step, Verdict
from chalkcheck.terms import INTEGER, LAW, Op, Term, all_of, in_order, substitute, subterms, variable
from chalkcheck.terms.printing import latex

IN_THIS_READING = "It holds in a reading that the text does not state."
SAID_TO_BE_FALSE = "The claim was said to be false, but the kernel accepted a proof of it."
_FIRST_TURN = 0.15  # the share of the work that a proof gets before the long search for a counterexample


def prove_or_refute(step: Step, effort: float = 1.0) -> Outcome:
    """The verdict holds in every ordinary reading, or lists the one that it took as a proviso."""
    outcome = _as_read(step, effort)
    if outcome.verdict not in ESTABLISHED:
        outcome = _by_custom(step, outcome, effort)
    for proviso, claim in step.reading.rivals if outcome.verdict in (*ESTABLISHED, Verdict.REFUTED) else ():
        outcome = _reconciled(outcome, _as_read(replace(step, claim=claim), effort), proviso)
    return outcome


def _by_custom(step: Step, literal: Outcome, effort: float) -> Outcome:
    """What authors take for granted, as that n is whole, binds a counterexample and may be a proviso."""
    refuted = literal.verdict is Verdict.REFUTED
    assumptions = step.sequent.assumptions
    customs, laws = (
        tuple(each for each in facts if not contradictory((*assumptions, step.unfold(each))))
        for facts in (step.reading.presumable, step.reading.laws if refuted else ())
    )
    if not customs and not laws:
        return literal
    outcome = _as_read(_granting(step, (*customs, *laws)), effort if refuted else _FIRST_TURN * effort)
    if outcome.verdict is Verdict.REFUTED:
        return outcome
    if outcome.verdict not in ESTABLISHED and not refuted:
        return literal
    if outcome.verdict not in ESTABLISHED or laws:
        meant = latex(all_of([*customs, *laws]))
        reason = f"It fails as it was read, but may hold if ${meant}$, which may go without saying."
        return Outcome(Verdict.OPEN, reason, suggestion=f"If that is meant, assume ${meant}$.")
    for custom in customs if len(customs) > 1 else ():
        fewer = tuple(each for each in customs if each != custom)
        if fewer and (plainer := _as_read(_granting(step, fewer), 0.1 * effort)).verdict is outcome.verdict:
            customs, outcome = fewer, plainer
    provided = (*map(latex, customs), *outcome.provided)
    return replace(outcome, verdict=Verdict.CONDITIONAL, reason=IN_THIS_READING, provided=provided)


def _granting(step: Step, facts: Sequence[Term]) -> Step:
    """The step with more assumptions. A letter that they call whole becomes an integer."""
    integers = {fact.args[0]: variable(fact.args[0].name, INTEGER) for fact in facts if fact.op is Op.WHOLE}
    sequent, others = step.sequent, (step.unfold(fact) for fact in facts if fact.op is not Op.WHOLE)
    claim, *assumed = (substitute(each, integers) for each in (sequent.claim, *sequent.assumptions, *others))
    return replace(step, claim=claim, assumptions=tuple(assumed), definitions=())


def _reconciled(outcome: Outcome, rival: Outcome, proviso: str) -> Outcome:
    """One verdict from those of two readings, of which the first takes the proviso for granted."""
    if outcome.verdict is rival.verdict and set(rival.provided) <= set(outcome.provided):
        return outcome
    if Verdict.REFUTED not in (outcome.verdict, rival.verdict):
        provided = (*outcome.provided, proviso)
        return replace(outcome, verdict=Verdict.CONDITIONAL, reason=IN_THIS_READING, provided=provided)
    reason = f"It is {outcome.verdict} if ${proviso}$ is meant, and otherwise {rival.verdict}."
    return Outcome(Verdict.OPEN, reason, suggestion="Say which values the variable takes.")


def _as_read(step: Step, effort: float) -> Outcome:
    sequent = step.sequent
    prover = Prover(sequent.assumptions, step.premises, _FIRST_TURN * effort)
    theorem = prover.establish(sequent.claim, step.induction, deepest=0)
    if theorem is not None:
        return _established(step, prover, theorem)
    if (
        step.origin is not Origin.SCRIPT
        and (found := find_counterexample(sequent, effort=0.1 * effort)).counterexample
    ):
        return _refuted(step, found, effort)
    theorem = prover.establish(sequent.claim, step.induction)
    if theorem is not None:
        return _established(step, prover, theorem)
    found = find_counterexample(sequent, effort=effort, hint=step.example)
    if found.counterexample is not None:
        return with_advice(step, _refuted(step, found, effort), effort)
    prover.allow((1 - _FIRST_TURN) * effort)
    theorem = prover.establish(sequent.claim, step.induction)
    if theorem is not None:
        return _established(step, prover, theorem)
    return with_advice(step, _unproved(step, prover, found.tested, effort), effort)


def _unproved(step: Step, prover: Prover, tested: int, effort: float) -> Outcome:
    sequent = step.sequent
    prover.allow(_FIRST_TURN * effort)
    needed = provisos(sequent.claim, prover)
    if needed and all(each.free for each in needed):
        prover = Prover((*sequent.assumptions, *needed), step.premises, effort)
        theorem = prover.establish(sequent.claim, step.induction)
        if theorem is not None:
            return _established(step, prover, theorem, needed)
    return undecided(step, prover, tested, needed)


def _established(step: Step, prover: Prover, theorem: Theorem, needed: Sequence[Term] = ()) -> Outcome:
    assumptions = (*step.sequent.assumptions, *needed)
    offered = [premise.sequent for premise in step.premises]
    require(
        establishes(theorem, Sequent(assumptions, step.sequent.claim), offered), "another step was proved"
    )
    if not is_satisfiable(assumptions, step.example):
        return unwitnessed(step, assumptions, needed)
    uses = tuple(premise.key for premise in step.premises if premise.sequent in theorem.citations)
    proved = Outcome(
        Verdict.PROVED, "The kernel accepted a proof.", uses=uses, outline=outline(prover.search, theorem)
    )
    densities = _densities(theorem) if step.origin is not Origin.SCRIPT else ()
    if not needed and not densities:
        return proved
    reason = (
        "It holds if each law has a density." if densities else "It holds wherever both sides are defined."
    )
    provided = (*(latex(plainly(each)) for each in needed), *densities)
    return replace(proved, verdict=Verdict.CONDITIONAL, reason=reason, provided=provided)


def _densities(theorem: Theorem) -> tuple[str, ...]:
    """To the kernel each law has a density with respect to ℙ, which is no loss unless ℙ is spoken of."""
    laws = [each for each in subterms(theorem.conclusion, *in_order(theorem.hypotheses)) if each.sort == LAW]
    others = [law for law in laws if law.op not in (Op.BASE_LAW, Op.TILT)]
    return tuple(rf"{latex(law)} \ll \mathbb{{P}}" for law in others) if others != laws else ()


def _refuted(step: Step, found: Search, effort: float) -> Outcome:
    assert found.counterexample is not None
    require(found.counterexample.sequent == step.sequent, "another step was refuted")
    suggestion = rescue(step, found.counterexample, effort)
    example = describe(found.counterexample)
    return Outcome(
        Verdict.REFUTED,
        "The step is false.",
        counterexample=example,
        suggestion=suggestion,
        rule=COUNTEREXAMPLE,
    )


def disprove(step: Step) -> Outcome:
    """A script says that the claim is false, and is right if there is a counterexample."""
    found = find_counterexample(step.sequent, hint=step.example)
    if found.counterexample is not None and found.counterexample.sequent == step.sequent:
        return Outcome(
            Verdict.PROVED, "The claim is false, as was said.", counterexample=describe(found.counterexample)
        )
    if prove_or_refute(step).verdict is Verdict.PROVED:
        return Outcome(Verdict.REFUTED, SAID_TO_BE_FALSE, rule=COUNTEREXAMPLE)
    return Outcome(Verdict.OPEN, "The claim was said to be false, but no counterexample could be certified.")
