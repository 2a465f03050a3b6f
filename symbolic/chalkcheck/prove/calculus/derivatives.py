"""Derivatives are worked out by the kernel's rules, and smoothness is proved by structure."""

from chalkcheck.kernel import logic
from chalkcheck.kernel.calculus import continuity, differentiable_is_continuous, differentiate, locality
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.kernel.vectors import euclidean
from chalkcheck.kernel.words import multiplied_out
from chalkcheck.prove.calculus.nearness import near_by
from chalkcheck.prove.context import Context, first
from chalkcheck.prove.inference import both, given, parts, sides
from chalkcheck.prove.theory import Theory, attempt, require
from chalkcheck.terms import (
    REAL,
    TRUE,
    Array,
    Op,
    Term,
    all_of,
    bind,
    build,
    conjuncts,
    equal,
    rational,
    sqrt,
    subterms,
    unbind,
)


def _is_primitive(f: Term) -> bool:
    """Is this λx. g(x), or a derivative of such, for which there is nothing to work out?"""
    x, body = unbind(f)
    if body.op is Op.GAMMA:
        return body.args[0] == x
    simple = body.op in (Op.APPLY, Op.DERIVATIVE) and body.args[1] == x and x not in body.args[0].free
    return simple and (body.op is Op.APPLY or _is_primitive(body.args[0]))


def smoothness(context: Context, f: Term, point: Term, depth: int = 1) -> Theorem:
    """f is differentiable at the point, and its derivative there is such and such."""
    require(not _is_primitive(f))
    x, body = unbind(f, [*context.taken, point])
    moving = [part for part in subterms(body) if x in part.free]
    if inner := [part for part in moving if part.op is Op.DERIVATIVE and not _is_primitive(part.args[0])]:
        needed = all_of(part for each in inner for part in _conditions(each) if x in part.free)
        equations = [
            parts(smoothness(context.assuming(needed), each.args[0], each.args[1]))[1] for each in inner
        ]
        return _by_nearby_formula(context, f, point, needed, equations)
    if equations := list(filter(None, (_multiplied_out(context, x, part) for part in moving))):
        return _by_nearby_formula(context, f, point, TRUE, equations)
    return context.granted(differentiate(f, point), depth)


def _multiplied_out(context: Context, x: Term, number: Term) -> Theorem | None:
    """⟨a + xb, c⟩ and the like, with x outside the arrays, where the kernel can differentiate."""
    size = number.args[0] if number.op is Op.POW and rational(number.args[1]) == 2 else number
    if size.op is Op.NORM and (square := attempt(euclidean, size)):
        value = multiplied_out(sides(square)[1])
        value = value if size != number else sqrt(value)
    elif number.op in (Op.INNER, Op.MATMUL, Op.TRACE, Op.ENTRY) and number.sort == REAL:
        value = multiplied_out(number)
    else:
        return None
    is_outside = not any(isinstance(each.sort, Array) and x in each.free for each in subterms(value))
    return context.find(equal(number, value), 1) if is_outside else None


def _by_nearby_formula(
    context: Context, f: Term, point: Term, needed: Term, equations: list[Theorem]
) -> Theorem:
    """By the formula that the equations give it, wherever what they need holds."""
    x, _ = unbind(f, [*context.taken, point])
    agreement = logic.rewrite(f(x), equations)
    g = bind(x, sides(agreement)[1])
    everywhere = logic.generalize(x, logic.discharge(needed, agreement))
    nearby = near_by(
        context, build(Op.NEAR, bind(x, agreement.conclusion), point), bind(x, needed), everywhere
    )
    here = logic.specialize(everywhere, point)
    outer = smoothness(context, g, point)
    moved = given(
        locality(f, g, point), context.granted(here, 1) if conjuncts(needed) else here, nearby, outer
    )
    differentiable, same = parts(moved)
    return both(differentiable, logic.transitivity(same, parts(outer)[1]))


def _conditions(derivative: Term) -> list[Term]:
    statement = differentiate(*derivative.args).conclusion
    return conjuncts(statement.args[0]) if statement.op is Op.IMPLIES else []


def _derivative(context: Context, atom: Term) -> Theorem:
    return parts(smoothness(context, atom.args[0], atom.args[1]))[1]


def _differentiable(context: Context, goal: Term, depth: int) -> Theorem:
    return parts(smoothness(context, goal.args[0], goal.args[1], max(depth, 1)))[0]


def _continuous(context: Context, goal: Term, depth: int) -> Theorem | None:
    laws = [continuity(*goal.args), differentiable_is_continuous(*goal.args)]
    return first(attempt(context.granted, law, max(depth, 1)) for law in laws[_is_primitive(goal.args[0]) :])


THEORY = Theory(
    simplify={Op.DERIVATIVE: _derivative},
    predicates={Op.DIFFERENTIABLE: _differentiable, Op.CONTINUOUS: _continuous},
)
