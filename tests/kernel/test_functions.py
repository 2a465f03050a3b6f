"""The axioms about functions are true on a grid, and false there without any one of their conditions."""

from fractions import Fraction
from itertools import product

import pytest

from chalkcheck.kernel import calculus, functions
from chalkcheck.kernel.definedness import defined
from chalkcheck.kernel.evaluation import holds
from chalkcheck.kernel.sums import recursion
from chalkcheck.kernel.theorem import Refusal
from chalkcheck.terms import (
    INFINITY,
    INTEGER,
    OVER_A_RANGE,
    REAL,
    REAL_FUNCTIONS,
    TRUE,
    Function,
    Op,
    SortError,
    bind,
    build,
    conjuncts,
    equal,
    exp,
    expectation,
    free_variables,
    indicator,
    ln,
    number,
    sqrt,
    summation,
    unequal,
    variable,
)
from kernel.clauses import clauses

x, y, z = map(variable, "xyz")
k, m, n = (variable(name, INTEGER) for name in "kmn")
X = variable("X", random=True)
GRID = [Fraction(each, 2) for each in (-4, -2, -1, 0, 1, 2, 3, 4, 8)]

ABBREVIATED = [Op.TAN, Op.SINH, Op.COSH, Op.TANH, Op.CEILING]
CHARACTERIZED = [
    Op.ABS,
    Op.SIGN,
    Op.FLOOR,
    Op.WHOLE,
    Op.LN,
    Op.ARCTAN,
    Op.ARCSIN,
    Op.ERF,
    Op.GAMMA,
    Op.FACTORIAL,
]
AXIOMS = [
    *(functions.abbreviation(build(op, x)) for op in ABBREVIATED),
    functions.abbreviation(build(Op.LOG, x, y)),
    *(functions.characterization(build(op, x)) for op in CHARACTERIZED),
    *(functions.characterization(build(op, x, y)) for op in (Op.MIN, Op.MAX, Op.BINOMIAL)),
    *(functions.characterization(each) for each in (sqrt(x), x ** Fraction(-2, 3), indicator(x > y))),
    functions.characterization(build(Op.IF, x > 0, y, z)),
    functions.exp_of_sum(x, y),
    functions.exp_above_tangent(x),
    functions.power_of_positive(x, y),
    functions.power_of_zero(x, y),
    functions.whole_power_of_sum(x, y, z),
    functions.whole_power_of_product(x, y, z),
    functions.angle_addition(x, y),
    functions.unit_circle(x),
    functions.half_turns(x),
    *(recursion(build(op, m, n, bind(k, k**2 + 2))) for op in sorted(OVER_A_RANGE)),
]


def points(term):
    variables = free_variables(term)
    grids = ([each for each in GRID if v.sort == REAL or each.denominator == 1] for v in variables)
    return [dict(zip(variables, values, strict=True)) for values in product(*grids)]


def nearly(conclusion):
    """Balls cannot show irrational numbers equal, but they can show them close."""
    return (
        abs(conclusion.args[0] - conclusion.args[1]) < Fraction(1, 10**9)
        if conclusion.op is Op.EQ
        else conclusion
    )


@pytest.mark.parametrize("axiom", AXIOMS, ids=lambda axiom: f"{axiom.rule} {axiom.conclusion!r:.40}")
def test_an_axiom_holds_where_its_conditions_do(axiom):
    for conditions, conclusion in clauses(axiom.conclusion):
        admissible = [
            point for point in points(axiom.conclusion) if all(holds(each, point) for each in conditions)
        ]
        truths = [holds(nearly(conclusion), point) for point in admissible]
        assert False not in truths
        assert True in truths
        assert (
            not conditions
            or None not in truths
            or conclusion.op is not Op.EQ
            or axiom.rule.startswith("functions.whole")
        )


@pytest.mark.parametrize(
    ("axiom", "bad_points"),
    [
        (functions.characterization(ln(x)), [(0,), (-1,)]),
        (functions.characterization(sqrt(x)), [(-1,)]),
        (functions.characterization(x ** Fraction(-1, 2)), [(0,)]),
        (functions.characterization(build(Op.ARCSIN, x)), [(2,), (-2,)]),
        (functions.characterization(build(Op.GAMMA, x)), [(0,), (Fraction(-1, 2),)]),
        (functions.characterization(build(Op.FACTORIAL, x)), [(-1,), (Fraction(1, 2),)]),
        (functions.characterization(build(Op.BINOMIAL, x, y)), [(3, Fraction(1, 2))]),
        (functions.power_of_positive(x, y), [(0, 0), (-1, 1)]),
        (functions.power_of_zero(x, y), [(0, 0), (1, 1)]),
        (
            functions.whole_power_of_sum(x, y, z),
            [(0, 1, -1), (0, -1, 1), (-1, Fraction(1, 2), 1), (-1, 1, Fraction(1, 2))],
        ),
        (functions.whole_power_of_product(x, y, z), [(-1, -1, Fraction(1, 2))]),
        (functions.half_turns(x), [(Fraction(1, 2),)]),
    ],
)
def test_an_axiom_says_nothing_where_it_would_be_wrong(axiom, bad_points):
    for values in bad_points:
        point = dict(zip((x, y, z), map(Fraction, values), strict=False))
        assert holds(axiom.conclusion.args[0], point) is False


def test_recursion_does_not_take_a_term_from_an_empty_range():
    for op in OVER_A_RANGE:
        conditions, _ = clauses(recursion(build(op, m, n, bind(k, k))).conclusion)[1]
        assert holds(conditions[0], {m: Fraction(5), n: Fraction(2)}) is False


CURVES = [build(op, x / 3) for op in sorted(REAL_FUNCTIONS - {Op.GAMMA, Op.ZETA})]
CURVES += [x**x, x**-2, x**y, sqrt(x), y**x, abs(x) * x, (x + y) / (x**2 - 1), build(Op.MAX, x, x**2, y)]
CURVES += [summation(k, 1, 3, ln(k * x)), build(Op.FLOOR, x) * x, build(Op.SIGN, x), build(Op.LOG, 3, x)]


@pytest.mark.parametrize("curve", CURVES, ids=repr)
def test_a_derivative_is_the_slope_wherever_its_conditions_hold(curve):
    statement = calculus.differentiate(bind(x, curve), z).conclusion
    condition, conclusion = statement.args if statement.op is Op.IMPLIES else (TRUE, statement)
    f, slope, h = bind(x, curve), conclusion.args[1].args[1], Fraction(1, 10**12)
    close = [abs((f(z + step) - f(z)) / step - slope) < Fraction(1, 10**6) for step in (h, -h)]
    admissible = [point for point in points(f(z) + z) if holds(condition & defined(f(z)), point)]
    assert admissible
    assert all(holds(each, point, 200) for point in admissible for each in close)


@pytest.mark.parametrize(
    "curve", [1 / x, ln(x), build(Op.SIGN, x), build(Op.FLOOR, x), x**-1, x**x, indicator(x > 0)], ids=repr
)
def test_no_continuity_is_claimed_at_a_jump_or_a_pole(curve):
    f = bind(x, curve)
    condition = calculus.continuity(f, number(0)).conclusion.args[0]
    assert holds(condition, {}) is False or condition == build(Op.CONTINUOUS, f, 0)


def test_differentiation_under_an_expectation_needs_bounded_parameters():
    statement = calculus.differentiate(bind(x, expectation(exp(x * X))), y).conclusion
    assert statement.args[0] == build(Op.BOUNDED, X)
    for rough in (abs(x - X), ln(x + X), x / X, sqrt(x + X), indicator(x < X)):
        f = bind(x, expectation(rough))
        assert calculus.differentiate(f, y).conclusion.args[0] == build(Op.DIFFERENTIABLE, f, y)


def test_the_mean_value_theorem_demands_all_of_its_conditions():
    f = bind(x, abs(x))
    apart, at_left, at_right, inside = conjuncts(calculus.mean_value(f, y, z).conclusion.args[0])
    assert (apart, at_left, at_right) == (
        unequal(y, z),
        build(Op.CONTINUOUS, f, y),
        build(Op.CONTINUOUS, f, z),
    )
    guard, smooth = inside.args[0](0).args
    assert smooth == build(Op.DIFFERENTIABLE, f, 0)
    assert all(holds(guard, {y: Fraction(end), z: Fraction(-end)}) for end in (1, -1))


def test_locality_needs_agreement_at_and_near_the_point():
    f, g = bind(x, abs(x)), bind(x, x)
    wanted = [equal(f(y), g(y)), build(Op.NEAR, bind(x, equal(abs(x), x)), y), build(Op.DIFFERENTIABLE, g, y)]
    assert conjuncts(calculus.locality(f, g, y).conclusion.args[0]) == wanted


RULES_OF_CALCULUS = {
    "differentiate": calculus.differentiate,
    "continuity": calculus.continuity,
    "differentiable_is_continuous": calculus.differentiable_is_continuous,
    "locality": lambda f, point: calculus.locality(f, f, point),
    "mean_value": lambda f, point: calculus.mean_value(f, y, point),
}


@pytest.mark.parametrize("name", RULES_OF_CALCULUS)
@pytest.mark.parametrize(
    ("f", "point"),
    [
        (bind(x, x * X), z),
        (bind(x, x), X),
        (bind(X, expectation(X)), z),
        (bind(n, n), m),
        (bind(x, x > 0), z),
        (variable("f", Function(REAL, REAL)), z),
        (bind(x, x), INFINITY),
    ],
)
def test_calculus_is_for_fixed_real_functions(name, f, point):
    with pytest.raises((Refusal, SortError)):
        RULES_OF_CALCULUS[name](f, point)


@pytest.mark.parametrize(
    "term",
    [
        *(build(op, x) for op in sorted(REAL_FUNCTIONS)),
        x / y,
        x**y,
        x**n,
        sqrt(x),
        build(Op.LOG, x, y),
        summation(k, m, n, 1 / k),
        build(Op.IF, x > 0, ln(x), 1 / y),
    ],
    ids=repr,
)
def test_definedness_agrees_with_evaluation(term):
    for point in points(term):
        assert holds(defined(term), point) is (holds(term < INFINITY, point) is True)
