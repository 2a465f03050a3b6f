"""Random formulas, evaluated by the kernel in each of its ways and, apart from it, by mpmath."""

import operator
import os
from fractions import Fraction
from random import Random

import mpmath
import pytest

from chalkcheck.kernel.evaluation import Range, Undefined, Unsure, holds
from chalkcheck.refute.estimates import enclosure
from chalkcheck.terms import INFINITY, PI, REAL_FUNCTIONS, Op, bind, build, integral, number, variable

ROUNDS = int(os.environ.get("CHALKCHECK_ROUNDS", "1"))  # more, for a long run by hand
x = variable("x")
mp = mpmath.mp.clone()
mp.dps = 120

_NAMES = {"ln": "log", "arcsin": "asin", "arctan": "atan"}
UNARY = {op: getattr(mp, _NAMES.get(op, op)) for op in sorted(REAL_FUNCTIONS - {Op.ZETA})}
UNARY |= {Op.NEG: operator.neg, Op.ABS: abs}
BINARY = {Op.ADD: operator.add, Op.MUL: operator.mul, Op.DIV: operator.truediv, Op.POW: operator.pow}
BINARY |= {Op.MAX: max, Op.MIN: min}


def small(random):
    return Fraction(random.randint(-6, 9), random.choice((1, 1, 2, 3, 4)))


def formula(random, depth=3):
    if not depth or random.random() < 0.15:
        return random.choice((x, x, x, PI, number(small(random)), number(small(random))))
    if random.random() < 0.4:
        return build(random.choice([*UNARY, Op.EXP, Op.LN, Op.LN, Op.SIN]), formula(random, depth - 1))
    op = random.choice([*BINARY, Op.ADD, Op.MUL, Op.POW])
    literal = op is Op.POW and random.random() < 0.7
    return build(op, formula(random, depth - 1), small(random) if literal else formula(random, depth - 1))


def real(value):
    return mp.mpf(value.numerator) / value.denominator


def reference(term, at):
    """Raises ValueError or ArithmeticError outside the real domain, and where mpmath would be slow."""
    if not term.args:
        return at if term == x else +mp.pi if term == PI else real(term.value)
    result = (UNARY | BINARY)[term.op](*(reference(arg, at) for arg in term.args))
    if not isinstance(result, mp.mpf) or not mp.isfinite(result):
        raise ValueError
    if abs(result) > 1e40:
        raise OverflowError
    return result


def cases(seed, count):
    random = Random(seed)
    return [(formula(random), small(random), random) for _ in range(count * ROUNDS)]


def agrees(term, values, expected, tolerance=1e-45, **options):
    """Whether there was an enclosure to compare. It must hold what is expected."""
    try:
        low, high = enclosure(term, values, **options)
        value = expected()
    except (Undefined, Unsure, OverflowError):
        return False
    slack = tolerance * (1 + abs(value))
    assert real(low) - slack <= value <= real(high) + slack, (term, values)
    return True


def test_at_points():
    compared = [agrees(f, {x: at}, lambda f=f, at=at: reference(f, real(at))) for f, at, _ in cases(1, 600)]
    assert sum(compared) > len(compared) / 2


def test_undefined_only_where_mpmath_has_no_real_value():
    seen = 0
    for f, at, _ in cases(2, 400):
        try:
            enclosure(f, {x: at + Fraction(1, 1024)})
        except Undefined:
            seen += 1
            with pytest.raises((ValueError, ArithmeticError)):
                reference(f, real(at + Fraction(1, 1024)))
        except Unsure:
            pass
    assert seen > 25


def test_symbolic_comparisons():
    decided = 0
    for f, at, random in cases(3, 300):
        other = formula(random, 2)
        if (truth := holds(f <= other, {x: at}, symbolic=True)) is None:
            continue
        try:
            gap = reference(other, real(at)) - reference(f, real(at))
        except (OverflowError, ValueError):  # rounding may cross the edge of a domain, as in √(sin π)
            continue
        decided += 1
        assert gap > -1e-25 if truth else gap < 1e-100, (f, other, at)
    assert decided > 75


def test_over_ranges():
    compared = 0
    for f, at, random in cases(4, 400):
        width = random.choice((Fraction(1, 100), Fraction(1), Fraction(5)))
        span = Range(at, None if random.random() < 0.2 else at + width)
        inside = real(at + width * Fraction(random.randint(1, 100), 101))
        compared += agrees(f, {x: span}, lambda f=f, inside=inside: reference(f, inside))
    assert compared > 90


def test_derivatives():
    compared = 0
    for f, at, _ in cases(5, 200):
        step, point = mp.mpf(10) ** -40, real(at)

        def quotient(f=f, step=step, point=point):
            return (reference(f, point + step) - reference(f, point - step)) / (2 * step)

        compared += agrees(build(Op.DERIVATIVE, bind(x, f), at), {}, quotient, 1e-25)
    assert compared > 50


def test_limits():
    compared = 0
    for f, _, random in cases(6, 120):
        point, near = random.choice(((INFINITY, mp.mpf(10) ** 35), (number(0), mp.mpf(10) ** -35)))
        term = build(Op.LIMIT, bind(x, f), point, data=int(point != INFINITY))
        # A logarithm is still far from its limit, so only what has settled is compared.
        try:
            settled = abs(reference(f, near) - reference(f, mp.sqrt(near))) < 1e-6
        except (ValueError, ArithmeticError):
            continue
        compared += settled and agrees(term, {}, lambda f=f, near=near: reference(f, near), 1e-4)
    assert compared > 20


def test_integrals():
    compared = 0
    for f, at, _ in cases(7, 12):

        def area(f=f, at=at):
            with mp.workdps(20):
                return mp.quad(lambda t: reference(f, t), mp.linspace(real(at), real(at + 1), 5), maxdegree=4)

        if holds(f <= f, {x: Range(at, at + 1)}):
            compared += agrees(integral(x, at, at + 1, f), {}, area, 2e-3, precision=24)
    assert compared > 2
