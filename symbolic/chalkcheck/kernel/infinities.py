"""What it means to compare a series, an integral, a limit or a supremum with ±∞.

In a theorem these are real numbers, which no infinity equals. So a sequent's "Σ aₖ = ∞" is first restated.
"""

from collections.abc import Callable
from itertools import product
from operator import eq, ge, gt, le, lt, ne

from chalkcheck.terms import (
    CONNECTIVES,
    INFINITE,
    INFINITY,
    INTEGER,
    LIMITING,
    MOMENTS,
    RELATIONS,
    TRUE,
    Op,
    Term,
    all_of,
    any_of,
    bind,
    build,
    equal,
    exists,
    forall,
    fresh,
    unbind,
)


def partial_sums(series: Term) -> Term:
    low, f = series.args
    n = fresh("n", [series], INTEGER)
    return bind(n, build(Op.SUM, low, n, f))


def finiteness(term: Term) -> Term:
    """A series, an integral, a limit, a supremum or a moment has a finite value."""
    if term.op in LIMITING:
        return build(Op.CONVERGES, term)
    *values, law, _ = term.args
    if term.op is not Op.EXPECTATION:
        values += [values[0] * values[-1]]
    return all_of(build(Op.INTEGRABLE, value, law) for value in values)


def diverges_to(term: Term, infinity: Term) -> Term:
    """The term has the value ∞, or −∞. An integral has it as Lebesgue's does: the other part is finite."""
    upward = infinity == INFINITY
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


def restated(proposition: Term, restate: Callable[[Term, bool], Term], asserted: bool = True) -> Term:
    """Restate each part, from the inside out. A part is asserted if no negation or condition encloses it."""
    match proposition:
        case Term(Op.FORALL | Op.EXISTS, (f,)):
            x, body = unbind(f)
            if (other := restated(body, restate, asserted)) != body:
                proposition = proposition.with_args(bind(x, other))
        case Term(op, parts) if op in CONNECTIVES or op is Op.SURELY:
            kept = [op in (Op.AND, Op.OR)] * len(parts) if op is not Op.IMPLIES else [False, True]
            others = (restated(p, restate, asserted and k) for p, k in zip(parts, kept, strict=True))
            proposition = proposition.with_args(*others)
    return restate(proposition, asserted)


def in_real_terms(proposition: Term) -> Term:
    """The proposition with each "= ±∞" spelled out, and each "< ∞" that it asserts as finiteness."""
    return restated(proposition, _spelled_out)


def _spelled_out(proposition: Term, asserted: bool) -> Term:
    match proposition:
        case Term(op, (left, right)) if op in RELATIONS and INFINITE in (left.sort, right.sort):
            term, infinity = (right, left) if left.sort == INFINITE else (left, right)
            outward = (infinity == INFINITY) == (term is left)  # as in "term ⋈ ∞" and "−∞ ⋈ term"
            if term.op in LIMITING and op in (Op.EQ, Op.GE if outward else Op.LE):
                return diverges_to(term, infinity)
            may_be_infinite = term.op in LIMITING or (term.op in MOMENTS and not term.random)
            if may_be_infinite and asserted and op is (Op.LT if outward else Op.GT):
                return finiteness(term)
    return proposition


def with_infinite_cases(assumption: Term) -> Term:
    """An assumption such as "Σ aₖ > 1" does not say that the series converges, for it may be ∞.

    By custom, though, "Σ aₖ ≤ 1" and "lim aₙ < ∞" do: −∞ is meant only of an infimum, or of a limit that is
    compared with a number. Where the custom matters, the evaluator certifies nothing.
    """
    return restated(assumption, _with_cases)


_COMPARE = {Op.EQ: eq, Op.NE: ne, Op.LT: lt, Op.LE: le, Op.GT: gt, Op.GE: ge}
_INFINITIES = {1: INFINITY, -1: -INFINITY}
_INFINITE_WAYS = {**dict.fromkeys(LIMITING, (1,)), Op.INFIMUM: (-1,), Op.LIMIT: (1, -1)}


def _with_cases(relation: Term, asserted: bool) -> Term:
    if relation.op not in RELATIONS or _spelled_out(relation, False) != relation:
        return relation

    def ways(side: Term, other: Term) -> dict[int, Term]:
        """−1, 0 and 1 stand for −∞, a number and ∞, each with the statement that the side is so."""
        if side.op not in LIMITING:
            return {(side == INFINITY) - (side == -INFINITY): TRUE}
        finite = finiteness(side)
        cases = {way: ~finite & equal(side, _INFINITIES[way]) for way in _INFINITE_WAYS[side.op]}
        if side.op is Op.LIMIT and other.sort == INFINITE:
            del cases[-1 if other == INFINITY else 1]
        return {0: finite, **cases}

    left, right = relation.args
    holds, fails = list[Term](), list[Term]()
    for (a, first), (b, second) in product(ways(left, right).items(), ways(right, left).items()):
        if (a and left.op in LIMITING) or (b and right.op in LIMITING):
            (holds if _COMPARE[relation.op](a, b) else fails).append(all_of([first, second]))
    return all_of([*(() if asserted else (~case for case in fails)), any_of([*holds, relation])])
