"""The variables and the notation that the tests of the kernel share."""

from chalkcheck.terms import (
    BASE_LAW,
    INTEGER,
    LAW,
    ONE,
    REAL,
    SIGMA_ALGEBRA,
    Array,
    Function,
    Op,
    bind,
    build,
    variable,
)

x, y, z, c = map(variable, "xyzc")
k, m, n = (variable(name, INTEGER) for name in "kmn")
f, g, h = (variable(name, Function(REAL, REAL)) for name in "fgh")
a = variable("a", Function(INTEGER, REAL))
A, B = (variable(name, Array(n, n)) for name in "AB")
u, v = (variable(name, Array(n, ONE)) for name in "uv")

X, Y, W = (variable(name, random=True) for name in "XYW")
J = variable("J", INTEGER, random=True)
Z = variable("Z", Function(INTEGER, REAL), random=True)
F, G, H = (variable(name, SIGMA_ALGEBRA) for name in "FGH")
Q = variable("Q", LAW)


def _operator(op):
    return lambda *args: build(op, *args)


converges, measurable, coarser, generated, independent, bounded, transpose = map(
    _operator,
    (Op.CONVERGES, Op.MEASURABLE, Op.COARSER, Op.GENERATED, Op.INDEPENDENT, Op.BOUNDED, Op.TRANSPOSE),
)


def integrable(value, law=BASE_LAW):
    return build(Op.INTEGRABLE, value, law)


def _at_a_point(op):
    """The operator on a formula in x, or in another variable. From the left, `side` is −1."""
    return lambda body, *args, side=0, of=x: build(op, bind(of, body), *args, data=side)


limit, tends, near, derivative, differentiable, continuous = map(
    _at_a_point, (Op.LIMIT, Op.TENDS, Op.NEAR, Op.DERIVATIVE, Op.DIFFERENTIABLE, Op.CONTINUOUS)
)


def supremum(condition, body, of=x):
    return build(Op.SUPREMUM, bind(of, condition), bind(of, body))


def history(low, high):
    return build(Op.HISTORY, low, high, bind(k, Z(k)))
