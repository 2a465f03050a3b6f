"""A few terms of which the arguments of several exponentials, or sines, are whole combinations."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from math import lcm

from flint import fmpq_mat

from chalkcheck.kernel.algebra import Field
from chalkcheck.kernel.evaluation.numbers import to_fraction
from chalkcheck.prove.polynomials import canonical, is_negated
from chalkcheck.terms import Term

Combination = tuple[tuple[Term, int], ...]
_LARGEST_MULTIPLE = 12


@lru_cache(maxsize=5000)
def combinations_of(arguments: tuple[Term, ...]) -> dict[Term, Combination]:
    """Each argument that is a small whole combination of simpler terms, with that combination."""
    ordered = sorted(arguments, key=lambda each: each.order)
    rows = _dependencies(ordered)
    found: dict[Term, list[tuple[Term, int]]] = {argument: [] for argument in ordered}
    for row in rows:
        leader = next(argument for argument, c in zip(ordered, row, strict=True) if c)
        modest = [c if _is_modest(c) else Fraction(0) for c in row]
        scale = lcm(*(c.denominator for c in modest)) * (-1 if is_negated(leader) else 1)
        base = canonical(leader / scale)
        for argument, c in zip(ordered, row, strict=True):
            multiple = c * scale
            if c and (multiple.denominator != 1 or not _is_modest(multiple)):
                found.pop(argument, None)
            elif c and argument in found:
                found[argument].append((base, int(multiple)))
    return {each: tuple(parts) for each, parts in found.items() if parts and parts != [(each, 1)]}


def _is_modest(c: Fraction) -> bool:
    return max(abs(c.numerator), c.denominator) <= _LARGEST_MULTIPLE


def _dependencies(terms: Sequence[Term]) -> list[list[Fraction]]:
    """In echelon form, how each term is a rational combination of the earliest independent ones."""
    field = Field(terms)
    quotients = [field.quotient(term) for term in terms]
    common = reduce(lambda a, b: a * b / a.gcd(b), (bottom for _, bottom in quotients))
    columns = [dict((top * (common / bottom)).terms()) for top, bottom in quotients]
    monomials = sorted({each for column in columns for each in column})
    if not monomials:
        return []
    echelon, rank = fmpq_mat([[column.get(each, 0) for column in columns] for each in monomials]).rref()
    return [[to_fraction(c) for c in row] for row in echelon.tolist()[:rank]]
