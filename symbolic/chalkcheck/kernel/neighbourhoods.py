"""What holds near a point, or for all large arguments."""

from chalkcheck.kernel.theorem import Inference, Theorem, require, rule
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


def approached(term: Term, op: Op, *avoid: Term) -> tuple[Term, Term]:
    """The variable and the body of a NEAR, a TENDS or a LIMIT. Only over the integers may it be random."""
    require(term.op is op and term.data in (-1, 0, 1), f"'{op}' is expected, from one side or both")
    require(not term.args[1].random, "the point must not be random")
    x, body = unbind(term.args[0], [term, *avoid])
    require(not term.random or x.sort == INTEGER, "a random limit needs the integers")
    return x, body


def near(like: Term, x: Term, condition: Term) -> Term:
    """The condition on x holds near the point of a limit, on its side."""
    return build(Op.NEAR, bind(x, condition), like.args[1], data=like.data)


def on_the_side(like: Term, x: Term) -> Term:
    """x lies on the side from which a limit approaches its finite point."""
    point = like.args[1]
    return x < point if like.data == -1 else x > point if like.data == 1 else unequal(x, point)


@rule
def nearness(statement: Term) -> Term:
    """φ holds near a iff it holds throughout some punctured neighbourhood of a, on the side in question."""
    x, body = approached(statement, Op.NEAR)
    point, radius = statement.args[1], fresh("r", [statement, x])
    if point.sort == INFINITE:
        close = x > radius if point.op is Op.INFINITY else x < -radius
    else:
        close = all_of([point - radius < x, x < point + radius, on_the_side(statement, x)])
    return iff(statement, exists(radius, (radius > 0) & forall(x, implies(close, body))))


@rule
def eventually(like: Term, x: Term, theorem: Theorem, *nearby: Theorem) -> Inference:
    """From Γ, φ₁(x), …, φₙ(x) ⊢ ψ(x), with x not free in Γ: ψ holds near the point if each φᵢ does."""
    conclusion = near(like, x, theorem.conclusion)
    approached(conclusion, Op.NEAR)
    supposed = set[Term]()
    for statement in (each.conclusion for each in nearby):
        approached(statement, Op.NEAR)
        require(x not in statement.free, "the variable must be arbitrary")
        supposed.add(condition := statement.args[0](x))
        require(statement == near(like, x, condition), "the neighbourhoods must be of one kind")
    remaining = theorem.hypotheses - supposed
    require(all(x not in each.free for each in (like.args[1], *remaining)), "the variable must be arbitrary")
    return Inference(conclusion, (theorem, *nearby), remaining.union(*(each.hypotheses for each in nearby)))
