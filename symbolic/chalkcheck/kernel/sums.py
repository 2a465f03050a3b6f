"""Sums, products, maxima and minima over a range of integers. Their laws follow from this by induction."""

from chalkcheck.kernel.theorem import require, rule
from chalkcheck.terms import OVER_A_RANGE, Array, Op, Term, all_of, build, equal, implies

_JOIN = {Op.SUM: Op.ADD, Op.PRODUCT: Op.MUL, Op.MAXIMUM: Op.MAX, Op.MINIMUM: Op.MIN}


@rule
def recursion(term: Term) -> Term:
    """An empty sum is 0 and an empty product 1; one term is itself; else the last term joins the rest."""
    require(term.op in OVER_A_RANGE, "the term must run over a range")
    low, high, f = term.args
    joined = equal(term, build(_JOIN[term.op], term.with_args(low, high - 1, f), f(high)))
    if term.op in (Op.MAXIMUM, Op.MINIMUM):
        return all_of([implies(equal(low, high), equal(term, f(high))), implies(low < high, joined)])
    nothing = build(Op.ZERO, data=term.sort) if isinstance(term.sort, Array) else int(term.op is Op.PRODUCT)
    return all_of([implies(high < low, equal(term, nothing)), implies(low <= high, joined)])
