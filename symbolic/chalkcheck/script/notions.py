"""The notions of the registry, such as named laws and entropies, as SymPy objects."""

from collections.abc import Sequence
from typing import Any, ClassVar

from sympy import Basic
from sympy.core.symbol import Str

from chalkcheck.notions.defined.distribution import FOLLOWS
from chalkcheck.notions.defined.laws import LAWS
from chalkcheck.notions.notion import Kind, Notion
from chalkcheck.notions.registry import NOTIONS
from chalkcheck.script.analysis import Scalar
from chalkcheck.script.errors import UsageError
from chalkcheck.script.logic import Proposition, Typeset, operand
from chalkcheck.script.probability import algebra_of
from chalkcheck.terms import PROPOSITION, REAL, SIGMA_ALGEBRA, Array, Term, fits

_WHAT = {
    Kind.NUMBER: "a number",
    Kind.RANDOM: "a random variable",
    Kind.VARIABLES: "a random variable or a σ-algebra",
    Kind.LAW: "a named law",
    Kind.MATRIX: "a matrix",
}
_BY_NAME = {
    each.name: each
    for each in NOTIONS
    if each.printed and (each.takes or each.spellings) and _WHAT.keys() >= {*each.takes}
}


class Use(Typeset, Basic):
    """Its arguments are the name of a notion, and what that takes."""

    is_commutative: ClassVar[bool] = True

    def _sympystr(self, printer: Any) -> str:
        return f"notion({', '.join([repr(self.args[0].name), *map(printer.doprint, self.args[1:])])})"

    def term(self, arguments: Sequence[Term]) -> Term:
        meant = _BY_NAME[self.args[0].name]
        for kind, argument, written in zip(meant.takes, arguments, self.args[1:], strict=True):
            if not _is_of(kind, argument):
                raise UsageError(f"{self} needs {_WHAT[kind]} in the place of {written}")
        return meant(*map(_as_passed, meant.takes, arguments))


class Quantity(Use, Scalar):
    pass


class Property(Use, Proposition):
    pass


def _is_of(kind: Kind, term: Term) -> bool:
    if kind is Kind.LAW:
        return not term.random and any(each.arguments(term) is not None for each in LAWS)
    if kind is Kind.MATRIX:
        return isinstance(term.sort, Array)
    if kind is Kind.VARIABLES and term.sort == SIGMA_ALGEBRA:
        return True
    return fits(term.sort, REAL) and (term.random or kind is Kind.NUMBER)


def _as_passed(kind: Kind, term: Term) -> Term:
    return algebra_of(term) if kind is Kind.VARIABLES else term


def need_rates_alone(statement: Basic, *, is_claimed: bool) -> None:
    """A rate speaks of functions, but its symbol takes their values. So nothing may be derived from one."""
    rates = (each for each in statement.atoms(Use) if _BY_NAME[each.args[0].name].criteria)
    if any(each != statement or not is_claimed for each in rates):
        raise UsageError("a rate must be a whole claim: to reason with one, write out its constant")


def _named(name: str, count: int) -> Notion:
    """A spelling means its first notion, so that `notion("H", X, Y)` cannot pass for a joint entropy."""
    called = next((each for each in _BY_NAME.values() if name in (each.name, *each.spellings)), None)
    if called is None:
        raise UsageError(f"scripts have no notion {name!r}. They have: {', '.join(_BY_NAME)}")
    if len(called.takes) != count:
        raise UsageError(f"{name!r} takes {'; then '.join(_WHAT[x] for x in called.takes) or 'nothing'}")
    return called


def notion(name: str, *arguments: object) -> Basic:
    """`notion("Poisson", lam)`, `notion("Corr", X, Y)`: by its name, or by a spelling that notes use."""
    meant = _named(name, len(arguments))
    kind = Property if meant.sort == PROPOSITION else Quantity if meant.sort == REAL else Use
    return kind(Str(meant.name), *map(operand, arguments))


def Follows(x: object, law: object) -> Basic:
    """`Follows(X, notion("N", 0, 1))` is X ∼ N(0, 1)."""
    return notion(FOLLOWS.name, x, law)
