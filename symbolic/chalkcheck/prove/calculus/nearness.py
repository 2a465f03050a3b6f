"""What holds near a point, or for all large arguments."""

from collections.abc import Callable, Sequence
from fractions import Fraction

from chalkcheck.kernel import logic
from chalkcheck.kernel.neighbourhoods import nearness, persistence
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.context import Context
from chalkcheck.prove.inference import backwards, exhibit, sides
from chalkcheck.prove.polynomials import gap, is_comparison
from chalkcheck.prove.theory import Theory, attempt, require
from chalkcheck.terms import CONNECTIVES, INFINITE, ONE, Op, Term, bind, build, conjuncts, number, unbind

_RADII = (4, 1000)


def within(context: Context, goal: Term, radius: Term, use: Callable[[Context, Term], Theorem]) -> Theorem:
    """Prove that something holds near a point, by `use(context, x)` for an x within the radius."""
    meaning = nearness(goal)
    existence = sides(meaning)[1]
    positive, throughout = existence.args[0](radius).args
    x, body = unbind(throughout.args[0], context.taken)
    close = body.args[0]
    proof = logic.generalize(x, logic.discharge(close, use(context.assuming(close), x)))
    found = logic.regroup(positive & throughout, context.prove(positive), proof)
    return backwards(meaning, exhibit(context.search.solver, existence, radius, found))


def combine_near(
    context: Context, goal: Term, known: Sequence[Theorem], use: Callable[[Context, Term], Theorem]
) -> Theorem:
    """Prove a NEAR goal from others at the same point: `use(context, x)` knows that they all hold at x."""

    def descend(inside: Context, remaining: Sequence[Theorem], radii: list[tuple[Term, Term]]) -> Theorem:
        if remaining:
            existence = logic.modus_ponens(nearness(remaining[0].conclusion), remaining[0])
            body = existence.conclusion.args[0]
            return inside.choose(
                existence, goal, lambda c, r: descend(c, remaining[1:], [*radii, (r, body(r).args[1])])
            )
        tightest = Op.MAX if goal.args[1].sort == INFINITE else Op.MIN
        radius = build(tightest, ONE, *(r for r, _ in radii)) if radii else ONE

        def at(close: Context, x: Term) -> Theorem:
            facts = [close.granted(logic.specialize(logic.assume(throughout), x)) for _, throughout in radii]
            return use(close.knowing(*facts), x)

        return within(inside, goal, radius, at)

    return descend(context, known, [])


def near_by(context: Context, goal: Term, condition: Term, implication: Theorem) -> Theorem:
    """From ∀x. condition(x) ⇒ φ(x), for a condition that holds near the point, infer that φ does."""
    if not conjuncts(unbind(condition)[1]):
        return combine_near(context, goal, [], lambda _, x: logic.specialize(implication, x))
    known = context.prove(goal.with_args(condition, goal.args[1]), 1)
    return combine_near(
        context, goal, [known], lambda close, x: close.granted(logic.specialize(implication, x))
    )


def _persisting(context: Context, comparison: Term, x: Term, point: Term) -> Theorem:
    """The comparison's gap, which is not zero at the point, keeps its sign nearby."""
    f = bind(x, gap(comparison))
    sign = context.sign(f(point)) or next((s for s in (1, -1) if context.find(s * f(point) > 0, 1)), 0)
    require(sign)
    return context.granted(persistence(bind(x, sign * f(x)), point), 1)


def _comparisons(proposition: Term) -> list[Term]:
    if is_comparison(proposition):
        return [proposition]
    return [each for part in proposition.args if proposition.op in CONNECTIVES for each in _comparisons(part)]


def _near(context: Context, goal: Term, depth: int) -> Theorem | None:
    """Strict inequalities between continuous functions persist; else try some radii."""
    condition, point = goal.args
    x, body = unbind(condition, [*context.taken, point])
    known = [
        theorem for fact, theorem in context.facts.items() if fact.op is Op.NEAR and fact.args[1] == point
    ]
    if point.sort != INFINITE:
        moving = [each for each in _comparisons(body) if x in each.free]
        known += filter(None, (attempt(_persisting, context, each, x, point) for each in moving))
    for radius in (None, *_RADII):

        def use(close: Context, y: Term) -> Theorem:
            return close.prove(condition(y), max(depth, 1))

        if radius is None:
            theorem = attempt(combine_near, context, goal, known, use)
        else:
            theorem = attempt(
                within, context, goal, number(radius if point.sort == INFINITE else Fraction(1, radius)), use
            )
        if theorem is not None:
            return theorem
    return None


THEORY = Theory(predicates={Op.NEAR: _near})
