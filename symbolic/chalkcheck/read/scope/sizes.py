"""Terms at other sizes. Each formula is read by itself, so the sizes that it does not give are guesses."""

from collections.abc import Callable, Container, Iterable, Mapping
from contextlib import suppress
from itertools import count, product
from typing import cast

from chalkcheck.read.formula.meaning.environment import UNNAMED_SIZE
from chalkcheck.read.formula.meaning.sizes import Sizes
from chalkcheck.terms import (
    ONE,
    Array,
    Function,
    Op,
    Sort,
    SortError,
    Term,
    bind,
    build,
    subterms,
    unbind,
    variable,
)
from chalkcheck.terms.opaque import template_of
from chalkcheck.terms.sorts import dimensions


def sized_as(model: Term, term: Term, only_unnamed: bool = False) -> Term:
    """The term with the model's sizes for the arrays that they share, and with those that these call for."""
    pairs = product(_arrays(term), _arrays(model))
    given = {
        old: new.sort for old, new in pairs if old.name == new.name and _form(old.sort) == _form(new.sort)
    }
    if only_unnamed:
        given = {x: x.sort if UNNAMED_SIZE in dimensions(sort) else sort for x, sort in given.items()}
    if any(old.sort != sort for old, sort in given.items()):
        sizes, usual = Sizes(), _successors(given)
        with suppress(SortError):
            return sizes.solved(lambda: _Resizer(sizes, given.get, usual).term(term))
    return term


def sized_like(claim: Term, defined: Iterable[Term]) -> Term:
    """An array whose size the claim leaves open has that of its definition, as r has in r = Ax − b."""
    for each in defined:
        claim = sized_as(each, claim, only_unnamed=True)
    return claim


def sized_in_turn(claim: Term, values: Mapping[Term, Term]) -> dict[Term, Term]:
    """The P of M = I − P has the size that the claim gives M, though the claim does not speak of P."""
    model, sized = claim, dict[Term, Term]()
    for symbol, value in reversed(list(values.items())):
        if symbol.sort != value.sort:  # The value alone has met the claim, through the X of P = X(XᵀX)⁻¹Xᵀ.
            symbol = sized_as(model, symbol, only_unnamed=True)
        if isinstance(symbol.sort, Array) and symbol.sort == value.sort:
            equation = sized_as(model, build(Op.EQ, symbol, value), only_unnamed=True)
            (symbol, value), model = equation.args, model & equation
        sized[symbol] = value
    return dict(reversed(sized.items()))


def in_general(terms: Iterable[Term], unsized: Container[str]) -> dict[Term, Term]:
    """Each term with any two sizes of these arrays apart, unless one of the terms needs them equal."""
    terms, sizes = tuple(terms), Sizes(stay_apart=True)

    def given(symbol: Term) -> Sort | None:
        return None if symbol.name in unsized or template_of(symbol) is not None else symbol.sort

    return sizes.solved(lambda: dict(zip(terms, map(_Resizer(sizes, given, {}).term, terms), strict=True)))


def _arrays(term: Term) -> list[Term]:
    symbols = (each for each in subterms(term) if each.op is Op.VARIABLE and dimensions(each.sort))
    return [each for each in symbols if template_of(each) is None]


def _form(sort: Sort) -> object:
    """All of the sort but its sizes."""
    if isinstance(sort, Function):
        return _form(sort.argument), _form(sort.result)
    return tuple(each == ONE for each in dimensions(sort)) or sort


def _successors(given: Mapping[Term, Sort]) -> dict[Term, Term]:
    pairs = (zip(dimensions(old.sort), dimensions(sort), strict=True) for old, sort in given.items())
    return {old: new for each in pairs for old, new in each if UNNAMED_SIZE in (old, new)}


class _Resizer:
    def __init__(
        self, sizes: Sizes, given: Callable[[Term], Sort | None], usual: Mapping[Term, Term]
    ) -> None:
        self.sizes, self.given, self.usual = sizes, given, usual
        self.places = count()  # each I, 0 and bound letter has sizes of its own

    def term(self, term: Term, bound: Mapping[Term, Term] | None = None) -> Term:
        bound = bound or {}
        if term.op is Op.LAMBDA:
            old, body = unbind(term)
            new = variable(old.name, self.sort(old.sort, next(self.places)), random=old.random)
            return bind(new, self.term(body, {**bound, old: new})).spelled(term.spelling)
        if term in bound:
            return bound[term]
        if term.op is Op.VARIABLE:
            sort = self.given(term) or self.sort(term.sort, term, is_tied=template_of(term) is not None)
            return variable(term.name, sort, random=term.random).spelled(term.spelling)
        if isinstance(term.data, Array):
            sort = self.sort(term.data, next(self.places), is_tied=term.op is Op.IDENTITY)
            return build(term.op, data=cast(Array, sort))
        return term.with_args(*(self.term(each, bound) for each in term.args))

    def sort(self, sort: Sort, owner: object, is_tied: bool = False) -> Sort:
        """If they are tied, sizes that were equal stay so."""
        if isinstance(sort, Function):
            argument, result = (self.sort(each, owner, is_tied) for each in (sort.argument, sort.result))
            return Function(argument, result)
        if not isinstance(sort, Array):
            return sort
        rows, columns = (
            size
            if size == ONE
            else self.sizes.of((owner, size), 0 if is_tied else axis, self.usual.get(size, size))
            for axis, size in enumerate(dimensions(sort))
        )
        return Array(rows, columns)
