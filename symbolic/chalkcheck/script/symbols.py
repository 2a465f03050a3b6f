"""Symbols for what SymPy's cannot be: random variables, sequences, σ-algebras and abbreviations."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, Self

import sympy
from sympy import Basic, Derivative, Expr, Lambda, S, Symbol

from chalkcheck.script.errors import UsageError
from chalkcheck.script.logic import Proposition, Typeset, operand
from chalkcheck.script.names import shown
from chalkcheck.terms import (
    INTEGER,
    LAW,
    PROPOSITION,
    REAL,
    SIGMA_ALGEBRA,
    Array,
    Function,
    Sort,
    Term,
    variable,
)


@dataclass(frozen=True)
class Shape:
    """What a symbol stands for. N_a(t) has one index, then one argument."""

    result: Sort = REAL
    indices: int = 0
    arguments: tuple[Sort, ...] = ()
    random: bool = False
    increasing: bool = False  # it is a filtration
    sizes: tuple[Symbol, ...] = ()  # of the arrays that it takes or gives

    @property
    def parameters(self) -> tuple[Sort, ...]:
        return (INTEGER,) * self.indices + self.arguments

    @property
    def sort(self) -> Sort:
        sort = self.result
        for parameter in reversed(self.parameters):
            sort = Function(parameter, sort)
        return sort


class Applicable:
    """Takes indices in square brackets, then arguments in round ones."""

    __slots__ = ()
    __iter__ = None
    _iterable = False  # or SymPy would take it for a container

    def __getitem__(self, indices: object) -> Basic:
        return _apply(self, indices if isinstance(indices, tuple) else (indices,), subscript=True)

    def __call__(self, *arguments: object) -> Basic:
        return _apply(self, arguments, subscript=False)


class Declared(Applicable, Symbol):
    """A symbol with a shape. An abbreviation carries its value, and so means the same in every script."""

    __slots__ = ("shape", "value")
    shape: Shape
    value: Basic | None  # a Lambda if there are parameters

    def __new__(cls, name: str, shape: Shape, value: Basic | None = None) -> Self:
        shown(name)
        facts = {"integer": True} if shape.sort == INTEGER else {"real": True} if shape.sort == REAL else {}
        made: Self = Symbol.__xnew__(cls, name, commutative=not isinstance(shape.sort, Array), **facts)
        made.shape, made.value = shape, value
        return made

    def __getnewargs_ex__(self) -> tuple[tuple[object, ...], dict[str, object]]:
        return (self.name, self.shape, self.value), {}

    def _hashable_content(self) -> tuple[object, ...]:
        return (self.name, repr(self.shape), S.Zero if self.value is None else self.value)

    @property
    def term(self) -> Term:
        return variable(shown(self.name), self.shape.sort, random=self.shape.random)

    @property
    def hidden(self) -> set[Symbol]:
        """The symbols on which an abbreviation depends without showing them."""
        return set() if self.value is None else set(self.value.free_symbols)

    @property
    def free_symbols(self) -> set[Symbol]:
        return {self} | self.hidden

    def _eval_subs(self, old: Basic, new: Basic) -> Basic:
        return self.value._subs(old, new) if self.value is not None and old in self.hidden else self

    def _eval_derivative(self, x: Symbol) -> Expr:
        return self.value.diff(x) if self.value is not None and x in self.hidden else S(int(self == x))

    def _latex(self, _printer: object) -> str:
        return shown(self.name)

    @property
    def prime(self) -> Basic:
        """The derivative in the last argument: `Psi.prime(0)`, `Psi.prime.prime(s)`."""
        return Prime(self)


class Prime(Applicable, Expr):
    is_commutative = True
    is_number = False

    def __new__(cls, function: Basic) -> Basic:
        if isinstance(function, Lambda):
            return Lambda(function.variables, function.expr.diff(function.variables[-1]))
        if function.shape.arguments[-1:] != (REAL,):
            raise UsageError(f"{function} is not a function of a real argument, so it has no derivative")
        return Expr.__new__(cls, function)

    @property
    def shape(self) -> Shape:
        shape: Shape = self.args[0].shape
        return replace(shape, result=REAL)

    @property
    def prime(self) -> Basic:
        return Prime(self)

    def _sympystr(self, printer: Any) -> str:
        return f"{printer.doprint(self.args[0])}'"


class Application(Typeset, Applicable, Basic):
    """Its arguments are a symbol, and the indices and arguments that it has been given so far."""

    def __new__(cls, head: Basic, *arguments: Basic) -> Basic:
        if isinstance(head, Lambda):
            pairs = list(zip(head.variables, arguments, strict=True))
            return head.expr.subs(pairs, simultaneous=True)
        result = head.shape.result
        kind = (
            AppliedEvent if result == PROPOSITION else AppliedArray if isinstance(result, Array) else Applied
        )
        return Basic.__new__(kind, head, *arguments)

    def _sympystr(self, printer: Any) -> str:
        head, *given = map(printer.doprint, self.args)
        count = self.args[0].shape.indices
        indices, arguments = ", ".join(given[:count]), ", ".join(given[count:])
        return f"{head}{f'[{indices}]' if indices else ''}{f'({arguments})' if arguments else ''}"


class AppliedEvent(Application, Proposition):
    pass


class AppliedArray(Application, Expr):
    is_commutative = False
    is_number = False


class Applied(Application, Expr):
    is_commutative = True
    is_number = False
    is_real = True

    def _eval_is_integer(self) -> bool | None:
        return self.args[0].shape.result == INTEGER or None

    def _eval_derivative(self, x: Symbol) -> Expr:
        head, *earlier, last = self.args
        if any(x in part.free_symbols for part in (head, *earlier)) or head.shape.arguments[-1:] != (REAL,):
            return Derivative(self, x, evaluate=False)
        return Applied(head.prime, *earlier, last) * last.diff(x)


def _apply(target: Any, more: tuple[object, ...], *, subscript: bool) -> Basic:
    head, *given = target.args if isinstance(target, Application) else (target,)
    shape, count = head.shape, len(given) + len(more)
    fitting = count <= shape.indices if subscript else len(given) >= shape.indices
    if not more or not fitting or count > len(shape.parameters):
        raise UsageError(
            f"{head} takes {shape.indices} in square brackets, then {len(shape.arguments)} in round brackets"
        )
    return Application(head, *given, *map(operand, more))


def symbols(names: str, **assumptions: bool) -> Any:
    """SymPy's `symbols`, but real. Assumptions such as `positive=True` become hypotheses."""
    return sympy.symbols(names, **{"real": True, **assumptions})


def integers(names: str, **assumptions: bool) -> Any:
    return symbols(names, integer=True, **assumptions)


def declare(names: str, shape: Shape) -> Any:
    declared = tuple(Declared(name, shape) for name in names.replace(",", " ").split())
    return declared[0] if len(declared) == 1 else declared


def random_variables(names: str, *, integer: bool = False) -> Any:
    return declare(names, Shape(INTEGER if integer else REAL, random=True))


def sequences(names: str, *, indices: int = 1, random: bool = False, integer: bool = False) -> Any:
    """`a[t]`, or `p[j, t]` with two indices. An index is any integer, and may be random."""
    return declare(names, Shape(INTEGER if integer else REAL, indices, random=random))


def functions(
    names: str,
    *,
    of: type | Declared | tuple[type | Declared, ...] = float,
    indices: int = 0,
    random: bool = False,
    integer: bool = False,
) -> Any:
    """`f(x)`; with `of=int, indices=1`, `N[a](t)`; with `of=(float, float)`, `f(x, y)`.

    With a vector or a matrix for `of`, it takes any array of that size.
    """
    kinds: tuple[type | Declared, ...] = of if isinstance(of, tuple) else (of,)
    shapes = list(map(_shape_of, kinds))
    arguments, sizes = tuple(each.sort for each in shapes), tuple(x for each in shapes for x in each.sizes)
    return declare(names, Shape(INTEGER if integer else REAL, indices, arguments, random, sizes=sizes))


def _shape_of(kind: type | Declared) -> Shape:
    if isinstance(kind, Declared) and isinstance(kind.shape.sort, Array):
        return kind.shape
    if kind not in (int, float):
        raise UsageError("`of` gives the kind of each argument: int, float, an array, or a tuple of those")
    return Shape(INTEGER if kind is int else REAL)


def events(names: str, *, indices: int = 0) -> Any:
    return declare(names, Shape(PROPOSITION, indices, random=True))


def sigma_algebras(names: str) -> Any:
    return declare(names, Shape(SIGMA_ALGEBRA))


def filtrations(names: str) -> Any:
    """`F[t]`. That it increases is a hypothesis of every step that mentions it."""
    return declare(names, Shape(SIGMA_ALGEBRA, indices=1, increasing=True))


def laws(names: str) -> Any:
    """Arbitrary laws that have a density with respect to P."""
    return declare(names, Shape(LAW))
