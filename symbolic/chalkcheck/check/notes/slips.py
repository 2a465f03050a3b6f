"""Strong evidence of a slip: the step fails under what the text says, and one small edit mends it."""

import re
from collections import Counter
from dataclasses import replace

from chalkcheck.check.notes import ranges
from chalkcheck.check.notes.hunt import Correction, Hunt
from chalkcheck.check.notes.proofs import Grounds, is_contradictory
from chalkcheck.check.notes.trials import convexity, second_look, trial
from chalkcheck.check.notes.views import gist, is_sampled, mentions, relevant, restated, useful, written_out
from chalkcheck.steps import Step
from chalkcheck.terms import REAL, Op, Term, all_of
from chalkcheck.terms.opaque import spine, template_of


def find_correction(step: Step) -> Correction | None:
    claim = step.sequent.claim
    said = (*relevant(step), *mentions(step))
    if claim.op is not Op.EQ and (
        convex := [each for each in said if convexity(each) and each.free <= claim.free]
    ):
        facts = (*filter(is_sampled, relevant(step)), *convex)
        return Hunt(step, Grounds(facts)).correction() if _fails_in_plain_ranges(claim, facts) else None
    assumed = None if ranges.is_plain_range(claim) else _evaluable(step)
    if assumed is None or not _fails_in_plain_ranges(claim, assumed):
        return None
    if correction := Hunt(step, Grounds(assumed)).correction():
        return correction
    if (said := _equations_nearby(step, assumed)) and _fails_in_plain_ranges(claim, (*assumed, *said)):
        correction = Hunt(step, Grounds((*assumed, *said))).correction()
    return correction or _against(step, assumed, *_unchained(step))


def correction_in_restating(step: Step) -> Correction | None:
    """A slip in putting the last formula in another form."""
    source = restated(step)
    if source is None or ranges.is_plain_range(step.sequent.claim) or (assumed := _evaluable(step)) is None:
        return None
    keys = tuple(each.key for each in step.premises if each.sequent.claim == source)
    claim = step.sequent.claim
    backwards = (*assumed, claim, *ranges.fractional(all_of([claim, source]), assumed))
    if not keys and not second_look(source, backwards).counterexample:
        return None  # the source is a goal, for which the step is enough
    return _against(step, assumed, source, keys)


def _against(
    step: Step, assumed: tuple[Term, ...], source: Term | None, uses: tuple[str, ...]
) -> Correction | None:
    if source is None or not _fails_in_plain_ranges(step.sequent.claim, (*assumed, source)):
        return None
    correction = Hunt(step, Grounds((*assumed, source)), source).correction()
    return correction and replace(correction, uses=uses)


def _equations_nearby(step: Step, assumed: tuple[Term, ...]) -> tuple[Term, ...]:
    """The namings that the text does not assume here, but for values such as n = 3, which change often."""
    claim = step.sequent.claim
    said = [
        each for each in written_out(step).statements if each.term in mentions(step) and each.term.op is Op.EQ
    ]
    said = useful(claim, assumed, [each for each in said if all(side.free for side in each.term.args)])
    return tuple(each.term for each in said) if claim.op is Op.EQ else ()


def _evaluable(step: Step) -> tuple[Term, ...] | None:
    """Assumptions under which the step is seen to fail: all of them, or all but those that cannot save it.

    Convexity and its like make no equation true.
    """
    claim = step.sequent.claim
    assumed = (*relevant(step), *ranges.known_already(claim))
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
    while fact.op in (Op.FORALL, Op.LAMBDA, Op.IMPLIES):
        fact = fact.args[-1]
    if (template := template_of(spine(fact)[0])) is not None:
        return not re.search(r"smooth|differentiable|continuous|arg|\\in\b", template)
    return fact.op not in (Op.LT, Op.LE, Op.GT, Op.GE, Op.DIFFERENTIABLE, Op.CONTINUOUS, Op.COARSER)


def _fails_in_plain_ranges(claim: Term, assumed: tuple[Term, ...]) -> bool:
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
        fewer = tuple(each for each in facts if not (each.random and ranges.is_plain_range(each)))
        return claim.op is Op.EQ and trial(claim, fewer).counterexample is not None
    return found.counterexample is not None


def _unchained(step: Step) -> tuple[Term | None, tuple[str, ...]]:
    """What an earlier chain of equations gives for the step's left side, and the keys of its links."""
    claim = step.sequent.claim
    chains = (each for each in written_out(step).statements if each.offer.sources and each.offer.near)
    ends = [
        each for each in chains if each.term.op is claim.op is Op.EQ and each.term.args[0] == claim.args[0]
    ]
    if not ends:
        return None, ()
    longest = max(ends, key=lambda each: len(each.offer.sources))
    return longest.term, tuple(each.key for each in step.premises if each.sequent in longest.offer.sources)
