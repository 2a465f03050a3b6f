"""The operators that take numbers to a number, each with its domain."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial, reduce
from math import factorial

from mpmath import mp

from chalkcheck.refute.stress import arithmetic as real
from chalkcheck.refute.stress.arithmetic import Float, Number, Undefined, Unsure
from chalkcheck.terms import Op

_ONE = Fraction(1)
_LONGEST_PRODUCT = 1000

Unary = Callable[[Number], Number]


def _smooth(function: Callable[[Float], Float], inside: Callable[[Number], bool] = lambda _: True) -> Unary:
    def apply(x: Number) -> Number:
        if not inside(x):
            raise Undefined(f"{function.__name__} outside its domain")
        return real.through(function, x)

    return apply


def _quotient(top: Unary, bottom: Unary) -> Unary:
    return lambda x: real.divide(top(x), bottom(x))


def _against_one(x: Number) -> int:
    return real.sign(real.subtract(x, _ONE))


def _gamma(x: Number) -> Number:
    if real.sign(x) <= 0 and real.is_whole(x):
        raise Undefined("Γ at a pole")
    if isinstance(x, Fraction) and x.denominator == 1 and x <= _LONGEST_PRODUCT:
        return Fraction(factorial(int(x) - 1))
    return real.through(mp.gamma, x)


def _factorial(n: Number) -> Number:
    if real.sign(n) < 0 or not real.is_whole(n):
        raise Undefined("the factorial of a number that is not natural")
    return _gamma(real.add(n, _ONE))


def _binomial(x: Number, k: Number) -> Number:
    if not real.is_whole(k):
        raise Undefined("a binomial coefficient whose lower index is not whole")
    count = int(real.floor(k))
    if count < 0:
        return Fraction(0)
    if count > _LONGEST_PRODUCT:
        raise Unsure("a binomial coefficient is too large")
    return real.product(real.divide(real.subtract(x, Fraction(i)), Fraction(i + 1)) for i in range(count))


def _even(function: Callable[[Float], Float]) -> Unary:
    """The cosines, which are exactly 1 at 0."""
    return lambda x: _ONE if x == 0 else real.through(function, x)


_sin, _cos, _sinh, _cosh = _smooth(mp.sin), _even(mp.cos), _smooth(mp.sinh), _even(mp.cosh)

SCALAR: dict[Op, Callable[..., Number]] = {
    Op.PI: lambda: real.inexact(+mp.pi),
    Op.ADD: lambda *terms: reduce(real.add, terms),
    Op.MUL: lambda *factors: reduce(real.multiply, factors),
    Op.MAX: lambda *values: reduce(real.larger, values),
    Op.MIN: lambda *values: reduce(real.smaller, values),
    Op.NEG: real.negate,
    Op.DIV: real.divide,
    Op.POW: real.power,
    Op.EXP: real.exp,
    Op.LN: real.ln,
    Op.LOG: lambda x, base: real.divide(real.ln(x), real.ln(base)),
    Op.ABS: real.absolute,
    Op.SIGN: lambda x: Fraction(real.sign(x)),
    Op.FLOOR: real.floor,
    Op.CEILING: lambda x: -real.floor(real.negate(x)),
    Op.SIN: _sin,
    Op.COS: _cos,
    Op.TAN: _quotient(_sin, _cos),
    Op.SINH: _sinh,
    Op.COSH: _cosh,
    Op.TANH: _quotient(_sinh, _cosh),
    Op.ARCSIN: _smooth(mp.asin, lambda x: _against_one(real.absolute(x)) <= 0),
    Op.ARCTAN: _smooth(mp.atan),
    Op.ERF: partial(real.through, mp.erf),
    Op.ZETA: _smooth(mp.zeta, lambda x: _against_one(x) > 0),
    Op.GAMMA: _gamma,
    Op.FACTORIAL: _factorial,
    Op.BINOMIAL: _binomial,
}
