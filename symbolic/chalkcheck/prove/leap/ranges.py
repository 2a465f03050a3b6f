"""Through products, maxima and suprema, whose variables have ranges."""

from collections.abc import Callable, Iterator

from chalkcheck.kernel import logic
from chalkcheck.kernel.extrema import least_bound
from chalkcheck.kernel.integrals import converges
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.inference import choose, parts, sides
from chalkcheck.prove.leap.reduction import Reduction
from chalkcheck.prove.leap.site import Site
from chalkcheck.prove.sums import laws as sums
from chalkcheck.prove.theory import require
from chalkcheck.prove.vectors.products import same_arrays
from chalkcheck.terms import (
    OVER_A_RANGE,
    REAL,
    Op,
    Term,
    between,
    equal,
    fits,
    forall,
    implies,
    unbind,
)


def _one_range(site: Site, goal: Term) -> tuple[Term, Term]:
    """An index, and that the terms of two products, maxima or minima stand in the goal's relation."""
    left, right = goal.args
    require(left.op is right.op and left.args[:2] == right.args[:2])
    k, body = site.opened(left.args[2], goal)
    within = between(left.args[0], k, left.args[1])
    return k, forall(k, implies(within, goal.with_args(body, right.args[2](k))))


def equal_terms(site: Site, goal: Term) -> Iterator[Reduction]:
    left, right = goal.args
    require(goal.op is Op.EQ and left.op in OVER_A_RANGE)
    _, part = _one_range(site, goal)
    law: Callable[..., Theorem] = sums.same_terms(left.op) if fits(left.sort, REAL) else same_arrays
    yield Reduction(
        (part,), lambda each: site.granted(logic.modus_ponens(law(*left.args, right.args[2]), each))
    )


def factors(site: Site, goal: Term) -> Iterator[Reduction]:
    require(goal.op is Op.LE)
    left, right = goal.args
    k, part = _one_range(site, goal)
    within = between(left.args[0], k, left.args[1])
    require(site.assuming(within).seems(left.args[2](k) >= 0))

    def justify(each: Theorem) -> Theorem:
        sign = site.assuming(within).prove(left.args[2](k) >= 0)
        law = sums.monotone_product(*left.args, right.args[2])
        both = site.linearly(
            law.conclusion.args[0].args[0](k), logic.discharge(within, sign), logic.specialize(each, k)
        )
        theorem = parts(logic.modus_ponens(law, logic.generalize(k, both)))[1]
        return site.remark(theorem, "Compare the products factor by factor.")

    yield Reduction((part,), justify)


def _is_outer(goal: Term, side: int, ops: tuple[Op, Op]) -> bool:
    """Does the goal bound a maximum from above, on side 0, or a minimum from below, on side 1?"""
    return goal.args[side].op is ops[side]


def extremes(site: Site, goal: Term) -> Iterator[Reduction]:
    """A maximum is below a bound if each term is, and below another maximum if each term is below its own."""
    require(goal.op is not Op.EQ)
    yield from (
        _each_term(site, goal, side) for side in (0, 1) if _is_outer(goal, side, (Op.MAXIMUM, Op.MINIMUM))
    )


def _each_term(site: Site, goal: Term, side: int) -> Reduction:
    atom, other = goal.args[side], goal.args[1 - side]
    low, high, f = atom.args
    k, body = site.opened(f, goal)
    paired = other.op is atom.op and other.args[:2] == (low, high)
    pair = (body, other.args[2](k) if paired else other)

    def justify(each: Theorem) -> Theorem:
        attained = site.granted(sums.extreme_is_attained(atom.op)(*atom.args))
        known = [logic.assume(attained.conclusion.args[0](k)), logic.specialize(each, k)]
        known += [sums.extreme_bounds(atom.op)(*other.args, k)] if paired else []
        theorem = choose(site.search.solver, attained, k, site.linearly(goal, *known))
        return site.remark(theorem, "{} is one of its terms.", atom)

    part = forall(k, implies(between(low, k, high), goal.with_args(*pair[:: -1 if side else 1])))
    return Reduction((part,), justify, exact=not paired)


def within_a_bound(site: Site, atom: Term, bound: Term) -> Theorem:
    """The extremum is within the bound iff each member is."""
    return logic.modus_ponens(parts(least_bound(atom, bound))[1], site.prove(converges(atom), 1))


def suprema(site: Site, goal: Term) -> Iterator[Reduction]:
    """A supremum is below a bound if each member is, and below another if each is below one of its own."""
    left, right = goal.args
    if goal.op is Op.EQ:
        require(left.op is right.op)
        yield _equal_suprema(site, goal)
        return
    require(goal.op is Op.LE)
    side = 0 if left.op is Op.SUPREMUM else 1
    require(_is_outer(goal, side, (Op.SUPREMUM, Op.INFIMUM)))
    atom, other = goal.args[side], goal.args[1 - side]
    x, member = site.opened(atom.args[0], goal)
    paired = other.op is atom.op and unbind(other.args[0])[0].sort == x.sort
    relation = goal.with_args(*(atom.args[1](x), other.args[1](x) if paired else other)[:: -1 if side else 1])
    if paired and other.args[0] != atom.args[0]:
        relation = other.args[0](x) & relation
    each_member = forall(x, implies(member, relation))

    def justify(each: Theorem) -> Theorem:
        meaning, known = within_a_bound(site, atom, other), [logic.specialize(each, x)]
        if paired:
            own = within_a_bound(site, other, other)
            known.append(logic.specialize(logic.modus_ponens(own, site.linearly(sides(own)[0])), x))
        bounded = logic.generalize(x, site.linearly(sides(meaning)[1].args[0](x), *known))
        return site.remark(site.linearly(goal, meaning, bounded), "Bound each member of {}.", atom)

    yield Reduction((each_member,), justify, exact=not paired)


def _equal_suprema(site: Site, goal: Term) -> Reduction:
    left, right = goal.args
    require(left.args[0] == right.args[0])
    x, member = site.opened(left.args[0], goal)

    def justify(each: Theorem) -> Theorem:
        halves = [next(suprema(site, half)) for half in (left <= right, right <= left)]
        weak = (site.linearly(half.parts[0].args[0](x), logic.specialize(each, x)) for half in halves)
        return site.linearly(
            goal,
            *(half.justify(logic.generalize(x, proof)) for half, proof in zip(halves, weak, strict=True)),
        )

    return Reduction((forall(x, implies(member, equal(left.args[1](x), right.args[1](x)))),), justify)
