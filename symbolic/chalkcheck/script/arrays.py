"""Vectors and matrices. To SymPy they are symbols that do not commute, so a product keeps its order."""

from functools import reduce
from operator import mul
from typing import Any

from sympy import Basic, Expr, Symbol

from chalkcheck.notions.defined import gradient as gradients
from chalkcheck.script.analysis import Scalar
from chalkcheck.script.assumptions import variable_of
from chalkcheck.script.errors import UsageError
from chalkcheck.script.logic import Binder, Inert, Proposition, operand
from chalkcheck.script.symbols import Shape, declare
from chalkcheck.terms import ZERO, Array, Op, Term, build, number

_HIGHEST_POWER = 8
_NORMS = ("2", "1", "inf", "F")


def _length(size: Basic) -> Term:
    if not size.is_integer or not (isinstance(size, Symbol) or (size.is_Integer and size > 0)):
        raise UsageError(f"{size} cannot be a size: give a positive integer, or a symbol from `integers`")
    return variable_of(size) if isinstance(size, Symbol) else number(int(size))


def matrices(names: str, rows: object, columns: object, *, indices: int = 0, random: bool = False) -> Any:
    """`matrices("A B", m, n)`; with `indices=1`, `A[t]`."""
    sizes = operand(rows), operand(columns)
    if sizes == (1, 1):
        raise UsageError("an array with one entry is a number: declare it by `symbols`")
    symbols = tuple(each for each in sizes if isinstance(each, Symbol))
    return declare(names, Shape(Array(*map(_length, sizes)), indices, random=random, sizes=symbols))


def vectors(names: str, size: object, *, indices: int = 0, random: bool = False) -> Any:
    """`vectors("x y", d)`: columns."""
    return matrices(names, size, 1, indices=indices, random=random)


class Tabular(Expr):
    """An array that SymPy treats as a whole."""

    is_commutative = False
    is_number = False


class Transpose(Inert, Tabular):
    op = Op.TRANSPOSE


class Inverse(Inert, Tabular):
    op = Op.INVERSE


class Identity(Inert, Tabular):
    """`Identity(n)`."""

    op = Op.IDENTITY

    def term(self) -> Term:
        length = _length(self.args[0])
        return build(self.op, data=Array(length, length))


class Inner(Inert, Scalar):
    op = Op.INNER


class Trace(Inert, Scalar):
    op = Op.TRACE


class Det(Inert, Scalar):
    op = Op.DETERMINANT


class Entry(Inert, Scalar):
    """`Entry(x, i)` or `Entry(A, i, j)`, counted from 1."""

    op = Op.ENTRY


class Invertible(Inert, Proposition):
    op = Op.INVERTIBLE


class Length(Inert, Scalar):
    """Its arguments are an array, and the position of its kind in `_NORMS`."""

    op = Op.NORM

    def term(self, array: Term) -> Term:
        return build(self.op, array, data=_NORMS[int(self.args[1])])

    def _sympystr(self, printer: Any) -> str:
        return f"Norm({printer.doprint(self.args[0])}, {_NORMS[int(self.args[1])]!r})"


def Norm(x: object, kind: object = 2) -> Length:
    """Euclidean, or spectral for a matrix. The other kinds are 1, "inf" and "F"."""
    if str(kind) not in _NORMS:
        raise UsageError(f"a norm is of the kind 1, 2, 'inf' or 'F', and not {kind!r}")
    return Length(x, _NORMS.index(str(kind)))


class Slope(Binder, Tabular):
    """Its arguments are the variable, the point, and a number that depends on the variable."""

    term = staticmethod(gradients.gradient)


class Curvature(Slope):
    term = staticmethod(gradients.hessian)


def Gradient(body: object, x: Symbol, at: Any = None) -> Basic:
    """The gradient of `body` in x, at x itself unless a point is given."""
    return Slope(x, (x if at is None else at,), body)


def Hessian(body: object, x: Symbol, at: Any = None) -> Basic:
    return Curvature(x, (x if at is None else at,), body)


def power(base: Term, exponent: Basic) -> Term:
    if not isinstance(base.sort, Array) or not (exponent.is_Integer and 0 < exponent <= _HIGHEST_POWER):
        raise UsageError(
            f"an array takes only the powers 1 to {_HIGHEST_POWER}, and cannot divide: "
            "write Inverse(A) for an inverse, and Inner(x, y) for a product that is a number"
        )
    return reduce(mul, [base] * int(exponent))


def compared(sides: list[Term]) -> list[Term]:
    """Beside an array, 0 is the array of zeros."""
    shape = next((each.sort for each in sides if isinstance(each.sort, Array)), None)
    return [build(Op.ZERO, data=shape) if shape and each == ZERO else each for each in sides]
