"""Rates of growth. Each holds by a plain bound or a limit, and fails by a limit."""

from collections.abc import Iterator
from functools import partial

from chalkcheck.notions.notion import Criterion, Known, Notion, expect
from chalkcheck.terms import (
    INFINITY,
    ONE,
    PROPOSITION,
    REAL,
    ZERO,
    Op,
    Term,
    bind,
    build,
    equal,
    fits,
    free_variables,
    in_order,
)
from chalkcheck.terms.printing import latex

_GROWING = "nTtNkm"  # the likeliest first
_GENEROUS = 100  # a constant that serves for most bounds that hold for all values


def _ratio(f: Term, g: Term) -> tuple[Term, str]:
    """|f/g| as a function of the variable that grows, and a proviso if that is not the only one."""
    expect(all(fits(each.sort, REAL) and not each.random for each in (f, g)))
    named = (
        each for each in in_order(g.free or f.free) if each.name in set(_GROWING) and fits(each.sort, REAL)
    )
    growing = sorted(named, key=lambda each: _GROWING.index(each.name))
    expect(growing)
    others = [each for each in free_variables(f, g) if each != growing[0]]
    fixed = rf"{latex(growing[0])} \to \infty \text{{ with }} {', '.join(map(latex, others))} \text{{ fixed}}"
    return bind(growing[0], abs(f / g)), fixed if others else ""


def _tends(ratio: Term, value: Term) -> Term:
    return build(Op.TENDS, ratio, INFINITY, value)


def _at_most(known: Known, f: Term, g: Term) -> Iterator[Criterion]:
    """If g has several letters, the bound is meant to follow all of them, so one limit does not show it."""
    expect(f.free)
    yield Criterion(abs(f) <= _GENEROUS * abs(g))
    ratio, proviso = _ratio(f, g)
    if len(g.free) <= 1:
        yield Criterion(build(Op.CONVERGES, build(Op.LIMIT, ratio, INFINITY)), proviso=proviso)
    if not proviso:
        yield Criterion(_tends(ratio, INFINITY), holds=False)


def _as_large(known: Known, f: Term, g: Term) -> Iterator[Criterion]:
    expect(f.free)
    yield Criterion((abs(f) <= _GENEROUS * abs(g)) & (abs(g) <= _GENEROUS * abs(f)))
    ratio, proviso = _ratio(f, g)
    limit = build(Op.LIMIT, ratio, INFINITY)
    if len(g.free) <= 1:
        yield Criterion(build(Op.CONVERGES, limit) & (limit > 0), proviso=proviso)
    yield from (Criterion(_tends(ratio, end), holds=False) for end in (ZERO, INFINITY) if not proviso)


def _by_its_limit(value: Term, known: Known, f: Term, g: Term) -> Iterator[Criterion]:
    ratio, proviso = _ratio(f, g)
    limit = build(Op.LIMIT, ratio.with_args(ratio.args[0].args[0]), INFINITY)
    yield Criterion(equal(limit, value), proviso=proviso)
    if not proviso:
        yield Criterion(build(Op.CONVERGES, limit) & ~equal(limit, value), holds=False)
        yield Criterion(_tends(ratio, INFINITY), holds=False)


_WHICH = "The variable that grows is the first of n, T, t, N, k and m that it has."
AT_MOST = Notion(
    "O",
    f"|f| ≤ C|g| for large values; so too f ≲ g, and g = Ω(f). {_WHICH}",
    (r"\frac{\log n}{n} + \frac{1}{\sqrt n} = O(1/\sqrt n)", r"n \ge 1"),
    printed=r"#1 = O(#2)",
    sort=PROPOSITION,
    criteria=_at_most,
)
AS_LARGE = Notion(
    "Θ",
    "Each is O of the other; so too f ≍ g.",
    (r"n^2 + n = \Theta(n^2)",),
    r"#1 = \Theta(#2)",
    sort=PROPOSITION,
    criteria=_as_large,
)
SMALLER = Notion(
    "o",
    "f/g tends to 0.",
    (r"\log n = o(n)",),
    "#1 = o(#2)",
    sort=PROPOSITION,
    criteria=partial(_by_its_limit, ZERO),
)
EQUIVALENT = Notion(
    "∼",
    "f/g tends to 1.",
    (r"n^2 + n \sim n^2",),
    r"#1 \sim {#2}",
    sort=PROPOSITION,
    criteria=partial(_by_its_limit, ONE),
)
NOTIONS = (AT_MOST, AS_LARGE, SMALLER, EQUIVALENT)


def is_a_rate(claim: Term) -> bool:
    return any(each.arguments(claim) for each in NOTIONS)
