"""The small edits that undo the slips people make: of a sign, factor, exponent, index, symbol or relation."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum, auto
from fractions import Fraction
from math import isqrt

from chalkcheck.read.formula.tex.fonts import bare_letter
from chalkcheck.terms import (
    INTEGER,
    ONE,
    OVER_A_RANGE,
    REAL,
    ZERO,
    Array,
    Op,
    SortError,
    Term,
    add,
    build,
    fits,
    multiply,
    number,
    rational,
    sqrt,
)
from chalkcheck.terms.opaque import template_of


class Slip(StrEnum):
    SIGN = auto()
    INDEX = auto()
    FACTOR = auto()
    EXPONENT = auto()
    RELATION = auto()
    SYMBOL = auto()


@dataclass(frozen=True)
class Edit:
    slip: Slip
    claim: Term  # as corrected


@dataclass(frozen=True)
class _Site:
    """A part of the claim, with what stands around it."""

    term: Term
    parent: Term
    position: int
    rebuild: Callable[[Term], Term]  # the claim with another term in its place
    is_exponent: bool  # but for a sign
    bound: tuple[Term, ...]  # the integer variables that are bound here, and that the summand uses

    @property
    def is_index(self) -> bool:
        if self.parent.op in (*OVER_A_RANGE, Op.SERIES, Op.BINOMIAL, Op.FACTORIAL):
            return self.term.sort == INTEGER
        return self.parent.op in (Op.APPLY, Op.ENTRY) and self.position > 0 and self.term.sort == INTEGER

    @property
    def is_summand(self) -> bool:
        """Would a factor or a sign be written in front of it?"""
        if not (fits(self.term.sort, REAL) or isinstance(self.term.sort, Array)) or self.is_index:
            return False
        return self.parent.op not in (Op.MUL, Op.SCALE, Op.MATMUL, Op.NEG, Op.DIV, Op.TRANSPOSE)


def edits(claim: Term) -> Iterator[Edit]:
    """Each claim that is one small edit away, once. Later parts come first, as the slip is likelier there."""
    sites = list(_sites(claim, lambda whole: whole, ()))
    symbols = [site.term for site in sites if site.term.op is Op.VARIABLE and template_of(site.term) is None]
    makers: list[tuple[Slip, Callable[[_Site], Iterator[Term]]]] = [
        (Slip.SIGN, _signs),
        (Slip.INDEX, lambda site: _indices(site, symbols)),
        (Slip.FACTOR, _numbers),
        (Slip.FACTOR, lambda site: _factors(site, symbols)),
        (Slip.EXPONENT, _exponents),
        (Slip.RELATION, _relations),
        (Slip.SYMBOL, lambda site: _symbols(site, symbols)),
    ]
    makers.sort(key=lambda maker: maker[0] is not Slip.RELATION or claim.op is Op.EQ)
    seen, idle = {claim}, _idle_parts(claim)
    for slip, make in makers:
        for site in [_Site(claim, claim, 0, lambda whole: whole, False, ())] * (
            slip is Slip.RELATION
        ) + sites:
            with suppress(SortError):
                for edited in map(site.rebuild, make(site)):
                    if edited not in seen and _idle_parts(edited) <= idle:
                        seen.add(edited)
                        yield Edit(slip, edited)


def _idle_parts(term: Term) -> int:
    """How often it has x⁰, ln 1 or 1 − 1, which nobody meant to write."""
    match term:
        case Term(Op.POW | Op.EXP, (*_, exponent)):
            own = exponent == ZERO
        case Term(Op.ADD, (first, Term(Op.NEG, (second,)))):
            own = first == second
        case _:
            own = term.op is Op.LN and term.args[0] == ONE
    return own + sum(map(_idle_parts, term.args))


def _sites(
    term: Term, rebuild: Callable[[Term], Term], bound: tuple[Term, ...], above: bool = False
) -> Iterator[_Site]:
    if term.op is Op.LAMBDA:
        bound = tuple(dict.fromkeys(_bound_integers(term.args[0])))
    for position, part in reversed(list(enumerate(term.args))):

        def put(new: Term, position: int = position) -> Term:
            return rebuild(_with_part(term, position, new))

        raised = term.op is Op.EXP or (term.op is Op.POW and position == 1) or (term.op is Op.NEG and above)
        yield _Site(part, term, position, put, raised, bound)
        yield from _sites(part, put, bound, raised)


def _bound_integers(term: Term) -> Iterator[Term]:
    if term.op is Op.BOUND and term.sort == INTEGER:
        yield term
    for part in term.args if term.op is not Op.LAMBDA else ():
        yield from _bound_integers(part)


def _with_part(term: Term, position: int, new: Term) -> Term:
    """The term with a part replaced, and without the factor 1 or the summand 0 that this may leave."""
    parts = [*term.args[:position], new, *term.args[position + 1 :]]
    value = new.value if new.op is Op.NUMBER else None
    if value == 1 and (term.op in (Op.MUL, Op.SCALE) or (term.op in (Op.DIV, Op.POW) and position == 1)):
        del parts[position]
        return multiply(parts)
    if value == 0 and term.op is Op.ADD:
        del parts[position]
        return add(parts)
    if value == 0 and term.op is Op.NEG:
        return new
    return term.with_args(*parts)


def _negated(term: Term) -> Term:
    if term.op in (Op.MUL, Op.SCALE, Op.DIV) and term.args[0].op is Op.NEG:
        return term.with_args(term.args[0].args[0], *term.args[1:])
    return term.args[0] if term.op is Op.NEG else -term


def _signs(site: _Site) -> Iterator[Term]:
    if site.is_summand or site.term.op is Op.NEG:
        yield _negated(site.term)


def _shifted(term: Term, by: int) -> Term:
    if (value := rational(term)) is not None:
        return number(value + by)
    parts = list(term.args) if term.op is Op.ADD else [term]
    if (value := rational(parts[-1])) is not None:
        parts.pop()
    shift = (value or 0) + by
    return add([*parts, number(shift) if shift > 0 else -number(-shift)] if shift else parts)


def _indices(site: _Site, symbols: Sequence[Term]) -> Iterator[Term]:
    if site.is_index:
        yield from (_shifted(site.term, by) for by in (1, -1))
        if site.term.op in (Op.VARIABLE, Op.BOUND):
            yield from (*site.bound, *(each for each in symbols if each.sort == INTEGER))
        elif site.term.op is Op.NUMBER:
            yield from (_shifted(site.term, by) for by in (2, -2))


def _nearby(value: Fraction) -> list[Fraction]:
    scaled = [value * factor for by in (2, 3, 4, 10) for factor in (Fraction(1, by), by)]
    found = [value - 1, value + 1, *scaled, value - 2, value + 2, value**2, Fraction(isqrt(int(abs(value))))]
    return [each for each in (*found, *map(Fraction, range(1, 9))) if each >= 0 and each.denominator == 1]


def _numbers(site: _Site) -> Iterator[Term]:
    term = site.term
    if term.op is Op.NUMBER and not site.is_index and not site.is_exponent and term.value.denominator == 1:
        yield from (number(each) for each in _nearby(term.value) if each or site.parent.op is Op.ADD)


def _factors(site: _Site, symbols: Sequence[Term]) -> Iterator[Term]:
    term = site.term
    if site.parent.op in (Op.MUL, Op.SCALE, Op.DIV) and term.size <= 4 and fits(term.sort, REAL):
        yield number(1)
    if site.is_summand and term.op is not Op.NUMBER:
        sign, size = (_negated, term.args[0]) if term.op is Op.NEG else (lambda same: same, term)
        yield from (sign(2 * size), sign(number(1) / 2 * size))
    if site.parent.op is Op.EQ and site.is_summand:
        scalars = [each for each in symbols if fits(each.sort, REAL) and not each.random]
        yield from (each * term for each in scalars if each not in term.free)


def _exponents(site: _Site) -> Iterator[Term]:
    term = site.term
    if site.is_exponent and site.parent.spelling != "root":
        yield from (_shifted(term, by) for by in (1, -1))
        if term.op is Op.NUMBER and term.value.denominator == 1:
            yield from (number(each) for each in (2 * term.value, term.value / 2, 2, 3) if each == int(each))
    if term.op is Op.POW:
        yield term.args[0]
    elif fits(term.sort, REAL) and not site.is_index and term.op not in (Op.NUMBER, Op.NEG, Op.MUL):
        base = site.parent.op is Op.POW and site.position == 0
        yield from () if base else (term**2, sqrt(term))


_FLIPPED = {Op.LT: Op.GT, Op.GT: Op.LT, Op.LE: Op.GE, Op.GE: Op.LE}


def _relations(site: _Site) -> Iterator[Term]:
    """A strict sign where equality may hold is left alone: authors leave out "unless x = 0"."""
    op, sides = site.term.op, site.term.args
    if op in (Op.LT, Op.GT, Op.NE):
        yield build(Op.EQ, *sides)
    if op in _FLIPPED:
        yield build(_FLIPPED[op], *sides)
    if op in (Op.LT, Op.GT):
        yield build(Op.GE if op is Op.LT else Op.LE, *sides)
    if op is Op.EQ:
        yield from (build(each, *sides) for each in (Op.LE, Op.GE))


def _symbols(site: _Site, symbols: Sequence[Term]) -> Iterator[Term]:
    """A symbol that stands once, among symbols that stand more often."""
    term = site.term
    if term.op is Op.VARIABLE and symbols.count(term) == 1:
        alike = (each for each in symbols if (each.sort, each.random) == (term.sort, term.random))
        strangers = (
            each for each in alike if bare_letter(each.name) != bare_letter(term.name)
        )  # not z for z̄
        yield from (each for each in strangers if symbols.count(each) > 1)


def outline(term: Term) -> object:
    """What is left of a term when the order and the bracketing of its sums and products are forgotten."""
    if term.op not in (Op.ADD, Op.MUL):
        return (term.op, term.data, *map(outline, term.args))
    parts = [each for part in term.args for each in (part.args if part.op is term.op else (part,))]
    return (term.op, *sorted((outline(part) for part in parts), key=repr))
