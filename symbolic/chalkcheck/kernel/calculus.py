"""Continuity, derivatives and the mean value theorem, for real functions that are not random."""

from chalkcheck.kernel.definedness import strictly_between
from chalkcheck.kernel.derivatives import Differentiation
from chalkcheck.kernel.theorem import require, rule
from chalkcheck.terms import (
    REAL,
    Function,
    Op,
    Term,
    all_of,
    bind,
    build,
    equal,
    exists,
    fits,
    forall,
    implies,
    substitute,
    unbind,
    unequal,
)


def opened(f: Term, *points: Term) -> tuple[Term, Term]:
    """A variable and f there, if f is a real function and neither it nor the points are random."""
    require(f.op is Op.LAMBDA and fits(f.sort, Function(REAL, REAL)), "the function must be real")
    require(not any(each.random for each in (f, *points)), "calculus needs fixed functions")
    return unbind(f, points)


@rule
def differentiate(f: Term, point: Term) -> Term:
    """Where each operation in f is smooth, f is differentiable, and the usual rules give its derivative."""
    x, body = opened(f, point)
    found = Differentiation(body, x)
    smooth, slope = (substitute(each, {x: point}) for each in (found.smooth, found.derivative))
    return implies(smooth, build(Op.DIFFERENTIABLE, f, point) & equal(build(Op.DERIVATIVE, f, point), slope))


@rule
def continuity(f: Term, point: Term) -> Term:
    """Where each operation in f is continuous, so is f."""
    x, body = opened(f, point)
    return implies(substitute(Differentiation(body, x).steady, {x: point}), build(Op.CONTINUOUS, f, point))


@rule
def differentiable_is_continuous(f: Term, point: Term) -> Term:
    """A function is continuous where it is differentiable."""
    opened(f, point)
    return implies(build(Op.DIFFERENTIABLE, f, point), build(Op.CONTINUOUS, f, point))


@rule
def locality(f: Term, g: Term, point: Term) -> Term:
    """If f = g at and near a point where g is differentiable, then so is f, with the same derivative."""
    opened(g, point)
    x, body = opened(f, g, point)
    agree = [equal(f(point), g(point)), build(Op.NEAR, bind(x, equal(body, g(x))), point)]
    slopes = equal(build(Op.DERIVATIVE, f, point), build(Op.DERIVATIVE, g, point))
    conclusion = build(Op.DIFFERENTIABLE, f, point) & slopes
    return implies(all_of([*agree, build(Op.DIFFERENTIABLE, g, point)]), conclusion)


@rule
def mean_value(f: Term, a: Term, b: Term) -> Term:
    """f(b) − f(a) = f′(c)(b − a) for some c strictly between a ≠ b, if f is differentiable between them and
    continuous at both."""
    c, _ = opened(f, a, b)
    require(fits(a.sort, REAL) and fits(b.sort, REAL), "the ends must be finite")
    inside = strictly_between(a, c, b)
    smooth = forall(c, implies(inside, build(Op.DIFFERENTIABLE, f, c)))
    conditions = [unequal(a, b), build(Op.CONTINUOUS, f, a), build(Op.CONTINUOUS, f, b), smooth]
    slope = equal(f(b) - f(a), build(Op.DERIVATIVE, f, c) * (b - a))
    return implies(all_of(conditions), exists(c, inside & slope))
