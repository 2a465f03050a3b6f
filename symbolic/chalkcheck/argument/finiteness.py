"""What authors take to be finite without saying so: moments, means and integrals."""

from collections.abc import Iterator, Sequence

from chalkcheck.kernel.definedness import defined
from chalkcheck.kernel.infinities import in_real_terms
from chalkcheck.prove.theory import attempt
from chalkcheck.read.formula import occurrences
from chalkcheck.terms import (
    BASE_LAW,
    INTEGER,
    MOMENTS,
    REAL,
    RELATIONS,
    Array,
    Op,
    Term,
    build,
    fits,
    forall,
    implies,
    in_order,
    opened,
    rational,
    subterms,
    unbind,
)


def second_moments(claim: Term, said: Sequence[Term] = ()) -> tuple[Term, ...]:
    """Where a mean has a product of random things, each is meant to have a second moment.

    So is what stands beside a conditional mean, as it has been taken out of one.
    """
    found: list[Term] = []
    outside = list(subterms(claim, within=lambda each: each.op not in MOMENTS and each.op is not Op.APPLY))
    is_conditional = any(each.op is Op.EXPECTATION and each.random for each in outside)
    means = (x for each in (claim, *said[: None if is_conditional else 0]) for x in opened(each))
    for mean, bound in (each for each in means if each[0].op in MOMENTS and each[0].args[-2] == BASE_LAW):
        parts = list(subterms(*mean.args[:-2], within=lambda each: each.op is not Op.APPLY))
        if mean.op is not Op.EXPECTATION or any(map(_multiplies, parts)):
            found += (forall(in_order(x.free.intersection(bound)), x) for x in _finite(parts, 2))
    given_an_event = (x for x in subterms(claim) if x.op is Op.EXPECTATION and x.args[1].op is Op.TILT)
    averaged = (x.args[0] for x in given_an_event if x.args[1].args[0].op is Op.INDICATOR)
    found += (build(Op.INTEGRABLE, x, BASE_LAW) for x in averaged if x.op is not Op.INDICATOR)
    return tuple(dict.fromkeys((*found, *_finite(outside if is_conditional else (), 1))))


def finite_means(said: Sequence[Term]) -> Iterator[Term]:
    """An earlier formula about means is meant to have finite ones, in each round that it is for."""
    for mean, bound in (x for each in said if each.op is Op.FORALL for x in opened(each)):
        if mean.op in (Op.EXPECTATION, Op.VARIANCE) and mean.args[1] == BASE_LAW:
            x = mean.args[0]
            general = in_order(x.free.intersection(bound))
            if x.op is not Op.INDICATOR and all(each.sort == INTEGER for each in general):
                yield forall(general, build(Op.INTEGRABLE, x**2 if mean.op is Op.VARIANCE else x, BASE_LAW))


def finite_parts(said: Sequence[Term]) -> Iterator[Term]:
    """An earlier formula is meant to have integrals that converge, and means beside them that are finite."""
    for each in said:
        if each.op in RELATIONS and any(x.op in (Op.INTEGRAL, Op.SERIES) for x in occurrences(each)):
            condition = attempt(lambda x: defined(in_real_terms(x)), each)
            yield from () if condition is None else _of_finiteness(condition)


def _of_finiteness(condition: Term) -> Iterator[Term]:
    match condition:
        case Term(Op.INTEGRABLE | Op.CONVERGES):
            yield condition
        case Term(Op.AND, parts):
            yield from (x for each in parts for x in _of_finiteness(each))
        case Term(Op.IMPLIES, (within, body)):
            yield from (implies(within, each) for each in _of_finiteness(body))
        case Term(Op.FORALL, (f,)):
            x, body = unbind(f)
            yield from (forall(x, each) for each in _of_finiteness(body))


def _finite(parts: Sequence[Term], power: int) -> Iterator[Term]:
    """That each random number has that moment, and each random vector its first two."""
    for x in (each for each in parts if each.op in (Op.VARIABLE, Op.APPLY) and each.random):
        if isinstance(x.sort, Array):
            moments = (x, build(Op.NORM, x, data="2") ** 2, x * build(Op.TRANSPOSE, x))
            yield from (build(Op.INTEGRABLE, each, BASE_LAW) for each in moments)
        elif fits(x.sort, REAL) and (power > 1 or (x.args[1:2] and x.args[1].random)):
            yield build(Op.INTEGRABLE, x**power if power > 1 else x, BASE_LAW)


def _multiplies(term: Term) -> bool:
    if term.op is Op.POW:
        return term.random and rational(term.args[1]) == 2
    return term.op in (Op.MUL, Op.INNER, Op.MATMUL) and sum(each.random for each in term.args) > 1
