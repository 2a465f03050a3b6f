"""Roots, extrema, limits and smoothness, where SymPy has no object or rewrites its own."""

from typing import Any

from sympy import Basic, Derivative, Expr, S, Symbol, Tuple

from chalkcheck.script.logic import And, Binder, Inert, Proposition, Range, split_range
from chalkcheck.terms import Op


class Scalar(Expr):
    """A real number that SymPy treats as a whole."""

    is_commutative = True
    is_real = True
    is_number = False

    def _eval_derivative(self, x: Symbol) -> Expr:
        return Derivative(self, x, evaluate=False)


class Root(Inert, Scalar):
    op = Op.POW

    def _eval_derivative(self, x: Symbol) -> Expr:
        return self.args[0].diff(x) / (2 * self)

    def _sympystr(self, printer: Any) -> str:
        return f"sqrt({printer.doprint(self.args[0])})"


def sqrt(x: object) -> Root:
    """A square root that stays in one piece. SymPy's turns √(T/2) into √2·√T/2, and (√x)² into x."""
    return Root(x)


class Group(Inert, Scalar):
    def _eval_derivative(self, x: Symbol) -> Expr:
        return self.args[0].diff(x)


def group(x: object) -> Group:
    """Brackets that SymPy leaves alone, so that `group(x - y) + group(y - z)` does not cancel."""
    return Group(x)


class Extremum(Binder, Scalar):
    """Over a range of integers."""


class Greatest(Extremum):
    op = Op.MAXIMUM


class Least(Extremum):
    op = Op.MINIMUM


def Maximum(body: object, over: Range) -> Greatest:
    """`Maximum(S[t], (t, 1, T))`."""
    return Greatest(*split_range(over), body)


def Minimum(body: object, over: Range) -> Least:
    return Least(*split_range(over), body)


class Bound(Binder, Scalar):
    """Over the values that meet a condition."""


class LeastUpperBound(Bound):
    op = Op.SUPREMUM


class GreatestLowerBound(Bound):
    op = Op.INFIMUM


def Supremum(body: object, over: Symbol | Range, where: object = None) -> LeastUpperBound:
    return LeastUpperBound(*split_range(over), And() if where is None else where, body)


def Infimum(body: object, over: Symbol | Range, where: object = None) -> GreatestLowerBound:
    return GreatestLowerBound(*split_range(over), And() if where is None else where, body)


class Local(Binder, Proposition):
    """A statement about a function near a point."""


class DifferentiableAt(Local):
    op = Op.DIFFERENTIABLE


class ContinuousAt(Local):
    op = Op.CONTINUOUS


class Tending(Local):
    op = Op.TENDS


class Nearby(Local):
    op = Op.NEAR


def Eventually(statement: object, n: Symbol) -> Basic:
    """The statement holds for all large n. If it is random, how large may depend on the outcome."""
    return Nearby(n, (S.Infinity,), statement)


def Differentiable(body: object, x: Symbol, at: Any = None) -> Basic:
    """`body` is differentiable in x, at x itself unless a point is given."""
    return DifferentiableAt(x, (x if at is None else at,), body)


def Continuous(body: object, x: Symbol, at: Any = None) -> Basic:
    return ContinuousAt(x, (x if at is None else at,), body)


def Tends(body: object, x: Symbol, to: Any, at: Any = S.Infinity) -> Basic:
    """`Tends(1 / n, n, to=0)`: the limit as x tends to `at` exists, and is `to`."""
    return Tending(x, Tuple(at, to), body)


class Converges(Inert, Proposition):
    """`Converges(Sum(..., (t, 1, oo)))`: the series, integral, limit or supremum has a finite value."""

    op = Op.CONVERGES
