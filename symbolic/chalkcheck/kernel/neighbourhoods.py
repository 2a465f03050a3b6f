"""What holds near a point, or for all large arguments."""

from chalkcheck.kernel.theorem import require, rule
from chalkcheck.terms import (
    INFINITE,
    INTEGER,
    Op,
    Term,
    all_of,
    bind,
    build,
    exists,
    forall,
    fresh,
    iff,
    implies,
    unbind,
    unequal,
)


@rule
def nearness(statement: Term) -> Term:
    """φ holds near a iff it holds throughout some punctured neighbourhood of a, on the side in question."""
    require(statement.op is Op.NEAR, "the statement must be about a neighbourhood")
    condition, point = statement.args
    require(not point.random, "the point must not be random")
    x, body = unbind(condition, [point])
    require(not body.random or x.sort == INTEGER, "a random condition needs the integers")
    radius = fresh("r", [statement, x])
    if point.sort == INFINITE:
        close = x > radius if point.op is Op.INFINITY else x < -radius
    else:
        side = {-1: x < point, 0: unequal(x, point), 1: x > point}[int(str(statement.data))]
        close = all_of([point - radius < x, x < point + radius, side])
    return iff(statement, exists(radius, (radius > 0) & forall(x, implies(close, body))))


@rule
def persistence(f: Term, point: Term) -> Term:
    """If f is continuous at a point and positive there, then it is positive near the point."""
    x, body = unbind(f, [point])
    require(not f.random and not point.random, "calculus needs fixed functions")
    positive = build(Op.CONTINUOUS, f, point) & (f(point) > 0)
    return implies(positive, build(Op.NEAR, bind(x, body > 0), point))
