"""Series as limits: what passes from the partial sums to the whole."""

from collections.abc import Callable, Iterator, Sequence
from itertools import permutations

from chalkcheck.kernel import logic
from chalkcheck.kernel.infinities import partial_sums
from chalkcheck.kernel.integrals import converges
from chalkcheck.kernel.series import summability
from chalkcheck.kernel.sums import recursion
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.analysis.expansions import expanding
from chalkcheck.prove.analysis.sequences import FOR_LARGE_N
from chalkcheck.prove.analysis.tending import Tending, convergence, to_its_limit, with_value
from chalkcheck.prove.context import Context
from chalkcheck.prove.inference import backwards, both, parts, sides
from chalkcheck.prove.laws import derive, law
from chalkcheck.prove.normal import tidy
from chalkcheck.prove.polynomials import (
    atoms,
    canonical,
    constant,
    gap,
    is_comparison,
    like,
    nested_atoms,
)
from chalkcheck.prove.sums import laws
from chalkcheck.prove.sums.comparison import combine
from chalkcheck.prove.sums.normal import with_terms
from chalkcheck.prove.theory import attempt, require
from chalkcheck.terms import (
    INTEGER,
    REAL,
    ZERO,
    Op,
    Operand,
    Term,
    between,
    build,
    equal,
    fits,
    implies,
    substitute,
    subterms,
    unbind,
    variable,
)


def partial_sum(series: Term, last: Operand) -> Term:
    return partial_sums(series)(last)


def summing(context: Context, series: Term, depth: int = 0) -> Theorem:
    """The partial sums tend to the series, which can be shown to converge."""
    meaning, same = parts(summability(series))
    limit = to_its_limit(logic.modus_ponens(meaning, context.prove(converges(series), depth)))
    return with_value(limit, logic.symmetry(same))


def summed(series: Term, limit: Theorem) -> Theorem:
    """From a finite limit of the partial sums infer that the series converges to it."""
    meaning, same = parts(summability(series))
    finite, value = parts(convergence(limit))
    return both(backwards(meaning, finite), logic.transitivity(same, value))


def beyond(large: Tending, *bounds: Term) -> Context:
    """A context in which the index exceeds these bounds."""
    known = [large.above(large.variable(), bound) for bound in bounds]
    return large.context.once(tuple(each.conclusion for each in known), lambda: large.context.knowing(*known))


def ahead(large: Tending, limit: Theorem, j: int) -> Theorem:
    """s(n + j) has the limit of s(n)."""
    return (
        large.composed(limit, expanding(large.context, FOR_LARGE_N, lambda n: n.limit(n.x + j)))
        if j
        else limit
    )


def from_another_start(context: Context, atom: Term, start: Term) -> Theorem:
    """The sum from `start` = the given sum ∓ the terms between the two starts."""
    low, high, f = atom.args
    other = atom.with_args(start, high, f)
    if start == low:
        return logic.rewrite(atom, [])
    later = context.find(low <= start) is not None
    first, second = (atom, other) if later else (other, atom)
    split = context.granted(laws.splitting(*first.args, second.args[0] - 1))
    head, tail = sides(split)[1].args
    return context.linearly(
        equal(other, atom - head if later else atom + head), split, logic.congruence(tail, second)
    )


def renumbered(context: Context, series: Term, j: int, find: Callable[[Term], Theorem]) -> Theorem:
    """The limit of the partial sums, from the one that `find` gives for the series in k + j."""
    low, f = series.args
    large = Tending(context, FOR_LARGE_N, series)
    moved = laws.shifting(low, large.x, f, j)
    start, end, g = sides(moved)[1].args
    k, body = unbind(g, [*context.taken, series, large.x])
    far = beyond(large, low).assuming(between(start, k, end))
    plain = with_terms(beyond(large, low), sides(moved)[1], k, _tidy_indices(far, body, k))
    other = build(Op.SERIES, canonical(start), sides(plain)[1].args[2])
    limit = ahead(large, find(other), j)
    return large.same(
        context.applying(
            partial_sum(series, large.x),
            logic.transitivity(
                moved,
                logic.transitivity(
                    plain, context.applying(sides(plain)[1], logic.rewrite(large.body_of(limit), []))
                ),
            ),
        ),
        limit,
    )


def _tidy_indices(context: Context, body: Term, k: Term) -> Theorem:
    """The body with (k − j) + j written as k."""
    indices = [
        part for part in subterms(body) if part.sort == INTEGER and part.op is Op.ADD and atoms(part) == (k,)
    ]
    return logic.rewrite(body, [context.algebra(each, canonical(each)) for each in indices])


def by_summands(context: Context, series: Term, summands: Sequence[tuple[Term, Term]], depth: int) -> Theorem:
    """The limit of the partial sums, from pairs (c, series) whose terms add up to its terms."""
    low, f = series.args
    large = Tending(context, FOR_LARGE_N, series, *(each for pair in summands for each in pair))
    n, far = large.x, beyond(large, low, *(each.args[0] for _, each in summands))
    merged = combine(far, [(c, build(Op.SUM, low, n, each.args[1])) for c, each in summands])
    same = far.granted(laws.same_terms(Op.SUM)(low, n, f, sides(merged)[0].args[2]), 1)
    starts = [from_another_start(far, partial_sum(each, n), low) for _, each in summands]
    equation = logic.transitivity(logic.transitivity(same, merged), logic.rewrite(sides(merged)[1], starts))
    return large.same(
        equation, large.combined(sides(equation)[1], *(summing(context, each, depth) for _, each in summands))
    )


def above_partial_sum(context: Context, series: Term, last: Term, depth: int = 0) -> Theorem:
    """The series is at least its sum up to `last`, as the later terms are not negative."""
    low, f = series.args
    large = Tending(context, FOR_LARGE_N, series, last)
    n, far = large.x, beyond(large, last)
    tail = far.granted(laws.nonnegative_sum(last + 1, n, f), depth)
    split = far.granted(laws.splitting(low, n, f, last))
    rest = partial_sum(series, n) - partial_sum(series, last)
    limit = large.combined(rest, summing(context, series, 1))
    sign = large.not_negative(limit, context.linearly(rest >= 0, split, tail))
    same = tidy(context, series - partial_sum(series, last))
    return context.linearly(series >= partial_sum(series, last), sign, *filter(None, [same]))


def vanishing_terms(context: Context, series: Term, limit: Theorem) -> Theorem:
    """The terms tend to 0, if the partial sums have this finite limit."""
    large = Tending(context, FOR_LARGE_N, series)
    before = ahead(large, limit, -1)
    difference = large.combined(large.body_of(limit) - large.body_of(before), limit, before)
    last = beyond(large, series.args[0]).granted(parts(recursion(large.body_of(limit)))[1])
    same = logic.congruence(sides(last)[1].args[0], large.body_of(before))
    return large.same(
        context.linearly(equal(series.args[1](large.x), large.body_of(difference)), last, same), difference
    )


def sign_lemmas(context: Context, series: Term) -> Iterator[Theorem]:
    """A series of terms that are not negative is at least the first."""
    low, f = series.args
    require(converges(series) in context.facts and not series.random and f.free)
    k, body = unbind(f, [*context.taken, series])
    context.assuming(k >= low).prove(body >= 0)
    yield above_partial_sum(context, series, low)
    yield context.prove(f(low) >= 0)


@law(*laws.RANGE, laws.SEQUENCE, INTEGER, INTEGER)
def _part_of_a_sum(low: Term, high: Term, f: Term, first: Term, last: Term) -> Theorem:
    """Terms that are not negative give less over a part of the range, even an empty one."""
    supposed = laws.throughout(low, high, lambda k: f(k) >= 0)
    k = variable("k", INTEGER)

    def nonnegative(start: Term, end: Term) -> Theorem:
        law = laws.nonnegative_sum(start, end, f)
        inside = logic.assume((low <= start) & (end <= high))
        each = derive(law.conclusion.args[0].args[0](k), logic.specialize(logic.assume(supposed), k), inside)
        return logic.discharge(inside.conclusion, logic.modus_ponens(law, logic.generalize(k, each)))

    part = laws.total(first, last, f)
    known = [
        laws.splitting(low, high, f, last),
        laws.splitting(low, last, f, first - 1),
        parts(recursion(part))[0],
    ]
    known += [nonnegative(*ends) for ends in ((low, high), (low, first - 1), (last + 1, high))]
    return logic.discharge(
        supposed, derive(implies((low <= first) & (last <= high), part <= laws.total(low, high, f)), *known)
    )


def guesses(context: Context, propositions: Sequence[Term]) -> Iterator[Theorem]:
    sums = [atom for atom in nested_atoms(propositions[1]) if atom.op is Op.SUM and fits(atom.sort, REAL)]
    for whole, part in permutations(sums[:4], 2):
        if whole.args[2] == part.args[2]:
            law = _part_of_a_sum(*whole.args, *part.args[:2])
            if context.find(law.conclusion.args[1].args[0]) and (found := attempt(context.granted, law)):
                yield context.granted(found)


def index_offset(series: Term) -> int:
    """j, if the terms are those of a sequence at k + j, or at k + t + j."""
    k, body = unbind(series.args[1])
    shifts = (atom.args[1] - k for atom in nested_atoms(body) if atom.op is Op.APPLY and k in atom.free)
    offsets = {
        None if k in canonical(each).free else constant(substitute(each, dict.fromkeys(each.free, ZERO)))
        for each in shifts
        if each.sort == INTEGER and all(x.sort == INTEGER for x in each.free)
    }
    j = offsets.pop() if len(offsets) == 1 else None
    return int(j) if j is not None and j.denominator == 1 else 0


def by_partial_sums(context: Context, goal: Term, depth: int) -> Theorem | None:
    """What holds of all long partial sums, but not strictly, holds of the series."""
    require(is_comparison(goal) and goal.op in (Op.LE, Op.GE, Op.EQ) and depth > 1 and not goal.random)
    all_series = [atom for atom in nested_atoms(goal) if atom.op is Op.SERIES]
    require(all_series and set(all_series) <= set(atoms(goal)))
    large = Tending(context, FOR_LARGE_N, goal)
    known = [ahead(large, summing(context, each, 1), -index_offset(each)) for each in all_series]
    finite = substitute(gap(goal), dict(zip(all_series, map(large.body_of, known), strict=True)))
    ends = [
        end + 1 for atom in nested_atoms(goal) if atom.op in (Op.SUM, Op.SERIES) for end in atom.args[:-1]
    ]
    proof = beyond(large, *dict.fromkeys(ends)).prove(like(goal, finite), depth)
    signs = []
    for sign in (1, -1) if goal.op is Op.EQ else (1,):
        limit = large.combined(sign * finite, *known)
        signs += [large.not_negative(limit, proof), *filter(None, [tidy(context, sign * gap(goal))])]
    return context.remark(
        context.linearly(goal, *signs), "It holds of the partial sums, and so in the limit."
    )
