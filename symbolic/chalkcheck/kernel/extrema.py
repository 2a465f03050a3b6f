"""Suprema and infima. One converges if it is over a set that is not empty, and bounded on that side."""

from chalkcheck.kernel.theorem import require, rule
from chalkcheck.terms import INFINITE, INTEGER, Op, Term, build, exists, forall, iff, implies, unbind


@rule
def least_bound(term: Term, bound: Term) -> Term:
    """A supremum converges if its set has a member and a bound, and then it is at most M iff every member is.

    Likewise an infimum. Anything random needs a set that is indexed by the integers.
    """
    require(term.op in (Op.SUPREMUM, Op.INFIMUM), "the term must be a supremum or an infimum")
    require(bound.sort != INFINITE, "the bound must be finite")
    x, member = unbind(term.args[0], [term, bound])
    require(x.sort == INTEGER or not (term.random or bound.random), "random terms need the integers")
    within = Term.__le__ if term.op is Op.SUPREMUM else Term.__ge__
    bounded, finite = forall(x, implies(member, within(term.args[1](x), bound))), build(Op.CONVERGES, term)
    return implies(exists(x, member) & bounded, finite) & implies(finite, iff(within(term, bound), bounded))
