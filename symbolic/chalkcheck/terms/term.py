"""Immutable, hash-consed terms, with binders that cannot capture.

A term is kept as it was written: nothing is simplified on construction. Bound variables are de Bruijn
indices. A term's `spelling` (a bound variable's name, "0.50", a radical for the power 1/2) is for printing
alone: terms that differ only in spelling are equal. Hashes do not depend on the process, so neither does
the order in which a set of terms is visited.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cache, lru_cache
from operator import is_
from typing import NoReturn, TypeAlias
from weakref import WeakValueDictionary
from zlib import crc32

from chalkcheck.terms.operators import MOMENTS, OVER_ALL_OUTCOMES, Op
from chalkcheck.terms.signature import sort_of
from chalkcheck.terms.sorts import (
    INFINITE,
    INTEGER,
    LAW,
    REAL,
    SIGMA_ALGEBRA,
    Array,
    Function,
    Functional,
    Sort,
    SortError,
    dimensions,
    fits,
)

Data: TypeAlias = str | int | Fraction | Array
Order: TypeAlias = "tuple[int, str, Op, tuple[Order, ...], int]"
Operand: TypeAlias = "Term | int | Fraction"


class Term:
    """A number, proposition, function, array, σ-algebra or law. Make one with `build` and its kin."""

    __match_args__ = ("op", "args")
    __slots__ = (
        *("op", "args", "data", "sort", "random", "spelling"),
        *("size", "order", "free", "_variables", "_loose", "_plain", "_hash", "__weakref__"),
    )

    op: Op
    args: tuple[Term, ...]
    data: Data
    sort: Sort
    random: bool  # whether the value may depend on the outcome
    spelling: str
    size: int
    order: Order  # a sort key with parts before wholes, and then as in a dictionary
    free: frozenset[Term]  # the free variables, those in the sizes of arrays among them
    _variables: frozenset[Term]  # the same, but for a variable itself
    _loose: int  # how many enclosing binders it refers to
    _plain: Term | None  # the same term with no spelling, if that is another object
    _hash: int

    @property
    def closed(self) -> bool:
        """False for a piece cut from under a binder, which means nothing alone."""
        return not self._loose

    @property
    def name(self) -> str:
        assert isinstance(self.data, str)
        return self.data

    @property
    def value(self) -> Fraction:
        assert isinstance(self.data, Fraction)
        return self.data

    def with_args(self, *args: Term) -> Term:
        if len(args) == len(self.args) and all(map(is_, args, self.args)):
            return self
        if self.op is Op.LAMBDA:
            assert isinstance(self.sort, Function)
            return _lambda(self.sort.argument, bool(self.data), args[0], self.spelling)
        return build(self.op, *args, data=self.data, spelling=self.spelling)

    def spelled(self, spelling: str) -> Term:
        return _intern(self.op, self.args, self.data, self.sort, self.random, spelling)

    def __call__(self, *arguments: Operand) -> Term:
        result = self
        for argument in arguments:
            result = build(Op.APPLY, result, argument)
        return result

    def __eq__(self, other: object) -> bool:
        if self is other:
            return True
        if not isinstance(other, Term) or self._hash != other._hash:
            return False
        return self._unspelled() is other._unspelled()

    def _unspelled(self) -> Term:
        return self if self._plain is None else self._plain

    def __hash__(self) -> int:
        return self._hash

    def __bool__(self) -> NoReturn:
        raise TypeError("a term has no truth value in Python")

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("terms are immutable")

    def __reduce__(self) -> tuple[Callable[..., Term], tuple[object, ...]]:
        return _intern, (self.op, self.args, self.data, self.sort, self.random, self.spelling)

    def __repr__(self) -> str:
        if self.op in (Op.VARIABLE, Op.NUMBER):
            return str(self.data)
        return f"#{self.data}" if self.op is Op.BOUND else f"{self.op}({', '.join(map(repr, self.args))})"

    def __add__(self, other: Operand) -> Term:
        return build(Op.ADD, self, other)

    def __radd__(self, other: Operand) -> Term:
        return build(Op.ADD, other, self)

    def __neg__(self) -> Term:
        return build(Op.NEG, self)

    def __sub__(self, other: Operand) -> Term:
        return self + build(Op.NEG, other)

    def __rsub__(self, other: Operand) -> Term:
        return build(Op.ADD, other, -self)

    def __mul__(self, other: Operand) -> Term:
        """The product that the sorts call for: of numbers, of a number and an array, or of arrays."""
        other = as_term(other)
        if isinstance(other.sort, Array):
            return build(Op.MATMUL if isinstance(self.sort, Array) else Op.SCALE, self, other)
        return build(Op.SCALE, other, self) if isinstance(self.sort, Array) else build(Op.MUL, self, other)

    def __rmul__(self, other: Operand) -> Term:
        return as_term(other) * self

    def __truediv__(self, other: Operand) -> Term:
        return build(Op.DIV, self, other)

    def __rtruediv__(self, other: Operand) -> Term:
        return build(Op.DIV, other, self)

    def __pow__(self, other: Operand) -> Term:
        return build(Op.POW, self, other)

    def __rpow__(self, other: Operand) -> Term:
        return build(Op.POW, other, self)

    def __abs__(self) -> Term:
        return build(Op.ABS, self)

    def __lt__(self, other: Operand) -> Term:
        return build(Op.LT, self, other)

    def __le__(self, other: Operand) -> Term:
        return build(Op.LE, self, other)

    def __gt__(self, other: Operand) -> Term:
        return build(Op.GT, self, other)

    def __ge__(self, other: Operand) -> Term:
        return build(Op.GE, self, other)

    def __and__(self, other: Term) -> Term:
        return build(Op.AND, self, other)

    def __or__(self, other: Term) -> Term:
        return build(Op.OR, self, other)

    def __invert__(self) -> Term:
        return build(Op.NOT, self)


_terms: WeakValueDictionary[tuple[object, ...], Term] = WeakValueDictionary()
# What `build` has made of late. Each is kept with its arguments, so that their identities are not used again.
_recent: dict[tuple[object, ...], tuple[Term, tuple[Term, ...]]] = {}
_MOST_RECENT = 30_000
_NOTHING: frozenset[Term] = frozenset()
_SLOTS = [getattr(Term, name).__set__ for name in Term.__slots__[:-1]]


@cache
def _digest(text: str) -> int:
    return crc32(text.encode())


def _intern(op: Op, args: tuple[Term, ...], data: Data, sort: Sort, random: bool, spelling: str) -> Term:
    key = (op, data, sort, random, spelling, *map(id, args))
    term = _terms.get(key)
    if term is not None:
        return term
    variables, size, loose, plain = _NOTHING, 1, 0, not spelling
    for part in args:
        free = part.free
        variables = free if variables <= free else variables | free
        size += part.size
        loose = max(loose, part._loose)
        plain = plain and part._plain is None
    for length in dimensions(sort):
        variables |= length.free
    if op is Op.BOUND:
        assert isinstance(data, int)
        loose = data + 1
    elif op is Op.LAMBDA:
        loose = max(loose - 1, 0)
    stamp = _digest(data) if isinstance(data, str) else data
    code = hash((_digest(op), _digest(str(sort)), stamp, random, *[arg._hash for arg in args]))
    twin = None if plain else _intern(op, tuple(arg._unspelled() for arg in args), data, sort, random, "")
    order = (size, data if op is Op.VARIABLE else "", op, tuple(arg.order for arg in args), code)
    values = (op, args, data, sort, random, spelling, size, order, variables, variables, loose, twin, code)
    term = object.__new__(Term)
    for fill, value in zip(_SLOTS, values, strict=True):
        fill(term, value)
    if op is Op.VARIABLE:
        object.__setattr__(term, "free", variables | {term})
    return _terms.setdefault(key, term)


def variable(name: str, sort: Sort = REAL, *, random: bool = False) -> Term:
    if any(length.sort != INTEGER or length.random or not length.closed for length in dimensions(sort)):
        raise SortError(f"the size of {name} must be a fixed integer")
    return _checked(Op.VARIABLE, (), name, sort, random, "")


@lru_cache(maxsize=1024, typed=True)
def number(value: int | Fraction, spelling: str = "") -> Term:
    if not isinstance(value, int | Fraction):
        raise SortError(f"{value!r} is not an exact number")
    return _intern(
        Op.NUMBER, (), Fraction(value), INTEGER if value.denominator == 1 else REAL, False, spelling
    )


def as_term(operand: Operand) -> Term:
    return operand if isinstance(operand, Term) else number(operand)


def build(op: Op, *operands: Operand, data: Data = 0, spelling: str = "") -> Term:
    """Apply an operator. A lambda that meets its argument is reduced at once."""
    args = tuple([each if type(each) is Term else as_term(each) for each in operands])
    key = (op, data, spelling, *map(id, args))
    if (known := _recent.get(key)) is None:
        if len(_recent) > _MOST_RECENT:
            _recent.clear()
        known = _recent[key] = _applied(op, args, data, spelling), args
    return known[0]


def forget_recent_terms() -> None:
    _recent.clear()


def _applied(op: Op, args: tuple[Term, ...], data: Data, spelling: str) -> Term:
    sort = sort_of(op, args, data)
    if op is Op.APPLY and args[0].op is Op.LAMBDA:
        return _reduce(args[0], args[1], id(args[0]), id(args[1]))
    if op in MOMENTS:
        random = args[-1].op is not Op.TRIVIAL
    elif op is Op.HISTORY:
        random = args[0].random or args[1].random
    else:
        random = op not in OVER_ALL_OUTCOMES and any(arg.random for arg in args)
    return _checked(op, args, data, sort, random, spelling)


def _checked(op: Op, args: tuple[Term, ...], data: Data, sort: Sort, random: bool, spelling: str) -> Term:
    if sort is INFINITE and op not in (Op.INFINITY, Op.NEG):
        raise SortError("only ∞ and −∞ are infinite")
    if isinstance(sort, Functional):
        raise SortError(f"only a lambda is a {sort}")
    if random and sort in (SIGMA_ALGEBRA, LAW):
        raise SortError(f"a {sort} cannot depend on the outcome")
    return _intern(op, args, data, sort, random, spelling)


def _lambda(sort: Sort, random: bool, body: Term, spelling: str) -> Term:
    kind = Functional if random or isinstance(body.sort, Functional) else Function
    return _intern(Op.LAMBDA, (body,), int(random), kind(sort, body.sort), body.random, spelling)


def bind(bound: Term, body: Operand) -> Term:
    """The function that sends the variable `bound` to `body`."""
    if bound.op is not Op.VARIABLE:
        raise SortError(f"only a variable can be bound, not {bound}")

    done: dict[tuple[int, int], Term] = {}

    def abstract(term: Term, depth: int) -> Term:
        if term == bound:
            return _intern(Op.BOUND, (), depth, bound.sort, bound.random, "")
        if bound not in term._variables:
            return term
        if (id(term), depth) not in done:
            _keep_sizes(term, frozenset({bound}))
            inner = depth + (term.op is Op.LAMBDA)
            done[id(term), depth] = term.with_args(*(abstract(arg, inner) for arg in term.args))
        return done[id(term), depth]

    return _lambda(bound.sort, bound.random, abstract(as_term(body), 0), bound.name)


def _keep_sizes(term: Term, changing: frozenset[Term]) -> None:
    if (lengths := dimensions(term.sort)) and any(length.free & changing for length in lengths):
        raise SortError("the size of an array cannot be bound or replaced")


def shields(term: Term) -> bool:
    """Is the value at an outcome no longer a function of the arguments' values at that outcome?

    So it is for an expectation, and for a binder over uncountably many values, each with its own null set.
    """
    if term.op is Op.LAMBDA:
        assert isinstance(term.sort, Function)
        return term.sort.argument != INTEGER or bool(term.data)
    return term.op in OVER_ALL_OUTCOMES


def _keep_fixed(old: Term, new: Term, shielded: bool) -> None:
    if shielded and new.random and not old.random:
        raise SortError("a random term cannot stand for a constant under an expectation or a real binder")


@lru_cache(maxsize=20_000)
def _reduce(function: Term, argument: Term, *_: int) -> Term:
    """The identities are part of the cache's key, which keeps equal terms of other spellings apart."""

    def put(term: Term, depth: int, shielded: bool) -> Term:
        if term._loose <= depth:
            return term
        if term.op is not Op.BOUND:
            inner, hidden = depth + (term.op is Op.LAMBDA), shielded or shields(term)
            return term.with_args(*(put(arg, inner, hidden) for arg in term.args))
        if term.data != depth:
            return _shift(term, -1, 0)
        _keep_fixed(term, argument, shielded)
        return _shift(argument, depth, 0)

    return put(function.args[0], 0, False)


def _shift(term: Term, by: int, depth: int) -> Term:
    if term._loose <= depth or not by:
        return term
    if term.op is Op.BOUND:
        return _intern(Op.BOUND, (), term._loose - 1 + by, term.sort, term.random, "")
    return term.with_args(*(_shift(arg, by, depth + (term.op is Op.LAMBDA)) for arg in term.args))


def substitute(term: Term, replacements: Mapping[Term, Term], *, pointwise: bool = False) -> Term:
    """Replace subterms, outermost first and all at once. If `pointwise`, not beneath what `shields`."""
    for old, new in replacements.items():
        _keep_sort(old, new.sort)
    return _replace(term, replacements, pointwise) if replacements else term


def unfold(term: Term, definitions: Sequence[tuple[Term, Term]]) -> Term:
    """Write out abbreviations, each of which may use earlier ones.

    An abbreviation is only notation, and so may stand for a `Functional`, which no variable can.
    """
    for symbol, value in reversed(definitions):
        _keep_sort(symbol, _as_notation(value.sort))
        term = _replace(term, {symbol: value}, False)
    return term


def _as_notation(sort: Sort) -> Sort:
    return Function(sort.argument, _as_notation(sort.result)) if isinstance(sort, Functional) else sort


def _keep_sort(old: Term, sort: Sort) -> None:
    if not fits(sort, REAL if old.sort == INTEGER else old.sort) and old.op is Op.VARIABLE:
        raise SortError(f"a {sort} cannot stand for the {old.sort} {old}")


def _replace(term: Term, replacements: Mapping[Term, Term], pointwise: bool) -> Term:
    if not all(old.closed and new.closed for old, new in replacements.items()):
        raise SortError("a bound variable has left its binder")
    variables = frozenset(old for old in replacements if old.op is Op.VARIABLE)
    only_variables = len(variables) == len(replacements)
    done: dict[tuple[int, bool], Term] = {}

    def visit(part: Term, shielded: bool) -> Term:
        if part in replacements:
            _keep_fixed(part, replacements[part], shielded)
            return replacements[part]
        if (only_variables and not variables & part._variables) or (pointwise and shields(part)):
            return part
        if (id(part), shielded) not in done:
            _keep_sizes(part, variables)
            hidden = shielded or shields(part)
            # CONVERGES speaks of how a number is formed, so an equal number cannot take its place.
            inner = part.args[0] if part.op is Op.CONVERGES else part
            rebuilt = inner.with_args(*(visit(arg, hidden) for arg in inner.args))
            done[id(part), shielded] = rebuilt if inner is part else part.with_args(rebuilt)
        return done[id(part), shielded]

    return visit(term, False)


def subterms(*terms: Term, within: Callable[[Term], bool] = lambda _: True) -> Iterator[Term]:
    """Each closed subterm once, parts before wholes, looking only inside those that `within` accepts."""
    seen: set[Term] = set()

    def visit(term: Term) -> Iterator[Term]:
        if term not in seen:
            seen.add(term)
            if within(term):
                for arg in term.args:
                    yield from visit(arg)
            if term.closed:
                yield term

    for term in terms:
        yield from visit(term)
