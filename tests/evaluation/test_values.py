"""Values, domains and truth at a point and over ranges."""

from fractions import Fraction

import pytest
from flint import arb, ctx

from chalkcheck.kernel.evaluation import Listed, Matrix, Range, Undefined, Unsure, holds
from chalkcheck.refute.estimates import enclosure, evaluate
from chalkcheck.terms import (
    INFINITY,
    INTEGER,
    ONE,
    PI,
    REAL,
    Array,
    Function,
    Op,
    between,
    bind,
    build,
    cos,
    equal,
    exists,
    exp,
    floor,
    forall,
    implies,
    indicator,
    ln,
    number,
    sin,
    sqrt,
    summation,
    variable,
)

x, y, t = map(variable, "xyt")
k, n = variable("k", INTEGER), variable("n", INTEGER)
a, f = variable("a", Function(INTEGER, REAL)), variable("f", Function(REAL, REAL))
THIRD = Fraction(1, 3)


@pytest.mark.parametrize(
    ("term", "value"),
    [
        (number(0) ** 0, 1),
        (number(Fraction(8, 27)) ** Fraction(-2, 3), Fraction(9, 4)),
        (number(-1) ** (number(10) ** 30 + 1), -1),
        (build(Op.BINOMIAL, Fraction(1, 2), 2), Fraction(-1, 8)),
        (build(Op.BINOMIAL, 3, -1), 0),
        (build(Op.BINOMIAL, -2, 3), -4),
        (summation(k, 5, 2, k), 0),
        (floor(-PI), -4),
        (build(Op.IF, number(0) > 0, 1 / number(0), 2), 2),
    ],
)
def test_exact_values(term, value):
    assert evaluate(term, {}) == value


@pytest.mark.parametrize(
    "term",
    [
        1 / (x - x),
        ln(-x),
        sqrt(-x),
        number(0) ** -x,
        0 * ln(0),
        build(Op.FACTORIAL, -1),
        build(Op.ZETA, 1),
        build(Op.GAMMA, -2),
        build(Op.ARCSIN, 1 + x),
        build(Op.LOG, x, 1),
    ],
)
def test_certainly_undefined(term):
    with pytest.raises(Undefined):
        evaluate(term, {x: THIRD})
    assert holds(equal(term, term), {x: THIRD}) is None


@pytest.mark.parametrize(
    "term",
    [
        number(-8) ** THIRD,
        build(Op.FACTORIAL, THIRD),  # these three have a value by a continuation that an author may mean
        build(Op.BINOMIAL, 1, THIRD),
        build(Op.ZETA, -1),
        build(Op.MAXIMUM, 2, 1, bind(k, k)),  # it may be meant to be −∞
        1 / sin(PI),
        y,
        number(10) ** (number(10) ** (number(10) ** 10)),
        f(0),  # the formula for f has a gap there, but f itself is total
    ],
)
def test_unsure(term):
    with pytest.raises(Unsure):
        evaluate(term, {f: bind(t, 1 / t)})


def test_a_huge_number_is_a_ball_and_is_never_written_out():
    huge = number(3) ** 10**12
    assert holds(huge > number(2) ** 10**12, {})
    with pytest.raises(Unsure):
        enclosure(huge, {})


def test_work_is_counted():
    with pytest.raises(Unsure, match="work"):
        evaluate(summation(k, 1, 90, summation(n, 1, 90, k * n)), {}, work=1000)


def test_precision_is_restored():
    before = ctx.prec
    assert holds(ln(1 + number(10) ** -30) > 0, {}) is None
    assert holds(ln(1 + number(10) ** -30) > 0, {}, 200)
    assert ctx.prec == before


@pytest.mark.parametrize(
    "identity",
    [
        equal(sqrt(2) * sqrt(6), 2 * sqrt(3)),
        equal((1 + sqrt(5)) ** 2, 6 + 2 * sqrt(5)),
        equal(cos(5 * PI / 6), -sqrt(3) / 2),
        equal(sin(-7 * PI / 2), 1),
        equal(exp(2 * ln(3) - ln(2)), Fraction(9, 2)),
        equal(build(Op.LOG, 8, 4), Fraction(3, 2)),
        equal(sqrt(1 + ln(2)) ** 2, 1 + ln(2)),
        equal(sqrt((1 - PI) ** 2) ** 2, (PI - 1) ** 2),
    ],
)
def test_symbolic_numbers_decide_equalities(identity):
    assert holds(identity, {}) is None
    assert holds(identity, {}, symbolic=True) is True


def test_a_root_does_not_cancel_the_square_of_a_negative_number():
    assert holds(equal(sqrt(sin(4) ** 2), sin(4)), {}, symbolic=True) is False


def test_ranges():
    unit, line = Range(Fraction(0), Fraction(1)), Range(None, None)
    assert enclosure(sqrt(1 - x**2), {x: unit}) == (0, 1)
    assert holds(x**2 >= 0, {x: arb(0, 1)})
    assert holds(exp(x) > 0, {x: line})
    assert holds(ln(x) <= 0, {x: unit}) is None
    assert enclosure(indicator(2 * x > 1), {x: unit}) == (0, 1)
    assert enclosure(sin(4 * x), {x: unit})[1] == 1


def test_an_atom_is_not_looked_into():
    assert evaluate(f(x) + 1, {f(x): THIRD}) == THIRD + 1


def test_a_guard_protects_only_what_follows_it():
    assert holds(implies(x > 0, ln(x) < x), {x: -1}) is True
    assert holds((ln(x) < x) & (x > 0), {x: -1}) is None
    assert holds(x < INFINITY, {x: 1}) is True


@pytest.mark.parametrize(
    ("statement", "truth"),
    [
        (forall(k, a(k) <= 2), True),
        (forall(k, implies(k >= 1, a(k) >= a(k + 1))), False),
        (forall(k, implies(k >= 2, a(k) >= a(k + 1))), True),
        (forall(n, implies(n >= 3, equal(summation(k, 1, n, a(k)), 3))), True),
        (forall(k, implies(between(1, k, 50), k * k <= 50 * k)), True),
        (forall(k, k * k >= k), True),
        (forall(x, x * x >= x), False),
        (exists(k, equal(k * k, 49)), True),
        (forall([x, y], implies(x < y, 2 * x < 2 * y)), True),
        (
            forall([x, y, t], implies(between(0, t, 1), f(t * x + (1 - t) * y) <= t * f(x) + (1 - t) * f(y))),
            True,
        ),
        (forall([x, y], f(x) + f(y) <= f(x + y)), False),
        (exists(x, ln(x) > 0), None),  # not defined for every x
    ],
)
def test_quantifiers(statement, truth):
    assert holds(statement, {a: Listed(1, (1, 2, 0)), f: bind(t, t**2)}) is truth


def test_a_quantifier_is_not_made_true_by_samples():
    assert holds(forall(x, (x - Fraction(1234567, 7654321)) ** 2 > 0), {}) is not True
    assert holds(forall(k, (k - 10**9) ** 2 > 0), {}) is not True


def test_arrays():
    m, v = variable("M", Array(n, n)), variable("v", Array(n, ONE))
    values = {n: 2, m: Matrix(((3, 0), (4, 5))), v: Matrix(((3,), (-4,)))}
    assert holds(equal(m * build(Op.INVERSE, m), build(Op.IDENTITY, data=m.sort)), values)
    assert evaluate(build(Op.TRANSPOSE, v) * m * v, values) == 59
    assert [evaluate(build(Op.NORM, v, data=kind), values) for kind in ("1", "2", "inf")] == [7, 5, 4]
    assert holds(equal(build(Op.NORM, m, data="2") ** 2, 45), values, symbolic=True)
    with pytest.raises(Undefined):
        evaluate(build(Op.ENTRY, v, 3), values)
