"""Conditional densities and mass functions, such as p(y | x) and π(a | s).

As is usual, one letter serves for the joint, marginal and conditional densities of several variables.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from chalkcheck.notions.notion import Known, Notion, expect
from chalkcheck.terms import (
    INFINITY,
    ONE,
    REAL,
    Function,
    Op,
    Sort,
    Term,
    bind,
    equal,
    fits,
    forall,
    in_order,
    opened,
    unbind,
    variable,
)
from chalkcheck.terms.opaque import is_member, spine, template_of, uninterpreted

_LETTER = r"(?:\\math\w+\{)?(?:[pqfP]|\\pi)\}?"
_CONDITIONAL = re.compile(rf"({_LETTER})(?:_\{{(.*)\}})?\((#.*) \\mid (#.*)\)")
_PLAIN = re.compile(rf"({_LETTER})(?:_\{{?([A-Z](?:,? [A-Z])*)\}}?)?")


def conditional(name: str, parameters: Sequence[Term], of: Sequence[Term], given: Sequence[Term]) -> Term:
    count = iter(range(1, len(parameters) + len(of) + len(given) + 1))
    sub, left, right = (", ".join(f"#{next(count)}" for _ in each) for each in (parameters, of, given))
    template = name + f"_{{{sub}}}" * bool(sub) + rf"({left} \mid {right})"
    return uninterpreted(template, REAL, *parameters, *of, *given)


@dataclass(frozen=True)
class _Density:
    """Each value comes with the capital that tags it, as the X of f_X(x) does, if there is one."""

    letter: str
    of: tuple[tuple[str, Term], ...]
    given: tuple[tuple[str, Term], ...] = ()
    parameters: tuple[Term, ...] = ()


def _as_density(term: Term) -> _Density | None:
    symbol, applications = spine(term)
    values = [each.args[1] for each in applications]
    if symbol.op is not Op.VARIABLE or term.sort != REAL or not values:
        return None
    if found := _CONDITIONAL.fullmatch(template_of(symbol) or ""):
        letter, sub, left, _ = found.groups("")
        parameters, values, count = values[: sub.count("#")], values[sub.count("#") :], left.count("#")
    elif (found := _PLAIN.fullmatch(symbol.name)) and all(each.spelling != "_" for each in applications):
        (letter, sub), parameters, count = found.groups(""), [], len(values)
    else:
        return None
    tags = re.findall(r"[A-Z]", sub) if sub and not parameters else [""] * len(values)
    if len(tags) != len(values):
        return None
    tagged = tuple(zip(tags, values, strict=True))
    return _Density(letter, tagged[:count], tagged[count:], tuple(parameters))


def _has_marginals(claim: Term) -> bool:
    """Does it have both p(x) and p(x, z), and a sum or an integral over everything?"""
    sorts = {each.sort for each in claim.free if each.name == "p" and isinstance(each.sort, Function)}
    return len({isinstance(each.result, Function) for each in sorts}) > 1 and any(
        is_over_everything(each) for each, _ in opened(claim)
    )


def _is_related(known: Known, density: _Density) -> bool:
    """Does the step have another density of the family, and a conditional one among the two?"""
    family = (_as_density(each) for each, _ in opened(known.claim))
    forms = {
        (len(each.of), len(each.given), tuple(x.order[1] or x.size for _, x in each.of))
        for each in family
        if each and each.letter == density.letter and not each.parameters
    }
    are_marginals = density.letter == "p" and _has_marginals(known.claim)
    return (
        len(forms) > 1 and (any(given for _, given, _ in forms) or are_marginals) and not density.parameters
    )


def _name_of(value: Term) -> Term:
    """The x of xᵢ, and the 𝒳 of a member of 𝒳."""
    symbol, applications = spine(value)
    return applications[0].args[1] if is_member(value) and applications[1:] else symbol


def _joint(letter: str, tagged: Sequence[tuple[str, Term]]) -> Term:
    """With the values in a fixed order, since p(x, y) and p(y, x) are one thing."""
    tags, values = zip(*sorted(tagged, key=lambda each: (each[0], _name_of(each[1]).order)), strict=True)
    sort: Sort = REAL
    for each in reversed(values):
        sort = Function(REAL if fits(each.sort, REAL) else each.sort, sort)
    return variable(letter + f"_{{{', '.join(tags)}}}" * any(tags), sort)(*values)


def _as_a_quotient(known: Known, term: Term) -> Term | None:
    """p(y | x) is p(x, y) / p(x)."""
    if (density := _as_density(term)) is None or not _is_related(known, density):
        return None
    expect(not spine(term)[0].random)
    joint = _joint(density.letter, (*density.of, *density.given))
    return joint / _joint(density.letter, density.given) if density.given else joint


def is_over_everything(term: Term) -> bool:
    """Is it a sum or an integral with no stated range, or over a whole space such as 𝒳 or ℝ?"""
    if term.op not in (Op.SUM, Op.INTEGRAL):
        return False
    low, high, _ = term.args
    size, applications = spine(high)
    if term.op is Op.INTEGRAL:
        return (low, high) == (-INFINITY, INFINITY) or (template_of(size) or "").startswith(r"\int \, d")
    names = [each.args[1].name for each in applications if each.args[1].op is Op.VARIABLE]
    is_a_space = low == ONE and term.spelling == "members" and any("mathcal" in each for each in names)
    return is_a_space or all(re.search(r"_\{\\m(in|ax)\}$", template_of(end) or "") for end in (low, high))


def _totals(known: Known, _: list[Term]) -> Iterator[Term]:
    """A density is not negative, and summing it over a variable leaves the density of the others."""
    for total, around in (each for each in opened(known.claim) if is_over_everything(each[0])):
        x, body = unbind(total.args[2], [known.claim, *around])
        for term, inner in opened(body, (*around, x)):
            for density, left in _marginals(known, term, x):
                general = in_order(density.free & {*inner})
                summed = total.with_args(*total.args[:2], bind(x, density).spelled(x.name))
                yield forall([each for each in general if each != x], equal(summed, left))
                yield forall(general, density >= 0)


def _marginals(known: Known, term: Term, x: Term) -> Iterator[tuple[Term, Term]]:
    """The densities of x that the term is made of, each with what is left once x is summed out."""
    if (density := _as_density(term)) is None or any(x in each.free for each in density.parameters):
        return
    is_related, everything = _is_related(known, density), (*density.of, *density.given)
    for tagged in (everything, density.given) if is_related else (everything,):
        match [each for each in tagged if x in each[1].free]:
            case [(_, value) as own] if value == x or is_member(value):
                rest = [each for each in tagged if each is not own]
                if is_related:
                    yield _joint(density.letter, tagged), _joint(density.letter, rest) if rest else ONE
                elif density.given and density.of == (own,):
                    yield term, ONE


NOTIONS = (
    Notion(
        "conditional density",
        "p(y | x) is p(x, y) / p(x), and sums or integrates to 1 over y. So too with q, f, P and π.",
        (r"p(x \mid y) p(y) = p(y \mid x) p(x)",),
        symbols=_CONDITIONAL.pattern,
        is_in=_has_marginals,
        around=_as_a_quotient,
        facts=_totals,
    ),
)
