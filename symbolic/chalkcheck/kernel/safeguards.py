"""Conditions that rule out infinite values, so that a relation says what it would of real numbers."""

from collections.abc import Callable
from functools import lru_cache
from itertools import product
from operator import eq, ge, gt, le, lt, ne

from chalkcheck.kernel.definedness import binds, defined, given, in_the_body, in_the_parts, outer_parts
from chalkcheck.kernel.infinities import (
    can_diverge,
    finiteness,
    leans,
    may_hold_infinity,
)
from chalkcheck.terms import (
    BASE_LAW,
    FALSE,
    INFINITE,
    INFINITY,
    OVER_A_RANGE,
    RELATIONS,
    TRUE,
    Op,
    Term,
    all_of,
    any_of,
    equal,
    iff,
    multiply,
    rational,
    shields,
    surely,
)

_COMPARE = {Op.EQ: eq, Op.NE: ne, Op.LT: lt, Op.LE: le, Op.GT: gt, Op.GE: ge}

# A monotone operator passes on an infinite argument, unless it is of the sign that the operator absorbs.
_ABSORBED = {
    **dict.fromkeys((Op.ADD, Op.LN, Op.POW, Op.SUM, Op.SERIES, Op.LIMIT, Op.EXPECTATION), 0),
    **dict.fromkeys((Op.EXP, Op.MAX, Op.MAXIMUM, Op.SUPREMUM), -1),
    **dict.fromkeys((Op.MIN, Op.MINIMUM, Op.INFIMUM), 1),
}


def safeguard(atom: Term, truth: bool) -> Term:
    """Enough to rule out that the atom has this truth value while some part of it is infinite."""
    return _no_infinite_case(atom, truth) if atom.op in RELATIONS else _excluded(atom, 0)


def _no_infinite_case(relation: Term, truth: bool) -> Term:
    def ways(side: Term) -> dict[int, Term]:
        """−1, 0 and 1 stand for −∞, a number and ∞, each with what rules out that the side is so."""
        if side.sort == INFINITE:
            return {1 if side == INFINITY else -1: FALSE}
        return {0: FALSE} | {way: ruled_out for way in (-1, 1) if (ruled_out := _excluded(side, way)) != TRUE}

    left, right = relation.args
    cases = {
        (a, b): [each for each in (first, second) if each != FALSE]
        for (a, first), (b, second) in product(ways(left).items(), ways(right).items())
        if _COMPARE[relation.op](a, b) == truth and (first, second) != (FALSE, FALSE)
    }
    # To rule out ∞ against any number is to rule it out against ±∞ too.
    needed = [(a, b) for a, b in cases if not (a and b and {(a, 0), (0, b)} & cases.keys())]
    safe = all_of([_excluded(left, 0), _excluded(right, 0), *(any_of(cases[each]) for each in needed)])
    if _COMPARE[relation.op](0, 0) != truth and _is_plain(left) and _is_plain(right):
        return safe | all_of([~finiteness(left), ~finiteness(right), iff(leans(left, 1), leans(right, 1))])
    return safe


def _is_plain(term: Term) -> bool:
    """It has one value for all outcomes, which may be infinite, though no part of it is."""
    single = can_diverge(term) and term.op not in OVER_A_RANGE and not term.random
    return single and not any(map(may_hold_infinity, term.args))


@lru_cache(maxsize=20_000)
def _excluded(term: Term, way: int) -> Term:
    """Enough to rule out that the term is way·∞, given the same for the way 0.

    That rules out an infinite part which leaves no trace in the value, as in 1/∞ or min(∞, 1).
    """
    if not may_hold_infinity(term):
        return TRUE
    open_parts = [arg for arg in term.args if may_hold_infinity(arg)]
    if not open_parts:
        return _by_itself(term, way)
    x, *others = open_parts
    power = rational(term.args[1]) if term.op is Op.POW else 1
    if term.op is Op.NEG:
        return _excluded(x, -way)
    if term.op is Op.ABS or (power is not None and power > 0 and power % 2 == 0):
        return all_of(_excluded(x, each) for each in {-1: (), 0: (0,), 1: (-1, 1)}[way])
    if term.op in (Op.MUL, Op.DIV) and not others and (term.op is Op.MUL or x is term.args[0]):
        c = multiply(arg for arg in term.args if not may_hold_infinity(arg))
        if not way:
            return all_of([_excluded(x, 0), given(equal(c, 0), all_finite(x)) if term.op is Op.MUL else TRUE])
        return all_of([given(c > 0, _excluded(x, way)), given(c < 0, _excluded(x, -way))])
    if term.op in _ABSORBED and power is not None and power > 0 and _is_monotone(term):
        passed = (way,) if way else (0, _ABSORBED[term.op])
        inside = _in_the_values(term, lambda part: all_of(_excluded(part, each) for each in passed))
        return all_of([inside, _by_itself(term, way)])
    return _by_itself(term, way) if way else _parts_finite(term)


def all_finite(term: Term) -> Term:
    """Neither the term nor any part of it is infinite."""
    if not may_hold_infinity(term):
        return TRUE
    return all_of([_parts_finite(term), finiteness(term) if can_diverge(term) else TRUE])


def _parts_finite(term: Term) -> Term:
    """A case that does not hold may have no value, and so guards nothing."""
    parts = all_of(map(all_finite, term.args)) if term.op is Op.OR else in_the_parts(term, all_finite)
    return surely(parts) if shields(term) else parts


def _is_monotone(term: Term) -> bool:
    """Under another law, or through an end of a range, an infinity may leave no trace."""
    if term.op is Op.EXPECTATION:
        return term.args[1] == BASE_LAW and not may_hold_infinity(term.args[2])
    return not binds(term) or not any(map(may_hold_infinity, outer_parts(term)))


def _in_the_values(term: Term, need: Callable[[Term], Term]) -> Term:
    """What is needed holds of each number that a monotone operator combines."""
    if term.op is Op.EXPECTATION:
        return surely(need(term.args[0]))
    return in_the_body(term, need) if binds(term) else all_of(map(need, term.args))


def _by_itself(term: Term, way: int) -> Term:
    """Enough to rule out that the outermost operator makes way·∞ out of finite parts."""
    if not way or not can_diverge(term) or (term.op is Op.VARIANCE and way < 0):
        return TRUE
    if term.op in OVER_A_RANGE:
        return finiteness(term) if way == _ABSORBED[term.op] else TRUE
    reasons = [finiteness(term), leans(term, -way)]
    if term.op in (Op.EXPECTATION, Op.SERIES, Op.LIMIT, Op.INTEGRAL):
        forward = term.args[0] <= term.args[1] if term.op is Op.INTEGRAL else TRUE
        reasons.append(all_of([forward, _in_the_values(term, lambda x: x >= 0 if way < 0 else x <= 0)]))
    return any_of(reasons)


def in_any_case(term: Term) -> Term:
    """Some of what the term needs in order to have a value, be that finite or not."""
    if not may_hold_infinity(term):
        return defined(term)
    if term.op is Op.DIV and not may_hold_infinity(term.args[1]):
        return all_of([in_any_case(term.args[0]), defined(1 / term.args[1])])
    plain = term.op in RELATIONS | {Op.NEG, Op.MUL, Op.ABS} or (term.op in _ABSORBED and _is_monotone(term))
    return _in_the_values(term, in_any_case) if plain else TRUE
