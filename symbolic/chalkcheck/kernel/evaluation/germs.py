"""Asymptotic expansions with certain remainders: the means to limits, tails and divergence.

A germ is a function of x that is defined for all x ≥ start. It is a sum of constants times scales, and a
remainder: one more scale times a factor that varies within a span. A scale is the exponential of a
combination of x², x ln x, x, ln x and ln ln x, and is held as the five coefficients.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cmp_to_key
from math import factorial, inf, prod
from typing import TypeAlias

from flint import arb, fmpq

from chalkcheck.kernel.evaluation.duals import derivative, ranks
from chalkcheck.kernel.evaluation.functions import Elementary, arctan, divide, exp, ln, pi, power, reciprocal
from chalkcheck.kernel.evaluation.numbers import (
    HALF,
    NEGATIVE,
    NOUGHT,
    POSITIVE,
    UNIT,
    Number,
    Quantity,
    Signs,
    Span,
    Unsure,
    is_nought,
    rank,
    signs,
    span,
    tidy,
)
from chalkcheck.kernel.evaluation.symbolic import Symbolic
from chalkcheck.terms import Op

Scale: TypeAlias = tuple[Number, ...]
Part: TypeAlias = tuple[Scale, Number]

_ORDER = 5  # how many terms are kept


def _monomial(of_x: int | fmpq, of_logarithm: int = 0) -> Scale:
    return (NOUGHT, NOUGHT, NOUGHT, fmpq(of_x), fmpq(of_logarithm))


_LEVEL, _X = _monomial(0), _monomial(1)
_BASIS = (_monomial(2), _monomial(1, 1), _X, _monomial(0, 1))  # but for ln ln x, which is no scale


def _product(first: Scale, second: Scale) -> Scale:
    return tuple(a + b for a, b in zip(first, second, strict=True))


def _raised(scale: Scale, exponent: fmpq = -UNIT) -> Scale:
    return tuple(exponent * c for c in scale)


def _strict_sign(x: Number) -> int:
    if (possible := signs(x)) not in (POSITIVE, NEGATIVE):
        raise Unsure("the sign of a leading term is not known")
    return min(possible)


def _outgrows(first: Scale, second: Scale = _LEVEL) -> int:
    """1, 0 or −1."""
    return next((_strict_sign(d) for a, b in zip(first, second, strict=True) if not is_nought(d := a - b)), 0)


@cmp_to_key
def _largest_first(first: Part, second: Part) -> int:
    return _outgrows(second[0], first[0])


def _at(scale: Scale, x: arb) -> Span:
    basis = (x * x, x * x.log(), x, x.log(), x.log().log())
    exponent = sum((span(c) * b for c, b in zip(scale, basis, strict=True) if not is_nought(c)), Span(0, 0))
    return span(exp(exponent))


def _values(scale: Scale, x: arb) -> Span:
    """The range of a scale from x ≥ 3 on, if it is monotone there."""
    direction = _outgrows(scale)
    if not direction:
        return Span(1, 1)
    # The derivatives of the basis, times x. The ratio of each to an earlier one decreases.
    rates = (2 * x * x, x * (x.log() + 1), x, arb(1), 1 / x.log())
    lead = next(i for i, c in enumerate(scale) if not is_nought(c))
    rate = sum((scale[i] * Span(0, rates[i] / rates[lead]) for i in range(lead + 1, 5)), scale[lead])
    if signs(rate) != {direction}:
        raise Unsure("the expansion does not hold from so early on")
    first = _at(scale, x)
    return Span(first.low, inf, nonzero=True) if direction > 0 else Span(0, first.high, nonzero=True)


class Germ(Quantity):
    def __init__(self, rank: int, start: arb, terms: list[Part], remainder: Part | None) -> None:
        self.rank, self.start, self.terms, self.remainder = rank, start, terms, remainder

    def _new(self, terms: Iterable[Part], remainders: Iterable[Part] = ()) -> Germ:
        """Collect like terms, and move into the remainder all that is no larger than it."""
        collected: dict[Scale, Number] = {}
        for scale, c in terms:
            if rank(c) > Symbolic.rank:
                raise Unsure("a limit inside a limit or a derivative")
            collected[scale] = tidy(collected.get(scale, NOUGHT) + c)

        kept = sorted((part for part in collected.items() if not is_nought(part[1])), key=_largest_first)
        dropped = [*(part for part in remainders if not is_nought(part[1])), *kept[_ORDER:]]
        if not dropped:
            return Germ(self.rank, self.start, kept, None)
        size = min(dropped, key=_largest_first)[0]
        dropped += [part for part in kept[:_ORDER] if _outgrows(part[0], size) <= 0]
        kept = [part for part in kept[:_ORDER] if _outgrows(part[0], size) > 0]
        return Germ(self.rank, self.start, kept, (size, self._relative(dropped, size)))

    def _relative(self, parts: Iterable[Part], scale: Scale) -> Span:
        inverse = _raised(scale)
        return span(sum((c * _values(_product(s, inverse), self.start) for s, c in parts), NOUGHT))

    def _germ(self, x: Number) -> Germ:
        return x if rank(x) == self.rank else self._new([(_LEVEL, x)])

    @property
    def _rest(self) -> list[Part]:
        return [self.remainder] if self.remainder else []

    @property
    def _parts(self) -> list[Part]:
        return self.terms + self._rest

    def leading(self) -> tuple[Scale, Span]:
        """The largest scale, and the range of the germ divided by it."""
        scale = self._parts[0][0] if self._parts else _LEVEL
        return scale, self._relative(self._parts, scale)

    def plus(self, other: Number) -> Germ:
        other = self._germ(other)
        return self._new(self.terms + other.terms, self._rest + other._rest)

    def times(self, other: Number) -> Germ:
        other = self._germ(other)

        def products(left: list[Part], right: list[Part]) -> list[Part]:
            return [(_product(s, t), c * d) for s, c in left for t, d in right]

        rest = products(self._rest, other._parts) + products(self.terms, other._rest)
        return self._new(products(self.terms, other.terms), rest)

    def signs(self) -> Signs:
        """Only a sign that stays, so that no branch depends on x."""
        return frozenset({_strict_sign(self.leading()[1]) if self._parts else 0})

    def _split(self) -> tuple[Scale, Number, Germ]:
        """The germ as scale × constant × (1 + something small)."""
        scale, c = self.terms[0]
        inverse = self._new([(_raised(scale), reciprocal(c))])
        return scale, c, Germ(self.rank, self.start, self.terms[1:], self.remainder).times(inverse)

    def _taylor(self, derivatives: Callable[[int, Number], Number], centre: Number) -> Germ:
        """f(centre + self) for a self that tends to 0, with Lagrange's remainder."""
        reach = span(self._relative(self._parts, _LEVEL))
        reach = centre + Span(min(reach.low, arb(0)), max(reach.high, arb(0)))
        total = self._new([], [(_LEVEL, span(derivatives(_ORDER, reach)) * fmpq(1, factorial(_ORDER)))])
        for order in reversed(range(_ORDER)):
            total = total.times(self).plus(derivatives(order, centre) * fmpq(1, factorial(order)))
        return total

    def power(self, exponent: fmpq) -> Number:
        if exponent.q == 1 and 0 < exponent <= 4:
            return prod([self] * int(exponent.p), start=UNIT)
        if not self.terms:
            scale, factor = self.leading()
            return self._new([], [(_raised(scale, exponent), span(power(factor, exponent)))])

        def derivatives(order: int, x: Number) -> Number:
            return prod((exponent - j for j in range(order)), start=UNIT) * power(x, exponent - order)

        scale, c, small = self._split()
        return small._taylor(derivatives, UNIT).times(
            self._new([(_raised(scale, exponent), power(c, exponent))])
        )

    def _logarithm(self) -> Number:
        scale, factor = self.leading()
        if not is_nought(scale[-1]):
            raise Unsure("ln ln x is not among the scales")
        large = self._new(zip(_BASIS, scale, strict=False))
        if not self.terms:
            return large + self._new([], [(_LEVEL, span(ln(factor)))])

        def derivatives(order: int, x: Number) -> Number:
            return fmpq(-((-1) ** order) * factorial(order - 1)) * power(x, fmpq(-order)) if order else ln(x)

        _, c, small = self._split()
        return large + ln(c) + small._taylor(derivatives, UNIT)

    def _exponential(self) -> Number:
        large = {scale: c for scale, c in self.terms if _outgrows(scale) > 0}
        if not (large.keys() <= set(_BASIS) and all(type(c) in (fmpq, Symbolic) for c in large.values())):
            raise Unsure("this exponential is not among the scales")
        scale = (*(large.get(each, NOUGHT) for each in _BASIS), NOUGHT)
        bounded = Germ(self.rank, self.start, self.terms[len(large) :], self.remainder)
        return self._new([(scale, UNIT)]) * bounded._compose(exp, lambda _, x: exp(x))

    def _compose(self, function: Elementary, derivatives: Callable[[int, Number], Number]) -> Germ:
        centre = dict(self.terms).get(_LEVEL, NOUGHT)
        small = Germ(
            self.rank, self.start, [part for part in self.terms if part[0] != _LEVEL], self.remainder
        )
        if all(_outgrows(scale) < 0 for scale, _ in small._parts):
            return small._taylor(derivatives, centre)
        return self._new([], [(_LEVEL, span(function(self._relative(self._parts, _LEVEL))))])

    def apply(self, function: Elementary) -> Number:
        if function in (exp, ln):
            return self._exponential() if function is exp else self._logarithm()
        unbounded = self.terms and _outgrows(self.terms[0][0]) > 0
        match function.op:
            case Op.SINH | Op.COSH:
                return HALF * (exp(self) + (-exp(-self) if function.op is Op.SINH else exp(-self)))
            case Op.TANH:
                return divide(exp(self + self) - UNIT, exp(self + self) + UNIT)
            case Op.ARCTAN if unbounded:
                return fmpq(min(self.signs()), 2) * pi() - arctan(reciprocal(self))
            case Op.GAMMA if (
                unbounded and self.signs() == POSITIVE
            ):  # Stirling's formula, which lies within 1/(360x³) above ln Γ(x)
                slack = self._new([], [(_LEVEL, Span(fmpq(-1, 360), 0))]) * power(self, fmpq(-3))
                correction = fmpq(1, 12) * reciprocal(self) + slack
                return exp((self - HALF) * ln(self) - self + HALF * ln(fmpq(2) * pi()) + correction)
        return self._compose(function, lambda order, x: derivative(function, x, order))


def large(start: fmpq) -> Germ:
    """The variable x, from `start` on."""
    if start < 3:
        raise Unsure("the scales are not monotone so early")
    return Germ(next(ranks), arb(start), [(_X, UNIT)], None)


def expand(function: Callable[[Number], Number], start: fmpq) -> Germ:
    """The germ of a function that is defined from `start` on."""
    x = large(start)
    return x._germ(function(x))


def _require_bounded_remainder(germ: Germ) -> None:
    """A factor that is not bounded may outgrow every scale, as e^(x(2 + sin x)) does."""
    if germ.remainder and not span(germ.remainder[1]).ball().is_finite():
        raise Unsure("the remainder has no known order")


def _infinity(germ: Germ) -> float:
    """±math.inf, if the germ is at least of the order of its largest scale. A strict sign is not enough."""
    factor = germ.leading()[1]
    if factor.low > 0 or factor.high < 0:
        return inf * _strict_sign(factor)
    _require_bounded_remainder(germ)
    return inf * _strict_sign(germ.terms[0][1] if germ.terms else NOUGHT)


def limit(germ: Germ) -> Number:
    """A number, or ±math.inf."""
    if _outgrows(germ.leading()[0]) > 0:
        return _infinity(germ)
    _require_bounded_remainder(germ)
    if germ.remainder and _outgrows(germ.remainder[0]) == 0:
        raise Unsure("it stays bounded, but may oscillate")
    return dict(germ.terms).get(_LEVEL, NOUGHT)


def tail(germ: Germ, *, discrete: bool) -> Number:
    """The integral from the start on, or the sum over the integers from there: a number, or ±math.inf."""
    if germ._parts and not _is_integrable(germ.leading()[0]):
        return _infinity(germ)
    _require_bounded_remainder(germ)
    total = NOUGHT
    for scale, c in germ._parts:
        area = _area(scale, germ.start)
        # A decreasing sum exceeds its integral by at most its first term.
        total += c * (area + _values(scale, germ.start) if discrete else area)
    return total


def _is_integrable(scale: Scale) -> bool:
    return _outgrows(scale, _monomial(-1, -1)) < 0


def _area(scale: Scale, x: arb) -> Span:
    """The integral of an integrable scale from x on."""
    *exponential, p, q = scale
    if all(map(is_nought, exponential)):
        if is_nought(q) or is_nought(p + UNIT):
            order = -UNIT - (p if is_nought(q) else q)
            return span(divide(_at(_product(scale, _monomial(1, not is_nought(q))), x), order))
        gentler = (NOUGHT, NOUGHT, NOUGHT, HALF * (p - UNIT), NOUGHT)
    else:
        gentler = _monomial(-2)
    return _values(_product(scale, _raised(gentler)), x).times(_area(gentler, x))
