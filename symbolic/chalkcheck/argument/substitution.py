"""Putting in what the text has said of a step's parts, which often leaves plain algebra."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from chalkcheck.argument.views import Offered
from chalkcheck.prove.leap.reduction import upward
from chalkcheck.prove.matching import match
from chalkcheck.prove.shapes import shape
from chalkcheck.read.scope.symbols import is_range
from chalkcheck.terms import (
    INTEGER,
    MOMENTS,
    RELATIONS,
    ZERO,
    Op,
    SortError,
    Term,
    bind,
    conjuncts,
    substitute,
    subterms,
    unbind,
)

_MOST_SINGLE = 4
_MOST_WAYS = 40
_ARITHMETIC = (Op.ADD, Op.MUL, Op.NEG, Op.DIV, Op.POW, Op.NUMBER, Op.SCALE, Op.ZERO)
_INEQUALITIES = (Op.LE, Op.LT, Op.GE, Op.GT)


def substitutions(claim: Term, offered: Sequence[Offered]) -> Iterator[tuple[Term, list[Offered]]]:
    """Claims that give this one, each with the formulas that it takes.

    They are the fewest that lead from one side to the other, then one at a time, and then all in turn.
    """
    if claim.op not in RELATIONS:
        return
    yield from islice((way for way in _ways(claim, offered) if len(way[1]) > 1 and _is_closed(way[0])), 1)
    single = [(simpler, [each]) for each in offered if (simpler := _with(claim, each.term)) is not None]
    yield from single[:_MOST_SINGLE]
    simpler, used = claim, list[Offered]()
    for each in (*offered, *offered):
        if each not in used and (following := _with(simpler, each.term)) is not None:
            simpler, used = following, [*used, each]
            if len(used) > 1:
                yield simpler, used


def _ways(claim: Term, offered: Sequence[Offered]) -> Iterator[tuple[Term, list[Offered]]]:
    """Breadth first."""
    ways, seen = [(claim, list[Offered]())], {claim}
    particular = [each for each in offered if each.term.op in RELATIONS]
    for reached, used in islice(ways, _MOST_WAYS):
        parts = set(subterms(reached))
        for each in (x for x in particular if x not in used and not parts.isdisjoint(x.term.args)):
            if (following := _with(reached, each.term)) is not None and following not in seen:
                seen.add(following)
                ways.append((following, [*used, each]))
                yield ways[-1]


def _is_closed(claim: Term) -> bool:
    return claim.op in (Op.EQ, Op.LE, Op.GE) and shape(claim.args[0]) == shape(claim.args[1])


def _with(claim: Term, fact: Term) -> Term | None:
    """The claim with a value or a bound put for a thing that it names."""
    with suppress(SortError):
        if fact.op is Op.FORALL:
            return _at_any_arguments(claim, fact)
        if (fact := for_its_signs(fact)).op is Op.EQ:
            for thing, value in (fact.args, fact.args[::-1]):
                is_named = thing.op not in _ARITHMETIC and (thing is fact.args[0] or thing.size < value.size)
                if (is_named or thing in claim.args) and thing.free and thing not in subterms(value):
                    if (changed := substitute(claim, {thing: value})) != claim:
                        return changed
        elif fact.op in _INEQUALITIES and claim.op in _INEQUALITIES:
            (left, right), (less, more) = upward(claim).args, upward(fact).args
            for side, thing, bound in ((left, less, more), (right, more, less)):
                if thing.free and thing in _rising_parts(side) and (thing == side or _is_a_thing(thing)):
                    moved = substitute(side, {thing: bound})
                    return claim.with_args(*(moved if each is side else each for each in claim.args))
    return None


def for_its_signs(fact: Term) -> Term:
    """The B of "λ > 0 ⇒ B". The proof that uses it has to meet that condition."""
    conditions = conjuncts(fact.args[0]) if fact.op is Op.IMPLIES and not fact.args[0].random else []
    are_signs = conditions and all(x.op in _INEQUALITIES and ZERO in x.args for x in conditions)
    return fact.args[1] if are_signs else fact


def _is_a_thing(term: Term) -> bool:
    return bool(term.args) and term.op not in _ARITHMETIC


def _rising_parts(term: Term) -> Iterator[Term]:
    """Those that it rises with, if the factors beside them are positive."""
    yield term
    for part in term.args if term.op in (Op.ADD, Op.MUL) else term.args[: term.op is Op.DIV]:
        yield from _rising_parts(part)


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


def at_a_fixed_point(claim: Term, line: Term) -> Term | None:
    """Given v = r + γPv, a bound on ‖v‖ in terms of itself is one on ‖r + γPv‖."""
    if claim.op not in (Op.LE, Op.LT) or line.op is not Op.EQ or line.args[0].op in _ARITHMETIC:
        return None
    (point, image), (left, right) = line.args, claim.args
    is_on_both_sides = all(point in subterms(each) for each in (image, left, right))
    return claim.with_args(substitute(left, {point: image}), right) if is_on_both_sides else None


def _at_any_arguments(claim: Term, law: Term) -> Term | None:
    """A rule for f(x), log p(x) or wₜ₊₁(i) is put in wherever it fits. The claim's own t stays."""
    general = set[Term]()
    while law.op is Op.FORALL:
        variable, law = unbind(law.args[0])
        general.add(variable)
    if law.op is not Op.EQ:
        return _at_any_level(claim, law, frozenset(general))
    thing, value = law.args
    if value.op is Op.EXPECTATION and general & value.free > general & thing.free:  # F(u) = ℙ(Xᵢ ≤ u)
        return _with_each(claim, value, thing, frozenset(general))
    if thing.op is Op.EXPECTATION:
        return _with_each(claim, thing, value, frozenset(general))
    if (thing.args[0] if thing.op in (Op.LN, Op.LOG) else thing).op is not Op.APPLY:
        return None
    unknowns = frozenset(each for each in general if each not in claim.free or each.sort != INTEGER)
    return _with_each(claim, thing, value, unknowns)


def _with_each(claim: Term, thing: Term, value: Term, unknowns: frozenset[Term]) -> Term | None:
    """The claim with the value for each instance of the thing, beneath its binders too."""
    fixed = thing.free - unknowns

    def rewritten(term: Term) -> Term:
        if not term.free >= fixed:
            return term
        if term.op is Op.LAMBDA:
            bound, body = unbind(term, [claim, value])
            return bind(bound, rewritten(body))
        found = match(thing, term, unknowns, {}) if term.op is thing.op else None
        if found is not None and substitute(thing, found) == term:
            return substitute(value, found)
        return term.with_args(*map(rewritten, term.args)) if term.args else term

    return changed if (changed := rewritten(claim)) != claim else None


def _at_any_level(claim: Term, bound: Term, general: frozenset[Term]) -> Term | None:
    """A bound on ℙ(X > t) for all t in a range is put in for ℙ(X > √u)."""
    if bound.op is Op.IMPLIES and all(map(is_range, conjuncts(bound.args[0]))):
        bound = bound.args[1]
    if (
        bound.op not in _INEQUALITIES
        or claim.op not in _INEQUALITIES
        or not _is_a_thing(thing := upward(bound).args[0])
    ):
        return None
    fits = (match(thing, x, general, {}) for x in _rising_parts(upward(claim).args[0]) if x.op is thing.op)
    found = next((each for each in fits if each and general & bound.free <= {*each}), None)
    return None if found is None else _with(claim, substitute(bound, found))
