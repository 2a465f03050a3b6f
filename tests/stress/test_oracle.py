"""The mpmath evaluator, against values that are known in closed form."""

from fractions import Fraction

import pytest
from mpmath import mp

from chalkcheck.kernel.sequent import Sequent
from chalkcheck.refute.stress.arithmetic import Undefined, Unsure, rounded
from chalkcheck.refute.stress.evaluator import Truth
from chalkcheck.refute.stress.oracle import Standing, evaluate, examine, truth
from chalkcheck.refute.stress.point import Partition, Point, Random
from chalkcheck.terms import (
    BASE_LAW,
    INFINITY,
    INTEGER,
    ONE,
    PI,
    REAL,
    REAL_FUNCTIONS,
    SIGMA_ALGEBRA,
    TRIVIAL,
    Function,
    Op,
    bind,
    build,
    cos,
    equal,
    exp,
    expectation,
    floor,
    implies,
    indicator,
    integral,
    ln,
    number,
    probability,
    sin,
    sqrt,
    summation,
    unequal,
    variable,
)

x, k = variable("x"), variable("k", INTEGER)
X, Y = (variable(name, random=True) for name in "XY")
G = variable("G", SIGMA_ALGEBRA)
NOWHERE = Point({})
HALF = Fraction(1, 2)

# Two independent coins, of bias 1/2 and 3/4. G sees the first.
COINS = Point(
    {X: Random((0, 0, 1, 1)), Y: Random((0, 1, 0, 1)), G: Partition.by("aabb")},
    tuple(Fraction(n, 8) for n in (1, 3, 1, 3)),
)


def derivative(body, point):
    return build(Op.DERIVATIVE, bind(x, body), point)


def assert_close(term, expected, digits, point=NOWHERE):
    with mp.workdps(150):
        assert abs(rounded(evaluate(term, point)).value / expected() - 1) < mp.mpf(10) ** -digits


@pytest.mark.parametrize("op", sorted(REAL_FUNCTIONS))
def test_each_real_function_has_mpmaths_value(op):
    function = getattr(mp, op.replace("arc", "a", 1))
    argument = Fraction(3, 2) if op is Op.ZETA else Fraction(3, 8)
    assert_close(build(op, argument), lambda: function(mp.mpf(float(argument))), 95)


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        (number(1) / 10 + number(2) / 10, Fraction(3, 10)),
        (sqrt(Fraction(9, 4)), Fraction(3, 2)),
        (number(0) ** 0, 1),
        (number(-2) ** -3, Fraction(-1, 8)),
        (summation(k, 5, 2, k), 0),
        (summation(k, 1, 10, k**2), 385),
        (build(Op.PRODUCT, 1, 5, bind(k, k)), 120),
        (build(Op.MAXIMUM, -3, 2, bind(k, k**2)), 9),
        (build(Op.BINOMIAL, HALF, 2), Fraction(-1, 8)),
        (build(Op.CEILING, -PI), -3),
        (floor(ln(2**31 - 1) / ln(2) + 1), 31),
        (expectation(X + Y), Fraction(5, 4)),
        (probability(X < Y), Fraction(3, 8)),
        (build(Op.VARIANCE, Y, BASE_LAW, TRIVIAL), Fraction(3, 16)),
        (build(Op.COVARIANCE, X, X + Y, BASE_LAW, TRIVIAL), Fraction(1, 4)),
        (expectation(X, law=build(Op.TILT, 1 + X)), Fraction(2, 3)),
        (expectation(X, law=build(Op.TILT, indicator(X + Y >= 1))), Fraction(4, 7)),
        (expectation(expectation(X * Y, G) ** 2), Fraction(9, 32)),
        (expectation(expectation(X, build(Op.GENERATED, X + Y)) ** 2), Fraction(13, 32)),
    ],
)
def test_rational_values_are_exact(term, expected):
    assert evaluate(term, COINS) == expected


def test_the_precision_rises_under_cancellation_and_is_restored():
    before = mp.prec
    assert_close(ln(1 + exp(-1000)), lambda: mp.exp(-1000), 50)
    assert_close(1 - cos(Fraction(1, 10**70)), lambda: mp.mpf(10) ** -140 / 2, 50)
    assert mp.prec == before


def test_calculus():
    assert_close(derivative(derivative(ln(1 + exp(x)), x), 0), lambda: mp.mpf(1) / 4, 50)
    assert_close(derivative(ln(expectation(exp(x * Y))), 0), lambda: mp.mpf(3) / 4, 50, COINS)
    assert_close(derivative(sin(x), PI), lambda: -1, 30)
    assert_close(integral(x, 1, INFINITY, x**-3), lambda: mp.mpf(1) / 2, 25)
    assert_close(integral(x, PI, 0, sin(x)), lambda: -2, 25)
    assert_close(summation(k, 1, INFINITY, 1 / k**3), lambda: mp.zeta(3), 25)
    assert_close(build(Op.LIMIT, bind(x, (1 + 1 / x) ** x), INFINITY), lambda: mp.e, 25)


@pytest.mark.parametrize(
    "term",
    [
        *(ONE / 0, ln(0), sqrt(-1), number(0) ** -1, build(Op.ARCSIN, 2), build(Op.ZETA, 1)),
        *(build(Op.FACTORIAL, HALF), build(Op.MAXIMUM, 1, 0, bind(k, k)), expectation(1 / X)),
        expectation(X, law=build(Op.TILT, X - Y)),
    ],
)
def test_outside_a_domain_there_is_no_value(term):
    with pytest.raises(Undefined):
        evaluate(term, COINS)


@pytest.mark.parametrize(
    "term",
    [
        summation(k, 0, INFINITY, number(2) ** k),
        summation(k, 1, INFINITY, 1 / k),
        integral(x, -1, 1, x**-2),
        integral(x, 1, INFINITY, 1 / x),
        integral(x, -INFINITY, INFINITY, x / (1 + x**2)),
        derivative(abs(x), 0),
        build(Op.LIMIT, bind(x, abs(x) / x), 0),
        build(Op.LIMIT, bind(x, x ** Fraction(-1, 10**30)), INFINITY),
        build(Op.TAN, PI / 2),
        indicator(exp(ln(3)) > 3),
        exp(exp(10**6)),
    ],
)
def test_it_gives_no_number_where_mpmath_would_give_a_wrong_one(term):
    with pytest.raises(Unsure):
        evaluate(term, NOWHERE)


def test_relations_between_sigma_algebras():
    of_x, of_y, of_sum = (build(Op.GENERATED, each) for each in (X, Y, X + Y))
    steps = variable("Z", Function(INTEGER, REAL), random=True)
    point = Point({**COINS.values, steps: lambda t: COINS[X if t == 1 else Y]}, COINS.weights)
    true = [
        build(Op.INDEPENDENT, of_x, of_y),
        build(Op.MEASURABLE, exp(X), G),
        build(Op.COARSER, of_sum, build(Op.HISTORY, 1, 2, bind(k, steps(k)))),
        equal(G, of_x),
    ]
    false = [build(Op.INDEPENDENT, of_x, of_sum), build(Op.MEASURABLE, Y, G), build(Op.COARSER, G, of_sum)]
    assert all(truth(each, point) >= Truth.LIKELY for each in true)
    assert all(truth(each, point) is Truth.FALSE for each in false)


@pytest.mark.parametrize(
    ("assumptions", "claim", "standing"),
    [
        ((), equal(sin(x) ** 2 + cos(x) ** 2, 1), Standing.HOLDS),
        ((), equal(exp(PI * sqrt(163)), 262537412640768744), Standing.FAILS),
        ((), ln(1 + exp(-1000 * x)) <= 0, Standing.FAILS),
        ((), exp(ln(x + 2)) < 3, Standing.UNSURE),
        ((), implies(unequal(x, 1), 1 / (x - 1) > 5), Standing.HOLDS),
        ((), 1 / (x - 1) > 5, Standing.UNDEFINED),
        ((1 / (x - 1) > 5,), x > 5, Standing.INADMISSIBLE),
        ((x > 1,), x > 5, Standing.INADMISSIBLE),
    ],
)
def test_how_a_sequent_stands_at_one(assumptions, claim, standing):
    assert examine(Sequent(assumptions, claim), Point({x: 1})).standing is standing


def test_a_derivative_at_a_point_of_inflection_is_not_taken_for_positive():
    assert examine(Sequent((), derivative(x**3, 0) > 0), NOWHERE).standing is Standing.UNSURE
