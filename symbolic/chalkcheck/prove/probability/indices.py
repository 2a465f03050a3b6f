"""Terms that hide a sum: one with a random index, and a multiple of a sum."""

from chalkcheck.kernel import logic
from chalkcheck.kernel.functions import characterization
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.context import Context
from chalkcheck.prove.inference import sides
from chalkcheck.prove.laws import derive, law
from chalkcheck.prove.polynomials import canonical, factors
from chalkcheck.prove.probability.knowledge import ranges_of
from chalkcheck.prove.sums.comparison import combine
from chalkcheck.prove.sums.laws import RANGE, SEQUENCE, by_induction, total
from chalkcheck.terms import (
    INTEGER,
    OVER_A_RANGE,
    Op,
    Term,
    between,
    bind,
    equal,
    implies,
    indicator,
    shields,
    substitute,
    subterms,
)


@law(*RANGE, SEQUENCE, INTEGER)
def _by_values(low: Term, high: Term, f: Term, j: Term) -> Theorem:
    def claim(n: Term) -> Term:
        spread = total(low, n, lambda k: indicator(equal(j, k)) * f(k))
        inside = between(low, j, n)
        return implies(inside, equal(f(j), spread)) & implies(~inside, equal(spread, 0))

    whole = by_induction(low, high, claim, facts=lambda n: [characterization(indicator(equal(j, n)))])
    return derive(claim(high).args[0], whole)


def by_index(context: Context, term: Term) -> Theorem | None:
    """f(I) = Σₖ 1{I = k} f(k), for a random index, or end of a range, that stays between fixed integers."""
    for part in subterms(term, within=lambda each: each.random and not shields(each)):
        places = part.args[1:] if part.op is Op.APPLY else part.args[:2] if part.op in OVER_A_RANGE else ()
        for index in (each for each in places if each.random and each.sort == INTEGER):
            for low, high in ranges_of(context, index):
                if all(end.value.sort == INTEGER and not end.value.random for end in (low, high)):
                    k = context.fresh("j", term, low.value, high.value, sort=INTEGER)
                    f = bind(k, substitute(term, {index: k}, pointwise=True))
                    spread = _by_values(low.value, high.value, f, index)
                    inside = context.linearly(spread.conclusion.args[0], low.proof, high.proof)
                    return logic.modus_ponens(spread, inside)
    return None


def as_one_sum(context: Context, monomial: Term) -> Theorem | None:
    """y Σf = Σ yf, for a random sum over a fixed range."""
    for base, n in reversed(factors(monomial)[1]):
        if (
            base.op is Op.SUM
            and n > 0
            and base.random
            and not base.args[0].random
            and not base.args[1].random
        ):
            merged = logic.symmetry(combine(context, [(canonical(monomial / base), base)]))
            return context.linearly(equal(monomial, sides(merged)[1]), merged)
    return None
