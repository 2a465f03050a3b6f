"""Numbers as the evaluator knows them: exactly, or within certain bounds.

A number is an exact rational (`fmpq`), a finite Arb ball, or a `Quantity`. All of them add and multiply
with Python's operators. Whatever is said of an inexact number holds for every real that it may stand for.
"""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeAlias

from flint import arb, fmpq

if TYPE_CHECKING:
    from chalkcheck.kernel.evaluation.functions import Elementary

Number: TypeAlias = Any  # FLINT's classes have no usable annotations
Signs: TypeAlias = frozenset[int]

NEGATIVE, NULL, POSITIVE = frozenset({-1}), frozenset({0}), frozenset({1})
NONPOSITIVE, NONZERO, NONNEGATIVE = NEGATIVE | NULL, NEGATIVE | POSITIVE, NULL | POSITIVE
ANY_SIGN = NONZERO | NULL

NOUGHT, UNIT, HALF = fmpq(0), fmpq(1), fmpq(1, 2)
ENDLESS = arb.pos_inf()
EXACT_BITS = 20_000  # a longer rational becomes a ball
_VAST, _TINY = arb(2) ** EXACT_BITS, arb(2) ** -EXACT_BITS


class Undefined(ArithmeticError):
    """The term certainly has no value."""


class Unsure(ArithmeticError):
    """The term may or may not have a value: the precision, the work allowed or the method fell short."""


class Quantity:
    """A number with more structure than a ball. Of two operands, the higher rank does the arithmetic."""

    rank: int

    def plus(self, other: Number) -> Number:
        raise NotImplementedError

    def times(self, other: Number) -> Number:
        raise NotImplementedError

    def power(self, exponent: fmpq) -> Number:
        """The caller has checked the domain, and the exponent is not 0."""
        raise NotImplementedError

    def apply(self, function: Elementary) -> Number:
        """The caller has checked the domain."""
        raise NotImplementedError

    def signs(self) -> Signs:
        raise NotImplementedError

    def enclosure(self) -> Number:
        """A rational, ball or span that holds it."""
        raise Unsure("it varies with a bound variable")

    def __add__(self, other: Number) -> Number:
        return other.plus(self) if rank(other) > self.rank else self.plus(other)

    def __mul__(self, other: Number) -> Number:
        if is_nought(other):
            return NOUGHT
        return other.times(self) if rank(other) > self.rank else self.times(other)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> Number:
        return self.times(-UNIT)

    def __sub__(self, other: Number) -> Number:
        return self + -other

    def __rsub__(self, other: Number) -> Number:
        return -self + other


class Span(Quantity):
    """Some real in a range, which may be unbounded and may leave out 0. Balls are too coarse when wide."""

    rank = 1

    def __init__(self, low: Number, high: Number, nonzero: bool = False) -> None:
        low, high = arb(low).lower(), arb(high).upper()
        self.low = -ENDLESS if low.is_nan() else low
        self.high = ENDLESS if high.is_nan() else high
        self.nonzero = nonzero or self.low > 0 or self.high < 0

    def __repr__(self) -> str:
        return f"Span({self.low}, {self.high})"

    def plus(self, other: Number) -> Span:
        other = span(other)
        one_sided = (self.low >= 0 and other.low >= 0) or (self.high <= 0 and other.high <= 0)
        nonzero = one_sided and (self.nonzero or other.nonzero)
        return Span(self.low + other.low, self.high + other.high, nonzero)

    def times(self, other: Number) -> Span:
        other = span(other)
        corners = [
            arb(0) if x.is_zero() or y.is_zero() else x * y
            for x in (self.low, self.high)
            for y in (other.low, other.high)
        ]
        return _around(corners, self.nonzero and other.nonzero)

    def power(self, exponent: fmpq) -> Span:
        if exponent < 0:
            low = -ENDLESS if self.high.is_zero() or self.low < 0 < self.high else 1 / self.high
            high = ENDLESS if self.low.is_zero() or self.low < 0 < self.high else 1 / self.low
            return Span(low, high, nonzero=True).power(-exponent)
        base = self.magnitude() if exponent.p % 2 == 0 else self
        low, high = (end**exponent if end.is_finite() else end for end in (base.low, base.high))
        return Span(low, high, self.nonzero)

    def magnitude(self) -> Span:
        low, high = _opposite(self.high), _opposite(self.low)
        return Span(max(self.low, low, arb(0)), max(self.high, high), self.nonzero)

    def apply(self, function: Elementary) -> Span:
        return function.image(self)

    def signs(self) -> Signs:
        possible = {-1: self.low < 0, 0: not self.nonzero, 1: self.high > 0}
        return frozenset(sign for sign in possible if possible[sign])

    def enclosure(self) -> Span:
        return self

    def ball(self) -> arb:
        return self.low.union(self.high)


def _opposite(end: arb) -> arb:
    """Arb's minus sign rounds, and an end may have more digits than the present precision."""
    return end.neg(exact=True)


def _around(balls: list[arb], nonzero: bool) -> Span:
    if any(ball.is_nan() for ball in balls):
        return Span(-ENDLESS, ENDLESS, nonzero)
    return Span(min(ball.lower() for ball in balls), max(ball.upper() for ball in balls), nonzero)


def rank(x: Number) -> int:
    return x.rank if isinstance(x, Quantity) else 0


def is_nought(x: Number) -> bool:
    return type(x) is fmpq and not x


def is_integer(x: Number) -> bool:
    return type(x) is fmpq and x.q == 1


def enclose(x: Number) -> Number:
    return x.enclosure() if isinstance(x, Quantity) else x


def span(x: Number) -> Span:
    x = enclose(x)
    return x if type(x) is Span else Span(x, x)


def hull(x: Number, y: Number) -> Number:
    """Some number between x and y."""
    if type(x) is type(y) is fmpq and x == y:
        return x
    x, y = span(x), span(y)
    return Span(min(x.low, y.low), max(x.high, y.high))


def signs(x: Number) -> Signs:
    """The signs that x may have. Arb's comparisons are true only when certain."""
    if isinstance(x, Quantity):
        return x.signs()
    if x > 0:
        return POSITIVE
    if x < 0:
        return NEGATIVE
    if x == 0:
        return NULL
    return NONNEGATIVE if x >= 0 else NONPOSITIVE if x <= 0 else ANY_SIGN


def require(x: Number, allowed: Signs, complaint: str) -> None:
    """Check a condition of definedness."""
    possible = signs(x)
    if not possible <= allowed:
        raise (Unsure if possible & allowed else Undefined)(complaint)


def tidy(x: Number) -> Number:
    """Keep rationals short and balls finite, and notice a ball or span that is in fact exact."""
    kind = type(x)
    if kind is fmpq:
        return x if x.height_bits() <= EXACT_BITS else arb(x)
    if kind is arb:
        if not x.is_finite():
            raise Unsure("a number is too large, or too close to a singularity")
        return x.fmpq() if x.is_exact() and is_moderate(x) else x
    return tidy(x.low) if kind is Span and x.low == x.high else x


def is_moderate(end: arb) -> bool:
    """Can this exact ball be written out as a rational?"""
    return bool(end.is_zero() or _TINY < max(end, _opposite(end)) < _VAST)


def bounds(x: Number) -> tuple[fmpq | None, fmpq | None]:
    """Rationals below and above x, where there are any of moderate length."""
    if type(x) is fmpq:
        return x, x
    x = span(x)
    below = _rational_above(_opposite(x.low))
    return None if below is None else -below, _rational_above(x.high)


def _rational_above(end: arb) -> fmpq | None:
    if is_moderate(end):
        return end.fmpq()
    if end < 0:
        return -_VAST.fmpq() if end < -1 else NOUGHT
    return _TINY.fmpq() if end < 1 else None


def from_fraction(x: Fraction | int) -> fmpq:
    return fmpq(x.numerator, x.denominator)


def to_fraction(x: fmpq) -> Fraction:
    return Fraction(int(x.p), int(x.q))


def between(low: fmpq | None, high: fmpq | None) -> Number:
    """The converse of `bounds`."""
    if low is not None and high is not None and low == high:
        return low
    return Span(-ENDLESS if low is None else low, ENDLESS if high is None else high)
