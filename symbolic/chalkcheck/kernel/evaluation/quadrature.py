"""Integrals, series and long sums, enclosed piece by piece.

A piece is enclosed by Taylor's formula where the function is smooth, by its range where it has a kink or a
jump, and by its germ where it reaches to infinity or to a singularity. The worst piece is split next.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from heapq import heappop, heappush
from typing import TypeAlias

from flint import arb, ctx, fmpq

from chalkcheck.kernel.evaluation.duals import Dual, derivative, value_and_slope
from chalkcheck.kernel.evaluation.evaluator import Evaluator, arithmetic
from chalkcheck.kernel.evaluation.functions import reciprocal, square
from chalkcheck.kernel.evaluation.germs import expand, tail
from chalkcheck.kernel.evaluation.numbers import (
    ENDLESS,
    NOUGHT,
    Number,
    Undefined,
    Unsure,
    between,
    enclose,
    span,
    tidy,
)

End: TypeAlias = Number  # a rational; None is −∞ as the low end, and ∞ as the high one
_SHORT = 16  # so few terms are simply added


@dataclass
class Quadrature:
    run: Evaluator
    function: Callable[[Number], Number]
    discrete: bool  # a sum over the integers, rather than an integral
    cost: int  # of one plain evaluation of the function

    def total(self, low: End, high: End) -> Number:
        """A number, or ±math.inf. More precision buys more pieces."""
        reserve, whole_range = self.run.work // 4, (low, high)
        pending, pieces = [whole_range], list[tuple[arb, int, End, End, Number]]()
        best, least = list[Number](), ENDLESS  # a split may do harm, so the best stage is kept
        for turn in range(3 * ctx.prec // 4):
            for side, ends in enumerate(pending):
                value = self._enclose(*ends, whole_range)
                heappush(pieces, (-_width(value), 2 * turn + side, *ends, value))
            error = -sum((piece[0] for piece in pieces), arb(0)).mid()
            if error <= least:
                best, least = [piece[-1] for piece in pieces], error
            *_, low, high, value = heappop(pieces)
            if value is not None and (self.run.work < reserve or _is_negligible(least, best)):
                break
            middle = cut(low, high, whole=self.discrete, simple=value is None)
            pending = [(low, middle), (middle + 1 if self.discrete else middle, high)]
        infinite = {value for value in best if type(value) is float}
        if len(infinite) == 2:
            raise Undefined("it diverges to both ∞ and −∞")
        if not best or any(value is None for value in best):
            raise Unsure("a piece of the range could not be bounded")
        return infinite.pop() if infinite else tidy(sum(best, NOUGHT))

    def _enclose(self, low: End, high: End, whole_range: tuple[End, End]) -> Number | None:
        f = self.function
        self.run.spend(30 * self.cost)
        if low is None or high is None:
            if high is None:
                return None if low is None else self._tail(f, low)
            return self._tail(lambda x: f(-x), -high)
        if self.discrete and high - low < _SHORT:
            return _plain(sum((f(low + k) for k in range(int((high - low).p) + 1)), NOUGHT))
        try:
            rough = _plain((high - low + self.discrete) * f(between(low, high)))
            if _width(rough).is_finite():
                return min(rough, self._taylor(low, high, rough), key=_width)
        except Unsure:
            pass
        if self.discrete:
            return None
        for end, way in ((low, 1), (high, -1)):
            if self.run.extended or any(each is not None and each == end for each in whole_range):
                value = self._tail(partial(self._inverted, end, fmpq(way)), 1 / (high - low))
                if value is not None:
                    return value
        return None

    def _inverted(self, end: fmpq, way: fmpq, y: Number) -> Number:
        """The substitution x = end ± 1/y turns an improper end into a tail."""
        return self.function(end + way * reciprocal(y)) * square(reciprocal(y))

    def _taylor(self, low: fmpq, high: fmpq, otherwise: Number) -> Number:
        """f(m) Σ1 + f′(m) Σ(x − m) + f″(somewhere) Σ(x − m)²/2, and the same with ∫ for Σ."""
        centre, length = (low + high) / 2, high - low + self.discrete
        m = fmpq(centre.floor()) if self.discrete else centre
        spread = length * ((length**2 - self.discrete) / 12 + (centre - m) ** 2)
        with suppress(Unsure):
            curvature = derivative(self.function, between(low, high), 2)
            value, slope = value_and_slope(self.function, m)
            return _plain(length * value + length * (centre - m) * slope + spread / 2 * curvature)
        return otherwise

    def _tail(self, function: Callable[[Number], Number], start: fmpq) -> Number | None:
        if start >= 4:
            self.run.spend(100 * self.cost)
            with suppress(Unsure), arithmetic(ctx.prec, symbolic=True):
                result = tail(expand(function, start), discrete=self.discrete)
                return result if type(result) is float else enclose(result)
        return None


def _plain(x: Number) -> Number:
    """On a bounded piece where all is smooth, a derivative may be taken under the integral sign."""
    return Dual(x.rank, _plain(x.value), _plain(x.slope)) if type(x) is Dual else enclose(x)


def _width(value: Number | None) -> arb:
    if type(value) is Dual:
        return max(_width(value.value), _width(value.slope))
    if value is None:
        return ENDLESS
    if type(value) in (fmpq, float):
        return arb(0)
    value = span(value)
    width = value.high - value.low
    return width.upper() if width.is_finite() else ENDLESS


def _is_negligible(error: arb, values: list[Number]) -> bool:
    if not error.is_finite():
        return False
    if error.is_zero() or any(type(value) is float for value in values):
        return True
    return type(values[-1]) is not Dual and error * 2 ** (ctx.prec // 2) < span(values[-1]).magnitude().low


def cut(low: End, high: End, *, whole: bool, simple: bool = False) -> fmpq:
    """A point at which to split a range; of integers, the last one of the lower part.

    Wide ranges are split in the middle of their orders of magnitude. A `simple` point has a small
    denominator, as singularities tend to.
    """
    if (low is None or low < 0) and (high is None or high > 0):
        return NOUGHT
    if low is None or low < 0:
        return -cut(-high, None if low is None else -low, whole=whole, simple=simple) - whole
    if high is None:
        return fmpq(max(4, low.floor() * min(max(2, low.floor() // 16), 2**16)))
    if high > 16 * (low + 1):
        return fmpq(((low + 1) * high).floor().isqrt())
    if whole:
        return fmpq(((low + high) / 2).floor())
    return simplest((3 * low + high) / 4, (low + 3 * high) / 4) if simple else (low + high) / 2


def simplest(low: fmpq, high: fmpq) -> fmpq:
    """The rational of least denominator from low to high."""
    if low <= 0 <= high:
        return NOUGHT
    if high < 0:
        return -simplest(-high, -low)
    whole = low.floor()
    return (
        fmpq(low.ceil())
        if low.ceil() <= high
        else whole + 1 / simplest(1 / (high - whole), 1 / (low - whole))
    )
