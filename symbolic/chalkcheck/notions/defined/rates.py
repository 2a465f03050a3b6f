"""Rates of growth. Each holds by a plain bound or a limit, and fails by a limit."""

from collections.abc import Callable, Container, Iterator, Mapping
from functools import partial, reduce
from operator import mul, truediv

from chalkcheck.notions.notion import Criterion, Kind, Known, Notion, expect
from chalkcheck.terms import (
    INFINITY,
    ONE,
    PROPOSITION,
    REAL,
    ZERO,
    Op,
    Term,
    add,
    all_of,
    bind,
    build,
    equal,
    fits,
    free_variables,
    in_order,
    rational,
    subterms,
    unbind,
)
from chalkcheck.terms.opaque import template_of, uninterpreted
from chalkcheck.terms.printing import latex

_GROWING = "nTtNkm"  # the likeliest first
_COUNTS = frozenset(_GROWING + "dK")
_APPROACHES = {INFINITY: r"#1 \to \infty", ZERO: r"#1 \to 0"}  # what the text may say beside a rate
_VARIES = r"#1 \text{ is not fixed}"
_GENEROUS = 100  # a constant that serves for most bounds that hold for all values


def approaches(claim: Term, limits: Mapping[str, bool], varying: Container[str]) -> tuple[Term, ...]:
    """For a rate, what the text has said of its letters: that one goes to ∞ (true) or to 0, or varies."""
    numbers = [x for x in in_order(claim.free) if fits(x.sort, REAL)] if is_a_rate(claim) else []
    moving = [x for x in numbers if x.name in limits]
    said = [(_APPROACHES[INFINITY if limits[x.name] else ZERO], x) for x in moving[:1]]
    said += ((_VARIES, x) for x in numbers if x in moving[1:] or x.name in varying)
    return tuple(uninterpreted(words, PROPOSITION, x) for words, x in said)


def _may_be_fixed(known: Known, x: Term) -> bool:
    return uninterpreted(_VARIES, PROPOSITION, x) not in known.assumptions


def _said(known: Known) -> tuple[Term, Term] | None:
    """The variable that moves, and where to, if the text says so."""
    said = {template_of(each.args[0]): each.args[1] for each in known.assumptions if each.op is Op.APPLY}
    return next(((said[words], end) for end, words in _APPROACHES.items() if words in said), None)


def _ratio(known: Known, f: Term, g: Term) -> tuple[Term, Term, str]:
    """|f/g| as a function of the variable that moves, where that goes, and a proviso unless this is plain."""
    expect(all(fits(each.sort, REAL) and not each.random for each in (f, g)))
    named = (
        each for each in in_order(g.free or f.free) if each.name in set(_GROWING) and fits(each.sort, REAL)
    )
    growing = sorted(named, key=lambda each: _GROWING.index(each.name))
    said = _said(known)
    expect(growing or said)
    x, end = said or (growing[0], INFINITY)
    expect(all(_may_be_fixed(known, each) for each in free_variables(f, g) if each != x))
    others = ", ".join(latex(each) for each in free_variables(f, g) if each != x)
    fixed = rf" \text{{ with }} {others} \text{{ fixed}}" * bool(others)
    is_plain = not others and not _may_shrink(known, x)
    return bind(x, abs(f / g)), end, "" if is_plain else rf"{latex(x)} \to {latex(end)}{fixed}"


def _may_shrink(known: Known, x: Term) -> bool:
    """A real t goes to 0 as often as it grows."""
    return x.name == "t" and x.sort == REAL and not _said(known)


def _tends(ratio: Term, end: Term, value: Term) -> Term:
    return build(Op.TENDS, ratio, end, value)


def _essence(f: Term, varying: frozenset[Term], logarithms: bool) -> Term:
    """A term of which |f| is at most some multiple: f without its constant factors, and if asked its logs."""
    parts = [_essence(each, varying, logarithms) for each in f.args if f.op in (Op.ADD, Op.MUL, Op.NEG)]
    match f:
        case _ if varying.isdisjoint(f.free):
            return ZERO if f == ZERO else ONE
        case Term(Op.ADD | Op.NEG):
            return add(dict.fromkeys(parts))
        case Term(Op.MUL):
            return reduce(mul, [each for each in parts if each != ONE] or [ONE])
        case Term(Op.ABS, (x,)):
            return _essence(x, varying, logarithms)
        case Term(Op.DIV, (top, bottom)):
            factors = bottom.args if bottom.op is Op.MUL else [bottom]
            below = (abs(each) for each in factors if varying & each.free)
            return reduce(truediv, below, _essence(top, varying, logarithms))
        case Term(Op.POW, (base, power)) if (rational(power) or 0) > 0:
            return ONE if (inner := _essence(base, varying, logarithms)) == ONE else f.with_args(inner, power)
        case Term(Op.LN, (x,)) if logarithms and all(map(_is_rational, subterms(x))):
            return ONE
    return abs(f)


def _is_rational(part: Term) -> bool:
    is_a_power = part.op is Op.POW and not part.args[1].free
    return is_a_power or part.op in (Op.VARIABLE, Op.NUMBER, Op.ADD, Op.MUL, Op.DIV, Op.NEG)


def _term_by_term(known: Known, f: Term, g: Term, logarithms: bool = False) -> Iterator[Criterion]:
    """Where the counts are large, each term is at most a multiple of g that depends on f's other letters."""
    moving, end = _said(known) or (None, INFINITY)
    if end == ZERO or not g.free:
        return
    numbers = [x for x in free_variables(f, g) if fits(x.sort, REAL) and not x.random]
    fixed = [x for x in numbers if x not in g.free and x.name not in _COUNTS and x != moving]
    fixed = [x for x in fixed if _may_be_fixed(known, x)]
    essence = _essence(f, f.free - {*fixed}, logarithms)
    bounds = (each <= _GENEROUS * abs(g) for each in (essence.args if essence.op is Op.ADD else [essence]))
    large = tuple(x >= 3 for x in numbers if x.name in _COUNTS and x in g.free)
    provisos = [rf"{latex(x)} \to \infty" for x in numbers if x in g.free and _may_shrink(known, x)]
    provisos += [rf"{', '.join(map(latex, fixed))} \text{{ fixed}}"] * bool(fixed)
    yield Criterion(all_of(bounds), proviso=r" \text{ with } ".join(provisos), given=large)


def _but_for_logarithms(known: Known, f: Term, g: Term) -> Iterator[Criterion]:
    expect(f.free and g.free)
    yield from _term_by_term(known, f, g, logarithms=True)


def _at_most(size: Callable[[Term], Term], known: Known, f: Term, g: Term) -> Iterator[Criterion]:
    """If g has several letters, the bound is meant to follow all of them, so one limit does not show it."""
    expect(f.free)
    yield Criterion(size(f) <= _GENEROUS * abs(g))
    yield from _term_by_term(known, f, g)
    ratio, end, proviso = _ratio(known, f, g)
    if len(g.free) <= 1:
        yield Criterion(build(Op.CONVERGES, build(Op.LIMIT, ratio, end)), proviso=proviso)
    if not proviso:
        n, _ = unbind(ratio)
        yield Criterion(_tends(ratio if size is abs else bind(n, f / abs(g)), end, INFINITY), holds=False)


def _as_large(known: Known, f: Term, g: Term) -> Iterator[Criterion]:
    expect(f.free)
    yield Criterion((abs(f) <= _GENEROUS * abs(g)) & (abs(g) <= _GENEROUS * abs(f)))
    ratio, end, proviso = _ratio(known, f, g)
    limit = build(Op.LIMIT, ratio, end)
    if len(g.free) <= 1:
        yield Criterion(build(Op.CONVERGES, limit) & (limit > 0), proviso=proviso)
    yield from (
        Criterion(_tends(ratio, end, value), holds=False) for value in (ZERO, INFINITY) if not proviso
    )


def _by_its_limit(value: Term, known: Known, f: Term, g: Term) -> Iterator[Criterion]:
    ratio, end, proviso = _ratio(known, f, g)
    limit = build(Op.LIMIT, ratio.with_args(ratio.args[0].args[0]), end)
    yield Criterion(equal(limit, value), proviso=proviso)
    if not proviso:
        yield Criterion(build(Op.CONVERGES, limit) & ~equal(limit, value), holds=False)
        yield Criterion(_tends(ratio, end, INFINITY), holds=False)


_SIDES = (Kind.NUMBER,) * 2
_WHICH = (
    "Unless the text says which, the variable that grows is the first of n, T, t, N, k and m that it has."
)
AT_MOST = Notion(
    "O",
    f"|f| ≤ C|g| for large values; so too g = Ω(f). {_WHICH}",
    (r"\frac{\log n}{n} + \frac{1}{\sqrt n} = O(1/\sqrt n)", r"n \ge 1"),
    printed=r"#1 = O(#2)",
    sort=PROPOSITION,
    takes=_SIDES,
    criteria=partial(_at_most, abs),
)
BELOW = Notion(
    "≲",
    "f ≤ C|g| for large values; so too f ≤ O(g).",
    (r"3\sqrt{2 d/n} + 1/\sqrt n \lesssim \sqrt{d/n}", r"n \ge 1", r"d \ge 1"),
    printed=r"#1 \lesssim #2",
    sort=PROPOSITION,
    takes=_SIDES,
    criteria=partial(_at_most, lambda f: f),
)
BUT_FOR_LOGARITHMS = Notion(
    "Õ",
    "f = O(g), but for factors that are logarithms of rational functions.",
    (r"3\sqrt{K T \log(K T)} = \tilde{O}(\sqrt{K T})", r"K \ge 1", r"T \ge 1"),
    r"#1 = \tilde{O}(#2)",
    sort=PROPOSITION,
    takes=_SIDES,
    criteria=_but_for_logarithms,
)
AS_LARGE = Notion(
    "Θ",
    "Each is O of the other; so too f ≍ g.",
    (r"n^2 + n = \Theta(n^2)",),
    r"#1 = \Theta(#2)",
    sort=PROPOSITION,
    takes=_SIDES,
    criteria=_as_large,
)
SMALLER = Notion(
    "o",
    "f/g tends to 0.",
    (r"\log n = o(n)",),
    "#1 = o(#2)",
    sort=PROPOSITION,
    takes=_SIDES,
    criteria=partial(_by_its_limit, ZERO),
)
EQUIVALENT = Notion(
    "∼",
    "f/g tends to 1.",
    (r"n^2 + n \sim n^2",),
    r"#1 \sim {#2}",
    sort=PROPOSITION,
    takes=_SIDES,
    criteria=partial(_by_its_limit, ONE),
)
NOTIONS = (AT_MOST, BELOW, BUT_FOR_LOGARITHMS, AS_LARGE, SMALLER, EQUIVALENT)


def is_a_rate(claim: Term) -> bool:
    return any(each.arguments(claim) for each in NOTIONS)
