"""How far one law is from another."""

from collections.abc import Callable

from chalkcheck.notions.defined.laws import law_of
from chalkcheck.notions.law import Drawn
from chalkcheck.notions.notion import Kind, Known, Notion, expect
from chalkcheck.terms import (
    INTEGER,
    ONE,
    REAL,
    ZERO,
    Array,
    Op,
    Term,
    add,
    build,
    fresh,
    ln,
    summation,
)


def _over_entries(p: Term, q: Term, summand: Callable[[Term, Term], Term]) -> Term:
    expect(isinstance(p.sort, Array) and p.sort == q.sort and p.sort.columns == ONE)
    assert isinstance(p.sort, Array)
    i = fresh("i", [p, q], INTEGER)
    return summation(i, 1, p.sort.rows, summand(build(Op.ENTRY, p, i), build(Op.ENTRY, q, i)))


def _surprise(p: Term, q: Term) -> Term:
    return build(Op.IF, p > 0, p * ln(p / q), ZERO)


def _log(density: Term) -> Term:
    """The logarithm of a product of positive factors."""
    match density:
        case Term(Op.EXP, (exponent,)):
            return exponent
        case Term(Op.MUL, factors) if any(each.op is Op.EXP for each in factors):
            return add(map(_log, factors))
        case Term(Op.DIV, (top, bottom)) if top.op is Op.EXP:
            return _log(top) - ln(bottom)
    return ln(density)


def _relative_entropy(known: Known, p: Term, q: Term) -> Term:
    if isinstance(p.sort, Array):
        nats = _over_entries(p, q, _surprise)
    else:
        ours, theirs = law_of(known, p), law_of(known, q)
        expect((ours.low, ours.high, ours.discrete) == (theirs.low, theirs.high, theirs.discrete))
        if ours.points:
            expect([x for x, _ in ours.points] == [x for x, _ in theirs.points])
            nats = add(_surprise(a, b) for (_, a), (_, b) in zip(ours.points, theirs.points, strict=True))
        else:
            x = fresh("x", [p, q], INTEGER if ours.discrete else REAL, random=True)
            nats = Drawn(x, ours).mean(_log(ours.density(x)) - _log(theirs.density(x)))
        known.grant(ours.domain & theirs.domain)
    return nats if known.by_convention(r"\text{the divergence is in nats}") else nats / ln(2)


def _total_variation(known: Known, p: Term, q: Term) -> Term:
    if isinstance(p.sort, Array):
        distance = _over_entries(p, q, lambda a, b: abs(a - b))
    else:
        ours, theirs = law_of(known, p), law_of(known, q)
        expect(ours.points and [x for x, _ in ours.points] == [x for x, _ in theirs.points])
        distance = add(abs(a - b) for (_, a), (_, b) in zip(ours.points, theirs.points, strict=True))
        known.grant(ours.domain & theirs.domain)
    return distance / 2 if known.by_convention(r"\text{total variation is at most } 1") else distance


NOTIONS = (
    Notion(
        "Kullback–Leibler divergence",
        "Between named laws with one support, or between vectors. By convention it is in nats.",
        (r"\mathrm{KL}(N(m, 1) \| N(0, 1)) = m^2/2",),
        printed=r"\operatorname{KL}(#1 \| #2)",
        spellings=("KL", "D_KL", "D", "d_KL"),
        takes=(Kind.LAW,) * 2,
        meaning=_relative_entropy,
    ),
    Notion(
        "total variation",
        "Between two-point laws or vectors. By convention it is half the sum of the differences.",
        (r"\mathrm{TV}(\mathrm{Ber}(p), \mathrm{Ber}(q)) = |p - q|",),
        printed=r"\operatorname{TV}(#1, #2)",
        spellings=("TV", "d_TV", "D_TV"),
        takes=(Kind.LAW,) * 2,
        meaning=_total_variation,
    ),
)
