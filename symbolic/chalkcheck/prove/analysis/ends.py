"""Inequalities that are tight only in a limit: the anchor is at infinity, or at a singular end."""

from collections.abc import Iterator
from fractions import Fraction

from chalkcheck.kernel import integrals
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.analysis.integration import by_antiderivative, throughout
from chalkcheck.prove.analysis.limits import known_limit
from chalkcheck.prove.analysis.tending import value_of
from chalkcheck.prove.calculus.derivatives import smoothness
from chalkcheck.prove.calculus.forms import Form, forms
from chalkcheck.prove.calculus.monotonicity import curves, is_transcendental
from chalkcheck.prove.calculus.nearness import way
from chalkcheck.prove.calculus.segments import Curve, between_ends, bounds
from chalkcheck.prove.context import Context
from chalkcheck.prove.inference import both, given, parts, sides, then
from chalkcheck.prove.normal import tidy
from chalkcheck.prove.polynomials import canonical, gap, is_inequality, is_strict, nested_atoms
from chalkcheck.prove.samples import is_numerical, value_at
from chalkcheck.prove.theory import attempt, require
from chalkcheck.terms import INFINITE, INFINITY, REAL, Op, Term, bind, build

_MOST_MOVES = 2
_FAR = (1, 8, 200)
_CLOSE = (Fraction(1, 2), Fraction(1, 16), Fraction(1, 10**6))


def ends(context: Context, x: Term) -> Iterator[Term]:
    """The ways in which x can approach an end of its range that the range does not hold."""
    edges = bounds(context, x)
    for side, infinity in ((-1, INFINITY), (1, -INFINITY)):
        limiting = [edge for edge in edges if context.find(side * (x - edge) >= 0)]
        if not limiting:
            yield way(infinity, 0, x.sort)
        if x.sort == REAL:
            yield from (way(edge, side) for edge in limiting if context.find(side * (x - edge) > 0))


def _is_upper(end: Term) -> bool:
    return end.args[1] == INFINITY or end.data == -1


def _falls_towards(context: Context, curve: Curve, end: Term) -> bool:
    """Do the samples allow that the curve stays positive, and falls towards an end where it has no value?"""
    edge, sign = end.args[1], 1 if _is_upper(end) else -1
    for point in context.samples.points(curve.term)[:8]:
        x = value_at(curve.x, point)
        there = None if edge.sort == INFINITE else value_at(edge, point)
        if x is None or (
            edge.sort != INFINITE and (there is None or value_at(curve.f(edge), point) is not None)
        ):
            return False
        places = (
            [x + sign * step * (abs(x) + 1) for step in _FAR]
            if there is None
            else [there + share * (x - there) for share in _CLOSE]
        )
        context.search.spend(0.02 * curve.slope.size)
        for station in ({**point, curve.y: place} for place in [x, *places]):
            if (
                sign * (value_at(curve.slope(curve.y), station) or 0) > 0
                or (value_at(curve.f(curve.y), station) or 0) < 0
            ):
                return False
    return True


def _follow(context: Context, statement: Term, curve: Curve, end: Term, depth: int) -> Theorem:
    """g(x) is its limit plus the integral of how fast it falls."""
    x, edge, upper = curve.x, end.args[1], _is_upper(end)
    c = context.fresh(x.name, statement, curve.f, edge)
    low, high = (x, edge) if upper else (edge, x)
    primitive = bind(c, -curve.f(c)) if upper else curve.f
    limit = value_of(known_limit(context, build(Op.LIMIT, curve.f, edge, data=end.data)))
    require(limit.sort != INFINITE)
    start = context.prove(limit >= 0, depth)
    inside = between_ends(context, x, c, low, high)
    smooth, slope = parts(smoothness(inside, primitive, c))
    slope = then(slope, tidy(inside, sides(slope)[1])) or slope
    whole = build(Op.INTEGRAL, low, high, bind(c, sides(slope)[1]))
    strict = is_strict(statement) and not context.find(limit > 0)
    falling = inside.prove(sides(slope)[1] > 0 if strict else sides(slope)[1] >= 0, depth)
    value = by_antiderivative(context, whole, primitive, throughout(whole, c, both(smooth, slope)))
    area = given(
        integrals.positivity(whole, strict), context.prove(low < high), value, throughout(whole, c, falling)
    )
    theorem = context.knowing(
        context.linearly(
            area.conclusion.with_args(sides(parts(value)[1])[1], area.conclusion.args[1]), area, value
        ),
        start,
    ).prove(statement, 1)
    return context.remark(theorem, "As {} goes to {}, {} falls to {}.", x, edge, curve.term, limit)


def _moves(context: Context, goal: Term) -> list[tuple[int, Form, Curve, Term]]:
    found = []
    for form in context.once(("forms", goal), lambda: forms(context, goal)):
        for curve in curves(context, gap(form.statement)):
            for end in ends(context, curve.x):
                if is_transcendental(curve.term, curve.x) and _falls_towards(context, curve, end):
                    slope = canonical(context.normal(curve.slope(curve.x)))
                    found.append(
                        (sum(bool(atom.args and atom.free) for atom in nested_atoms(slope)), form, curve, end)
                    )
    return sorted(found, key=lambda move: move[0])[:_MOST_MOVES]


def from_an_end(context: Context, goal: Term, depth: int) -> Theorem | None:
    require(
        depth > 1
        and is_inequality(goal)
        and is_numerical(goal)
        and is_transcendental(goal)
        and not goal.random
    )
    for _, form, curve, end in context.once(("ends", goal), lambda: _moves(context, goal)):
        if (proof := attempt(_follow, context, form.statement, curve, end, depth - 1)) is not None:
            return form.conclude(proof)
    return None
