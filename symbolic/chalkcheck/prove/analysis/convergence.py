"""Tests of convergence for series, and limits of sequences that rest on them."""

from collections.abc import Callable, Iterator, Sequence

from chalkcheck.kernel import logic
from chalkcheck.kernel.functions import characterization
from chalkcheck.kernel.infinities import partial_sums
from chalkcheck.kernel.integrals import converges
from chalkcheck.kernel.series import summability
from chalkcheck.kernel.sums import recursion
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.analysis.combinations import by_some_model, decomposed, dominated, known_to_converge
from chalkcheck.prove.analysis.expansions import Expansions, expanding
from chalkcheck.prove.analysis.limits import known_limit
from chalkcheck.prove.analysis.potentials import term_ratio
from chalkcheck.prove.analysis.products import as_powers
from chalkcheck.prove.analysis.sequences import FOR_LARGE_N, bounded_variation, outgrowing
from chalkcheck.prove.analysis.series import (
    above_partial_sum,
    beyond,
    by_summands,
    index_offset,
    renumbered,
    summed,
    summing,
    vanishing_terms,
)
from chalkcheck.prove.analysis.tending import Tending, to_its_limit, value_of
from chalkcheck.prove.context import Context, first
from chalkcheck.prove.inference import both, given, parts, sides
from chalkcheck.prove.laws import derive, law
from chalkcheck.prove.matching import instances
from chalkcheck.prove.normal import after
from chalkcheck.prove.polynomials import (
    affine,
    canonical,
    collect,
    gap,
    is_comparison,
    nested_atoms,
    opaque_atoms,
)
from chalkcheck.prove.saturation import expanded
from chalkcheck.prove.theory import attempt, require
from chalkcheck.terms import (
    INFINITE,
    INFINITY,
    INTEGER,
    ONE,
    ZERO,
    Op,
    Term,
    add,
    all_of,
    bind,
    build,
    equal,
    implies,
    ln,
    number,
    substitute,
    unbind,
)

Formula = Callable[[Term], Term]
# Potentials of series to compare with: about Σ 1/n², Σ 1/(n ln² n), and so on; and Σ 1/n, Σ 1/(n ln n).
_SETTLING: tuple[Formula, ...] = (lambda n: 1 / n, lambda n: 1 / ln(n), lambda n: 1 / ln(ln(n)))
_GROWING: tuple[Formula, ...] = (ln, lambda n: ln(ln(n)), lambda n: ln(ln(ln(n))))
_FAR = 16


def _next_term(large: Tending, series: Term) -> Theorem:
    """s(n+1) − s(n) = a(n+1), for the partial sums s."""
    s, n = partial_sums(series), large.x
    last = beyond(large, series.args[0]).granted(parts(recursion(s(n + 1)))[1])
    same = logic.congruence(sides(last)[1].args[0], s(n))
    return large.context.linearly(equal(s(n + 1) - s(n), series.args[1](n + 1)), last, same)


def _settles(large: Tending, s: Term, step: Theorem, bound: Theorem, g: Term, sign: Theorem) -> Theorem:
    """s converges, by s(n+1) − s(n) = d, |d| ≤ g(n) − g(n+1) and g(n) ≥ 0, or theorems that imply them."""
    law = bounded_variation(s, bind(large.x, g))
    wanted = law.conclusion.args[0].args[0](large.x)
    sizes = map(characterization, (abs(sides(step)[0]), abs(sides(step)[1])))
    return to_its_limit(given(law, large.near(large.context.linearly(wanted, step, bound, sign, *sizes))))


def _by_growth(context: Context, series: Term, s: Term, step: Callable[[Expansions], Theorem]) -> Theorem:
    """The sequence converges, as its steps are at most a multiple of those of a standard one."""

    def compare(large: Expansions, model: Formula) -> Theorem:
        n, difference = large.x, step(large)
        bound = dominated(large, sides(difference)[1], model(n) - model(n + 1))
        size = sides(bound)[1].args[0]
        sign = context.linearly(size * model(n) >= 0, large.holds(model(n) > 0), context.prove(size > 0))
        spread = large.algebra(sides(bound)[1], size * model(n) - size * model(n + 1))
        return _settles(large, s, difference, both(bound, spread), size * model(n), sign)

    logarithms = any(atom.op is Op.LN for atom in nested_atoms(unbind(series.args[1])[1]))
    return by_some_model(context, FOR_LARGE_N, compare, _SETTLING[: 2 + logarithms], series)


def _alternating(context: Context, series: Term) -> Theorem:
    """Terms that tend to 0 and nearly cancel in pairs: the means of consecutive partial sums converge."""
    sums, f = partial_sums(series), series.args[1]
    n, body = unbind(f, [*context.taken, series])
    require(any(atom.op is Op.POW and context.sign(atom.args[0]) < 0 for atom in nested_atoms(body)))
    means = bind(n, sums(n) - body / 2)

    def step(large: Expansions) -> Theorem:
        n = large.x
        pair = (f(n) + f(n + 1)) / 2
        equation = context.linearly(equal(means(n + 1) - means(n), pair), _next_term(large, series))
        simpler = large.far_out().normalize(pair)
        return equation if simpler is None else logic.transitivity(equation, simpler)

    vanishing = expanding(context, FOR_LARGE_N, lambda large: large.limit(f(large.x)), series)
    require(value_of(vanishing) == ZERO)
    settling = _by_growth(context, series, means, step)
    large = Tending(context, FOR_LARGE_N, series)
    limit = large.combined(means(large.x) + f(large.x) / 2, settling, vanishing)
    return large.same(context.linearly(equal(sums(large.x), large.body_of(limit))), limit)


@law()
def _contracting(now: Term, ratio: Term, later: Term, limit: Term) -> Theorem:
    room = (1 - limit) / 2
    known = all_of([equal(later, ratio * now), abs(ratio) < 1 - room, limit >= 0, limit < 1])
    conclusion = (abs(later) <= abs(now) / room - abs(later) / room) & (abs(now) / room >= 0)
    product = derive(
        equal(abs(ratio * now), abs(ratio) * abs(now)),
        *map(characterization, (abs(ratio * now), abs(ratio), abs(now))),
    )
    signs = [derive(abs(each) >= 0, characterization(abs(each))) for each in (now, ratio)]
    return derive(implies(known, conclusion), product, *signs)


def _by_ratios(context: Context, series: Term) -> Theorem:
    """The ratio test, which serves for factorials."""
    f = series.args[1]

    def compare(large: Expansions) -> Theorem:
        n, inside = large.x, large.far_out()
        now, later = f(n), f(n + 1)
        ratio = (
            term_ratio(now, n)
            if attempt(term_ratio, now, n) is not None
            else canonical(after(later / now, expanded(inside, later / now)))
        )
        size = large.image(bind(y := context.fresh("y"), abs(y)), large.limit(ratio))
        limit = value_of(size)
        signs = [context.prove(limit >= 0), context.prove(limit < 1, 1)]
        small = large.below(size, 1 - (1 - limit) / 2, signs[1])
        step = inside.prove(equal(later, ratio * now), 2)
        bound, sign = parts(given(_contracting(now, ratio, later, limit), step, small, *signs))
        return _settles(
            large, partial_sums(series), _next_term(large, series), bound, sign.conclusion.args[0], sign
        )

    return context.remark(
        expanding(context, FOR_LARGE_N, compare, series), "{} converges, by the ratio test.", series
    )


def _majorants(context: Context, series: Term) -> Iterator[Term]:
    """Series that are known to converge, and those of the bounds that are known for the terms."""
    yield from known_to_converge(context, Op.SERIES)
    low, f = series.args
    k, body = unbind(f, [*context.taken, series])
    unknown = [atom for atom in opaque_atoms(body) if k in atom.free]
    if len(unknown) == 1:
        within = context.assuming(k >= low)
        atom = within.normal(unknown[0])
        for fact in (each.conclusion for each in instances(within, [atom >= 0], 1)):
            for size in (atom, abs(atom)):
                line = affine(gap(fact), size) if is_comparison(fact) else None
                if (
                    line is not None
                    and not opaque_atoms(bound := canonical(-line[1] / line[0]))
                    and k in bound.free
                ):
                    yield series.with_args(low, bind(k, abs(substitute(body, {unknown[0]: bound}))))


def _by_majorant(context: Context, series: Term, other: Term, depth: int) -> Theorem:
    large = Tending(context, FOR_LARGE_N, series, other)
    n, inside = large.x, beyond(large, series.args[0], other.args[0])
    bound = inside.prove(abs(series.args[1](n + 1)) <= other.args[1](n + 1), depth)
    sign = above_partial_sum(inside.knowing(context.prove(converges(other), 1)), other, n, depth)
    known = both(bound, _next_term(large, other))
    limit = _settles(
        large, partial_sums(series), _next_term(large, series), known, other - partial_sums(other)(n), sign
    )
    return context.remark(limit, "{} converges, by comparison with {}.", series, other)


def _by_linearity(context: Context, series: Term, depth: int) -> Theorem:
    low, f = series.args
    k, body = unbind(f, [*context.taken, series])
    others = {each.args[1]: each for each in known_to_converge(context, Op.SERIES)}
    if (j := index_offset(series)) and f not in others:
        return renumbered(context, series, j, lambda other: summing(context, other, depth))
    summands, rest = decomposed(context, body, k, list(others))
    require(summands)
    remainder = [] if rest == ZERO else [(ONE, series.with_args(low, bind(k, rest)))]
    return by_summands(context, series, [*((c, others[g]) for c, g in summands), *remainder], depth)


def by_known_series(context: Context, propositions: Sequence[Term]) -> Iterator[Theorem]:
    """The goal's series, as combinations of others that are known to converge."""
    for series in (atom for atom in nested_atoms(propositions[1]) if atom.op is Op.SERIES):
        others = context.keeping(lambda each: each.conclusion != converges(series))  # noqa: B023
        if limit := attempt(_by_linearity, others, series, 0):
            yield parts(summed(series, limit))[1]


def _has_factorials(body: Term, k: Term) -> bool:
    return any(atom.op in (Op.FACTORIAL, Op.BINOMIAL) and k in atom.free for atom in nested_atoms(body))


def _tests(context: Context, series: Term) -> Theorem | None:
    k, body = unbind(series.args[1])
    ratio = attempt(term_ratio, body, k)
    geometric = ratio is not None and any(k in power.free for power in as_powers(body, k)[1].values())
    if (geometric or _has_factorials(body, k)) and (limit := attempt(_by_ratios, context, series)):
        return limit
    if limit := attempt(_alternating, context, series):
        return context.remark(limit, "{} converges, as its terms alternate.", series)
    limit = _by_growth(context, series, partial_sums(series), lambda large: _next_term(large, series))
    return context.remark(limit, "{} converges, as its terms fall fast enough.", series)


def convergent(context: Context, series: Term, depth: int) -> Theorem | None:
    require(not series.random)
    k, body = unbind(series.args[1])
    limit = None
    if not any(k in atom.free for atom in opaque_atoms(body)):
        limit = context.once(("tests", series), lambda: attempt(_tests, context, series))
    limit = (
        limit
        or attempt(_by_linearity, context, series, depth)
        or first(
            attempt(_by_majorant, context, series, other, depth) for other in _majorants(context, series)
        )
    )
    return limit and parts(summed(series, limit))[0]


def unbounded(context: Context, series: Term, value: Term) -> Theorem:
    """The partial sums tend to ±∞, as the terms are at least a multiple of those of a standard series."""
    sign = 1 if value == INFINITY else -1

    def compare(large: Expansions, model: Formula) -> Theorem:
        n, step = large.x, _next_term(large, series)
        rate = value_of(large.limit(sign * sides(step)[1] / (model(n + 1) - model(n))))
        require(rate == INFINITY or (rate.sort != INFINITE and context.sign(rate) > 0))
        g = bind(n, model(n) if rate == INFINITY else rate / 2 * model(n))
        law = outgrowing(partial_sums(series), g, sign)
        faster = large.holds(sign * sides(step)[1] >= g(n + 1) - g(n))
        wanted = law.conclusion.args[0].args[0].args[0](n)
        return given(law, large.near(context.linearly(wanted, step, faster)), large.limit(g(n)))

    found = by_some_model(context, FOR_LARGE_N, compare, _GROWING, series)
    return context.remark(found, "{} diverges, as its terms do not fall fast enough.", series)


def divergent(context: Context, series: Term) -> Theorem:
    """The series does not converge: its partial sums are unbounded."""
    large = Tending(context, FOR_LARGE_N, series)
    limit = attempt(unbounded, context, series, INFINITY) or unbounded(context, series, -INFINITY)
    return context.linearly(~converges(series), large.diverges(limit), summability(series))


def sequence_limit(context: Context, like: Term) -> Theorem:
    """A limit, which may also be that of the terms of a convergent series, up to a constant."""
    f, point = like.args[:2]
    n, body = unbind(f, [*context.taken, like])
    if n.sort != INTEGER or point != INFINITY or like.random:
        return known_limit(context, like)
    for series in known_to_converge(context, Op.SERIES):
        if series.args[1] == f:
            return vanishing_terms(context, series, summing(context, series))
    if not _has_factorials(body, n):
        return known_limit(context, like)
    large = Tending(context, like)
    known = []
    for part in collect(body, lambda atom: n in atom.free):
        series = build(Op.SERIES, 1, bind(n, part))
        known += [vanishing_terms(context, series, _by_ratios(context, series))] if part != ONE else []
    apart = add(c * part for part, c in collect(f(large.x), lambda atom: large.x in atom.free).items())
    return large.same(beyond(large, number(_FAR)).algebra(f(large.x), apart), large.combined(apart, *known))
