"""What is left of a term once the order of its terms and factors is forgotten. It proves nothing."""

from contextlib import suppress
from functools import lru_cache

from chalkcheck.kernel.algebra import is_rational_operation
from chalkcheck.kernel.theorem import Refusal, Theorem
from chalkcheck.kernel.vectors import euclidean, multiply_out
from chalkcheck.kernel.words import multiplied_out
from chalkcheck.prove.polynomials import canonical, gap, is_comparison, is_transparent, like
from chalkcheck.prove.theory import attempt
from chalkcheck.terms import (
    Array,
    Function,
    Op,
    SortError,
    Term,
    all_of,
    bind,
    conjuncts,
    in_order,
    subterms,
    variable,
)

PRODUCTS_OF_ARRAYS = (Op.INNER, Op.MATMUL, Op.TRACE)
_LINEAR_ALGEBRA = frozenset({*PRODUCTS_OF_ARRAYS, Op.SCALE, Op.TRANSPOSE, Op.ZERO, Op.IDENTITY})


def is_algebraic(term: Term) -> bool:
    """Is it a sum, product or quotient, of numbers or of arrays?"""
    return term.op in _LINEAR_ALGEBRA or is_rational_operation(term)


@lru_cache(maxsize=50_000)
def shape(term: Term) -> Term:
    """One term for all that differ by algebra alone, however deep inside functions and binders."""
    if term.args and term.closed:
        with suppress(Refusal, SortError):
            return _shape(term)
    return term


def _shape(term: Term) -> Term:
    if term.op is Op.LAMBDA:
        x = dummy(term, f"#{_height(term)}")
        return bind(x, shape(term(x)))
    if is_algebraic(term):
        return _collected(term)
    if is_comparison(term):
        return like(term, _unsigned(gap(term)) if term.op in (Op.EQ, Op.NE) else shape(gap(term)))
    if term.op in (Op.ABS, Op.NORM):
        return term.with_args(_unsigned(term.args[0]))
    if term.op is Op.AND:
        return all_of(in_order(map(shape, conjuncts(term))))
    parts = [shape(arg) for arg in term.args]
    return term.with_args(*(in_order(parts) if term.op is Op.OR else parts))


def dummy(function: Term, name: str) -> Term:
    """A variable at which to take the value of a lambda."""
    assert isinstance(function.sort, Function)
    return variable(name, function.sort.argument, random=bool(function.data))


@lru_cache(maxsize=50_000)
def _height(term: Term) -> int:
    return max(map(_height, term.args), default=0) + (term.op is Op.LAMBDA)


def _unsigned(term: Term) -> Term:
    return in_order([shape(term), shape(-term)])[0]


def _collected(term: Term) -> Term:
    inner = _by_parts(term)
    if not isinstance(inner.sort, Array):
        return canonical(inner)
    law = multiply_out(inner).conclusion
    return (law.args[1] if law.op is Op.IMPLIES else law).args[1]


def _by_parts(term: Term) -> Term:
    if not is_algebraic(term):
        return shape(term)
    inner = term.with_args(*map(_by_parts, term.args))
    return multiplied_out(inner) if is_product_of_arrays(inner) else inner


def is_product_of_arrays(term: Term) -> bool:
    """Is it a number that can be multiplied out, such as ⟨u, v + w⟩?"""
    return term.op in PRODUCTS_OF_ARRAYS and not isinstance(term.sort, Array)


def squares(term: Term) -> list[Theorem]:
    """‖v‖² = vᵀv, for each such square in the arithmetic of a term."""
    powers = (part for part in subterms(term, within=is_transparent) if part.op is Op.POW)
    norms = (each.args[0] for each in powers if each.args[0].op is Op.NORM and each.args[1].data == 2)
    return [law for each in norms if (law := attempt(euclidean, each))]


@lru_cache(maxsize=20_000)
def difference(left: Term, right: Term) -> Term:
    """The shape of right − left, for numbers or arrays, with the squares of norms multiplied out too."""
    values = {each.conclusion.args[0]: each.conclusion.args[1] for each in squares(right - left)}
    return shape(_outermost(right - left, values))


def _outermost(term: Term, values: dict[Term, Term]) -> Term:
    if term in values or not values or not is_transparent(term):
        return values.get(term, term)
    return term.with_args(*(_outermost(arg, values) for arg in term.args))


@lru_cache(maxsize=50_000)
def unknowns(term: Term) -> frozenset[Term]:
    """The variables, and the values such as x(t + 1) of unknown functions, with all bound variables alike."""
    if term.op is Op.VARIABLE:
        return frozenset() if term.name == "#" else frozenset({term})
    if term.op is Op.LAMBDA:
        return unknowns(term(dummy(term, "#")))
    inner = frozenset[Term]().union(*map(unknowns, term.args))
    return inner | {shape(term)} if term.op is Op.APPLY and not _height(term) else inner
