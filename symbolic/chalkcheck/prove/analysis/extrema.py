"""Suprema and infima: each bounds the members of its set, and is within any other bound."""

from collections.abc import Iterator

from chalkcheck.kernel import logic
from chalkcheck.kernel.extrema import least_bound
from chalkcheck.kernel.integrals import converges
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.analysis.combinations import by_bound, direction_wanted, with_bound
from chalkcheck.prove.analysis.ends import ends
from chalkcheck.prove.analysis.limits import known_limit
from chalkcheck.prove.analysis.tending import Tending, value_of
from chalkcheck.prove.calculus.anchors import anchors
from chalkcheck.prove.calculus.segments import Curve, bounds
from chalkcheck.prove.context import Context, first
from chalkcheck.prove.inference import exhibit, given, parts, sides
from chalkcheck.prove.matching import instances
from chalkcheck.prove.polynomials import (
    atoms,
    gap,
    is_comparison,
    is_strict,
    opaque_atoms,
    root_in,
)
from chalkcheck.prove.samples import is_numerical
from chalkcheck.prove.theory import Stuck, attempt, require
from chalkcheck.prove.vectors.norms import vertices
from chalkcheck.terms import (
    INFINITE,
    ONE,
    REAL,
    ZERO,
    Array,
    Op,
    Term,
    build,
    fits,
    floor,
    free_variables,
    in_order,
    number,
    substitute,
    subterms,
    unbind,
)

EXTREMA = (Op.SUPREMUM, Op.INFIMUM)
_MOST_CANDIDATES = 8


def _members(context: Context, atom: Term) -> tuple[Context, Term, Term]:
    """A context with an arbitrary member of the set, its variable, and its value."""
    x, member = unbind(atom.args[0], [*context.taken, atom])
    return context.assuming(member), x, atom.args[1](x)


def _within(atom: Term) -> Op:
    return Op.LE if atom.op is Op.SUPREMUM else Op.GE


def _places(context: Context, atom: Term, *about: Term) -> list[Term]:
    """Members at which the extreme may lie: the variables at hand, the ends, the critical points."""
    inside, x, body = _members(context, atom)
    found = [each for each in free_variables(*about) if fits(each.sort, x.sort)]
    if isinstance(x.sort, Array):
        found += attempt(vertices, inside, x, body) or ()
        found += [build(Op.ZERO, data=x.sort)]
    if fits(x.sort, REAL):
        special = attempt(lambda: anchors(inside, Curve.of(inside, inside.normal(body), x))) or [ZERO, ONE]
        edges = bounds(inside, x)
        found += [*special, *edges, *(edge + step for edge in edges for step in (1, -1))]
        found += [(edges[0] + edges[-1]) / 2] if edges else []
        found = [each if fits(each.sort, x.sort) else floor(each) + step for each in found for step in (0, 1)]
    members = (
        each for each in dict.fromkeys(found) if x not in each.free and context.find(atom.args[0](each))
    )
    return list(members)[:_MOST_CANDIDATES]


def _limits(context: Context, atom: Term) -> Iterator[Theorem]:
    """The finite limits of the members at the ends of their range."""
    inside, x, body = _members(context, atom)
    for like in ends(inside, x) if fits(x.sort, REAL) and is_numerical(body) else ():
        limit = attempt(known_limit, context, build(Op.LIMIT, atom.args[1], like.args[1], data=like.data))
        if limit is not None and value_of(limit).sort != INFINITE:
            yield limit


def _bounding_all(context: Context, atom: Term, bound: Term, depth: int) -> Theorem:
    return context.prove(parts(least_bound(atom, bound))[0].conclusion.args[0].args[1], depth)


def _likely_bounds(context: Context, atom: Term) -> Iterator[Term]:
    inside, x, body = _members(context, atom)
    if x not in body.free:
        yield body
    unknown = [each for each in opaque_atoms(body) if x in each.free]
    if unknown:
        others = (
            fact.args[0] for fact in context.facts if fact.op is Op.CONVERGES and fact.args[0].op in EXTREMA
        )
        known = [(each.args[1](x), each) for each in others if each.args[0] == atom.args[0]]
        for fact in (each.conclusion for each in instances(inside, [body >= 0], 1)):
            roots = (
                (part, root_in(gap(fact), part))
                for part in atoms(fact)
                if is_comparison(fact) and x in part.free
            )
            known += [(part, root) for part, root in roots if root is not None and x not in root.free]
        sizes = ((part.args[0], bound) for part, bound in known if part.op is Op.ABS)
        known += [(part, bound if atom.op is Op.SUPREMUM else -bound) for part, bound in sizes]
        yield from (
            each
            for each in [substitute(body, dict(known)), substitute(body, dict(known[::-1]))]
            if x not in each.free
        )
        yield from (sign * bound for _, bound in known for sign in (1, -1))
        if isinstance(x.sort, Array):
            yield from map(atom.args[1], _places(context, atom))
        return
    yield from (atom.args[1](place) for place in _places(context, atom))
    yield from map(value_of, _limits(context, atom))
    yield from (number(n if atom.op is Op.SUPREMUM else -n) for n in (0, 1, 1000))


def convergent(context: Context, atom: Term, depth: int) -> Theorem | None:
    """The set has a member, and a bound."""
    law = parts(least_bound(atom, ZERO))[0]
    nonempty = law.conclusion.args[0].args[0]
    place = next(iter(_places(context, atom, *context.facts)), None)
    if place is None:
        member = context.prove(nonempty, depth)
    else:
        member = exhibit(context.search.solver, nonempty, place, context.prove(atom.args[0](place)))
    for bound in _likely_bounds(context, atom):
        if (bounded := attempt(_bounding_all, context, atom, bound, depth)) is not None:
            return given(parts(least_bound(atom, bound))[0], member, bounded)
    return None


def _meaning(context: Context, atom: Term, bound: Term) -> Theorem:
    return logic.modus_ponens(parts(least_bound(atom, bound))[1], context.prove(converges(atom), 1))


def _beyond_member(context: Context, atom: Term, place: Term, member: Theorem | None = None) -> Theorem:
    """The supremum is at least the value at a member of its set."""
    meaning = _meaning(context, atom, atom)
    each = logic.specialize(logic.modus_ponens(meaning, context.linearly(sides(meaning)[0])), place)
    bound = logic.modus_ponens(each, member) if member else context.granted(each)
    return context.linearly(
        build(Op.GE if atom.op is Op.SUPREMUM else Op.LE, atom, atom.args[1](place)), bound
    )


def _beyond_limit(context: Context, atom: Term, limit: Theorem) -> Theorem:
    approach = Tending(context, limit.conclusion, atom)
    member = approach.suppose(context.prove(approach.like.with_args(atom.args[0], approach.point), 1))
    sign = 1 if atom.op is Op.SUPREMUM else -1
    room = approach.combined(sign * (atom - approach.body_of(limit)), limit)
    known = approach.not_negative(room, _beyond_member(context, atom, approach.x, member))
    return context.linearly(build(Op.GE if sign > 0 else Op.LE, atom, value_of(limit)), known)


def _by_all_members(context: Context, goal: Term, atom: Term, depth: int) -> Theorem:
    """The goal needs the extremum to be within a bound, so each member must be."""
    bound = root_in(gap(goal), atom)
    if bound is None:
        raise Stuck
    for each in _likely_bounds(context, atom) if is_strict(goal) else [bound]:
        if context.find(with_bound(goal, atom, each), 1) and (
            proof := attempt(_bounding_all, context, atom, each, depth)
        ):
            within = logic.modus_ponens(logic.symmetry(_meaning(context, atom, each)), proof)
            return context.remark(
                by_bound(context, goal, within, 1), "{} bounds each member of the set.", each
            )
    raise Stuck


def _by_one_member(context: Context, goal: Term, atom: Term, depth: int) -> Theorem | None:
    for place in _places(context, atom, goal):
        if context.find(with_bound(goal, atom, atom.args[1](place)), depth):
            theorem = by_bound(context, goal, _beyond_member(context, atom, place), depth)
            return context.remark(theorem, "In {}, take the member at {}.", atom, place)
    for limit in _limits(context, atom):
        if context.find(with_bound(goal, atom, value_of(limit)), depth):
            theorem = by_bound(context, goal, _beyond_limit(context, atom, limit), depth)
            return context.remark(theorem, "{} is approached, as {}.", atom, limit.conclusion)
    return None


def by_members(context: Context, goal: Term, depth: int) -> Theorem | None:
    """Bound all the members of one set, before choosing a member of another."""
    found = [atom for atom in atoms(goal) if atom.op in EXTREMA]
    require(found and is_comparison(goal) and goal.op is not Op.NE)
    if goal.op is Op.EQ:
        left, right = goal.args
        return context.linearly(
            goal, context.prove(left <= right, depth), context.prove(left >= right, depth)
        )
    outward = [
        atom for atom in found if (direction_wanted(context, goal, atom) > 0) == (atom.op is Op.SUPREMUM)
    ]
    if outward:
        return first(attempt(_by_all_members, context, goal, atom, depth) for atom in outward)
    return _by_one_member(context, goal, found[0], depth)


def attained(context: Context, goal: Term, depth: int) -> Theorem | None:
    """Some member has the extreme value."""
    for atom in (each for each in subterms(goal) if each.op in EXTREMA):
        for place in _places(context, atom):
            if proof := context.find(goal.args[0](place), depth):
                return exhibit(context.search.solver, goal, place, proof)
    return None


def member_lemmas(context: Context, atom: Term) -> Iterator[Theorem]:
    """An extremum of an unknown function bounds its values at the variables at hand."""
    require(converges(atom) in context.facts and opaque_atoms(unbind(atom.args[1])[1]))
    sort = unbind(atom.args[1])[0].sort
    for place in in_order(each for each in context.taken - atom.free if fits(each.sort, sort))[:3]:
        if context.find(atom.args[0](place)):
            yield _beyond_member(context, atom, place)
