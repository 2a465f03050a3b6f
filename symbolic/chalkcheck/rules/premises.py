"""The facts under which a step is seen to fail."""

import re
from collections import Counter
from dataclasses import replace

from chalkcheck.argument import plausibility, ranges
from chalkcheck.argument.proofs import Grounds, is_contradictory
from chalkcheck.argument.quantities import is_plain_range
from chalkcheck.argument.trials import second_look, trial
from chalkcheck.argument.views import gist, is_sampled, relevant
from chalkcheck.read.scope.symbols import what_is_said
from chalkcheck.rules.corrections import Correction
from chalkcheck.rules.hunt import Hunt
from chalkcheck.steps import Step
from chalkcheck.terms import REAL, Op, Term
from chalkcheck.terms.opaque import spine, template_of


def against(
    step: Step, assumed: tuple[Term, ...], source: Term | None, uses: tuple[str, ...]
) -> Correction | None:
    if source is None or not fails_in_plain_ranges(step.sequent.claim, (*assumed, source)):
        return None
    correction = Hunt(step, Grounds((*assumed, source)), source).correction()
    return correction and replace(correction, uses=uses)


def evaluable(step: Step) -> tuple[Term, ...] | None:
    """Assumptions under which the step is seen to fail: all of them, or all but those that cannot save it.

    Convexity and its like make no equation true.
    """
    claim = step.sequent.claim
    assumed = (*relevant(step), *plausibility.known_already(claim))
    assumed = _binding(claim, assumed) if claim.op is Op.EQ else assumed
    plain = tuple(each for each in assumed if is_sampled(each) and each.op is not Op.FORALL)
    for facts in dict.fromkeys((tuple(filter(is_sampled, assumed)), plain)):
        dropped = [each for each in assumed if each not in facts]
        harmless = not dropped or (claim.op is Op.EQ and not any(map(_may_equate, dropped)))
        found = second_look(claim, facts) if harmless else None
        if found and not found.counterexample and not found.tested:
            found = second_look(claim, (*facts, *ranges.positive(claim, facts, evident=True)))
        if found and found.counterexample:
            return facts
    return None


def _binding(claim: Term, facts: tuple[Term, ...]) -> tuple[Term, ...]:
    """Leave out what only gives a name to a value, as σ² = Var X does if σ stands nowhere else."""
    distinct = {repr(gist(each)): each for each in facts}.values()
    ties = [each for each in distinct if len(each.free) > 1]
    counts = Counter(symbol for each in (claim, *ties) for symbol in each.free)

    def is_idle(fact: Term) -> bool:
        lone = fact.args[0].free ^ fact.args[1].free if fact.op is Op.EQ else ()
        return any(counts[each] == 1 and each.sort == REAL and each not in claim.free for each in lone)

    kept = [each for each in distinct if each not in ties or not is_idle(each)]
    return tuple(kept) if len(kept) == len(distinct) else _binding(claim, tuple(kept))


def _may_equate(fact: Term) -> bool:
    fact = what_is_said(fact)
    if (template := template_of(spine(fact)[0])) is not None:
        return not re.search(r"smooth|differentiable|continuous|arg|\\in\b", template)
    return fact.op not in (Op.LT, Op.LE, Op.GT, Op.GE, Op.DIFFERENTIABLE, Op.CONTINUOUS, Op.COARSER)


def fails_in_plain_ranges(claim: Term, assumed: tuple[Term, ...]) -> bool:
    """A step that fails only where σ = 0 or p > 1 has no slip in it."""
    for plain in (ranges.positive(claim, assumed), ranges.fractional(claim, assumed)):
        facts = (*assumed, *plain)
        if not (_fails(claim, facts) or is_contradictory(facts)):
            return False
    return True


def _fails(claim: Term, facts: tuple[Term, ...]) -> bool:
    """Where hardly a law meets the facts, the signs of the random variables are left free."""
    found = second_look(claim, facts)
    found = found if found.counterexample or found.tested else trial(claim, facts, 0.25)
    if not found.counterexample and found.tested < 3:
        fewer = tuple(each for each in facts if not (each.random and is_plain_range(each)))
        return claim.op is Op.EQ and trial(claim, fewer).counterexample is not None
    return found.counterexample is not None
