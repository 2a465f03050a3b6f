"""Gradients and explicit matrices are written out by rules that the kernel does not check. These tests do."""

import random
from fractions import Fraction

import pytest

from chalkcheck.kernel.evaluation import Matrix
from chalkcheck.notions.defined.gradient import gradient, hessian
from chalkcheck.notions.defined.matrices import matrix
from chalkcheck.notions.unfolding import unfolding
from chalkcheck.refute.estimates import evaluate
from chalkcheck.terms import ONE, Array, Op, bind, build, cos, equal, exp, ln, number, substitute, variable
from chalkcheck.terms.opaque import opaque

VECTOR, SQUARE = Array(number(2), ONE), Array(number(2), number(2))
x, v, b = (variable(name, VECTOR) for name in "xvb")
X, V, A = (variable(name, SQUARE) for name in "XVA")
STEP = Fraction(1, 10**20)


class Expressions:
    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.values = {each: self.array(each.sort) for each in (x, v, b, X, V, A)}

    def array(self, sort):
        size = range(int(sort.columns.value))
        entries = [[Fraction(self.chance.randint(1, 9), 10) + (i == j) for j in size] for i in range(2)]
        return Matrix(tuple(map(tuple, entries)))

    def pick(self, depth, leaves, *makers):
        return self.chance.choice(makers)() if depth > 0 else self.chance.choice(leaves)

    def number(self, d):
        n, u, m = (lambda make=make: make(d - 1) for make in (self.number, self.vector, self.square))
        return self.pick(
            d,
            [build(Op.INNER, x, b), build(Op.TRACE, X)],
            lambda: n() - n() * n(),
            lambda: n() / (n() ** 2 + 1),
            lambda: ln(2 + cos(n())) + exp(build(Op.TANH, n())),
            lambda: (1 + n() ** 2) ** cos(n()),
            lambda: build(Op.NORM, u(), data="2") ** self.chance.choice((1, 2, 3)),
            lambda: build(Op.NORM, m(), data="F") ** 2,
            lambda: build(Op.TRANSPOSE, u()) * m() * u(),
            lambda: build(Op.INNER, u(), u()),
            lambda: build(self.chance.choice((Op.TRACE, Op.DETERMINANT)), m() * X + A * A),
        )

    def vector(self, d):
        return self.pick(
            d,
            [x, x, b],
            lambda: self.vector(d - 1) + 2 * b,
            lambda: self.square(d - 1) * self.vector(d - 1),
            lambda: self.number(d - 1) * -self.vector(d - 1),
        )

    def square(self, d):
        return self.pick(
            d,
            [X, X, A],
            lambda: build(Op.TRANSPOSE, self.square(d - 1)) * self.square(d - 1),
            lambda: build(Op.INVERSE, X + A),
            lambda: self.vector(d - 1) * build(Op.TRANSPOSE, self.vector(d - 1)) + A,
        )

    def value(self, term):
        found = evaluate(term, self.values, 400)
        return float(found if isinstance(found, Fraction) else found.mid())


def written_out(term):
    result = unfolding(equal(term, 0), (), frozenset())(term)
    assert not opaque(result)
    return result


def slope(f, point, direction):
    return (substitute(f, {point: point + STEP * direction}) - f) / STEP


@pytest.mark.parametrize("seed", range(60))
def test_a_gradient_gives_the_slope_in_any_direction(seed):
    made = Expressions(seed)
    f = made.number(2)
    along_x = build(Op.INNER, gradient(bind(x, f), x), v)
    along_matrix = build(Op.TRACE, build(Op.TRANSPOSE, gradient(bind(X, f), X)) * V)
    assert made.value(written_out(along_x)) == pytest.approx(made.value(slope(f, x, v)))
    assert made.value(written_out(along_matrix)) == pytest.approx(made.value(slope(f, X, V)))


@pytest.mark.parametrize("f", [build(Op.TRANSPOSE, x) * A * x, ln(1 + exp(build(Op.INNER, b, x)))])
def test_a_hessian_gives_the_slope_of_the_gradient(f):
    made, first = Expressions(0), written_out(build(Op.INNER, gradient(bind(x, f), x), b))
    second = written_out(build(Op.INNER, hessian(bind(x, f), x) * v, b))
    assert made.value(second) == pytest.approx(made.value(slope(first, x, v)))


@pytest.mark.parametrize("seed", range(40))
def test_a_matrix_that_is_written_out_is_that_matrix(seed):
    made = Expressions(seed)
    f = made.number(2)
    explicit = {
        each: matrix([list(map(number, row)) for row in made.values[each].rows]) for each in (x, X, A)
    }
    assert made.value(written_out(substitute(f, explicit))) == pytest.approx(made.value(f))
