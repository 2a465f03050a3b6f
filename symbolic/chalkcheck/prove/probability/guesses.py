"""Facts about means that a goal may need. Each is the mean of something whose sign is obvious."""

from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement

from chalkcheck.kernel import probability as axioms
from chalkcheck.kernel.probability import integrable
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.context import Context
from chalkcheck.prove.inference import parts, sides
from chalkcheck.prove.polynomials import (
    atoms,
    canonical,
    factors,
    gap,
    is_comparison,
    is_inequality,
    is_transparent,
    like,
    nested_atoms,
    product_of,
)
from chalkcheck.prove.probability import laws
from chalkcheck.prove.probability.comparison import is_curved, ordered, signed
from chalkcheck.prove.probability.knowledge import about, bounds, granted, is_mean, show, sources, sure
from chalkcheck.prove.probability.measurability import is_measurable
from chalkcheck.prove.sums.laws import term_below_sum
from chalkcheck.prove.theory import attempt, require
from chalkcheck.terms import INTEGER, ONE, TRIVIAL, Op, Term, expectation, in_order, indicator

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


def _tail(mean: Term) -> tuple[Term, Term, Term]:
    """For the probability of a comparison with a fixed level: the upper tail, the value and the level."""
    x = mean.args[0]
    require(x.op is Op.INDICATOR and is_inequality(x.args[0]))
    (event,) = x.args
    value, level = event.args if event.args[0].random else event.args[::-1]
    require(not level.random)
    above = (event.op in (Op.GE, Op.GT)) == (value is event.args[0])
    return event if above else ~event, value, level


def _markov(context: Context, mean: Term) -> Iterator[Theorem]:
    """t ℙ(X ≥ t) ≤ 𝔼X for X ≥ 0, and t² ℙ(|X| ≥ t) ≤ 𝔼X²."""
    event, value, level = _tail(mean)
    inner = value.args[0] if value.op is Op.ABS else value
    for name, case in (
        ("Markov", parts(laws.markov(event, value, level))[0]),
        ("Chebyshev", parts(laws.markov(event, inner, level))[1]),
    ):
        if pointwise := attempt(context.granted, case):
            sign = signed(context, expectation(sides(pointwise)[0], mean.args[2]), pointwise)
            yield context.remark(sign, f"Use {name}'s inequality for {{}}.", value)


def _second_moment(context: Context, mean: Term) -> Iterator[Theorem]:
    """A tail is not too light: 𝔼[(X − t) 1{X > t}] is at least 𝔼X − t, and Cauchy–Schwarz bounds it."""
    event, value, level = _tail(mean)
    require(mean.args[2] == TRIVIAL)
    tail = indicator(event)
    yield from _if_obvious(context, value * tail + level - value, TRIVIAL)
    yield granted(context, laws.cauchy_schwarz(value * tail, value**2, tail))


def _cantelli(context: Context, mean: Term) -> Iterator[Theorem]:
    """Nor is it too heavy: the same argument for the other tail, of t − X."""
    event, value, level = _tail(mean)
    require(mean.args[2] == TRIVIAL)
    below, room = 1 - indicator(event), level - value
    yield from _if_obvious(context, room * below - room, TRIVIAL)
    yield context.remark(
        granted(context, laws.cauchy_schwarz(room * below, room**2, below)),
        "Use Cauchy–Schwarz below the level {}.",
        level,
    )


def _vanishing(context: Context, mean: Term) -> Iterator[Theorem]:
    """What is not negative vanishes if its mean does, and an event of probability 1 happens."""
    x, _, given = mean.args
    yield granted(context, axioms.positivity(x, given))
    yield show(context, integrable(x))
    if x.op is Op.INDICATOR:
        yield granted(context, laws.monotonicity(x, ONE, given))


def _single_terms(context: Context, goal: Term) -> Iterator[Theorem]:
    """A random sum is at least its term at an index that the present case speaks of."""
    cases = (fact for fact, theorem in context.facts.items() if not theorem.sure and fact.random)
    indices = in_order({each for fact in cases for each in fact.free if each.sort == INTEGER} - goal.free)
    for atom in (each for each in atoms(goal) if each.op is Op.SUM and each.random):
        yield from filter(
            None, (attempt(context.granted, term_below_sum(*atom.args, j)) for j in indices[:2])
        )


def _related(context: Context, ours: Sequence[Term], theirs: Sequence[Term]) -> Iterator[Theorem]:
    for a in ours:
        for b in theirs:
            (x, _, given), (y, _, other) = a.args, b.args
            alike = (x.op is y.op and x.op in (Op.INDICATOR, Op.EXP)) or (
                not is_transparent(x) and not is_transparent(y) and Op.INDICATOR not in (x.op, y.op)
            )
            if a != b and alike and given == other and {*sources(x)} & {*sources(y)}:
                for low, high in ((x, y), (y, x)):
                    if pointwise := context.find(low <= high):
                        yield from filter(None, [attempt(ordered, context, low, high, given, pointwise)])


def guesses(context: Context, propositions: Sequence[Term]) -> Iterator[Theorem]:
    simpler, goal, *known = propositions
    written, moments = _means(goal)[:_MOST_MEANS], _means(simpler)[:_MOST_MEANS]
    stated = _means(*(each for each in known if each in context.facts and is_comparison(each)))[-_MOST_MEANS:]
    certain = sure(context)
    ideas = [_single_terms(context, goal)]
    ideas += [_vanishing(certain, mean) for mean in stated if goal.random and not mean.random]
    ideas += [_related(certain, written, stated)]
    ideas += [_of_facts(certain, mean) for mean in dict.fromkeys([*written, *moments])]
    if any(mean.args[0].op is not Op.INDICATOR for mean in [*written, *stated]) or context.rules:
        ideas += [_markov(certain, mean) for mean in written]
    ideas += [_support(certain, mean) for mean in moments]
    if is_comparison(simpler) and is_curved(gap(simpler)):
        ideas += [
            _centred_squares(certain, moments),
            *(tail(certain, mean) for mean in written for tail in (_second_moment, _cantelli)),
        ]
        ideas += [
            _cauchy_schwarz(
                certain,
                list(dict.fromkeys([*written, *moments])),
                list(dict.fromkeys([*written, *moments, *stated])),
            )
        ]
    for idea in ideas:
        yield from attempt(list, idea) or ()
