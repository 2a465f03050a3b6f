"""What the prover knows of limits, series, integrals and suprema."""

from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.analysis import (
    convergence,
    ends,
    extrema,
    integrals,
    limits,
    series,
    tails,
    telescoping,
    values,
)
from chalkcheck.prove.analysis.integration import integrate
from chalkcheck.prove.analysis.limits import by_signs
from chalkcheck.prove.analysis.tending import Tending, value_of
from chalkcheck.prove.context import Context
from chalkcheck.prove.inference import parts
from chalkcheck.prove.theory import Theory, attempt, require
from chalkcheck.terms import INFINITE, INFINITY, INTEGER, Op, Term, build, unbind

_TESTS = {
    Op.INTEGRAL: integrals.convergent,
    Op.SERIES: convergence.convergent,
    **dict.fromkeys(extrema.EXTREMA, extrema.convergent),
}


def _converges(context: Context, goal: Term, depth: int) -> Theorem | None:
    require(depth)
    (term,) = goal.args
    found = attempt(_TESTS[term.op], context, term, depth) if term.op in _TESTS else None
    found = found or values.evaluated(context, term, propose=depth > 1)
    if found is None and depth > 1:
        return values.numerically(context, goal)
    return found and parts(found)[0]


def _denied(context: Context, goal: Term, depth: int) -> Theorem | None:
    require(depth)
    if goal.args[0].op is not Op.CONVERGES:
        return limits.not_near(context, goal, depth)
    (term,) = goal.args[0].args
    if term.op is Op.SERIES:
        return convergence.divergent(context, term)
    if term.op is Op.LIMIT:
        limit = limits.known_limit(context, term)
        require(value_of(limit).sort == INFINITE)
        return Tending(context, term).diverges(limit)
    require(term.op is Op.INTEGRAL)
    found = integrate(context, term, depth > 1)
    return found if found.conclusion == goal else None


def _tends(context: Context, goal: Term, depth: int) -> Theorem | None:
    require(depth)
    f, point, value = goal.args
    n, body = unbind(f)
    if n.sort == INTEGER and point == INFINITY and body.op is Op.SUM and value.sort == INFINITE:
        low, high, terms = body.args
        if high == n and n not in low.free | terms.free:
            return convergence.unbounded(context, build(Op.SERIES, low, terms), value)
    limit = limits.explained(context, convergence.sequence_limit(context, goal))
    return limits.as_claimed(context, limit, value, depth)


_TACTICS = (
    values.by_values,
    values.by_enclosures,
    integrals.termwise,
    integrals.forwards,
    telescoping.by_integrals,
    series.by_partial_sums,
    extrema.by_members,
    values.by_whole_series,
    values.by_proposed_values,
)
THEORY = Theory(
    simplify={Op.DERIVATIVE: integrals.derivative},
    lemmas={
        Op.INTEGRAL: integrals.sign_lemmas,
        Op.SERIES: series.sign_lemmas,
        **dict.fromkeys(extrema.EXTREMA, extrema.member_lemmas),
    },
    predicates={
        Op.EXISTS: extrema.attained,
        Op.NEAR: by_signs(limits.near),
        Op.TENDS: by_signs(_tends),
        Op.CONVERGES: by_signs(_converges),
        Op.NOT: by_signs(_denied),
        Op.DIFFERENTIABLE: integrals.differentiable,
    },
    guesses=[integrals.guesses, tails.guesses, series.guesses, convergence.by_known_series],
    tactics=[by_signs(tactic) for tactic in _TACTICS],
)
LATE = Theory(tactics=[by_signs(ends.from_an_end)])
