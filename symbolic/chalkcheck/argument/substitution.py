"""Putting in what the text has said of a step's parts, which often leaves plain algebra."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from chalkcheck.argument.views import Offered
from chalkcheck.prove.matching import match
from chalkcheck.read.scope.symbols import head
from chalkcheck.terms import (
    INTEGER,
    MOMENTS,
    RELATIONS,
    Op,
    SortError,
    Term,
    bind,
    substitute,
    subterms,
    unbind,
)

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
            return _at_any_arguments(claim, fact)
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


def beneath_a_mean(claim: Term, line: Term) -> Term | None:
    """The claim with the line's other side in a mean that has its left. A bound must be one on that mean."""
    if claim.op not in RELATIONS or not line.random or line.op not in (Op.EQ, claim.op):
        return None
    old, new = line.args
    means = (each for each in subterms(claim.args[0]) if each.op in MOMENTS and each.args[0] == old)
    if line.op is not Op.EQ:
        means = (each for each in means if each.op is Op.EXPECTATION and each == claim.args[0])
    values = {each: each.with_args(new, *each.args[1:]) for each in means}
    return substitute(claim, values) if values and old not in subterms(new) else None


def _at_any_arguments(claim: Term, law: Term) -> Term | None:
    """A rule for f(x), log p(x) or wₜ₊₁(i) is put in wherever it fits. The claim's own t stays."""
    general = set[Term]()
    while law.op is Op.FORALL:
        variable, law = unbind(law.args[0])
        general.add(variable)
    if law.op is not Op.EQ:
        return None
    thing, value = law.args
    if (call := thing.args[0] if thing.op in (Op.LN, Op.LOG) else thing).op is not Op.APPLY:
        return None
    unknowns = frozenset(each for each in general if each not in claim.free or each.sort != INTEGER)

    def rewritten(term: Term) -> Term:
        if head(call) not in term.free:
            return term
        if term.op is Op.LAMBDA:
            bound, body = unbind(term, [claim, value])
            return bind(bound, rewritten(body))
        found = match(thing, term, unknowns, {}) if term.op is thing.op else None
        if found is not None and substitute(thing, found) == term:
            return substitute(value, found)
        return term.with_args(*map(rewritten, term.args)) if term.args else term

    return changed if (changed := rewritten(claim)) != claim else None
