"""Indicators in normal form: polynomials in those of plain events, each to the first power."""

from collections.abc import Iterator
from itertools import permutations

from chalkcheck.kernel import logic
from chalkcheck.kernel import probability as axioms
from chalkcheck.kernel.functions import characterization
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.context import Context
from chalkcheck.prove.inference import backwards, parts, sides
from chalkcheck.prove.laws import law
from chalkcheck.prove.polynomials import atoms, canonical, collect, factors, is_comparison
from chalkcheck.prove.probability.knowledge import about, granted, is_mean, is_random, sources
from chalkcheck.prove.probability.laws import follows, monotonicity
from chalkcheck.prove.theory import attempt
from chalkcheck.terms import (
    INTEGER,
    ONE,
    PROPOSITION,
    TRIVIAL,
    ZERO,
    Op,
    Term,
    add,
    all_of,
    any_of,
    build,
    conjuncts,
    equal,
    implies,
    indicator,
    substitute,
)

_MOST_PARTS, _MOST_VALUES = 4, 8
_MIRROR = {Op.GE: Op.LE, Op.LE: Op.GE, Op.GT: Op.LT, Op.LT: Op.GT, Op.EQ: Op.EQ, Op.NE: Op.NE}
_COMPLEMENT = {Op.LE: Op.GT, Op.LT: Op.GE, Op.NE: Op.EQ}


@law(PROPOSITION, PROPOSITION)
def intersection(a: Term, b: Term) -> Theorem:
    return follows(equal(indicator(a & b), indicator(a) * indicator(b)))


@law(PROPOSITION, PROPOSITION)
def _nested(a: Term, b: Term) -> Theorem:
    return follows(implies(implies(a, b), equal(indicator(a) * indicator(b), indicator(a))))


@law(PROPOSITION, PROPOSITION)
def _disjoint(a: Term, b: Term) -> Theorem:
    return follows(implies(implies(a, ~b), equal(indicator(a) * indicator(b), 0)))


def _plain(comparison: Term) -> Term:
    """The comparison or its negation, in lowest terms, with =, ≥ or > and what is random on the left."""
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
        case Term(Op.GE | Op.GT, (Term(Op.MAX | Op.MIN, values) as extreme, level)) if not level.random:
            joined = any_of if extreme.op is Op.MAX else all_of
            return joined(event.with_args(each, level) for each in values)
        case Term(Op.AND, (Term(Op.EQ, (x, value)) as known, other)) if (
            x.op is Op.VARIABLE and not value.random
        ):
            is_linear = is_comparison(other) and x in atoms(other) and len(atoms(other)) > 1
            return known & substitute(other, {x: value}) if is_linear else event
    return _plain(event) if is_comparison(event) else event


def _expand(context: Context, atom: Term) -> Theorem | None:
    (event,) = atom.args
    simpler = _simpler(event)
    if simpler == event and event.op is Op.AND and len(event.args) == 2:
        return intersection(*event.args)
    if simpler == event and event.op is not Op.NOT:
        return None
    other = indicator(simpler.args[0] if simpler.op is Op.NOT else simpler)
    value = 1 - other if simpler.op is Op.NOT else other
    extremes = (each for each in event.args[:1] if each.op in (Op.MAX, Op.MIN))
    return context.linearly(equal(atom, value), *map(characterization, (atom, other, *extremes)))


def _is_listing(statement: Term) -> bool:
    cases = statement.args if statement.op is Op.OR else ()
    return 1 < len(cases) <= _MOST_VALUES and all(
        case.op is Op.EQ
        and is_comparison(case)
        and case.args[0] == cases[0].args[0]
        and not case.args[1].random
        for case in cases
    )


def _listings(context: Context, x: Term) -> Iterator[Theorem]:
    """That x is one of a few values. So it is if the chances of two of them add up to 1."""
    yield from about(context, _is_listing, x)
    said = list(about(context, _gives_a_mass, x))
    masses = dict.fromkeys(mass for each in said for mass in atoms(each.conclusion) if _is_a_mass(mass))
    cases = any_of(each.args[0].args[0] for each in masses)
    if (
        len(masses) == 2
        and _is_listing(cases)
        and (total := attempt(context.linearly, equal(add(masses), 1), *said))
    ):
        yield from filter(None, [attempt(_exhaustive, context, cases, total)])


def _is_a_mass(atom: Term) -> bool:
    is_a_chance = is_mean(atom) and atom.args[0].op is Op.INDICATOR and not atom.random
    return is_a_chance and atom.args[0].args[0].op is Op.EQ


def _gives_a_mass(statement: Term) -> bool:
    return statement.op is Op.EQ and any(map(_is_a_mass, atoms(statement)))


def _exhaustive(context: Context, cases: Term, total: Theorem) -> Theorem:
    """The indicators add up to at most 1, and to 1 in the mean."""
    a, b = map(indicator, cases.args)
    means = [granted(context, axioms.additivity(a, b, TRIVIAL)), axioms.constancy(ONE, TRIVIAL)]
    below = granted(context, monotonicity(a + b, ONE, TRIVIAL), *(parts(each)[0] for each in means))
    return context.linearly(cases, below, total, *means, characterization(a), characterization(b))


def by_values(context: Context, monomial: Term) -> Theorem | None:
    """f(X) = f(a) + (f(b) − f(a)) 1{X = b} + …, for an X that is known to take one of a few values."""
    for x in sources(monomial):
        for listing in _listings(context, x):
            base, *others = cases = listing.conclusion.args
            plain = substitute(monomial, {indicator(case): ONE for case in others}, pointwise=True)
            if base.args[0] == x and (
                x in sources(plain) or len([each for each in atoms(monomial) if x in sources(each)]) > 1
            ):
                start, *rest = (substitute(monomial, {x: case.args[1]}, pointwise=True) for case in cases)
                spread = add(
                    [
                        start,
                        *(
                            (value - start) * indicator(case)
                            for value, case in zip(rest, others, strict=True)
                        ),
                    ]
                )
                same = equal(monomial, spread)
                proofs = []
                for case in cases:
                    there = logic.rewrite(same, [logic.assume(case)])
                    proofs.append(logic.discharge(case, backwards(there, context.prove(sides(there)[1]))))
                return context.linearly(same, listing, *proofs)
    return None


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
