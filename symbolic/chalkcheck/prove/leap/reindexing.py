"""Bringing two sums to one range, so that they compare term by term."""

from collections.abc import Callable, Iterator

from chalkcheck.kernel import logic
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.inference import backwards, sides
from chalkcheck.prove.leap.agreement import same
from chalkcheck.prove.leap.reduction import Reduction
from chalkcheck.prove.leap.site import Site
from chalkcheck.prove.polynomials import atoms, canonical, constant
from chalkcheck.prove.sums import laws
from chalkcheck.prove.theory import require
from chalkcheck.terms import INTEGER, REAL, Op, Term, bind, fits, substitute, subterms


def to_one_range(site: Site, goal: Term) -> Iterator[Reduction]:
    """The sum that starts earlier is shifted if the two are as long, and else loses its first term.

    Of two over one range, the one that runs backwards through its sequences is turned round.
    """
    sums = [[x for x in atoms(side) if x.op is Op.SUM and fits(x.sort, REAL)] for side in goal.args]
    require(len(sums[0]) == len(sums[1]) == 1)
    early, late = sums[0][0], sums[1][0]
    lead, lag = (constant(late.args[end] - early.args[end]) for end in (0, 1))
    if lead is not None and lag is not None and lead < 0:
        early, late, lead, lag = late, early, -lead, -lag
    low, high, f = early.args
    if lead and lead == lag:
        k, _ = site.opened(f, goal)
        shifted = late.with_args(*late.args[:2], bind(k, _tidy(f(k - lead))).spelled(f.spelling))
        yield _rewriting(site, goal, early, shifted, lambda: laws.shifting(low, high, f, lead))
    elif lead == 1 and lag == 0:
        peeled = early.with_args(low, low, f) + early.with_args(late.args[0], high, f)
        yield _rewriting(site, goal, early, peeled, lambda: site.granted(laws.splitting(low, high, f, low)))
    elif lead == lag == 0 and _runs_backwards(site, early) != _runs_backwards(site, late):
        back = early if _runs_backwards(site, early) else late
        k, _ = site.opened(f := back.args[2], goal)
        turned = back.with_args(*back.args[:2], bind(k, _tidy(f(low + high - k))).spelled(f.spelling))
        yield _rewriting(site, goal, back, turned, lambda: laws.reversing(*back.args, low + high))


def _runs_backwards(site: Site, total: Term) -> bool:
    k, body = site.opened(total.args[2], total)
    places = (x.args[1] for x in subterms(body) if x.op is Op.APPLY and x.args[1].sort == INTEGER)
    return any(k in each.free and k not in canonical(each + k).free for each in places)


def _tidy(term: Term) -> Term:
    """With k for (k − 1) + 1."""
    indices = (each for each in subterms(term) if each.sort == INTEGER and each.op is Op.ADD)
    return substitute(term, {each: canonical(each) for each in indices})


def _rewriting(site: Site, goal: Term, old: Term, new: Term, law: Callable[[], Theorem]) -> Reduction:
    def justify(proof: Theorem) -> Theorem:
        equation = law()
        equation = logic.transitivity(equation, same(site, sides(equation)[1], new))
        return site.remark(backwards(logic.rewrite(goal, [equation]), proof), "Write {} as {}.", old, new)

    return Reduction((substitute(goal, {old: new}),), justify, telling=False)
