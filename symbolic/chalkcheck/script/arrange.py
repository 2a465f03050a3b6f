"""Sums and products in the order of the blackboard, as SymPy forgets the order in which they were typed.

Only the order and the grouping change, never the value nor where it is defined.
"""

from collections.abc import Sequence
from fractions import Fraction

from chalkcheck.terms import (
    INTEGER,
    MOMENTS,
    ONE,
    OVER_A_RANGE,
    Op,
    Term,
    add,
    multiply,
    number,
    subterms,
)

OPEN_ENDED = OVER_A_RANGE | {Op.SERIES, Op.INTEGRAL, Op.LIMIT, Op.SUPREMUM, Op.INFIMUM}
_TALL = OPEN_ENDED | MOMENTS | {Op.EXP, Op.INDICATOR}
_RANKS = {
    Op.NUMBER: 0,
    Op.PI: 1,
    Op.VARIABLE: 2,
    Op.APPLY: 3,
    Op.ADD: 4,
    Op.EXP: 6,
    Op.INDICATOR: 8,
    **dict.fromkeys(MOMENTS, 7),
    **dict.fromkeys(OPEN_ENDED, 9),
}
_FUNCTION_RANK = 5


def _base(factor: Term) -> Term:
    return factor.args[0] if factor.op is Op.POW and factor.spelling != "root" else factor


def _alphabetical(term: Term) -> tuple[list[tuple[bool, bool, str]], str]:
    """Constants before random variables, and Greek before Latin: λε, sX."""
    variables = (part for part in subterms(term) if part.op is Op.VARIABLE)
    names = ((each.random, each.name[0] != "\\", each.name.swapcase()) for each in variables)
    return list(names), repr(term)


def _factor_order(factor: Term) -> tuple[object, ...]:
    base = _base(factor)
    counts = base.op is Op.VARIABLE and base.sort == INTEGER  # nε²
    rank = _RANKS.get(base.op, _FUNCTION_RANK)
    return rank, base.random, not counts, base.size, _alphabetical(base), repr(factor)


def _product(factors: Sequence[Term], coefficient: int) -> Term:
    return multiply([number(coefficient)] * (coefficient != 1) + sorted(factors, key=_factor_order))


def _tall(term: Term) -> bool:
    base = _base(term)
    return base.op in _TALL or (base.op is Op.LN and base.args[0].op is Op.DIV)


def product(coefficient: Fraction, above: Sequence[Term], below: Sequence[Term]) -> Term:
    """A signed fraction. Sums, expectations and exponentials stand beside it, unless it divides by one."""
    if coefficient < 0:
        return -product(-coefficient, above, below)
    if not below and coefficient.denominator == 1:
        return _product(above, coefficient.numerator)
    beside = [] if any(map(_tall, below)) else [factor for factor in above if _tall(factor)]
    top = [factor for factor in above if factor not in beside]
    if not top and coefficient.numerator == 1 and not any(factor.op in OPEN_ENDED for factor in beside):
        top, beside = beside, []
    fraction = _product(top, coefficient.numerator) / _product(below, coefficient.denominator)
    return multiply([fraction, *sorted(beside, key=_factor_order)])


def _unsigned(term: Term) -> Term:
    return term.args[0] if term.op is Op.NEG else term


def total(summands: Sequence[Term]) -> Term:
    """What is added comes before what is subtracted, the short before the long, and a number last.

    But a number stands before a sum or an exponential, and 1 before anything long: t + 1, and 1 + s(x − y).
    """
    open_ended = any(_last_factor(each).op in OPEN_ENDED | {Op.EXP} for each in summands)
    leading = open_ended or (ONE in summands and any(map(_length, summands)))

    def order(summand: Term) -> tuple[object, ...]:
        size = _unsigned(summand)
        last = not size.free and not leading
        return summand.op is Op.NEG, last, _degree(size), _length(size), _alphabetical(size)

    return add(sorted(summands, key=order))


def oriented(difference: Term, opposite: Term) -> Term:
    """The one to put between bars: an estimate less its target, whichever SymPy kept."""

    def added(term: Term) -> list[tuple[bool, int]]:
        summands = term.args if term.op is Op.ADD else (term,)
        return sorted(((each.random, each.size) for each in summands if each.op is not Op.NEG), reverse=True)

    return max(difference, opposite, key=added)


def _last_factor(summand: Term) -> Term:
    size = _unsigned(summand)
    return size.args[-1] if size.op is Op.MUL else size


def _degree(term: Term) -> Fraction:
    """The highest power among its factors, so that a Taylor polynomial ascends."""
    match term:
        case Term(Op.POW, (_, Term(Op.NUMBER) as exponent)):
            return exponent.value
        case Term(Op.DIV, (top, _)):
            return _degree(top)
        case Term(Op.MUL, factors):
            return max(map(_degree, factors))
    return Fraction(1)


def _length(term: Term) -> int:
    """Coarse, so that like terms stay in alphabetical order."""
    return term.size // 4
