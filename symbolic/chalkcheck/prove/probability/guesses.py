"""Facts about means that a goal may need. Each is the mean of something whose sign is obvious."""

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement

from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.context import Context
from chalkcheck.prove.polynomials import (
    atoms,
    canonical,
    factors,
    gap,
    is_comparison,
    is_inequality,
    is_linear,
    like,
    nested_atoms,
    product_of,
)
from chalkcheck.prove.probability import laws
from chalkcheck.prove.probability.comparison import ordered, signed
from chalkcheck.prove.probability.knowledge import about, bounds, granted, is_mean, sources, sure
from chalkcheck.prove.probability.measurability import is_measurable
from chalkcheck.prove.theory import attempt
from chalkcheck.terms import ONE, TRIVIAL, Op, Term, expectation

_MOST_MEANS = 6


def _means(*propositions: Term) -> list[Term]:
    found = (atom for each in propositions for atom in nested_atoms(each) if is_mean(atom))
    return list(dict.fromkeys(found))


def _if_obvious(context: Context, x: Term, given: Term) -> Iterator[Theorem]:
    if pointwise := context.find(x >= 0):
        yield signed(context, expectation(x, given), pointwise)


def _of_facts(context: Context, mean: Term) -> Iterator[Theorem]:
    """The means of the facts that relate the integrand to other random things."""
    x, _, given = mean.args
    for part in sources(x)[-2:]:
        for fact in about(context, is_inequality, part):
            statement = fact.conclusion
            if statement.random and len([atom for atom in atoms(statement) if atom.random]) > 1:
                pointwise = context.linearly(like(statement, gap(statement)), fact)
                yield from filter(
                    None, [attempt(signed, context, expectation(gap(statement), given), pointwise)]
                )


def _support(context: Context, mean: Term) -> Iterator[Theorem]:
    """For a ≤ X ≤ b and w ≥ 0, the means of (X − a)w, (b − X)w and (X − a)(b − X)w are not negative."""
    x, _, given = mean.args
    powers = [(base, n) for base, n in factors(x)[1] if n > 0 and base in sources(base)]
    for base, n in powers[:2]:
        ends = [each for each in bounds(context, base) if is_measurable(context, each.value, given)]
        gaps = list({each.side: each.side * (each.value - base) for each in reversed(ends)}.values())
        if x != base:
            for each in gaps:
                yield from _if_obvious(context, each * canonical(x / base), given)
        if n > 1 and len(gaps) == 2:
            yield from _if_obvious(context, gaps[0] * gaps[1] * canonical(x / base**2), given)


def _centred_squares(context: Context, means: Sequence[Term]) -> Iterator[Theorem]:
    for mean in means:
        x, _, given = mean.args
        scale, powers = factors(x)
        if scale == 1 and all(n % 2 == 0 for _, n in powers):
            root = product_of(1, [(base, n // 2) for base, n in powers])
            yield from _if_obvious(context, (root - expectation(root, given)) ** 2, given)


def _cauchy_schwarz(context: Context, ours: Sequence[Term], means: Sequence[Term]) -> Iterator[Theorem]:
    bodies = [ONE, *(each.args[0] for each in means if each.args[2] == TRIVIAL)][:_MOST_MEANS]
    signs = [each for each in bodies if context.find(each >= 0)]
    for h in (each.args[0] for each in ours if each.args[2] == TRIVIAL):
        for p, q in combinations_with_replacement([each for each in signs if each != h], 2):
            if {*sources(h)} == {*sources(p), *sources(q)} and context.find(h**2 <= p * q):
                if law := attempt(granted, context, laws.cauchy_schwarz(h, p, q)):
                    yield context.remark(law, "By Cauchy–Schwarz, {}.", law.conclusion)


def _markov(context: Context, mean: Term) -> Iterator[Theorem]:
    """t ℙ(X ≥ t) ≤ 𝔼X for X ≥ 0, and t² ℙ(|X| ≥ t) ≤ 𝔼X²."""
    x, _, given = mean.args
    if x.op is not Op.INDICATOR or not is_inequality(x.args[0]):
        return
    event = x.args[0]
    value, level = event.args if event.args[0].random else event.args[::-1]
    above = (event.op in (Op.GE, Op.GT)) == (value is event.args[0])
    tail = x if above else 1 - x
    if level.random:
        return
    for each in _if_obvious(context, value - level * tail, given):
        yield context.remark(each, "Use Markov's inequality for {}.", value)
    if value.op is Op.ABS:
        for each in _if_obvious(context, value.args[0] ** 2 - level**2 * tail, given):
            yield context.remark(each, "Use Chebyshev's inequality for {}.", value.args[0])


def _related(context: Context, ours: Sequence[Term], theirs: Sequence[Term]) -> Iterator[Theorem]:
    for a in ours:
        for b in theirs:
            (x, _, given), (y, _, other) = a.args, b.args
            if a != b and given == other and {*sources(x)} & {*sources(y)}:
                for low, high in ((x, y), (y, x)):
                    if pointwise := context.find(low <= high):
                        yield from filter(None, [attempt(ordered, context, low, high, given, pointwise)])


def guesses(context: Context, propositions: Sequence[Term]) -> Iterator[Theorem]:
    simpler, goal, *known = propositions
    written, moments = _means(goal)[:_MOST_MEANS], _means(simpler)[:_MOST_MEANS]
    if not written and not moments:
        return
    context = sure(context)
    stated = _means(*(each for each in known if each in context.facts and is_comparison(each)))
    stated = stated[-_MOST_MEANS:]
    yield from _related(context, written, stated)
    for mean in dict.fromkeys([*written, *moments]):
        yield from _of_facts(context, mean)
    for mean in written:
        yield from _markov(context, mean)
    for mean in moments:
        yield from _support(context, mean)
    yield from _centred_squares(context, moments)
    if not is_linear(goal) or any(atom.op in (Op.POW, Op.ABS) for atom in atoms(goal)):
        yield from _cauchy_schwarz(context, written, list(dict.fromkeys([*written, *stated])))
