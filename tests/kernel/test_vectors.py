"""The axioms about arrays are true of small matrices, and refuse what they do not cover."""

from fractions import Fraction
from random import Random

import pytest

from chalkcheck.kernel import probability, vectors
from chalkcheck.kernel.evaluation import Matrix, holds
from chalkcheck.kernel.sequent import Sequent
from chalkcheck.kernel.vectors import norm
from chalkcheck.refute.search import find_counterexample
from chalkcheck.terms import INTEGER, ONE, Array, Op, build, conjuncts, number, unequal, variable

n, c = variable("n", INTEGER), variable("c")
A, B = (variable(name, Array(n, n)) for name in "AB")
u, v = (variable(name, Array(n, ONE)) for name in "uv")
IDENTITY = build(Op.IDENTITY, data=A.sort)


def transpose(array):
    return build(Op.TRANSPOSE, array)


def world(seed):
    random = Random(seed)

    def matrix(columns):
        return Matrix(tuple(tuple(Fraction(random.randint(-4, 4)) for _ in range(columns)) for _ in range(3)))

    return {
        n: Fraction(3),
        c: Fraction(random.randint(1, 4), -3),
        A: matrix(3),
        B: matrix(3),
        u: matrix(1),
        v: matrix(1),
    }


TERMS = [
    (A + c * B) * (A - B) - transpose(A * B),
    (u * transpose(v) + IDENTITY) * ((1 / c) * (A * u)),
    transpose(u) * (u * transpose(v)),
    build(Op.INNER, A * u - v, B * v + u),
    transpose(u) * A * v,
    build(Op.TRACE, (A + u * transpose(v) + IDENTITY) * (B - transpose(A)) * A + IDENTITY),
    build(Op.ENTRY, A * B + c * IDENTITY - transpose(A), 1, 2),
]
IN_COORDINATES = [transpose(u) * A * v, build(Op.ENTRY, A * B, 1, 2), build(Op.ENTRY, A * u, 2)]
IN_COORDINATES += [build(Op.ENTRY, transpose(A), 3, 1), build(Op.ENTRY, IDENTITY, 2, 2), build(Op.TRACE, A)]
AXIOMS = [
    *map(vectors.multiply_out, TERMS),
    *map(vectors.coordinates, [*IN_COORDINATES, norm(u, "1"), norm(u, "inf")]),
    *(vectors.norm_axioms(u, v, c, kind) for kind in ("1", "2", "inf")),
    vectors.euclidean(norm(u)),
    vectors.euclidean(norm(A, "F")),
    vectors.submultiplicative(A, B, "F"),
    vectors.inversion(A + 20 * IDENTITY, B),
    vectors.determinants(A, B),
]


@pytest.mark.parametrize("axiom", AXIOMS, ids=lambda axiom: axiom.rule)
def test_an_axiom_holds_of_small_matrices(axiom):
    truths = [
        holds(part, world(seed), symbolic=True) for seed in range(5) for part in conjuncts(axiom.conclusion)
    ]
    assert False not in truths
    assert True in truths


def test_products_do_not_commute():
    assert vectors.multiply_out(A * B - B * A).conclusion.args[1].op is not Op.ZERO


def test_conditions_stay_conditions():
    assert vectors.multiply_out((c / c) * u).conclusion.args[0] == unequal(c, 0)
    assert vectors.inversion(A, B).conclusion.args[0].args[0] == build(Op.INVERTIBLE, A)
    assert vectors.coordinates(norm(u, "inf")).conclusion.args[0] == (n >= 1)
    assert holds(vectors.coordinates(build(Op.ENTRY, IDENTITY, 4, 4)).conclusion.args[0], world(0)) is False


SIZE = number(2)
M, X, Y = (
    variable(name, Array(SIZE, each), random=True) for name, each in zip("MXY", (SIZE, ONE, ONE), strict=True)
)
Z, W = variable("Z", random=True), variable("W", random=True)
GIVEN = build(Op.GENERATED, W)
OF_RANDOM_ARRAYS = [
    probability.additivity(X, Y, GIVEN),
    probability.tower(M, GIVEN, build(Op.TRIVIAL)),
    *(probability.linear_map(each, 0, GIVEN) for each in (-X, transpose(M), build(Op.TRACE, M))),
    probability.linear_map(build(Op.ENTRY, X, 2), 0, GIVEN),
    probability.linear_map(W * X, 1, GIVEN),
    probability.linear_map(Z * variable("w", X.sort), 0, GIVEN),
    probability.linear_map((W * variable("C", M.sort)) * X, 1, GIVEN),
    probability.linear_map(M * (W * variable("w", X.sort)), 0, GIVEN),
]


@pytest.mark.parametrize("axiom", OF_RANDOM_ARRAYS)
def test_an_axiom_about_random_arrays_holds_in_finite_spaces(axiom):
    found = find_counterexample(Sequent((), axiom.conclusion), effort=0.3)
    assert found.counterexample is None
    assert found.tested


def test_only_what_is_known_comes_out_of_a_mean():
    unconditional = probability.linear_map(M * X, 1, GIVEN).conclusion.args[1]
    assert find_counterexample(Sequent((), unconditional), effort=0.3).counterexample
