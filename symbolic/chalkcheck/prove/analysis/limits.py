"""Goals about limits, and about what holds near a point."""

from collections.abc import Iterator

from chalkcheck.kernel import logic
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.analysis.expansions import Expansions, expanding
from chalkcheck.prove.analysis.memory import kept
from chalkcheck.prove.analysis.scales import Undecided
from chalkcheck.prove.analysis.tending import Tending, two_sided, value_of, with_value
from chalkcheck.prove.calculus.nearness import by_reindexing, from_both_sides
from chalkcheck.prove.context import Context
from chalkcheck.prove.polynomials import gap, is_comparison
from chalkcheck.prove.theory import Tactic, attempt, require
from chalkcheck.terms import CONNECTIVES, INFINITE, INFINITY, Op, Term, bind, build, equal

_MOST_SPLITS = 2


def by_signs(tactic: Tactic) -> Tactic:
    """Where the tactic needs the sign of a parameter, take the cases."""

    def split(context: Context, goal: Term, depth: int) -> Theorem | None:
        try:
            return tactic(context, goal, depth)
        except Undecided as doubt:
            (c,) = doubt.args
        level = next((n for n in range(_MOST_SPLITS) if ("signs", n) not in context.pending), None)
        require(level is not None and c.free <= goal.free | context.taken)
        with context.asking(("signs", level)):
            return context.by_cases(goal, [c > 0, c < 0, equal(c, 0)], depth)

    return split


def is_two_sided(like: Term) -> bool:
    return not like.data and like.args[1].sort != INFINITE


def one_sided(like: Term) -> Iterator[Term]:
    yield from (build(like.op, *like.args, data=side) for side in (-1, 1))


def limit_of(context: Context, like: Term) -> Theorem:
    """f → L, for the function and the approach of a LIMIT or a TENDS. It may raise `Undecided`."""
    f, point = like.args[:2]
    if point.sort != INFINITE:
        approach = Tending(context, like)
        if (steady := attempt(approach.by_continuity, f(approach.x))) is not None:
            return steady
    if is_two_sided(like):
        left, right = (limit_of(context, each) for each in one_sided(like))
        return two_sided(left, as_claimed(context, right, value_of(left), 1))
    return expanding(context, like, lambda expansions: expansions.limit(f(expansions.x)))


def known_limit(context: Context, like: Term) -> Theorem:
    return kept(context, ("limit", like.args[:2], like.data), lambda: limit_of(context, like))


def as_claimed(context: Context, limit: Theorem, value: Term, depth: int) -> Theorem:
    if value_of(limit) == value:
        return limit
    require(INFINITE not in (value.sort, value_of(limit).sort))
    return with_value(limit, context.prove(equal(value_of(limit), value), depth))


def explained(context: Context, limit: Theorem) -> Theorem:
    return context.remark(limit, "By its leading terms, {}.", limit.conclusion)


def _comparisons(proposition: Term) -> list[Term]:
    """Beneath a quantifier, those that are the same for all values of its variable."""
    if proposition.op in (*CONNECTIVES, Op.FORALL, Op.LAMBDA):
        return [each for part in proposition.args for each in _comparisons(part)]
    return [proposition] if proposition.closed and is_comparison(proposition) else []


def _from_signs(approach: Tending, condition: Term, depth: int, *known: Theorem) -> Theorem:
    """Find how the comparisons in the condition come out near the point, and see if that is enough."""
    body = condition(approach.x)
    facts = [*known, *approach.known()]
    moving = [each for each in _comparisons(body) if approach.x in each.free]
    facts += filter(None, (attempt(approach.sign, gap(each)) for each in moving))
    context = approach.context
    return approach.near(
        attempt(context.linearly, body, *facts) or context.knowing(*facts).prove(body, depth)
    )


def _beyond_bounds(approach: Tending, condition: Term) -> Iterator[Theorem]:
    """What is known to tend to ±∞ passes each constant that it is compared with."""
    for fact, limit in approach.context.facts.items():
        if approach.is_alike(fact, Op.TENDS) and value_of(limit).sort == INFINITE:
            passing = approach.above if value_of(limit) == INFINITY else approach.below
            for sides in (
                each.args for each in _comparisons(condition) if approach.body_of(limit) in each.args
            ):
                yield from (
                    passing(limit, c) for c in sides if approach.x not in c.free and c.sort != INFINITE
                )


def not_near(context: Context, goal: Term, depth: int) -> Theorem:
    """What fails near a point does not hold near it."""
    (nearby,) = goal.args
    require(nearby.op is Op.NEAR and not nearby.random)
    approach = Tending(context, nearby)
    failing = context.prove(
        nearby.with_args(bind(approach.x, ~nearby.args[0](approach.x)), nearby.args[1]), depth
    )
    absurd = context.linearly(goal, approach.suppose(failing), approach.suppose(logic.assume(nearby)))
    return context.linearly(goal, logic.discharge(nearby, approach.settled(absurd)))


def near(context: Context, goal: Term, depth: int) -> Theorem | None:
    """Try continuity, then plain reasoning near the point, then the leading terms."""
    condition, point = goal.args
    approach = Tending(context, goal)
    if point.sort != INFINITE:
        found = attempt(_from_signs, approach, condition, 0, approach.on_its_side())
        if found is not None or is_two_sided(goal):
            return found or from_both_sides(*(context.prove(each, depth) for each in one_sided(goal)))
    if proof := attempt(by_reindexing, context, goal, depth):
        return proof
    plain = Expansions(context, goal, 0)
    inside = plain.far_out().knowing(*plain.known(), *_beyond_bounds(plain, condition(plain.x)))
    proof = inside.find(condition(plain.x))
    if proof is not None:
        return plain.near(proof)
    require(depth)

    def by_leading_terms(expansions: Expansions) -> Theorem:
        return _from_signs(expansions, condition, 1, expansions.close_in())

    return attempt(expanding, context, goal, by_leading_terms) or plain.near(
        inside.prove(condition(plain.x), depth)
    )
