"""Sums, integrals, limits and derivatives, against values that are known in closed form."""

from fractions import Fraction

import pytest

from chalkcheck.kernel.evaluation import Undefined, Unsure, World, certify, holds
from chalkcheck.kernel.sequent import Sequent
from chalkcheck.refute.estimates import enclosure, evaluate
from chalkcheck.terms import (
    INFINITY,
    INTEGER,
    PI,
    Op,
    between,
    bind,
    build,
    cos,
    equal,
    exp,
    floor,
    forall,
    integral,
    ln,
    number,
    sin,
    sqrt,
    summation,
    variable,
)

x, y, k = variable("x"), variable("y"), variable("k", INTEGER)
HALF = Fraction(1, 2)


def limit(body, point, side=0, of=x):
    return build(Op.LIMIT, bind(of, body), point, data=side)


def derivative(body, point, of=x):
    return build(Op.DERIVATIVE, bind(of, body), point)


@pytest.mark.parametrize(
    ("term", "value"),
    [
        (summation(k, 1, 10**9, k**2) / 10**27, number(Fraction((10**9 + 1) * (2 * 10**9 + 1), 6 * 10**18))),
        (summation(k, 1, 10**6, 1 / (k * (k + 1))), 1 - 1 / number(10**6 + 1)),
        (summation(k, 1, INFINITY, 1 / k**2), PI**2 / 6),
        (summation(k, 0, INFINITY, 2**k / build(Op.FACTORIAL, k)), exp(2)),
        (summation(k, 0, INFINITY, k * number(-HALF) ** k), number(Fraction(-2, 9))),
        (summation(k, 1, INFINITY, (-1) ** (k + 1) / k), ln(2)),
        (integral(x, 0, 2 * PI, abs(sin(x))), number(4)),
        (integral(x, 3, 0, floor(x)), number(-3)),
        (integral(x, 0, 1, ln(x)), number(-1)),
        (integral(x, 0, 1, 1 / sqrt(1 - x)), number(2)),
        (integral(x, -INFINITY, 0, exp(-(x**2))), sqrt(PI) / 2),
        (integral(x, sqrt(3), INFINITY, 1 / (1 + x**2)), PI / 6),
        (integral(x, INFINITY, PI, 1 / x**2), -1 / PI),
        (derivative(integral(y, 0, x, exp(-y)), 1), exp(-1)),
        (derivative(x**x, 2), 4 + 4 * ln(2)),
        (derivative(x * derivative(x * y**2, x, of=y), 3), number(54)),
        (limit((sin(x) - x) / x**3, 0), number(Fraction(-1, 6))),
        (limit(x * ln(x), 0, 1), number(0)),
        (limit(abs(x) / x, 0, -1), number(-1)),
        (limit(build(Op.ARCTAN, x), -INFINITY), -PI / 2),
        (limit((1 + 1 / x) ** x**2 * exp(-x), INFINITY), exp(-HALF)),
        (limit(build(Op.FACTORIAL, k) / (sqrt(k) * (k / exp(1)) ** k), INFINITY, of=k), sqrt(2 * PI)),
        (build(Op.SUPREMUM, bind(x, between(0, x, 1)), bind(x, x * (1 - x))), number(Fraction(1, 4))),
        (build(Op.INFIMUM, bind(k, k >= 1), bind(k, 1 / k)), number(0)),
    ],
)
def test_enclosures_are_right_and_narrow(term, value):
    low, high = enclosure(term, {})
    least, most = enclosure(value, {}, 400)
    assert low <= least <= most <= high < low + Fraction(1, 20)


@pytest.mark.parametrize(
    "divergent",
    [
        summation(k, 2, INFINITY, 1 / (k * ln(k))),
        integral(x, -1, 1, 1 / x**2),
        integral(x, 1, INFINITY, (2 + sin(x)) / x),
        limit(exp(1 / x), 0, 1),
    ],
)
def test_infinity_is_a_value_only_in_a_refutation(divergent):
    assert holds(divergent <= 10, {}) is None
    assert certify(Sequent((), divergent <= 10), World())
    assert not certify(Sequent((), equal(divergent, INFINITY)), World())


@pytest.mark.parametrize(
    "term",
    [
        limit(abs(x) / x, 0),
        integral(x, 0, 2, ln(x - 1)),
        integral(x, -INFINITY, INFINITY, x / (1 + x**2)),
        summation(k, 0, INFINITY, (-1) ** k),
    ],
)
def test_no_value(term):
    with pytest.raises(Undefined):
        evaluate(term, {})


@pytest.mark.parametrize(
    "term",
    [
        derivative(abs(x), 0),
        derivative(sqrt(x**4), 0),
        derivative(build(Op.IF, equal(x, 0), 0, x), 0),
        derivative(limit(x * y / (1 + x**2 * y**2), INFINITY, of=y), 0),
        limit(cos(x), INFINITY),
        integral(x, 1, INFINITY, sin(x) / x),
        integral(x, -1, 1, sin(x) / x),  # the kernel wants an integrand that is defined inside the range
    ],
)
def test_no_guess_where_the_method_does_not_apply(term):
    with pytest.raises(Unsure):
        evaluate(term, {}, work=30_000)


WOBBLE = x * (2 + sin(x))  # it has no leading term


@pytest.mark.parametrize(
    "falsehood",
    [
        equal(limit(exp(WOBBLE) / x, INFINITY), 0),
        build(Op.TENDS, bind(x, x * exp(-WOBBLE)), INFINITY, INFINITY),
        build(Op.CONVERGES, integral(x, 1, INFINITY, exp(WOBBLE) / x**2)),
        ~build(Op.CONVERGES, integral(x, 0, INFINITY, exp(-WOBBLE))),
        ~build(Op.CONVERGES, summation(k, 1, INFINITY, bind(x, exp(-WOBBLE))(k))),
        forall(y, build(Op.TENDS, bind(x, (y - PI) ** 2 * x + 1), INFINITY, INFINITY)),
    ],
)
def test_a_scale_says_nothing_if_its_factor_may_vanish_or_grow(falsehood):
    assert holds(falsehood, {}, work=30_000) is not True


def test_near_a_point():
    assert holds(build(Op.NEAR, bind(x, sin(x) < x), 0, data=1), {}) is True
    assert holds(build(Op.NEAR, bind(x, sin(x) < x), 0), {}) is False
