"""Putting in what the text has said of a step's parts, which often leaves plain algebra."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from chalkcheck.check.notes.views import Offered
from chalkcheck.terms import RELATIONS, Op, SortError, Term, bind, substitute, subterms, unbind

_MOST_SINGLE = 4
_ARITHMETIC = (Op.ADD, Op.MUL, Op.NEG, Op.DIV, Op.POW, Op.NUMBER, Op.SCALE, Op.ZERO)
_BELOW = {Op.LE: 0, Op.LT: 0, Op.GE: 1, Op.GT: 1}  # which side is the smaller


def substitutions(claim: Term, offered: Sequence[Offered]) -> Iterator[tuple[Term, list[Offered]]]:
    """Claims that give this one, each with the formulas that it takes: one of them, or all in turn."""
    if claim.op not in RELATIONS:
        return
    single = [(simpler, [each]) for each in offered if (simpler := _with(claim, each.term)) is not None]
    yield from single[:_MOST_SINGLE]
    simpler, used = claim, list[Offered]()
    for each in (*offered, *offered):
        if each not in used and (following := _with(simpler, each.term)) is not None:
            simpler, used = following, [*used, each]
            if len(used) > 1:
                yield simpler, used


def _with(claim: Term, fact: Term) -> Term | None:
    """The claim with a value put for a thing that it names, or with a bound put for its whole side."""
    with suppress(SortError):
        if fact.op is Op.FORALL:
            return _beneath_binders(claim, fact)
        if fact.op is Op.EQ:
            for thing, value in (fact.args, fact.args[::-1]):
                is_named = thing.op not in _ARITHMETIC and (thing is fact.args[0] or thing.size < value.size)
                if (is_named or thing in claim.args) and thing.free and thing not in subterms(value):
                    if (changed := substitute(claim, {thing: value})) != claim:
                        return changed
        elif fact.op in _BELOW and claim.op in _BELOW:
            ours, theirs = (each.args[:: 1 - 2 * _BELOW[each.op]] for each in (claim, fact))
            for same, other in ((0, 1), (1, 0)):
                if ours[same] == theirs[same] and ours[same].free:
                    return claim.with_args(
                        *(theirs[other] if each is ours[same] else each for each in claim.args)
                    )
    return None


def _beneath_binders(claim: Term, law: Term) -> Term | None:
    """A rule for each wₜ₊₁(i) gives wₜ₊₁ a value, which reaches into a sum over i."""
    while law.op is Op.FORALL:
        _, law = unbind(law.args[0], ())
    if law.op is not Op.EQ:
        return None
    thing, value = law.args
    while thing.op is Op.APPLY and thing.args[1].op is Op.VARIABLE and thing.args[1] not in claim.free:
        thing, value = thing.args[0], bind(thing.args[1], value)
    changed = claim if thing is law.args[0] or thing in subterms(value) else substitute(claim, {thing: value})
    return changed if changed != claim else None
