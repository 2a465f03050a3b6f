"""The small edits of a claim that undo the slips people make."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import islice, pairwise
from math import isqrt

from chalkcheck.prove.polynomials import mentions
from chalkcheck.read.formula.tex.fonts import bare_letter
from chalkcheck.rules.slips import Slip
from chalkcheck.terms import (
    INFINITY,
    INTEGER,
    MOMENTS,
    ONE,
    OVER_A_RANGE,
    REAL,
    RELATIONS,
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
    subterms,
)
from chalkcheck.terms.opaque import template_of

_MOST_PARTS = 8  # that an edit may bring in from elsewhere
_SHORT = 9  # the size of a part that may be the same as another by a slip


@dataclass(frozen=True)
class Edit:
    slip: Slip
    claim: Term  # as corrected
    old: Term  # the part that is changed
    new: Term
    around: tuple[Term, ...]  # the parts that it lies in, from the claim inwards
    side: int  # 0 if it is in the claim's left side

    @property
    def is_in_a_condition(self) -> bool:
        """Of a definition by cases, where an edit can make any case the only one."""
        return any(x.op is Op.IF and y is x.args[0] for x, y in pairwise((*self.around, self.old)))

    @property
    def picks_another_moment(self) -> bool:
        """A value for 𝔼[Y²] comes from the law of Y. That 𝔼[Y] has this value too shows no slip."""
        is_worked_out = not all(any(x.random for x in side.free) for side in self.claim.args)
        is_in_a_mean = any(each.op in MOMENTS for each in self.around)
        return self.slip is Slip.EXPONENT and self.claim.op is Op.EQ and is_in_a_mean and is_worked_out


@dataclass(frozen=True)
class _Site:
    """A part of the claim, with what stands around it."""

    term: Term
    parent: Term
    position: int
    rebuild: Callable[[Term], Term]  # the claim with another term in its place
    is_exponent: bool  # but for a sign
    bound: tuple[Term, ...]  # the variables that are bound here, and that the body uses
    around: tuple[Term, ...] = ()
    side: int = 0

    @property
    def is_index(self) -> bool:
        if self.parent.op in (*OVER_A_RANGE, Op.SERIES, Op.BINOMIAL, Op.FACTORIAL):
            return self.term.sort == INTEGER
        return self.parent.op in (Op.APPLY, Op.ENTRY) and self.position > 0 and self.term.sort == INTEGER

    @property
    def is_a_degree(self) -> bool:
        return self.is_exponent and self.parent.spelling == "root"

    @property
    def is_factor(self) -> bool:
        small = self.term.size <= 4 and fits(self.term.sort, REAL)
        return small and not _may_be_an_operator(self.term) and self.parent.op in (Op.MUL, Op.SCALE, Op.DIV)

    @property
    def is_summand(self) -> bool:
        """Would a factor or a sign be written in front of it?"""
        if not (fits(self.term.sort, REAL) or isinstance(self.term.sort, Array)) or self.is_index:
            return False
        return self.parent.op not in (Op.MUL, Op.SCALE, Op.MATMUL, Op.NEG, Op.DIV, Op.TRANSPOSE)


def edits(claim: Term, *, bold: bool = False, known: Sequence[Term] = ()) -> Iterator[Edit]:
    """Each claim that is one small edit away, once. Later parts come first, as the slip is likelier there.

    The `bold` ones are many, and bring in parts of the claim or of what is `known`.
    """
    whole = _Site(claim, claim, 0, lambda whole: whole, False, ())
    sites = list(_sites(whole))
    parts = list(subterms(claim, *known))
    if bold:  # A long part that both sides have was copied rightly.
        shared = {x for x in subterms(claim.args[0]) if x.size > _SHORT}.intersection(
            subterms(claim.args[-1])
        )
        sites = [each for each in sites if shared.isdisjoint(each.around)]
    symbols = [
        site.term for site in _sites(whole) if site.term.op is Op.VARIABLE and template_of(site.term) is None
    ]
    makers: list[tuple[Slip, Callable[[_Site], Iterator[Term]]]] = [
        (Slip.SIGN, _signs),
        (Slip.INDEX, lambda site: _indices(site, symbols)),
        (Slip.NUMBER, _numbers),
        (Slip.NUMBER, _multiples),
        (Slip.FACTOR, lambda site: _factors(site, symbols)),
        (Slip.EXPONENT, _exponents),
        (Slip.RELATION, _relations),
        (Slip.SYMBOL, lambda site: _symbols(site, symbols)),
    ]
    if bold:
        makers += [
            (Slip.BRACKET, _brackets),
            (Slip.TRANSPOSE, _transposes),
            (Slip.OPERATION, _operations),
            (Slip.FACTOR, lambda site: _lost_factors(site, parts)),
            (Slip.TERM, lambda site: _terms(site, parts)),
            (Slip.SYMBOL, lambda site: _other_symbols(site, parts)),
        ]
    makers.sort(key=lambda maker: maker[0] is not Slip.RELATION or claim.op is Op.EQ)
    seen, idle = {claim}, _idle_parts(claim)
    for slip, make in makers:
        for site in [whole] * (slip is Slip.RELATION) + sites:
            with suppress(SortError):
                for new in make(site):
                    if (edited := site.rebuild(new)) not in seen and _idle_parts(edited) <= idle:
                        seen.add(edited)
                        yield Edit(slip, edited, site.term, new, site.around, site.side)


@lru_cache(maxsize=4096)
def _idle_parts(term: Term) -> int:
    """How often it has x⁰, ln 1, x − x or x/x, which nobody meant to write."""
    match term:
        case Term(Op.POW | Op.EXP, (*_, exponent)):
            own = exponent == ZERO or (term.op is Op.POW and term.args[0] == ONE)
        case Term(Op.ADD, (first, Term(Op.NEG, (second,)))) | Term(Op.DIV, (first, second)):
            own = first == second
        case _:
            own = term.op is Op.LN and term.args[0] == ONE
    return own + sum(map(_idle_parts, term.args))


def _sites(outer: _Site) -> Iterator[_Site]:
    term, bound, above = outer.term, outer.bound, outer.is_exponent
    if term.op is Op.LAMBDA:
        bound = tuple(dict.fromkeys(_bound_numbers(term.args[0])))
    for position, part in reversed(list(enumerate(term.args))):

        def put(new: Term, position: int = position) -> Term:
            return outer.rebuild(_with_part(term, position, new))

        raised = term.op is Op.EXP or (term.op is Op.POW and position == 1) or (term.op is Op.NEG and above)
        side = outer.side if outer.around else position
        yield (site := _Site(part, term, position, put, raised, bound, (*outer.around, term), side))
        yield from _sites(site)


def _bound_numbers(term: Term) -> Iterator[Term]:
    if term.op is Op.BOUND and fits(term.sort, REAL):
        yield term
    for part in term.args if term.op is not Op.LAMBDA else ():
        yield from _bound_numbers(part)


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


def _may_be_an_operator(term: Term) -> bool:
    """𝒯V is no product, and may well be V."""
    return any(each.name.startswith((r"\mathcal", r"\mathscr", r"\mathsf")) for each in term.free)


def _negated(term: Term) -> Term:
    if term.op in (Op.MUL, Op.SCALE, Op.DIV) and term.args[0].op is Op.NEG:
        return term.with_args(term.args[0].args[0], *term.args[1:])
    return term.args[0] if term.op is Op.NEG else -term


def _signs(site: _Site) -> Iterator[Term]:
    if (site.is_summand or site.term.op is Op.NEG) and not (site.is_a_degree or _would_empty(site)):
        yield _negated(site.term)


def _would_empty(site: _Site) -> bool:
    """Any sum up to −t − 1 is 0, and so is any integral from ∞."""
    is_a_start = site.parent.op is Op.INTEGRAL and site.term == -INFINITY
    is_an_end = any(each.op in OVER_A_RANGE for each in site.around[-2:-1]) and site.parent.op is Op.ADD
    return site.position == 0 and (is_a_start or (is_an_end and site.term.op is not Op.NEG))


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
            yield from (each for each in (*site.bound, *symbols) if each.sort == INTEGER)
        elif site.term.op is Op.NUMBER:
            yield from (_shifted(site.term, by) for by in (2, -2))


def _nearby(value: Fraction) -> list[Fraction]:
    scaled = [value * factor for by in (2, 3, 4, 10) for factor in (Fraction(1, by), by)]
    found = [value - 1, value + 1, *scaled, value - 2, value + 2, value**2, Fraction(isqrt(int(abs(value))))]
    found += map(Fraction, range(1, 9) if value < 20 else ())
    return [each for each in found if each >= 0 and each.denominator == 1]


def _numbers(site: _Site) -> Iterator[Term]:
    term = site.term
    if term.op is Op.NUMBER and not site.is_index and not site.is_exponent and term.value.denominator == 1:
        yield from (number(each) for each in _nearby(term.value) if each or site.parent.op is Op.ADD)


def _multiples(site: _Site) -> Iterator[Term]:
    term = site.term
    if site.is_factor and not term.free and term.closed:
        yield number(1)
    if site.is_summand and term.op is not Op.NUMBER:
        sign, size = (_negated, term.args[0]) if term.op is Op.NEG else (lambda same: same, term)
        yield from (sign(2 * size), sign(number(1) / 2 * size))


def _factors(site: _Site, symbols: Sequence[Term]) -> Iterator[Term]:
    term = site.term
    if site.is_factor:
        yield number(1)
    if site.parent.op is Op.EQ and site.is_summand:
        scalars = [
            each
            for each in symbols
            if fits(each.sort, REAL) and not (each.random or _may_be_an_operator(each))
        ]
        yield from (each * term for each in scalars if each not in term.free)


def _exponents(site: _Site) -> Iterator[Term]:
    term = site.term
    if site.is_exponent and not site.is_a_degree:
        yield from (_shifted(term, by) for by in (1, -1))
        if term.op is Op.NUMBER and term.value.denominator == 1:
            yield from (number(each) for each in (2 * term.value, term.value / 2, 2, 3) if each == int(each))
    if term.op is Op.POW:
        yield term.args[0]
    elif (
        fits(term.sort, REAL)
        and not site.is_index
        and term.op not in (Op.NUMBER, Op.NEG, Op.MUL, Op.INDICATOR)
    ):
        base = site.parent.op is Op.POW and site.position == 0
        yield from () if base else (term**2, sqrt(term))


_PAIRS = ((Op.ADD, Op.MUL), (Op.SUM, Op.PRODUCT), (Op.MIN, Op.MAX), (Op.MINIMUM, Op.MAXIMUM), (Op.AND, Op.OR))
_CONFUSED = {one: other for pair in _PAIRS for one, other in (pair, pair[::-1])}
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


def _brackets(site: _Site) -> Iterator[Term]:
    """a(b + c) for ab + c, and the other way round."""
    match site.term:
        case Term(Op.ADD, (*before, Term(Op.MUL, (*factors, last)), following)):
            yield add([*before, multiply([*factors, last + following])])
        case Term(Op.MUL, (*factors, Term(Op.ADD, (first, *rest)))):
            yield add([multiply([*factors, first]), *rest])


def _operations(site: _Site) -> Iterator[Term]:
    """A product for a sum, or a least for a greatest."""
    term = site.term
    if term.op in _CONFUSED and (term.op not in (Op.ADD, Op.MUL) or len(term.args) == 2):
        yield build(_CONFUSED[term.op], *term.args)


def _transposes(site: _Site) -> Iterator[Term]:
    term = site.term
    if term.op is Op.TRANSPOSE:
        yield term.args[0]
    elif isinstance(term.sort, Array) and term.op is Op.VARIABLE and site.parent.op is not Op.TRANSPOSE:
        yield build(Op.TRANSPOSE, term)


def _lost_factors(site: _Site, parts: Sequence[Term]) -> Iterator[Term]:
    """A factor that stands elsewhere, or a quotient the other way up."""
    term = site.term
    if term.op is Op.DIV:
        yield term.args[1] if term.args[0] == ONE else term.args[1] / term.args[0]
    if site.is_summand and not site.is_a_degree:
        largest = 5 if site.parent.op in (Op.ADD, *RELATIONS) and len(site.around) <= 2 else 2
        products = (each for each in parts if each.op in (Op.MUL, Op.SCALE, Op.DIV, Op.MATMUL))
        factors = (x for each in products for x in each.args if x.size <= largest and x != ONE)
        letters = (x for x in parts if x.op is Op.VARIABLE and fits(x.sort, REAL) and template_of(x) is None)
        factors = (x for x in (*factors, *letters) if (x.free or rational(x)) and not _may_be_an_operator(x))
        for factor in [*site.bound, *islice(dict.fromkeys(factors), _MOST_PARTS)]:
            with suppress(SortError):
                yield _times(factor, term)
                if not mentions(term, factor):  # To cancel it would be to drop it.
                    yield _times(1 / factor, term) if isinstance(term.sort, Array) else term / factor


def _times(factor: Term, term: Term) -> Term:
    if term.op is Op.NEG:
        return -_times(factor, term.args[0])
    return factor if term == ONE else factor * term


def _terms(site: _Site, parts: Sequence[Term]) -> Iterator[Term]:
    """One term fewer, or one more that stands in another sum."""
    term = site.term
    if term.op is Op.ADD:
        yield from (add([*term.args[:at], *term.args[at + 1 :]]) for at in range(len(term.args)))
    if site.is_summand and site.parent.op is not Op.ADD and not site.is_a_degree:
        others = (x for each in parts if each.op is Op.ADD for x in each.args)
        others = (x for x in others if x.size <= 3 or len(site.around) == 1)
        for other in islice(dict.fromkeys([ONE, -ONE, *others]), _MOST_PARTS):
            with suppress(SortError):
                yield add([*(term.args if term.op is Op.ADD else [term]), other])


def _other_symbols(site: _Site, parts: Sequence[Term]) -> Iterator[Term]:
    """Another letter of the step, or two arguments the other way round."""
    term = site.term
    if term.op in (Op.VARIABLE, Op.INFINITY) and template_of(term) is None:
        others = (each for each in parts if each.op is Op.VARIABLE and template_of(each) is None)
        sort = REAL if term.op is Op.INFINITY else term.sort
        yield from (each for each in others if fits(each.sort, sort) or fits(sort, each.sort))
    if term.op is Op.APPLY and term.args[0].op is Op.APPLY:
        (f, first), second = term.args[0].args, term.args[1]
        yield from [f(second, first)] if first.sort == second.sort else ()
