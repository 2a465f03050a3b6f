"""Induction on an integer variable."""

from collections.abc import Iterator

from chalkcheck.kernel import logic
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.calculus.segments import bounds
from chalkcheck.prove.context import Context, first
from chalkcheck.prove.inference import given
from chalkcheck.prove.polynomials import canonical
from chalkcheck.prove.theory import Stuck, Theory, attempt, require
from chalkcheck.terms import (
    INTEGER,
    ONE,
    OVER_A_RANGE,
    ZERO,
    Op,
    Term,
    bind,
    equal,
    implies,
    in_order,
    substitute,
    subterms,
)


def _starts(context: Context, goal: Term, n: Term) -> list[Term]:
    """Where the induction may start, the tightest bound first."""
    lows = [part.args[0] for part in subterms(goal) if part.op in OVER_A_RANGE and n in part.args[1].free]
    found = [canonical(each + step) for each in bounds(context, n) for step in (1, 0)]
    found += [*lows, *(canonical(low - 1) for low in lows), ONE, ZERO]
    valid = [
        each
        for each in dict.fromkeys(found)
        if each.sort == INTEGER and n not in each.free and not each.random and context.find(n >= each)
    ]
    return sorted(valid, key=lambda each: -sum(context.find(each >= other) is not None for other in valid))


def induct(context: Context, goal: Term, n: Term, depth: int) -> Theorem:
    """Prove the goal with m in place of n, for each m from the start up to n. All facts about n stay."""
    m = context.fresh(n.name, goal, sort=INTEGER)
    claim = attempt(substitute, goal, {n: m})
    if claim is None:  # n is the size of an array, so only the ends of sums can move
        ranges = [part for part in subterms(goal) if part.op in OVER_A_RANGE and part.args[1] == n]
        claim = substitute(goal, {part: part.with_args(part.args[0], m, part.args[2]) for part in ranges})
    statement = bind(m, implies(m <= n, claim))
    for start in _starts(context, goal, n)[:2]:
        base = context.find(statement(start).args[1], depth)
        if base is None:
            continue
        inside = context.assuming(m >= start, m + 1 <= n, claim)
        step = logic.discharge(
            (m >= start) & (m + 1 <= n) & claim, inside.prove(statement(m + 1).args[1], depth)
        )
        step = context.linearly(implies((m >= start) & statement(m), statement(m + 1)), step)
        everywhere = given(
            logic.induction(statement, start),
            context.linearly(statement(start), base),
            logic.generalize(m, step),
        )
        theorem = context.linearly(goal, logic.specialize(everywhere, n), context.prove(n >= start))
        return context.remark(theorem, "By induction on {}, from {}.", n, equal(n, start))
    raise Stuck


def _candidates(goal: Term) -> Iterator[Term]:
    """The variables that count something: the terms of a sum, a power, a factorial or a sequence."""
    for part in subterms(goal):
        if part.op in (*OVER_A_RANGE, Op.POW, Op.APPLY, Op.FACTORIAL, Op.EXP, Op.BINOMIAL):
            counter = part.args[min(1, len(part.args) - 1)]
            yield from in_order(each for each in counter.free if each.sort == INTEGER and not each.random)


def induction(context: Context, goal: Term, depth: int) -> Theorem | None:
    require(depth > 1 and "induction" not in context.pending)
    with context.asking("induction"):
        return first(
            attempt(induct, context, goal, n, depth - 1) for n in list(dict.fromkeys(_candidates(goal)))[:2]
        )


THEORY = Theory(tactics=[induction])
