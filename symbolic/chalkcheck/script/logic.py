"""Relations, connectives and quantifiers that stay as they are written.

SymPy's own decide what they can on construction, so that `lam > 0` is `True` before anyone sees it.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar, Self

from sympy import Basic, Expr, S, Symbol, SympifyError, Tuple, sympify
from sympy.logic.boolalg import Boolean

from chalkcheck.script.errors import UsageError
from chalkcheck.terms import Op

Range = tuple[Symbol, Any, Any]


def operand(value: object) -> Basic:
    """A SymPy object. Text is refused, as SymPy would run it."""
    try:
        return sympify(value, strict=True)
    except SympifyError:
        raise UsageError(f"{value!r} is not a formula") from None


class Typeset:
    """Printed from its term, so that a notebook shows what would be checked."""

    __slots__ = ()

    def _latex(self, _printer: object, exp: str | None = None) -> str:
        from chalkcheck.script.convert import formula
        from chalkcheck.terms.printing import latex

        text = latex(formula(self).term)
        return text if exp is None else rf"\left({text}\right)^{{{exp}}}"


class Inert(Typeset, Basic):
    """An operator of the term language, applied to the same arguments."""

    op: ClassVar[Op]

    def __new__(cls, *arguments: object) -> Self:
        made: Self = Basic.__new__(cls, *map(operand, arguments))
        return made

    def _sympystr(self, printer: Any) -> str:
        return f"{type(self).__name__}({', '.join(map(printer.doprint, self.args))})"


class Proposition(Typeset, Boolean):
    """A statement, or an event if it is random."""

    def __bool__(self) -> bool:
        raise UsageError("a relation has no truth value in Python: write &, | and ~ for and, or and not")

    def __and__(self, other: object) -> And:
        return And(self, other)

    def __or__(self, other: object) -> Or:
        return Or(self, other)

    def __rand__(self, other: object) -> And:
        return And(other, self)

    def __ror__(self, other: object) -> Or:
        return Or(other, self)

    def __invert__(self) -> Not:
        return Not(self)

    def __rshift__(self, other: object) -> Implies:
        return Implies(self, other)


class Relation(Inert, Proposition):
    @property
    def lhs(self) -> Expr:
        return self.args[0]

    @property
    def rhs(self) -> Expr:
        return self.args[1]


class Eq(Relation):
    op = Op.EQ


class Ne(Relation):
    op = Op.NE


class Lt(Relation):
    op = Op.LT


class Le(Relation):
    op = Op.LE


class Gt(Relation):
    op = Op.GT


class Ge(Relation):
    op = Op.GE


RELATIONS = {relation.op: relation for relation in (Eq, Ne, Lt, Le, Gt, Ge)}


class And(Inert, Proposition):
    op = Op.AND


class Or(Inert, Proposition):
    op = Op.OR


class Not(Inert, Proposition):
    op = Op.NOT


class Implies(Inert, Proposition):
    op = Op.IMPLIES


class Iff(Inert, Proposition):
    op = Op.IFF


class Whole(Inert, Proposition):
    """`Whole(x)`: x is an integer."""

    op = Op.WHOLE


def Between(low: object, x: object, high: object) -> And:
    """low ≤ x ≤ high."""
    return And(Le(low, x), Le(x, high))


class Binder(Inert):
    """Its arguments are a variable, a tuple of what lies outside its scope, and what lies inside."""

    @property
    def free_symbols(self) -> set[Basic]:
        variable, outside, *inside = self.args
        return set(outside.free_symbols | (Tuple(*inside).free_symbols - {variable}))

    @property
    def bound_symbols(self) -> list[Symbol]:
        return [self.args[0]]

    def _eval_subs(self, old: Basic, new: Basic) -> Self:
        variable, outside, *rest = self.args
        inside = Tuple(*rest)
        if variable not in old.free_symbols and inside._subs(old, new) != inside:
            taken = {symbol.name for symbol in inside.free_symbols - {variable} | new.free_symbols}
            name = variable.name
            while name in taken:
                name += "'"
            if name != variable.name:
                renamed = Symbol(name, **variable.assumptions0)
                variable, inside = renamed, inside._subs(variable, renamed)
            inside = inside._subs(old, new)
        return type(self)(variable, outside._subs(old, new), *inside)


def split_range(over: Symbol | Range) -> tuple[Symbol, Tuple]:
    """The variable and the two ends of `(t, 1, T)`. A bare variable has no ends."""
    match over:
        case Symbol():
            return over, Tuple(S.NegativeInfinity, S.Infinity)
        case tuple((Symbol() as variable, low, high)):
            return variable, Tuple(operand(low), operand(high))
    raise UsageError(f"expected a symbol or a range such as (t, 1, T), not {over!r}")


class Universal(Binder, Proposition):
    op = Op.FORALL


class Existential(Binder, Proposition):
    op = Op.EXISTS


def _quantified(
    kind: type[Binder], over: Symbol | Range | Sequence[Symbol | Range], body: object, where: object
) -> Basic:
    guard = And() if where is None else where
    for each in reversed(over if isinstance(over, list) else [over]):
        body, guard = kind(*split_range(each), guard, body), And()
    return body


def ForAll(over: Symbol | Range | list[Symbol | Range], body: object, where: object = None) -> Basic:
    """`ForAll((t, 1, T), a[t] <= b[t])`, `ForAll([x, y], ..., where=x < y)`. An end may be infinite."""
    return _quantified(Universal, over, body, where)


def Exists(over: Symbol | Range | list[Symbol | Range], body: object, where: object = None) -> Basic:
    return _quantified(Existential, over, body, where)
