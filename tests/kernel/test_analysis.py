"""The axioms of analysis are true of sample functions, and say nothing of the classical counterexamples."""

from fractions import Fraction

import pytest

from chalkcheck.kernel import calculus, extrema, integrals, limits, logic, neighbourhoods, series
from chalkcheck.kernel.evaluation import Random, holds
from chalkcheck.terms import (
    INFINITY,
    ONE,
    REAL,
    ZERO,
    Op,
    between,
    bind,
    build,
    cos,
    equal,
    exp,
    expectation,
    fits,
    indicator,
    integral,
    ln,
    number,
    sin,
    sqrt,
    summation,
    unequal,
    variable,
)
from kernel.clauses import clauses
from kernel.symbols import converges, k, limit, near, supremum, tends, x

HALF, TWO = number(Fraction(1, 2)), number(2)
SIGN, SPIKE = build(Op.SIGN, x), indicator(equal(x, 0))


def of_x(body):
    return bind(x, body)


def truth(statement):
    """Quadrature cannot show two numbers equal, so those within 1/20 count as equal."""
    if statement.op is Op.EQ and all(fits(side.sort, REAL) for side in statement.args):
        statement = abs(statement.args[0] - statement.args[1]) < Fraction(1, 20)
    return holds(statement, {}, symbolic=True, work=40_000)


def verdicts(theorem):
    """For each clause, the truths of its conditions and of its conclusion."""
    return [([truth(each) for each in needed], truth(end)) for needed, end in clauses(theorem.conclusion)]


SAMPLES = [
    integrals.fundamental_theorem(integral(x, 0, 1, 1 / sqrt(x)), of_x(2 * sqrt(x))),
    integrals.fundamental_theorem(integral(x, 1, INFINITY, x**-2), of_x(-1 / x)),
    integrals.orientation(integral(x, 1, 3, x)),
    integrals.additivity(integral(x, -1, 2, abs(x)), HALF),
    integrals.linear_combination(integral(x, 2, 0, 2 * x + x**2), [(TWO, of_x(x)), (ONE, of_x(x**2))]),
    integrals.positivity(integral(x, -INFINITY, 0, exp(x)), True),
    integrals.comparison_test(integral(x, 0, INFINITY, exp(-x) / (1 + x)), of_x(2 * x), of_x(-exp(-x))),
    integrals.change_of_variable(integral(x, 0, 1, (1 - x) * -1), integral(x, 1, 0, x), of_x(1 - x)),
    integrals.moving_end(integral(x, 0, 1, 3 * x)),
    integrals.eulers_integral(number(3)),
    limits.limit_value(limit(sin(x) / x, 0), ONE),
    limits.limit_value(limit(abs(x) / x, 0, side=-1), ONE),
    limits.algebra_of_limits(limit((x + 1) / x**2, 2), logic.assume(tends(x, 2, 2))),
    limits.composition(tends(x**2, 0, 0), tends(SIGN, 0, 1, side=1)),
    limits.composition(tends(1 / x, 0, -INFINITY, side=-1), tends(exp(x), -INFINITY, 0)),
    limits.continuity_as_limit(of_x(cos(x)), ZERO),
    limits.derivative_as_limit(of_x(x**3), ONE, number(3)),
    limits.lhopital(tends(ln(x) / (x - 1), 1, 1)),
    limits.monotone_convergence(limit(k - 1 / k, INFINITY, of=k)),
    extrema.least_bound(supremum(between(0, x, 1), x * (1 - x)), HALF),
    series.defining_series(exp(-TWO)),
    series.defining_series(build(Op.ZETA, 3)),
]


@pytest.mark.parametrize("theorem", SAMPLES, ids=lambda theorem: theorem.rule)
def test_an_axiom_is_true_of_a_sample(theorem):
    found = [end for needed, end in verdicts(theorem) if False not in needed]
    assert False not in found
    assert True in found


@pytest.mark.parametrize("condition", [x > 0, x < 0, unequal(x, 0), equal(x, 0), abs(x) > 2, abs(x) < 2])
@pytest.mark.parametrize(("point", "side"), [(0, -1), (0, 0), (0, 1), (INFINITY, 0), (-INFINITY, 0)])
def test_a_neighbourhood_is_punctured_and_on_its_side(condition, point, side):
    nearby, within = neighbourhoods.nearness(near(condition, point, side=side)).conclusion.args
    radius = 1 if point == 0 else 3
    assert holds(nearby, {}) is holds(within.args[0](radius), {}) is not None


@pytest.mark.parametrize("strict", [True, False])
def test_the_layer_cake_of_a_die(strict):
    """The tail is a step function, so its integral is a finite sum."""
    X, faces = variable("X", random=True), (0, 1, 1, 3)
    tail = expectation(indicator(x < X if strict else x <= X))
    law = integrals.layer_cake(integral(x, 0, INFINITY, 2 * x * tail), X, of_x(x**2), strict)
    mean, whole = law.conclusion.args[1].args[1].args[1].args
    layers = sum(whole.args[2](n + HALF) for n in range(4))  # the midpoint rule is exact for a line
    die = {"values": {X: Random(tuple(map(Fraction, faces)))}, "weights": [Fraction(1, 4)] * 4}
    assert holds(equal(mean, layers), **die)
    assert holds(equal(mean, Fraction(11, 4)), **die)


def test_the_gaussian_integral():
    statement = limits.gaussian_integral().conclusion
    assert statement.args[1] == INFINITY
    assert holds(abs(statement.args[0](10) - statement.args[2]) < Fraction(1, 10**15), {})


def test_a_series_is_the_limit_of_sums_with_its_own_start():
    whole = summation(k, 2, INFINITY, 1 / k**2)
    convergence, value = series.summability(whole).conclusion.args
    assert convergence.args == (converges(whole), converges(value.args[1]))
    assert holds(equal(value.args[1].args[0](3), Fraction(1, 4) + Fraction(1, 9)), {})


COUNTEREXAMPLES = {
    "an antiderivative with a jump": integrals.fundamental_theorem(integral(x, -1, 1, 0), of_x(SIGN)),
    "a wrong antiderivative": integrals.fundamental_theorem(integral(x, 0, 1, x), of_x(x**2)),
    "ends the wrong way round": integrals.positivity(integral(x, 1, 0, 1), False),
    "ends that meet": integrals.positivity(integral(x, 1, 1, 1), True),
    "an integrand that changes its sign": integrals.positivity(integral(x, -2, 1, x), False),
    "a cut beyond the range": integrals.additivity(integral(x, 1, 2, 1 / x), ZERO),
    "a wrong combination": integrals.linear_combination(integral(x, 0, 1, x), [(TWO, of_x(x))]),
    "a bound that diverges": integrals.comparison_test(
        integral(x, 0, 1, 1 / x), of_x(2 * ln(x)), of_x(2 * x)
    ),
    "a bound that is none": integrals.comparison_test(integral(x, 0, 1, 1 / x), of_x(x), of_x(2 * x)),
    "a change of variable to other ends": integrals.change_of_variable(
        integral(x, 0, 1, 2), integral(x, 0, 1, 1), of_x(2 * x)
    ),
    "a change of variable with a jump": integrals.change_of_variable(
        integral(x, -1, 1, 1), integral(x, -2, 2, 1), of_x(x + SIGN)
    ),
    "Euler's integral at a pole": integrals.eulers_integral(ZERO),
    "an inner function that sits on the point": limits.composition(tends(ZERO, 0, 0), tends(SPIKE, 0, 0)),
    "an inner function on the other side": limits.composition(
        tends(-(x**2), 0, 0), tends(SIGN, 0, 1, side=1)
    ),
    "l'Hôpital for a numerator that stays": limits.lhopital(tends((x + 1) / x, 0, 1, side=1)),
    "l'Hôpital for a divisor that stays": limits.lhopital(tends(x / (x + 1), 0, 1)),
    "a sequence that falls": limits.monotone_convergence(limit(-k, INFINITY, of=k)),
    "the series of ζ(1)": series.defining_series(build(Op.ZETA, 1)),
    "agreement at the point alone": calculus.locality(of_x(x), of_x(2 * x), ZERO),
}


@pytest.mark.parametrize("name", COUNTEREXAMPLES)
def test_a_counterexample_breaks_a_condition(name):
    wrong = [needed for needed, end in verdicts(COUNTEREXAMPLES[name]) if end is False]
    assert wrong, "it is no counterexample"
    assert not any(all(needed) for needed in wrong)
