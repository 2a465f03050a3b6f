"""What it means to compare a series, an integral, a limit, an extremum or a moment with ±∞.

In a theorem these are real numbers, which no infinity equals. So a sequent's "Σ aₖ = ∞" is first restated.
"""

from collections.abc import Callable
from functools import lru_cache

from chalkcheck.terms import (
    CONNECTIVES,
    INFINITE,
    INFINITY,
    INTEGER,
    LIMITING,
    MOMENTS,
    REAL,
    RELATIONS,
    TRUE,
    Op,
    Term,
    all_of,
    bind,
    build,
    exists,
    forall,
    fresh,
    implies,
    unbind,
)


def partial_sums(series: Term) -> Term:
    low, f = series.args
    n = fresh("n", [series], INTEGER)
    return bind(n, build(Op.SUM, low, n, f))


def can_diverge(term: Term) -> bool:
    """May the outermost operator make ±∞ out of finite parts? A maximum does, over no indices."""
    if term.op in MOMENTS:
        return term.sort == REAL and not all(value.op is Op.INDICATOR for value in term.args[:-2])
    return term.op in LIMITING or term.op in (Op.MAXIMUM, Op.MINIMUM)


@lru_cache(maxsize=50_000)
def may_hold_infinity(term: Term) -> bool:
    parts = term.args[0].args if term.op is Op.CONVERGES else term.args
    return can_diverge(term) or any(map(may_hold_infinity, parts))


def finiteness(term: Term) -> Term:
    """A series, an integral, a limit, an extremum or a moment has a finite value."""
    if term.op in (Op.MAXIMUM, Op.MINIMUM):
        return term.args[0] <= term.args[1]
    if term.op in LIMITING:
        return build(Op.CONVERGES, term)
    return all_of(build(Op.INTEGRABLE, value, term.args[-2]) for value in _averaged(term))


def _averaged(moment: Term) -> list[Term]:
    """The numbers whose means make up a moment. Only the last of those means may be infinite."""
    *values, _, _ = moment.args
    return values if moment.op is Op.EXPECTATION else [*values, values[0] * values[-1]]


def leans(term: Term, way: int) -> Term:
    """If the term is infinite, this says that it is way·∞. The two ways exclude each other."""
    if term.op in (Op.SUPREMUM, Op.INFIMUM):
        sign = build(Op.EXISTS, term.args[0])
    elif term.op in MOMENTS:
        below = build(Op.MIN, _averaged(term)[-1], 0)
        sign = TRUE if term.op is Op.VARIANCE else build(Op.INTEGRABLE, below, term.args[-2])
    else:
        sign = diverges_to(term, INFINITY)
    return sign if (way < 0) == (term.op is Op.INFIMUM) else ~sign


def diverges_to(term: Term, infinity: Term) -> Term:
    """The term has the value ∞, or −∞. An integral or a mean has it if its other part is finite."""
    upward = infinity == INFINITY
    if term.op in MOMENTS:
        (*means, last), law = _averaged(term), term.args[-2]
        other_part = build(Op.MIN if upward else Op.MAX, last, 0)
        finite = (build(Op.INTEGRABLE, x, law) for x in (*means, other_part))
        return all_of([*finite, ~build(Op.INTEGRABLE, last, law)])
    if term.op is Op.LIMIT:
        return build(Op.TENDS, *term.args, infinity, data=term.data)
    if term.op is Op.SERIES:
        return build(Op.TENDS, partial_sums(term), INFINITY, infinity)
    x, body = unbind(term.args[-1], [term])
    if term.op is Op.INTEGRAL:
        a, b, _ = term.args
        below, above = (term.with_args(a, b, bind(x, build(op, body, 0))) for op in (Op.MIN, Op.MAX))
        forward, backward = (build(Op.CONVERGES, each) for each in (below, above)[:: 1 if upward else -1])
        return ~build(Op.CONVERGES, term) & (all_of([a < b, forward]) | all_of([b < a, backward]))
    member, bound = term.args[0](x), fresh("M", [term, x])
    if upward != (term.op is Op.SUPREMUM):
        return forall(x, ~member)
    return forall(bound, exists(x, member & (body > bound if upward else body < bound)))


def restated(proposition: Term, restate: Callable[[Term, bool], Term], positive: bool = True) -> Term:
    """Restate each part, from the inside out. A negation or a condition makes a positive part negative."""
    match proposition:
        case Term(Op.FORALL | Op.EXISTS, (f,)):
            x, body = unbind(f)
            if (other := restated(body, restate, positive)) != body:
                proposition = proposition.with_args(bind(x, other))
        case Term(Op.IFF, parts):
            (a, b), (c, d) = ([restated(p, restate, way) for p in parts] for way in (positive, not positive))
            proposition = proposition.with_args(a, b) if (a, b) == (c, d) else implies(c, b) & implies(d, a)
        case Term(op, parts) if op in CONNECTIVES or op is Op.SURELY:
            denied = op in (Op.NOT, Op.IMPLIES)
            others = (restated(p, restate, positive != (denied and not i)) for i, p in enumerate(parts))
            proposition = proposition.with_args(*others)
    return restate(proposition, positive)


def in_real_terms(claim: Term, finite: bool = True) -> Term:
    """A proposition that implies the claim, with each "= ±∞" spelled out.

    Unless `finite` is false, so is each "< ∞": it asks for finiteness where it is asserted, and elsewhere
    says only that the term is not ∞.
    """

    def spelled_out(proposition: Term, positive: bool) -> Term:
        match proposition:
            case Term(op, (left, right)) if op in RELATIONS and INFINITE in (left.sort, right.sort):
                term, infinity = (right, left) if left.sort == INFINITE else (left, right)
                outward = (infinity == INFINITY) == (term is left)  # as in "term ⋈ ∞" and "−∞ ⋈ term"
                if term.op in LIMITING or (term.op in MOMENTS and not term.random):
                    if op in (Op.EQ, Op.GE if outward else Op.LE):
                        return diverges_to(term, infinity)
                    if finite and op in (Op.NE, Op.LT if outward else Op.GT):
                        leaning = TRUE if positive else leans(term, 1 if infinity == INFINITY else -1)
                        return implies(leaning, finiteness(term))
        return proposition

    return restated(claim, spelled_out)
