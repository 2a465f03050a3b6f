"""The functions that describe the law of a random number: M_X, F_X, and f_X or p_X."""

import re
from collections.abc import Iterator
from contextlib import suppress

from chalkcheck.notions.defined import laws
from chalkcheck.notions.defined.density import is_over_everything
from chalkcheck.notions.defined.distribution import laws_of, moment
from chalkcheck.notions.law import Law
from chalkcheck.notions.notion import BY_DEFINITION, Known, Notion, expect
from chalkcheck.terms import (
    INFINITE,
    MOMENTS,
    ONE,
    REAL,
    TRIVIAL,
    TRUE,
    ZERO,
    Op,
    SortError,
    Term,
    add,
    all_of,
    bind,
    build,
    conjuncts,
    exp,
    expectation,
    fits,
    floor,
    in_order,
    indicator,
    multiply,
    probability,
    substitute,
    subterms,
    unbind,
    unequal,
    variable,
)
from chalkcheck.terms.opaque import is_member, spine, template_of
from chalkcheck.terms.printing import latex

_TAGGED = re.compile(r"([MFfpP])_([A-Z])")
_OF_A_LAW = re.compile(r"\\\w+\{(\w+)\}(\(#1(;| \\mid) #2(, #3)?\))?")
_LAWS = "|".join(re.escape(name) for each in laws.LAWS for name in each.spellings)
_PLAIN = ("f", "p")
_CALLED = {"M": "moment generating function", "F": "distribution function"}


def _variable(known: Known, name: str) -> Term:
    step = in_order(all_of([known.claim, *known.assumptions]).free)
    named = (each for each in step if each.name == name and fits(each.sort, REAL))
    found = next(named, variable(name, random=True))
    expect(found.random)
    return found


def _tagged(known: Known, term: Term) -> tuple[str, Term, Term] | None:
    """The letter, the random number and the point of M_X(t) or of M_{X + Y}(t)."""
    symbol, applications = spine(term)
    points = [each.args[1] for each in applications]
    if symbol.op is not Op.VARIABLE or not points or not all(fits(x.sort, REAL) for x in (term, *points)):
        return None
    if (found := _TAGGED.fullmatch(symbol.name)) and len(points) == 1:
        return found[1], _variable(known, found[2]), points[0]
    is_compound = symbol.name == "M" and len(points) == 2 and points[0].random and not points[1].random
    return ("M", points[0], points[1]) if is_compound else None


def _is_usual(known: Known, letter: str, x: Term, *, is_tagged: bool = True) -> bool:
    name, called = letter + rf"_{{{latex(x)}}}" * is_tagged, _CALLED.get(letter, "density or mass function")
    return known.by_convention(rf"{name} \text{{ is the {called} of }} {latex(x)}")


def _mean(known: Known, mean: Term) -> Term:
    with suppress(SortError):
        if (value := moment(known, mean)) is not None:
            return value
    return mean


def _density(law: Law, x: Term) -> Term:
    value = law.density(x if not law.discrete or x.sort != REAL else floor(x))
    return value if law.holds(x) == TRUE else build(Op.IF, law.holds(x), value, ZERO)


def _value(known: Known, term: Term) -> Term | None:
    """A density stays as it is beneath a sum or an integral, which may turn out to be a mean."""
    if term.op in (Op.SUM, Op.INTEGRAL):
        mean = _as_a_mean(known, term)
        return _with_its_densities(known, term) if mean is None else mean
    if (tagged := _tagged(known, term)) is None or tagged[2].random:
        return None
    letter, x, point = tagged
    if letter in _CALLED:
        meant = expectation(exp(point * x)) if letter == "M" else probability(x <= point)
        return _mean(known, meant) if _is_usual(known, letter, x) else None
    return _by_its_law(known, term) if point.free <= known.claim.free else None


def _by_its_law(known: Known, term: Term) -> Term | None:
    if (tagged := _tagged(known, term)) is None or tagged[0] in _CALLED:
        return None
    letter, x, point = tagged
    law = next((law for condition, law in laws_of(known, x) if condition == TRUE), None)
    return _density(law, point) if law is not None and _is_usual(known, letter, x) else None


def _with_its_densities(known: Known, total: Term) -> Term | None:
    x, body = unbind(total.args[2], [known.claim])
    values = {each: value for each in subterms(body) if (value := _by_its_law(known, each)) is not None}
    return total.with_args(*total.args[:2], bind(x, substitute(body, values))) if values else None


def _as_a_mean(known: Known, total: Term) -> Term | None:
    """Σ g(x) ℙ(X = x) and ∫ g(x) f_X(x) dx, over all values, are 𝔼 g(X). A tail of the integral is too."""
    k, body = unbind(total.args[2], [known.claim])
    point = next((each for each in subterms(body) if is_member(each) and each.args[1] == k), k)
    name, ends = total.args[2].spelling.upper(), total.args[:2]
    is_a_tail = total.op is Op.INTEGRAL and sum(each.sort == INFINITE for each in ends) == 1
    if not (is_over_everything(total) or (is_a_tail and _has_a_mean(known.claim, name))):
        return None
    if total.op is Op.SUM and (point.sort != REAL or is_member(point)):
        if (mean := _over_its_values(known, body, point)) is not None:
            expect(k not in mean.free)
            return _mean(known, mean)
    for weight, letter, x in _weights(known, body, point, name):
        if (factor := _without(body, weight)) is not None:
            g = _at(factor, point, x)
            expect(k not in g.free and not factor.random)
            is_whole = total.op is Op.INTEGRAL or _has_all_values(known, x)
            if is_whole and _is_usual(known, letter, x, is_tagged=bool(_tagged(known, weight))):
                return _mean(known, expectation(_within(known, g, x, *ends) if is_a_tail else g))
    return None


def _has_all_values(known: Known, x: Term) -> bool:
    return known.by_convention(rf"\text{{the sum is over all values of }} {latex(x)}")


def _over_its_values(known: Known, body: Term, point: Term) -> Term | None:
    """Σ g(y) 𝔼[W 1{Y = y}] is 𝔼[g(Y) W], and so is Σ g(y) 𝔼[W | Y = y] ℙ(Y = y)."""
    means = [each for each in subterms(body) if each.op is Op.EXPECTATION and each.args[2] == TRIVIAL]
    for mean in means:
        inner, law, _ = mean.args
        for event in (each for each in subterms(inner) if each.op is Op.EQ and each.args[1] == point):
            y, rest, factor = event.args[0], _given(inner, event), _without(body, mean)
            if rest is None or factor is None or factor.random or not y.random or point.free & law.free:
                continue
            outer = law.args[0] if law.op is Op.TILT else ONE
            finer = (
                x for x in means if x.args[1].op is Op.TILT and _given(x.args[1].args[0], event) == outer
            )
            for each in finer if rest == ONE else ():
                if (other := _without(factor, each)) is not None:
                    rest, factor = each.args[0], other
                    break
            parts = (_at(each, point, y) for each in (factor, rest) if each != ONE)
            return mean.with_args(multiply(parts), law, TRIVIAL) if _has_all_values(known, y) else None
    return None


def _given(term: Term, event: Term) -> Term | None:
    """The W of W 1{event}."""
    if term.op is Op.INDICATOR and event in conjuncts(term.args[0]):
        others = [each for each in conjuncts(term.args[0]) if each != event]
        return indicator(all_of(others)) if others else ONE
    for at, each in enumerate(term.args if term.op is Op.MUL else ()):
        if (rest := _given(each, event)) is not None:
            return multiply(x for x in (*term.args[:at], rest, *term.args[at + 1 :]) if x != ONE)
    return None


def _has_a_plain_density(claim: Term) -> bool:
    totals = (each for each in subterms(claim) if each.op in (Op.SUM, Op.INTEGRAL))
    weighted = (each for each in totals if any(x.name in _PLAIN for x in each.free))
    return any(_has_a_mean(claim, each.args[2].spelling.upper()) for each in weighted)


def _has_a_mean(claim: Term, name: str) -> bool:
    """Does the claim have a mean or a probability of the random number so named?"""
    means = (each for each in subterms(claim) if each.op in MOMENTS)
    return any(x.name == name and x.random and fits(x.sort, REAL) for each in means for x in each.free)


def _within(known: Known, g: Term, x: Term, low: Term, high: Term) -> Term:
    """A variable that has a density is never at the very end."""
    end, inside = (high, indicator(x <= high)) if low.sort == INFINITE else (low, indicator(x >= low))
    expect(end.free <= known.claim.free and not end.random)
    known.granted.append(unequal(x, end).spelled(BY_DEFINITION))
    return inside if g == ONE else g * inside


def _weights(known: Known, body: Term, point: Term, name: str) -> Iterator[tuple[Term, str, Term]]:
    """Each f_X(x) with its letter. Beside a mean of X, f(x) may be f_X(x)."""
    for part in subterms(body):
        if (tagged := _tagged(known, part)) and tagged[0] not in _CALLED and tagged[2] == point:
            yield part, *tagged[:2]
    for part in subterms(body) if _has_a_mean(known.claim, name) else ():
        if part.op is Op.APPLY and part.args[1] == point and part.args[0].data in _PLAIN:
            if all(part.args[0] not in x.free for x in subterms(known.claim) if x.op in MOMENTS):
                yield part, part.args[0].name, _variable(known, name)


def _without(term: Term, weight: Term) -> Term | None:
    """The term over the weight, if each of its summands has that factor once."""
    if term == weight:
        return ONE
    if term.op is Op.IF and term.args[2] == ZERO and (rest := _without(term.args[1], weight)) is not None:
        return indicator(term.args[0]) if rest == ONE else rest * indicator(term.args[0])
    parts = [_without(each, weight) for each in term.args] if term.op in (Op.ADD, Op.NEG, Op.MUL) else []
    found = [each for each in parts if each is not None]
    if term.op is Op.MUL and len(found) == 1:
        factors = (x if part is None else part for part, x in zip(parts, term.args, strict=True))
        rest = multiply(each for each in factors if each != ONE)
        return None if weight in subterms(rest) else rest
    if term.op is Op.MUL or not parts or len(found) < len(parts):
        return None
    return add(found) if term.op is Op.ADD else -found[0]


def _at(term: Term, point: Term, x: Term) -> Term:
    """Unlike a substitution, this puts a real for an index."""
    if term == point:
        return x
    expect(point.free.isdisjoint(term.free) or term.op not in MOMENTS)
    return term.with_args(*(_at(each, point, x) for each in term.args)) if term.args else term


def _of_a_named_law(known: Known, term: Term) -> Term | None:
    symbol, applications = spine(term)
    found = _OF_A_LAW.fullmatch(template_of(symbol) or symbol.name) if symbol.op is Op.VARIABLE else None
    if found is None or not applications or term.sort != REAL:
        return None
    x, *parameters = (each.args[1] for each in applications)
    for notion in (each for each in laws.LAWS if found[1] in each.spellings):
        expect(len(parameters) == len(notion.takes) and all(fits(x.sort, REAL) for x in (x, *parameters)))
        if known.by_convention(rf"{found[1]} \text{{ is the density of the {notion.name}}}"):
            return _density(laws.LAWS[notion](known, *parameters), x)
    return None


CHARACTERISTICS = Notion(
    "functions of a law",
    "By convention M_X, F_X and f_X or p_X are the moment generating function, the distribution function and "
    "the density or mass function of X. A sum or an integral against the last, over all values, is a mean. "
    "So is a sum over all y of a probability or a mean with Y = y in it.",
    (r"\int_{-\infty}^{\infty} (x + 1) f_X(x) \, dx = E[X] + 1",),
    symbols=r"\w+_\{\\min\}",
    letters=rf"{_TAGGED.pattern}|M",
    is_in=_has_a_plain_density,
    around=_value,
)
NOTIONS = (
    CHARACTERISTICS,
    Notion(
        "density of a named law",
        "The name of a law, with a point before its parameters.",
        (r"\mathcal{N}(0; 0, 1) = 1/\sqrt{2 \pi}",),
        symbols=rf"\\\w+\{{({_LAWS})\}}\(#1(;| \\mid) .*",
        letters=r"\\mathcal\{N\}",
        around=_of_a_named_law,
    ),
)
