"""What it means to compare a series, an integral, a limit or a supremum with ±∞.

In a theorem these are real numbers, which no infinity equals. So a sequent's "Σ aₖ = ∞" is first restated.
"""

from chalkcheck.terms import (
    INFINITE,
    INFINITY,
    INTEGER,
    LIMITING,
    PROPOSITION,
    RELATIONS,
    Op,
    Term,
    all_of,
    bind,
    build,
    exists,
    forall,
    fresh,
    unbind,
)


def partial_sums(series: Term) -> Term:
    low, f = series.args
    n = fresh("n", [series], INTEGER)
    return bind(n, build(Op.SUM, low, n, f))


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


def in_real_terms(proposition: Term, *, asserted: bool = True) -> Term:
    """The proposition with each "= ±∞" spelled out, and each "< ∞" that it asserts as convergence."""
    match proposition:
        case Term(op, (left, right)) if op in RELATIONS and INFINITE in (left.sort, right.sort):
            term, infinity = (right, left) if left.sort == INFINITE else (left, right)
            outward = (infinity == INFINITY) == (term is left)  # as in "term ⋈ ∞" and "−∞ ⋈ term"
            if term.op in LIMITING and op in (Op.EQ, Op.GE if outward else Op.LE):
                return diverges_to(term, infinity)
            if term.op in LIMITING and asserted and op is (Op.LT if outward else Op.GT):
                return build(Op.CONVERGES, term)
        case Term(Op.FORALL | Op.EXISTS, (f,)):
            x, body = unbind(f)
            restated = in_real_terms(body, asserted=asserted)
            return proposition if restated == body else proposition.with_args(bind(x, restated))
        case Term(op, parts) if proposition.sort == PROPOSITION and all(p.sort == PROPOSITION for p in parts):
            last = len(parts) - 1
            kept = (op in (Op.AND, Op.OR) or (op is Op.IMPLIES and i == last) for i in range(last + 1))
            restated_parts = (
                in_real_terms(p, asserted=asserted and k) for p, k in zip(parts, kept, strict=True)
            )
            return proposition.with_args(*restated_parts)
    return proposition
