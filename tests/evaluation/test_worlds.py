"""Finite probability spaces, and what the kernel takes for a counterexample."""

from dataclasses import replace
from fractions import Fraction

import pytest

from chalkcheck.kernel.evaluation import (
    OUTCOME,
    Counterexample,
    Density,
    Listed,
    Matrix,
    Partition,
    Random,
    Root,
    Unsure,
    World,
    admits,
    certify,
    certify_meaningless,
    holds,
)
from chalkcheck.kernel.sequent import Sequent
from chalkcheck.refute.estimates import evaluate
from chalkcheck.terms import (
    BASE_LAW,
    INFINITY,
    INTEGER,
    LAW,
    ONE,
    REAL,
    SIGMA_ALGEBRA,
    TRIVIAL,
    Array,
    Function,
    Op,
    bind,
    build,
    cos,
    equal,
    expectation,
    forall,
    implies,
    indicator,
    ln,
    probability,
    summation,
    unequal,
    variable,
)

x, n, t = variable("x"), variable("n", INTEGER), variable("t", INTEGER)
X, Y, Z = (variable(name, random=True) for name in "XYZ")
G, Q = variable("G", SIGMA_ALGEBRA), variable("Q", LAW)
HALF = Fraction(1, 2)
FAIR = (Fraction(1, 4),) * 4
COINS = {
    X: Random((0, 0, 1, 1)),
    Y: Random((0, 1, 0, 1)),
    Z: Random((0, 1, 1, 0)),
    G: Partition((7, 7, 8, 8)),
}


def independent(*variables):
    return build(Op.INDEPENDENT, *(build(Op.GENERATED, each) for each in variables))


@pytest.mark.parametrize(
    ("statement", "truth"),
    [
        (equal(expectation(X + Y, G), X + HALF), True),
        (equal(build(Op.VARIANCE, X + Y, BASE_LAW, TRIVIAL), HALF), True),
        (equal(build(Op.COVARIANCE, X + Y, Y, BASE_LAW, G), HALF / 2), True),
        (equal(probability(X > 0, law=build(Op.TILT, indicator(X + Y > 0))), Fraction(2, 3)), True),
        (equal(expectation(X, law=Q), Fraction(7, 10)), True),
        (independent(X, Z), True),
        (independent(X, Y, Z), False),
        (independent(X, X + Y), False),
        (build(Op.MEASURABLE, 2 * X, G), True),
        (build(Op.MEASURABLE, Y, G), False),
        (build(Op.COARSER, G, build(Op.GENERATED, Y, Z)), True),
        (X <= Y, False),
        (equal(expectation(1 / X), 1), None),
        (1 / Y < 0, None),  # false at one outcome, but undefined at another
    ],
)
def test_two_coins(statement, truth):
    assert holds(statement, COINS | {Q: Density((1, 2, 3, 4))}, weights=FAIR) is truth


def test_without_a_space_a_moment_is_unknown():
    with pytest.raises(Unsure):
        evaluate(build(Op.VARIANCE, X, BASE_LAW, TRIVIAL), {X: 1})


def test_a_sequence_is_independent_for_ever_only_if_it_ends_in_constants():
    sequence = variable("X", Function(INTEGER, REAL), random=True)
    past = build(Op.HISTORY, 1, t - 1, bind(n, sequence(n)))
    statement = forall(t, implies(t >= 1, build(Op.INDEPENDENT, build(Op.GENERATED, sequence(t)), past)))
    for ending, truth in (((0,), True), ((), False)):
        paths = Random(tuple(Listed(1, (first, second, *ending)) for first in (0, 1) for second in (0, 1)))
        assert holds(statement, {sequence: paths}, weights=FAIR) is truth


def test_only_the_kernel_makes_a_counterexample():
    found = certify(Sequent((x > 0,), x > 1), World({x: HALF}))
    with pytest.raises(TypeError):
        Counterexample(found.sequent, World({x: 2}), None, object())
    with pytest.raises((TypeError, ValueError)):
        replace(found, world=World({x: 2}))


@pytest.mark.parametrize(
    ("sequent", "world"),
    [
        (Sequent((x > 0,), x > -1), World({x: -1})),
        (Sequent((), ln(x) < x), World({x: -1})),
        (Sequent((1 / x >= 0,), x > 0), World({x: 0})),
        (Sequent((), n * n >= n), World({n: HALF})),
        (Sequent((), x * x >= 0), World({x: 1, x * x: -1})),
        (Sequent((), equal(expectation(x), x)), World({x: Random((0, 1))}, (HALF, HALF))),
        (Sequent((), equal(expectation(x), x)), World({x: OUTCOME}, (HALF, HALF))),
        (Sequent((X >= 0,), expectation(X) >= 0), World({X: Random((0, 1))}, (Fraction(2), Fraction(-1)))),
        (
            Sequent((equal(expectation(X**2), 0),), X <= 0),
            World({X: Random((0, 1))}, (Fraction(1), Fraction(0))),
        ),
        (Sequent((), x < 1), World({x: x + 1})),
        (
            Sequent((), build(Op.NORM, variable("v", Array(n, ONE)), data="1") < 1),
            World({n: 1, variable("v", Array(n, ONE)): Matrix(((1,), (1,)))}),
        ),
    ],
)
def test_what_is_no_counterexample(sequent, world):
    assert certify(sequent, world) is None


def test_a_root_needs_a_change_of_sign_and_no_pole():
    fixed, pole = equal(cos(x), x), equal(1 / x, 0)
    assert certify(Sequent((), unequal(cos(x), x)), World(root=Root(x, fixed, HALF, Fraction(1))))
    assert not admits([fixed], World(root=Root(x, fixed, Fraction(0), HALF)))
    assert not admits([pole], World(root=Root(x, pole, -HALF, HALF)))


def test_a_witness_does_not_take_infinity_for_a_value():
    assert not admits([summation(n, 1, INFINITY, x / n) > 0], World({x: 1}))


def test_meaningless_only_if_undefined_at_every_admissible_point():
    assert certify_meaningless(Sequent((x <= 0,), ln(x) < 1), World({x: -1})).meaningless == ln(x)
    assert not certify_meaningless(Sequent((x <= 1,), ln(x) < 1), World({x: -1}))
    assert not certify_meaningless(Sequent((x <= 0, x > 0), ln(x) < 1), World({x: -1}))


@pytest.mark.parametrize(
    ("rows", "definite"),
    [
        (((2, 0), (0, 1)), True),
        (((1, 0), (0, 0)), False),
        (((1, -2), (-2, 1)), False),
        (((1, 2), (2, 1)), False),
    ],
)
def test_a_quantifier_over_vectors_tells_zero_apart(rows, definite):
    matrix, v = variable("A", Array(n, n)), variable("v", Array(n, ONE))
    positive = implies(unequal(v, build(Op.ZERO, data=v.sort)), build(Op.INNER, v, matrix * v) > 0)
    assert (holds(forall(v, positive), {n: 2, matrix: Matrix(rows)}) is True) == definite
