"""Steps whose result SymPy derives. Each records the claim that makes the result right."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import sympy
from sympy import Basic, Expr, Symbol

from chalkcheck.script import algebra
from chalkcheck.script.assumptions import SIGNS, sign_of
from chalkcheck.script.errors import UsageError
from chalkcheck.script.facts import Fact
from chalkcheck.script.logic import RELATIONS, And, Eq, Ge, Gt, Le, Lt, Range, Relation, operand
from chalkcheck.script.recorder import Recorder, Using
from chalkcheck.script.symbols import Applied


class Derived(Fact):
    """A fact, with the `value` that SymPy found."""

    def __init__(self, fact: Fact, value: Any) -> None:
        super().__init__(fact.record)
        self.value = value


class Optimum(Derived):
    """The fact is that no point does better than `value`. The function is `optimum` there, by `attained`.

    If the variable was declared with a sign, `admissible` says that `value` has it.
    """

    def __init__(self, fact: Fact, value: Expr, attained: Derived, admissible: Fact | None) -> None:
        super().__init__(fact, value)
        self.attained, self.optimum, self.admissible = attained, attained.value, admissible


class Verbs(ABC):
    _recorder: Recorder

    @abstractmethod
    def claim(self, statement: object, because: str = "", using: Using = None) -> Fact: ...

    @abstractmethod
    def routine(self, statement: object, using: Using = None) -> Fact: ...

    @abstractmethod
    def define(self, name: str, value: object) -> Any: ...

    def _positive(self) -> list[Basic]:
        """What the hypotheses and the earlier facts say is positive. It helps to choose roots and signs."""
        self._recorder.end_chain()
        statements = [record.statement for record in self._recorder.records if record.scopes[-1].open]
        above = [each.lhs - each.rhs for each in statements if isinstance(each, Gt | sympy.Gt)]
        return above + [each.rhs - each.lhs for each in statements if isinstance(each, Lt | sympy.Lt)]

    def _equals(self, left: Basic, value: Expr, because: str, using: Using) -> Derived:
        return Derived(self.claim(Eq(left, value), because, using), value)

    def simplify(self, expression: object, because: str = "", using: Using = None) -> Derived:
        """Claims that the expression equals a shorter one."""
        left = operand(expression)
        return self._equals(left, algebra.simplified(left, self._positive()), because, using)

    def differentiate(
        self, expression: object, x: Symbol, order: int = 1, because: str = "", using: Using = None
    ) -> Derived:
        """Claims that the derivative exists, and gives it."""
        body = operand(expression)
        primed = isinstance(body, Applied) and body.args[-1] == x
        left = body.diff(x, order) if primed else sympy.Derivative(body, (x, order))
        return self._equals(left, algebra.derivative(body, x, order), because, using)

    def integrate(self, integrand: object, over: Range, because: str = "", using: Using = None) -> Derived:
        integral = sympy.Integral(operand(integrand), over)
        return self._equals(integral, algebra.evaluated(integral, self._positive()), because, using)

    def sum(self, summand: object, over: Range, because: str = "", using: Using = None) -> Derived:
        total = sympy.Sum(operand(summand), over)
        return self._equals(total, algebra.evaluated(total, self._positive()), because, using)

    def limit(
        self, body: object, x: Symbol, point: object, side: str = "+-", because: str = "", using: Using = None
    ) -> Derived:
        """From both sides, unless `side` is "+" or "-"."""
        limit = sympy.Limit(operand(body), x, operand(point), side)
        return self._equals(limit, algebra.evaluated(limit, self._positive()), because, using)

    def solve(
        self,
        equations: Basic | Sequence[Basic],
        unknowns: Symbol | Sequence[Symbol],
        *,
        called: str | Sequence[str] = (),
        choose: int | None = None,
        because: str = "",
        using: Using = None,
    ) -> Derived:
        """Claims that the value is a solution, not that it is the only one. `called` names it."""
        system = list(equations) if isinstance(equations, Sequence) else [equations]
        symbols = list(unknowns) if isinstance(unknowns, Sequence) else [unknowns]
        if not all(isinstance(each, Eq | sympy.Eq) for each in system):
            raise UsageError("`solve` takes equations, each written Eq(left, right)")
        values = _chosen(
            algebra.solutions(system, symbols, self._positive()), choose, f"solution of {equations}"
        )
        if names := [called] if isinstance(called, str) else called:
            values = tuple(self.define(name, value) for name, value in zip(names, values, strict=True))
        solved = [Eq(each.lhs, each.rhs).subs(list(zip(symbols, values, strict=True))) for each in system]
        fact = self.claim(And(*solved) if len(solved) > 1 else solved[0], because, using)
        return Derived(fact, values if isinstance(unknowns, Sequence) else values[0])

    def minimize(self, function: object, over: Symbol, **options: Any) -> Optimum:
        """Claims that a critical point is a global minimum. The options are those of `solve`."""
        return self._optimize(Ge, operand(function), over, **options)

    def maximize(self, function: object, over: Symbol, **options: Any) -> Optimum:
        return self._optimize(Le, operand(function), over, **options)

    def _optimize(
        self,
        relation: type[Relation],
        function: Expr,
        x: Symbol,
        called: str = "",
        choose: int | None = None,
        because: str = "",
        using: Using = None,
    ) -> Optimum:
        positive = self._positive()
        critical = algebra.solutions([Eq(algebra.derivative(function, x, 1), 0)], [x], positive)
        (point,) = _chosen(critical, choose, f"critical point of {function}")
        optimum = algebra.simplified(function.subs(x, point), positive)
        if called:
            point = self.define(called, point)
        sign = sign_of(x)
        admissible = self.routine(RELATIONS[SIGNS[sign]](point, 0), using) if sign else None
        attained = self._equals(function.subs(x, point), optimum, "", using)
        return Optimum(self.claim(relation(function, optimum), because, using), point, attained, admissible)


def _chosen(candidates: list[Any], choice: int | None, what: str) -> Any:
    if not candidates:
        raise UsageError(f"SymPy finds no {what}")
    if choice is None and len(candidates) == 1:
        return candidates[0]
    if choice not in range(len(candidates)):
        listed = "; ".join(f"{n}: {', '.join(map(str, each))}" for n, each in enumerate(candidates))
        raise UsageError(f"say which {what} is meant, with choose=. They are {listed}")
    return candidates[choice or 0]
