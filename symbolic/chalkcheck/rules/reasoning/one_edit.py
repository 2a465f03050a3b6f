r"""A step fails under what the text says, and one small edit makes it provable.

```latex
\[ (a - b)^2 = a^2 + 2ab + b^2 \]
```

The edit is of a sign, number, factor, exponent, index, symbol or relation. The step must also fail where its
symbols are positive or in (0, 1). An edit that makes the sides identical, or copies an earlier formula, does
not count. An edited inequality must be tight.
"""

from chalkcheck.argument.proofs import Grounds
from chalkcheck.argument.quantities import is_plain_range
from chalkcheck.argument.trials import convexity
from chalkcheck.argument.views import is_sampled, mentions, relevant, useful, written_out
from chalkcheck.rules.corrections import Correction
from chalkcheck.rules.hunt import Hunt
from chalkcheck.rules.premises import against, evaluable, fails_in_plain_ranges
from chalkcheck.steps import Step
from chalkcheck.terms import Op, Term


def check(step: Step) -> Correction | None:
    if step.reading.hedge:
        return None  # It would not be accepted, and the hunt is slow.
    claim = step.sequent.claim
    said = (*relevant(step), *mentions(step))
    if claim.op is not Op.EQ and (
        convex := [each for each in said if convexity(each) and each.free <= claim.free]
    ):
        facts = (*filter(is_sampled, relevant(step)), *convex)
        return Hunt(step, Grounds(facts)).correction() if fails_in_plain_ranges(claim, facts) else None
    assumed = None if is_plain_range(claim) else evaluable(step)
    if assumed is None or not fails_in_plain_ranges(claim, assumed):
        return None
    if correction := Hunt(step, Grounds(assumed)).correction():
        return correction
    if (said := _equations_nearby(step, assumed)) and fails_in_plain_ranges(claim, (*assumed, *said)):
        correction = Hunt(step, Grounds((*assumed, *said))).correction()
    return correction or against(step, assumed, *_unchained(step))


def _equations_nearby(step: Step, assumed: tuple[Term, ...]) -> tuple[Term, ...]:
    """The namings that the text does not assume here, but for values such as n = 3, which change often."""
    claim = step.sequent.claim
    said = [
        each for each in written_out(step).statements if each.term in mentions(step) and each.term.op is Op.EQ
    ]
    said = useful(claim, assumed, [each for each in said if all(side.free for side in each.term.args)])
    return tuple(each.term for each in said) if claim.op is Op.EQ else ()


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
