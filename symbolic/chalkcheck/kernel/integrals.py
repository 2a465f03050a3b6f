"""Integrals of real functions that are not random.

The rules are true of the Henstock–Kurzweil integral, which extends the integrals of Riemann and Lebesgue and
the improper ones. Each end is approached by itself, so a principal value is no value.
"""

from collections.abc import Callable, Sequence

from chalkcheck.kernel.calculus import opened
from chalkcheck.kernel.definedness import strictly_between
from chalkcheck.kernel.limits import tends
from chalkcheck.kernel.neighbourhoods import near
from chalkcheck.kernel.theorem import require, rule
from chalkcheck.terms import (
    BASE_LAW,
    INFINITE,
    INFINITY,
    ZERO,
    Op,
    Term,
    add,
    all_of,
    bind,
    build,
    equal,
    exp,
    expectation,
    forall,
    fresh,
    iff,
    implies,
    integral,
    probability,
    surely,
)


def converges(*terms: Term) -> Term:
    return all_of(build(Op.CONVERGES, term) for term in terms)


def at_the_ends(whole: Term, f: Term) -> tuple[Term, Term]:
    """The limits of f at the lower and at the upper end of an integral, from the inside."""
    a, b, _ = whole.args
    return (
        build(Op.LIMIT, f, a, data=int(a.sort != INFINITE)),
        build(Op.LIMIT, f, b, data=-int(b.sort != INFINITE)),
    )


def _opened(whole: Term, *others: Term) -> tuple[Term, Term, Callable[[Term], Term]]:
    """A variable, the integrand there, and a way to say that something holds from the low end up."""
    require(whole.op is Op.INTEGRAL, "the term must be an integral")
    a, b, f = whole.args
    x, body = opened(f, a, b, *others)
    return x, body, lambda condition: forall(x, implies((a < x) & (x < b), condition))


def _has_slope(f: Term, x: Term, relation: Op, slope: Term) -> Term:
    opened(f)
    return build(Op.DIFFERENTIABLE, f, x) & build(relation, build(Op.DERIVATIVE, f, x), slope)


@rule
def fundamental_theorem(whole: Term, antiderivative: Term) -> Term:
    """If a < b and F′ = f between them, ∫ₐᵇ f converges iff F does at both ends, and is F(b−) − F(a+)."""
    x, body, throughout = _opened(whole, antiderivative)
    condition = (whole.args[0] < whole.args[1]) & throughout(_has_slope(antiderivative, x, Op.EQ, body))
    start, end = at_the_ends(whole, antiderivative)
    value = implies(converges(whole), equal(whole, end - start))
    return implies(condition, iff(converges(whole), converges(start, end)) & value)


@rule
def orientation(whole: Term) -> Term:
    """∫ₐᵇ converges iff ∫ᵦᵃ does, and then they are opposite. It converges if a = b is finite."""
    _opened(whole)
    a, b, f = whole.args
    back = whole.with_args(b, a, f)
    laws = [iff(converges(whole), converges(back)), implies(converges(whole), equal(whole, -back))]
    return all_of([*laws, *([] if a.sort == INFINITE else [implies(equal(a, b), converges(whole))])])


@rule
def additivity(whole: Term, middle: Term) -> Term:
    """For a finite c with a ≤ c ≤ b, ∫ₐᵇ converges iff its two parts do, and is their sum."""
    _opened(whole, middle)
    require(middle.sort != INFINITE, "the cut must be finite")
    a, b, f = whole.args
    left, right = whole.with_args(a, middle, f), whole.with_args(middle, b, f)
    value = implies(converges(whole), equal(whole, left + right))
    return implies((a <= middle) & (middle <= b), iff(converges(whole), converges(left, right)) & value)


@rule
def linear_combination(whole: Term, summands: Sequence[tuple[Term, Term]]) -> Term:
    """If h = Σ cᵢfᵢ between the ends and each ∫fᵢ converges, then so does ∫h, to Σ cᵢ∫fᵢ."""
    x, body, _ = _opened(whole, *(each for pair in summands for each in pair))
    a, b, _ = whole.args
    require(a.sort != INFINITE or a != b, "there is no integral from infinity to itself")
    parts = [(c, whole.with_args(a, b, f)) for c, f in summands]
    agree = forall(x, implies(strictly_between(a, x, b), equal(body, add(c * f(x) for c, f in summands))))
    value = equal(whole, add(c * part for c, part in parts))
    return implies(all_of([agree, converges(*(part for _, part in parts))]), converges(whole) & value)


@rule
def positivity(whole: Term, strict: bool) -> Term:
    """If a < b, ∫ₐᵇ f converges and f ≥ 0 between the ends, then ∫ₐᵇ f ≥ 0; and the same with >."""
    _, body, throughout = _opened(whole)
    relation = Op.GT if strict else Op.GE
    conditions = [whole.args[0] < whole.args[1], converges(whole), throughout(build(relation, body, 0))]
    return implies(all_of(conditions), build(relation, whole, 0))


@rule
def comparison_test(whole: Term, low: Term, high: Term) -> Term:
    """∫ₐᵇ f converges if a < b, f is continuous between them, and near each end |f| ≤ G′ for a G that
    converges there. `low` and `high` are those G."""
    x, body, throughout = _opened(whole, low, high)
    conditions = [whole.args[0] < whole.args[1], throughout(build(Op.CONTINUOUS, whole.args[2], x))]
    for limit in (at_the_ends(whole, low)[0], at_the_ends(whole, high)[1]):
        conditions += [converges(limit), near(limit, x, _has_slope(limit.args[0], x, Op.GE, abs(body)))]
    return implies(all_of(conditions), converges(whole))


@rule
def change_of_variable(whole: Term, other: Term, change: Term) -> Term:
    """∫ₐᵇ g converges to ∫ f from A to B, if that converges, where g = (f∘φ)·φ′ between a < b, φ′ is never 0
    there, and φ tends to A and B at the ends."""
    x, body, throughout = _opened(whole, other, change)
    _opened(other)
    slope = build(Op.DERIVATIVE, change, x)
    agree = _has_slope(change, x, Op.NE, ZERO) & equal(body, other.args[2](change(x)) * slope)
    ends = [
        tends(end, change, value) for end, value in zip(at_the_ends(whole, change), other.args, strict=False)
    ]
    conditions = [whole.args[0] < whole.args[1], throughout(agree), *ends, converges(other)]
    return implies(all_of(conditions), converges(whole) & equal(whole, other))


@rule
def moving_end(whole: Term) -> Term:
    """t ↦ ∫ₐᵗ f has the derivative f(b) at b, if it converges for t near b and f is continuous at b."""
    t, _, _ = _opened(whole)
    a, b, f = whole.args
    area = whole.with_args(a, t, f)
    conditions = [build(Op.CONTINUOUS, f, b), build(Op.NEAR, bind(t, converges(area)), b)]
    return implies(all_of(conditions), _has_slope(bind(t, area), b, Op.EQ, f(b)))


@rule
def eulers_integral(s: Term) -> Term:
    """For s > 0, the integral of tˢ⁻¹e⁻ᵗ over t > 0 converges to Γ(s)."""
    t = fresh("t", [s])
    whole = integral(t, 0, INFINITY, t ** (s - 1) * exp(-t))
    _opened(whole)
    return implies(s > 0, converges(whole) & equal(whole, build(Op.GAMMA, s)))


@rule
def layer_cake(whole: Term, x: Term, primitive: Term, strict: bool) -> Term:
    """𝔼[G(x)] is finite iff ∫ G′(t) ℙ(x > t) over t > 0 converges, and is that integral; and so with x ≥ t.

    Here x ≥ 0 almost surely, G′ ≥ 0 on t > 0, and G(0+) = G(0) = 0. This is Tonelli's theorem.
    """
    t, body, throughout = _opened(whole, primitive, positive := surely(x >= 0))
    require(whole.args[:2] == (ZERO, INFINITY), "the integral must be over t > 0")
    layer = build(Op.DERIVATIVE, primitive, t) * probability(x > t if strict else x >= t)
    rising = throughout(_has_slope(primitive, t, Op.GE, ZERO) & equal(body, layer))
    start = tends(at_the_ends(whole, primitive)[0], primitive, ZERO) & equal(primitive(0), 0)
    finite = iff(converges(whole), build(Op.INTEGRABLE, primitive(x), BASE_LAW))
    value = implies(converges(whole), equal(expectation(primitive(x)), whole))
    return implies(all_of([positive, start, rising]), finite & value)
