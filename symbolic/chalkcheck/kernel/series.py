"""A series is the limit of its partial sums."""

from chalkcheck.kernel.infinities import partial_sums
from chalkcheck.kernel.theorem import Refusal, require, rule
from chalkcheck.terms import INFINITY, INTEGER, TRUE, Op, Term, build, equal, fresh, iff, implies, summation


@rule
def summability(series: Term) -> Term:
    """A series converges iff its partial sums do, and is their limit."""
    require(series.op is Op.SERIES, "the term must be a series")
    limit = build(Op.LIMIT, partial_sums(series), INFINITY)
    return iff(build(Op.CONVERGES, series), build(Op.CONVERGES, limit)) & equal(series, limit)


@rule
def defining_series(term: Term) -> Term:
    """exp x = Σ xᵏ/k! from k = 0, and ζ(s) = Σ k⁻ˢ from k = 1 for s > 1. Both converge."""
    k = fresh("k", [term], INTEGER)
    match term:
        case Term(Op.EXP, (x,)):
            condition, series = TRUE, summation(k, 0, INFINITY, x**k / build(Op.FACTORIAL, k))
        case Term(Op.ZETA, (s,)):
            condition, series = s > 1, summation(k, 1, INFINITY, k**-s)
        case _:
            raise Refusal(f"no series defines '{term.op}'")
    return implies(condition, build(Op.CONVERGES, series) & equal(series, term))
