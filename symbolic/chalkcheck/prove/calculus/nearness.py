"""Reasoning near a point, or for all large arguments."""

from collections.abc import Callable, Iterable
from functools import cache

from chalkcheck.kernel import logic
from chalkcheck.kernel.arithmetic import Solver
from chalkcheck.kernel.functions import characterization
from chalkcheck.kernel.neighbourhoods import eventually, near, nearness, on_the_side
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.context import Context
from chalkcheck.prove.inference import backwards, choose, exhibit, for_all, given, sides
from chalkcheck.prove.laws import derive
from chalkcheck.prove.matching import match
from chalkcheck.prove.polynomials import nested_atoms
from chalkcheck.prove.theory import require
from chalkcheck.terms import (
    INFINITE,
    INFINITY,
    INTEGER,
    ONE,
    PROPOSITION,
    REAL,
    TRUE,
    Function,
    Op,
    Sort,
    Term,
    bind,
    build,
    conjuncts,
    floor,
    forall,
    in_order,
    unbind,
    variable,
)

POINT = variable("a")


def by_arithmetic(goal: Term, *known: Theorem) -> Theorem:
    """`derive`, knowing what each absolute value, minimum and floor is."""
    inner = (atom for each in (goal, *(p.conclusion for p in known)) for atom in nested_atoms(each))
    pieces = [atom for atom in dict.fromkeys(inner) if atom.op in (Op.ABS, Op.MIN, Op.FLOOR)]
    return derive(goal, *known, *map(characterization, pieces))


def by_radius(statement: Term, radius: Term, known: Callable[[Term], Iterable[Theorem]]) -> Theorem:
    """A NEAR statement of a law, which follows by arithmetic from `known(x)` for each x within the radius."""
    meaning = nearness(statement)
    existence = sides(meaning)[1]
    positive, throughout = existence.args[0](radius).args
    x, body = unbind(throughout.args[0])
    inside = logic.generalize(x, by_arithmetic(body, *known(x)))
    found = logic.regroup(positive & throughout, by_arithmetic(positive, *known(x)), inside)
    return backwards(meaning, exhibit(Solver(), existence, radius, found))


def with_radius(nearby: Theorem, radius: Term, use: Callable[[Theorem, Theorem], Theorem]) -> Theorem:
    """What `use` proves given that the radius is positive, and that the condition holds within it."""
    existence = logic.modus_ponens(nearness(nearby.conclusion), nearby)
    body = existence.conclusion.args[0](radius)
    positive, throughout = (logic.regroup(part, logic.assume(body)) for part in conjuncts(body))
    return choose(Solver(), existence, radius, use(positive, throughout))


def way(point: Term, side: object = 0, sort: Sort = REAL) -> Term:
    """A statement that stands for a way of approaching a point."""
    assert isinstance(side, int)
    return build(Op.NEAR, bind(variable("x", sort), TRUE), point, data=side)


@cache
def _on_its_side(side: int) -> Theorem:
    x, like = variable("x"), way(POINT, side)
    return logic.generalize(POINT, by_radius(near(like, x, on_the_side(like, x)), ONE, lambda _: ()))


@cache
def _from_both_sides() -> Theorem:
    """∀P a. what holds near a on the left and on the right holds near a."""
    condition, x = variable("P", Function(REAL, PROPOSITION)), variable("x")
    left, whole, right = (near(way(POINT, side), x, condition(x)) for side in (-1, 0, 1))
    r, s = variable("r"), variable("s")

    def join(*facts: Theorem) -> Theorem:
        positive, throughout = facts[::2], facts[1::2]
        radius = build(Op.MIN, r, s)
        return by_radius(whole, radius, lambda y: [*positive, *(logic.specialize(t, y) for t in throughout)])

    proof = with_radius(
        logic.assume(left), r, lambda *one: with_radius(logic.assume(right), s, lambda *two: join(*one, *two))
    )
    return logic.generalize(condition, logic.generalize(POINT, logic.discharge(left & right, proof)))


def from_both_sides(left: Theorem, right: Theorem) -> Theorem:
    law = logic.specialize(_from_both_sides(), *left.conclusion.args)
    return logic.modus_ponens(law, logic.regroup(law.conclusion.args[0], left, right))


@cache
def _never_empty(like: Term) -> Theorem:
    """∀a P. what holds near a, and does not depend on the variable, holds."""
    statement, r = variable("P", PROPOSITION, random=unbind(like.args[0])[0].sort != REAL), variable("r")
    point, nearby = like.args[1], near(like, unbind(like.args[0])[0], statement)
    if point.sort == INFINITE:
        member = floor(r) + 1 if point == INFINITY else -floor(r) - 1
    else:
        member = point - r / 2 if like.data == -1 else point + r / 2
    proof = with_radius(
        logic.assume(nearby),
        r,
        lambda sign, each: by_arithmetic(statement, sign, logic.specialize(each, member)),
    )
    return logic.generalize(POINT, logic.generalize(statement, logic.discharge(nearby, proof)))


@cache
def _reindexing() -> Theorem:
    """∀P g. what holds for all large n holds at g(n) for all large n, if g(n) passes every bound."""
    condition = variable("P", Function(INTEGER, PROPOSITION), random=True)
    g, n, r = variable("g", Function(INTEGER, INTEGER)), variable("n", INTEGER), variable("r")
    like = way(INFINITY, sort=INTEGER)
    known, growing = near(like, n, condition(n)), forall(r, near(like, n, g(n) > r))

    def use(_: Theorem, beyond: Theorem) -> Theorem:
        there = logic.modus_ponens(logic.specialize(beyond, g(n)), logic.assume(g(n) > r))
        return eventually(like, n, there, logic.specialize(logic.assume(growing), r))

    return for_all([condition, g], logic.discharge(known & growing, with_radius(logic.assume(known), r, use)))


def by_reindexing(context: Context, goal: Term, depth: int) -> Theorem | None:
    """The goal is something that is known for all large indices, at an index that grows."""
    n, body = unbind(goal.args[0], context.taken)
    require(depth and goal.args[1] == INFINITY and n.sort == INTEGER)
    for fact, theorem in context.facts.items():
        if fact.op is Op.NEAR and fact.args[1] == INFINITY and fact.args[0].sort == goal.args[0].sort:
            k, pattern = unbind(fact.args[0], [body])
            index = (match(pattern, body, frozenset({k}), {}) or {}).get(k)
            if index is not None and not index.random and index != n:
                law = logic.specialize(_reindexing(), fact.args[0], bind(n, index))
                along = given(law, theorem, context.prove(law.conclusion.args[0].args[1], depth))
                return context.knowing(along).prove(goal)
    return None


class Approach:
    """A variable that tends to a point.

    A theorem about it may have as hypotheses whatever is known to hold near the point. `near` removes them.
    """

    def __init__(self, context: Context, like: Term, *avoid: Term) -> None:
        self.context = context
        self.x = unbind(like.args[0], [*context.taken, like, *avoid])[0]
        self.point, self.side = like.args[1], like.data
        self.like = way(self.point, self.side, self.x.sort)
        self.nearby: dict[Term, Theorem] = {}

    @property
    def general(self) -> Term:
        """The same way of approaching, with a variable for a finite point."""
        return self.like if self.point.sort == INFINITE else way(POINT, self.side)

    def at_the_point(self, law: Theorem) -> Theorem:
        return logic.specialize(law, POINT if self.point.sort == INFINITE else self.point)

    def suppose(self, nearby: Theorem) -> Theorem:
        condition = nearby.conclusion.args[0](self.x)
        self.nearby[condition] = nearby
        return logic.assume(condition)

    def near(self, theorem: Theorem) -> Theorem:
        self.context.search.spend(0.1 + 0.02 * theorem.conclusion.size)
        supposed = in_order(theorem.hypotheses & self.nearby.keys())
        return eventually(self.like, self.x, theorem, *(self.nearby[each] for each in supposed))

    def on_its_side(self) -> Theorem:
        """x < a, x > a or x ≠ a, for a finite point a."""
        return self.suppose(self.at_the_point(_on_its_side(self.side)))

    def known(self) -> list[Theorem]:
        """What the context says holds near the point."""
        facts = (self.context.facts[fact] for fact in self.context.facts if self.is_alike(fact, Op.NEAR))
        return [self.suppose(theorem) for theorem in facts]

    def is_alike(self, statement: Term, op: Op) -> bool:
        return statement.op is op and self.like == way(
            statement.args[1], statement.data, unbind(statement.args[0])[0].sort
        )

    def settled(self, theorem: Theorem) -> Theorem:
        """A conclusion that does not mention the variable needs no hypotheses about it."""
        law = logic.specialize(self.at_the_point(_never_empty(self.general)), theorem.conclusion)
        return logic.modus_ponens(law, self.near(theorem))


def near_by(context: Context, goal: Term, condition: Term, implication: Theorem) -> Theorem:
    """From ∀x. condition(x) ⇒ φ(x), for a condition that holds near the point, infer that φ does."""
    approach = Approach(context, goal, condition, *implication.hypotheses)
    instance = logic.specialize(implication, approach.x)
    if instance.conclusion == goal.args[0](approach.x):
        return approach.near(instance)
    known = approach.suppose(context.prove(goal.with_args(condition, goal.args[1]), 1))
    return approach.near(logic.modus_ponens(instance, known))
