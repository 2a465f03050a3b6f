"""Through sums, products and quotients: cancel what the sides share, and pair off the rest."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import product

from chalkcheck.kernel import logic
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.laws import derive, law
from chalkcheck.prove.leap.index import head, landmarks, subjects
from chalkcheck.prove.leap.reduction import Reduction, by_laws, weakly
from chalkcheck.prove.leap.site import Site
from chalkcheck.prove.leap.summands import Summand, distributed, summands, total
from chalkcheck.prove.polynomials import gap, is_strict
from chalkcheck.prove.shapes import shape, unknowns
from chalkcheck.prove.theory import require
from chalkcheck.terms import Op, Term, all_of, equal, implies, multiply

Side = list[Summand]


@law()
def scaling(c: Term, x: Term) -> Theorem:
    cases = [implies((c >= 0) & (x >= 0), c * x >= 0), implies((c > 0) & (x > 0), c * x > 0)]
    return derive(all_of([*cases, implies(equal(x, 0), equal(c * x, 0))]))


def _apart(left: Side, right: Side) -> tuple[Side, Side]:
    """The sides without the terms that they share."""
    right, kept = list(right), []
    for each in left:
        twin = next((other for other in right if shape(other.term) == shape(each.term)), None)
        if twin is None:
            kept.append(each)
        else:
            right.remove(twin)
    return kept, right


def _weight(left: Side, right: Side) -> int:
    return sum(part.size for each in (*left, *right) for part in landmarks(each.size))


def shared_terms(site: Site, goal: Term) -> Iterator[Reduction]:
    """a + x ≤ a + y, if x ≤ y; and −y ≤ −x."""
    whole = [summands(side) for side in goal.args]
    left, right = _apart(*whole)
    spread = [list(distributed(side)) for side in (left, right)]
    fewer = _apart(*spread)
    if len(fewer[0]) < len(spread[0]) and _weight(*fewer) < _weight(left, right):
        left, right = fewer
    if all(each.coefficient < 0 for each in (*left, *right)):
        left, right = ([-each for each in side] for side in (left, right)[:: 1 if goal.op is Op.EQ else -1])
    require([left, right] != whole)
    yield by_laws(site, goal, [goal.with_args(total(left), total(right))], exact=True)


def _sign(site: Site, factor: Term, *, weak: bool) -> Theorem | None:
    claims = (site.sign(factor, strict=strict) for strict in (True, False)[: 1 + weak])
    return next(filter(None, (site.find(each) for each in claims if each is not None)), None)


def shared_factors(site: Site, goal: Term) -> Iterator[Reduction]:
    """cx ≤ cy, if x ≤ y and c ≥ 0."""
    left, right = (summands(side) for side in goal.args)
    terms, count = [*left, *right], len(left)
    require(len(terms) > 1)
    taken: list[tuple[Term, Theorem | None]] = []
    for below, factor in [(False, x) for x in terms[0].above] + [(True, x) for x in terms[0].below]:
        rests = [rest for each in terms if (rest := each.without(factor, below=below))]
        if len(rests) == len(terms):
            factor = 1 / factor if below else factor
            sign = None if goal.op is Op.EQ else _sign(site, factor, weak=goal.op is Op.LE)
            if sign is not None and sign.conclusion.op in (Op.LE, Op.LT):
                factor, rests = -factor, [-each for each in rests]
            if sign is not None or goal.op is Op.EQ:
                terms = rests
                taken.append((factor, sign))
    sizes = {abs(each.coefficient) for each in terms}
    require(taken or (len(sizes) == 1 and sizes.isdisjoint({0, 1})))
    if len(sizes) == 1 and 0 not in sizes:
        terms = [Summand(each.coefficient / max(sizes), each.above, each.below) for each in terms]
    smaller = goal.with_args(total(terms[:count]), total(terms[count:]))

    def laws() -> Iterator[Theorem]:
        excess = gap(smaller)
        for factor, sign in taken:
            yield from filter(None, [scaling(factor, excess), sign])
            excess = factor * excess

    # An equation seldom holds because a constant factor is 0.
    exact = all(
        is_strict(sign.conclusion) if sign else x.op is Op.DIV or not subjects(x.free) for x, sign in taken
    )
    yield by_laws(site, goal, [smaller], laws, exact=exact)


def _likeness(a: Term, b: Term) -> Fraction:
    """How much two terms look like two forms of one: by their largest parts, and then by their unknowns."""
    first, second = (max(landmarks(each), key=lambda part: part.size, default=each) for each in (a, b))
    ours, theirs = unknowns(a), unknowns(b)
    return (head(first) == head(second)) + Fraction(len(ours & theirs), len(ours | theirs) or 1)


def _partners(left: Sequence[Term], right: Sequence[Term]) -> dict[int, int]:
    """Places on the left, with the places on the right of what they most resemble."""
    scores = {(i, j): _likeness(a, b) for (i, a), (j, b) in product(enumerate(left), enumerate(right))}
    found: dict[int, int] = {}
    for i, j in sorted(scores, key=lambda pair: (-scores[pair], abs(pair[0] - pair[1]))):
        if scores[i, j] >= Fraction(1, 3) and i not in found and j not in found.values():
            found[i] = j
    return dict(sorted(found.items()))


def _one_strict(goal: Term, pairs: Sequence[tuple[Term, Term]]) -> Iterator[list[Term]]:
    for strict in range(min(len(pairs), 2) if goal.op is Op.LT else 1):
        yield [goal.with_args(*x) if i == strict else weakly(goal, *x) for i, x in enumerate(pairs)]


def term_by_term(site: Site, goal: Term) -> Iterator[Reduction]:
    """a + b ≤ c + d, if a ≤ c and b ≤ d. Terms with no partner are compared together."""
    left, right = (summands(side) for side in goal.args)
    require(len(left) + len(right) > 2)
    low = [each.size for each in left if each.coefficient > 0] + [x.size for x in right if x.coefficient < 0]
    high = [each.size for each in right if each.coefficient > 0] + [x.size for x in left if x.coefficient < 0]
    partners = _partners(low, high)
    pairs = [(low[i], high[j]) for i, j in partners.items()]
    rests = [
        [Summand.of(each) for place, each in enumerate(side) if place not in paired]
        for side, paired in ((low, partners), (high, partners.values()))
    ]
    pairs += [(total(rests[0]), total(rests[1]))] * any(rests)
    for parts in _one_strict(goal, pairs) if len(pairs) > 1 else ():
        telling = all(rests) or not any(rests)
        yield by_laws(site, goal, parts, telling=telling)
    a, b = goal.args
    if a.op is b.op is Op.ADD and len(a.args) == len(b.args) and (any(rests) or len(pairs) < 2):
        for parts in _one_strict(goal, list(zip(a.args, b.args, strict=True))):
            yield by_laws(site, goal, parts, telling=False)


@law()
def _products(a: Term, b: Term, c: Term, d: Term) -> Theorem:
    signs = ((b >= 0) & (c >= 0)) | ((a >= 0) & (d >= 0))
    order = implies(all_of([a <= c, b <= d, signs]), a * b <= c * d)
    return derive(order & implies(equal(a, c) & equal(b, d), equal(a * b, c * d)))


@law()
def _reciprocals(a: Term, b: Term) -> Theorem:
    order = implies((b > 0) & (b <= a), all_of([1 / a > 0, 1 / a <= 1 / b]))
    return derive(order & implies((b > 0) & (b < a), 1 / a < 1 / b))


def _nonnegative(site: Site, *pairs: tuple[Term, Term]) -> Callable[[], list[Theorem]]:
    """The way to prove of some pairs that the smaller term is not negative, or at least the larger."""
    require(all(site.seems(small >= 0) or site.seems(large >= 0) for small, large in pairs))
    return lambda: [site.find(small >= 0) or site.prove(large >= 0) for small, large in pairs]


def factor_by_factor(site: Site, goal: Term) -> Iterator[Reduction]:
    """ab ≤ cd, if a ≤ c and b ≤ d and enough of them are not negative; and the like for a/b ≤ c/d."""
    left, right = (summands(side) for side in goal.args)
    require(len(left) == len(right) == 1 and left[0].coefficient > 0 and right[0].coefficient > 0)
    (low,), (high,) = left, right
    if low.below and high.below:
        yield from _quotients(site, goal, low, high)
    elif goal.op is not Op.LT and all(len(each.above) + len(each.below) > 1 for each in (low, high)):
        for i, j in list(_partners(low.above, high.above).items())[:1]:
            a, c = low.above[i], high.above[j]
            b, d = (rest.size for rest in (low.without(a), high.without(c)) if rest)
            yield _product(site, goal, (a, c), (b, d))


def _product(site: Site, goal: Term, first: tuple[Term, Term], second: tuple[Term, Term]) -> Reduction:
    signs = _nonnegative(site, *(() if goal.op is Op.EQ else (first, second)))
    parts = [goal.with_args(*first), goal.with_args(*second)]
    return by_laws(site, goal, parts, lambda: [_products(first[0], second[0], first[1], second[1]), *signs()])


def _quotients(site: Site, goal: Term, low: Summand, high: Summand) -> Iterator[Reduction]:
    a, c = (Summand(each.coefficient, each.above).size for each in (low, high))
    b, d = (multiply(each.below) for each in (low, high))
    if goal.op is Op.EQ:
        same = [equal(a, c), equal(b, d)]
        yield by_laws(site, goal, same, lambda: [logic.congruence(a / b, c / d)])
        return
    if a == c and not a.free:
        yield by_laws(site, goal, [goal.with_args(d, b)], lambda: [_reciprocals(b, d)], d > 0)
    elif goal.op is Op.LE:
        sign = _nonnegative(site, (a, c))
        parts = [a <= c, d <= b]
        yield by_laws(
            site, goal, parts, lambda: [_reciprocals(b, d), _products(a, 1 / b, c, 1 / d), *sign()], d > 0
        )
