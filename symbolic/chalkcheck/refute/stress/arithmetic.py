"""Numbers that stay exact while they are rational, and otherwise carry an estimate of their error.

The estimate is what reveals cancellation. Comparing two precisions does not: ln(1 + e^-1000) is 0 at both.
Everything here works at mpmath's current precision, which `evaluate` sets and restores.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import floor as floor_exactly
from typing import Any, TypeAlias

from mpmath import mp

Float: TypeAlias = Any  # mpmath has no type annotations

MARGIN = 10**8  # a sign is believed when the value is this many times its error
_EXACT_BITS = 20_000  # longer fractions are rounded
_LARGEST_ARGUMENT = 2**400  # of exp and its kin, whose cost grows with it


class Undefined(ArithmeticError):
    """An operator was applied outside its domain."""


class Unsure(ArithmeticError):
    """The value could not be computed."""


class Imprecise(Unsure):
    """The value could not be computed, but more digits may help."""


@dataclass(frozen=True, slots=True)
class Rounded:
    value: Float
    error: Float


Number: TypeAlias = Fraction | Rounded


def inexact(value: Float, error: Float = 0) -> Rounded:
    """The result of an operation, with its own rounding added to the error it inherits."""
    return Rounded(value, error + mp.ldexp(abs(value), 2 - mp.prec))


def rounded(x: Number) -> Rounded:
    return x if isinstance(x, Rounded) else inexact(mp.mpf(x.numerator) / x.denominator)


def _kept(x: Fraction) -> Number:
    return x if x.numerator.bit_length() + x.denominator.bit_length() < _EXACT_BITS else rounded(x)


def sign(x: Number) -> int:
    if isinstance(x, Fraction):
        return (x > 0) - (x < 0)
    if abs(x.value) <= MARGIN * x.error:
        raise Imprecise("a value cannot be told from 0")
    return 1 if x.value > 0 else -1


def negate(x: Number) -> Number:
    return -x if isinstance(x, Fraction) else inexact(-x.value, x.error)


def absolute(x: Number) -> Number:
    return abs(x) if isinstance(x, Fraction) else inexact(abs(x.value), x.error)


def add(x: Number, y: Number) -> Number:
    if isinstance(x, Fraction) and isinstance(y, Fraction):
        return _kept(x + y)
    x, y = rounded(x), rounded(y)
    return inexact(x.value + y.value, x.error + y.error)


def subtract(x: Number, y: Number) -> Number:
    return add(x, negate(y))


def multiply(x: Number, y: Number) -> Number:
    if isinstance(x, Fraction) and isinstance(y, Fraction):
        return _kept(x * y)
    if x == 0 or y == 0:
        return Fraction(0)
    x, y = rounded(x), rounded(y)
    return inexact(x.value * y.value, abs(x.value) * y.error + x.error * (abs(y.value) + y.error))


def divide(x: Number, y: Number) -> Number:
    if not sign(y):
        raise Undefined("division by 0")
    if isinstance(y, Fraction):
        return multiply(x, 1 / y)
    return multiply(x, inexact(1 / y.value, 2 * y.error / y.value**2))


def total(terms: Iterable[Number]) -> Number:
    result: Number = Fraction(0)
    for term in terms:
        result = add(result, term)
    return result


def product(factors: Iterable[Number]) -> Number:
    result: Number = Fraction(1)
    for factor in factors:
        result = multiply(result, factor)
    return result


def larger(x: Number, y: Number) -> Number:
    try:
        return x if sign(subtract(x, y)) >= 0 else y
    except Imprecise:
        x, y = rounded(x), rounded(y)
        return inexact(max(x.value, y.value), x.error + y.error)


def smaller(x: Number, y: Number) -> Number:
    return negate(larger(negate(x), negate(y)))


def floor(x: Number) -> Fraction:
    if isinstance(x, Fraction):
        return Fraction(floor_exactly(x))
    if x.error >= 1:
        raise Imprecise("a value is too large to round")
    nearest = Fraction(int(mp.nint(x.value)))
    return nearest if sign(subtract(x, nearest)) > 0 else nearest - 1


def is_whole(x: Number) -> bool:
    return floor(x) == x


def _narrow(x: Number) -> Rounded:
    """The argument of a function, known so well that the function is nearly linear across its error."""
    x = rounded(x)
    if abs(x.value) > _LARGEST_ARGUMENT:
        raise Unsure("a value is too large")
    if x.error * MARGIN > 1:
        raise Imprecise("an argument has lost its digits")
    return x


def through(function: Callable[[Float], Float], x: Number) -> Number:
    """A smooth function of mpmath's. The error is its change across the error of the argument."""
    x = _narrow(x)
    try:
        value, *ends = (function(x.value + shift) for shift in (0, -x.error, x.error))
    except (ZeroDivisionError, ValueError) as pole:
        raise Imprecise("a value is too near a pole") from pole
    if not all(isinstance(y, mp.mpf) and mp.isfinite(y) for y in (value, *ends)):
        raise Imprecise("a value is too near a singularity")
    if value == 0 == x.value == x.error:
        return Fraction(0)
    return inexact(value, sum(abs(end - value) for end in ends))


def exp(x: Number) -> Number:
    if x == 0:
        return Fraction(1)
    x = _narrow(x)
    value = mp.exp(x.value)
    return inexact(value, 2 * value * x.error)


def ln(x: Number) -> Number:
    if sign(x) <= 0:
        raise Undefined("the logarithm of a number that is not positive")
    if x == 1:
        return Fraction(0)
    x = rounded(x)
    return inexact(mp.ln(x.value), 2 * x.error / x.value)


def _whole_power(base: Number, exponent: int) -> Number:
    if exponent < 0:
        return divide(Fraction(1), _whole_power(base, -exponent))
    if isinstance(base, Fraction):
        bits = max(abs(base.numerator), base.denominator).bit_length() - 1
        if bits * exponent < _EXACT_BITS:
            return base**exponent
    if exponent <= 8:
        return product([base] * exponent)
    size = exp(multiply(Fraction(exponent), ln(absolute(base))))
    return negate(size) if exponent % 2 and sign(base) < 0 else size


def power(base: Number, exponent: Number) -> Number:
    if isinstance(exponent, Fraction) and exponent.denominator == 1:
        return _whole_power(base, exponent.numerator)
    if base == 0 and sign(exponent) > 0:
        return base
    if sign(base) <= 0 and not is_whole(exponent):
        raise Undefined("a fractional power of a number that is not positive")
    if isinstance(base, Fraction) and isinstance(exponent, Fraction) and exponent.denominator <= 8:
        top, bottom = (int(mp.nint(mp.root(part, exponent.denominator))) for part in base.as_integer_ratio())
        if Fraction(top, bottom) ** exponent.denominator == base:
            return _whole_power(Fraction(top, bottom), exponent.numerator)
    return exp(multiply(exponent, ln(base)))
