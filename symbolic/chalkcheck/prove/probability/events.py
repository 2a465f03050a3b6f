"""Indicators in normal form: polynomials in those of plain events, each to the first power."""

from itertools import permutations

from chalkcheck.kernel import logic
from chalkcheck.kernel.functions import characterization
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.context import Context
from chalkcheck.prove.laws import law
from chalkcheck.prove.polynomials import canonical, collect, factors, is_comparison
from chalkcheck.prove.probability.knowledge import is_random
from chalkcheck.prove.probability.laws import follows
from chalkcheck.prove.theory import attempt
from chalkcheck.terms import (
    INTEGER,
    ONE,
    PROPOSITION,
    ZERO,
    Op,
    Term,
    all_of,
    build,
    conjuncts,
    equal,
    implies,
    indicator,
)

_MOST_PARTS = 4
_MIRROR = {Op.GE: Op.LE, Op.LE: Op.GE, Op.GT: Op.LT, Op.LT: Op.GT, Op.EQ: Op.EQ, Op.NE: Op.NE}
_COMPLEMENT = {Op.LE: Op.GT, Op.LT: Op.GE, Op.NE: Op.EQ}


@law(PROPOSITION, PROPOSITION)
def _intersection(a: Term, b: Term) -> Theorem:
    return follows(equal(indicator(a & b), indicator(a) * indicator(b)))


@law(PROPOSITION, PROPOSITION)
def _nested(a: Term, b: Term) -> Theorem:
    return follows(implies(implies(a, b), equal(indicator(a) * indicator(b), indicator(a))))


@law(PROPOSITION, PROPOSITION)
def _disjoint(a: Term, b: Term) -> Theorem:
    return follows(implies(implies(a, ~b), equal(indicator(a) * indicator(b), 0)))


def _plain(comparison: Term) -> Term:
    """The comparison with what is random on the left, in lowest terms, and with =, ≥ or >, or its negation."""
    left, right = comparison.args
    fixed = collect(left - right, is_random).get(ONE, ZERO)
    moving = canonical(left - right - fixed)
    scale = factors(moving)[0]
    if not scale:
        return comparison
    op = comparison.op if scale > 0 else _MIRROR[comparison.op]
    left, right = canonical(moving / scale), canonical(-fixed / scale)
    plain = _COMPLEMENT.get(op, op)
    if plain is Op.GT and left.sort == right.sort == INTEGER:
        event = left >= canonical(right + 1)
    else:
        event = build(plain, left, right)
    return ~event if op in _COMPLEMENT else event


def _simpler(event: Term) -> Term:
    match event:
        case Term(Op.AND) if 2 < len(conjuncts(event)) <= _MOST_PARTS:
            head, *others = conjuncts(event)
            return head & all_of(others)
        case Term(Op.OR, cases) if len(cases) <= _MOST_PARTS:
            return ~all_of(~case for case in cases)
        case Term(Op.IMPLIES, (condition, conclusion)):
            return ~(condition & ~conclusion)
    return _plain(event) if is_comparison(event) else event


def _expand(context: Context, atom: Term) -> Theorem | None:
    (event,) = atom.args
    if event.op is Op.AND and len(event.args) == 2:
        return _intersection(*event.args)
    simpler = _simpler(event)
    if simpler == event and event.op is not Op.NOT:
        return None
    other = indicator(simpler.args[0] if simpler.op is Op.NOT else simpler)
    value = 1 - other if simpler.op is Op.NOT else other
    return context.linearly(equal(atom, value), characterization(atom), characterization(other))


def simpler_indicators(context: Context, monomial: Term) -> Theorem | None:
    """The monomial with one of its indicators taken apart, or with one fewer."""
    powers = [(base, n) for base, n in factors(monomial)[1] if base.op is Op.INDICATOR and n > 0]
    for atom, _ in powers:
        if equation := attempt(_expand, context, atom):
            return logic.rewrite(monomial, [equation])
    pairs = [(atom, atom) for atom, n in powers if n > 1] + list(
        permutations([atom for atom, _ in powers], 2)
    )
    for a, b in pairs:
        related = any(each.random for each in a.free & b.free)
        for rule in (_nested, _disjoint) if related else ():
            if equation := attempt(context.granted, rule(a.args[0], b.args[0])):
                rest = canonical(monomial / (a * b))
                return context.algebra(monomial, rest * equation.conclusion.args[1], equation)
    return None
