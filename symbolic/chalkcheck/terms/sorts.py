"""Sorts: what kind of thing a term denotes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from chalkcheck.terms.term import Term


class SortError(ValueError):
    """The parts do not make a term, as in the logarithm of a matrix."""

    def __init__(self, complaint: str, op: str = "", sorts: Sequence[Sort] = ()) -> None:
        super().__init__(complaint)
        self.op, self.sorts = op, sorts


@dataclass(frozen=True, eq=False)
class Basic:
    """A sort with no parts. There is one object for each, even after pickling."""

    name: str

    def __str__(self) -> str:
        return self.name

    def __reduce__(self) -> str:
        return next(name for name, value in globals().items() if value is self)


@dataclass(frozen=True)
class Array:
    """Real matrices of a size given by integer terms. A vector has the one column."""

    rows: Term
    columns: Term

    def __str__(self) -> str:
        return "vector" if self.columns.data == 1 else "matrix"


@dataclass(frozen=True)
class Function:
    """Total functions of one argument. A sequence has integer arguments; two arguments are curried."""

    argument: Sort
    result: Sort

    def __str__(self) -> str:
        return "sequence" if self.argument == INTEGER else "function"


class Functional(Function):
    """The sort of a lambda that binds a random variable, such as Z ↦ 𝔼[Z].

    A function is applied at each outcome to the value that its argument has there. This sees the whole
    random variable, so it is no function: it fits nowhere, and can only be applied or quantified.
    """

    def __str__(self) -> str:
        return "function of a whole random variable"


Sort = Basic | Array | Function

REAL = Basic("real number")
INTEGER = Basic("integer")
INFINITE = Basic("infinity")
PROPOSITION = Basic("proposition")
SIGMA_ALGEBRA = Basic("σ-algebra")
LAW = Basic("law")


def fits(sort: Sort, wanted: Sort) -> bool:
    """Is everything of `sort` also of the sort `wanted`?"""
    if sort is wanted or (sort is INTEGER and wanted is REAL):
        return True
    if type(sort) is Function and type(wanted) is Function:
        return fits(wanted.argument, sort.argument) and fits(sort.result, wanted.result)
    return sort == wanted


def dimensions(sort: Sort) -> tuple[Term, ...]:
    """The terms that occur in a sort."""
    if isinstance(sort, Array):
        return (sort.rows, sort.columns)
    if isinstance(sort, Function):
        return dimensions(sort.argument) + dimensions(sort.result)
    return ()
