"""Rough values, in floating point, with made-up numbers for all that is unknown. They only guide the search.

The kernel's evaluator certifies what it says, and takes a hundred times as long.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import reduce
from typing import Any, cast

from flint import arb_mat

from chalkcheck.terms import BASE_LAW, INTEGER, PROPOSITION, TRIVIAL, Array, Function, Op, Sort, Term

OUTCOMES = 4
_TOLERANCE = 1e-7
_MOST_TERMS, _MOST_ROWS = 40, 8


class Unsure(Exception):
    """The term has no value here, or none that a glance can find."""


def _whole_part(x: float) -> int:
    if x != round(x) and abs(x - round(x)) < _TOLERANCE:
        raise Unsure
    return math.floor(x)


def _order(a: Any, b: Any) -> int:
    """−1, 0 or 1. Arrays are only equal or not."""
    if isinstance(a, arb_mat):
        return int(any(_order(float(x), float(y)) for x, y in zip(a.entries(), b.entries(), strict=True)))
    if not isinstance(a, int | float):
        raise Unsure
    return 0 if math.isclose(a, b, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE**2 * 1e4) else 1 if a > b else -1


def _product(a: arb_mat, b: arb_mat) -> Any:
    both = a * b
    return float(both[0, 0]) if both.nrows() == both.ncols() == 1 else both


_FUNCTIONS: dict[Op, Callable[..., Any]] = {
    **{op: getattr(math, op) for op in (Op.EXP, Op.SIN, Op.COS, Op.TAN, Op.SINH, Op.COSH, Op.TANH)},
    Op.LN: math.log,
    Op.LOG: math.log,
    Op.ARCTAN: math.atan,
    Op.GAMMA: math.gamma,
    Op.ERF: math.erf,
    Op.NEG: operator.neg,
    Op.DIV: operator.truediv,
    Op.POW: math.pow,
    Op.ABS: abs,
    Op.MIN: min,
    Op.MAX: max,
    Op.NOT: operator.not_,
    Op.IFF: operator.eq,
    Op.INDICATOR: int,
    Op.FLOOR: _whole_part,
    Op.PI: lambda: math.pi,
    Op.ADD: lambda *terms: reduce(operator.add, terms),
    Op.MUL: lambda *factors: math.prod(factors),
    Op.CEILING: lambda x: -_whole_part(-x),
    Op.FACTORIAL: lambda n: math.gamma(n + 1),
    Op.BINOMIAL: lambda n, k: math.comb(n, k),
    Op.WHOLE: lambda x: x == _whole_part(x),
    Op.EQ: lambda a, b: _order(a, b) == 0,
    Op.NE: lambda a, b: _order(a, b) != 0,
    Op.LT: lambda a, b: _order(a, b) < 0,
    Op.LE: lambda a, b: _order(a, b) <= 0,
    Op.GT: lambda a, b: _order(a, b) > 0,
    Op.GE: lambda a, b: _order(a, b) >= 0,
    Op.SCALE: lambda c, array: array * c,
    Op.MATMUL: _product,
    Op.INNER: lambda u, v: _product(u.transpose(), v),
    Op.TRANSPOSE: lambda array: array.transpose(),
    Op.INVERSE: lambda array: array.inv(),
    Op.TRACE: lambda array: float(array.trace()),
    Op.DETERMINANT: lambda array: float(array.det()),
}
_JOINS: dict[Op, Callable[[Any, Any], Any]] = {
    Op.SUM: operator.add,
    Op.PRODUCT: operator.mul,
    Op.MAXIMUM: max,
    Op.MINIMUM: min,
}
_NORMS: dict[object, Callable[[list[float]], float]] = {
    "2": lambda sizes: math.hypot(*sizes),
    "F": lambda sizes: math.hypot(*sizes),
    "1": sum,
    "inf": max,
}


@dataclass
class Model:
    """Some plain numbers have been given values. The rest, and every function, follow from the seed."""

    seed: int
    positive: frozenset[Term]  # the symbols that get values between 0 and 1 only
    values: dict[Term, float] = field(default_factory=dict)
    steps: int = 0

    def holds(self, proposition: Term) -> list[bool] | None:
        """Its truth at each outcome, or None if that cannot be told."""
        try:
            if not proposition.random:
                return [self._value(proposition, (), 0)] * OUTCOMES
            return [self._value(proposition, (), outcome) for outcome in range(OUTCOMES)]
        except (Unsure, ArithmeticError, ValueError, TypeError):
            return None

    def _value(self, term: Term, bound: tuple[Any, ...], outcome: int) -> Any:
        self.steps += 1
        if term.op in _FUNCTIONS:
            return _FUNCTIONS[term.op](*[self._value(arg, bound, outcome) for arg in term.args])

        def at(part: Term) -> Any:
            return self._value(part, bound, outcome)

        match term:
            case Term(Op.NUMBER):
                return int(term.value) if term.sort == INTEGER else float(term.value)
            case Term(Op.BOUND):
                return bound[-1 - cast(int, term.data)]
            case Term(Op.VARIABLE):
                phase = hash((hash(term), self.seed, outcome * term.random)) % 1009
                return self.values[term] if term in self.values else self._made_up(term, term.sort, phase)
            case Term(Op.LAMBDA, (body,)):
                return lambda x: self._value(body, (*bound, x), outcome)
            case Term(Op.APPLY, (f, point)):
                return at(f)(sum(self._digest(at(point), point.sort)))
            case Term(Op.AND | Op.OR, cases):
                return (all if term.op is Op.AND else any)(map(at, cases))
            case Term(Op.IMPLIES, (condition, conclusion)):
                return not at(condition) or at(conclusion)
            case Term(Op.IF, (test, then, otherwise)):
                return at(then if at(test) else otherwise)
            case Term(op, (low, high, f)) if op in _JOINS and at(high) - at(low) < _MOST_TERMS:
                terms = list(map(at(f), range(at(low), at(high) + 1)))
                empty = not terms and op in (Op.SUM, Op.PRODUCT) and not isinstance(term.sort, Array)
                return int(op is Op.PRODUCT) if empty else reduce(_JOINS[op], terms)
            case Term(Op.EXPECTATION, (body, law, given)):
                return self._mean(lambda there: self._value(body, bound, there), law, given, outcome)
            case Term(Op.VARIANCE | Op.COVARIANCE, (*values, law, given)):
                x, y = (
                    [self._value(each, bound, i) for i in range(OUTCOMES)] for each in (values[0], values[-1])
                )
                means = [self._mean(each.__getitem__, law, given, outcome) for each in (x, y)]
                return self._mean(lambda i: (x[i] - means[0]) * (y[i] - means[1]), law, given, outcome)
            case Term(Op.NORM, (array,)) if term.data == "F" or at(array).ncols() == 1:
                return _NORMS[term.data]([abs(float(each)) for each in at(array).entries()])
            case Term(Op.ENTRY, (array, *indices)):
                matrix, (i, j, *_) = at(array), [*map(at, indices), 1]
                return (
                    float(matrix[i - 1, j - 1]) if 0 < i <= matrix.nrows() and 0 < j <= matrix.ncols() else 0
                )
            case Term(Op.ZERO | Op.IDENTITY):
                return self._array(term.sort, lambda i, j: term.op is Op.IDENTITY and i == j)
        raise Unsure

    def _mean(self, x: Callable[[int], Any], law: Term, given: Term, outcome: int) -> Any:
        """Every σ-algebra but the trivial one tells the odd outcomes from the even."""
        if law.op is Op.TILT:
            raise Unsure
        cell = range(OUTCOMES) if given == TRIVIAL else range(outcome % 2, OUTCOMES, 2)
        weights = {i: 1 if law == BASE_LAW else 1 + hash((hash(law), i)) % 7 for i in cell}
        return reduce(
            operator.add, (x(i) * (weight / sum(weights.values())) for i, weight in weights.items())
        )

    def _array(self, sort: Sort, entry: Callable[[int, int], float]) -> arb_mat:
        assert isinstance(sort, Array)
        rows, columns = (self._value(size, (), 0) for size in (sort.rows, sort.columns))
        if not 0 < min(rows, columns) <= max(rows, columns) <= _MOST_ROWS:
            raise Unsure
        self.steps += rows * columns
        return arb_mat([[float(entry(i, j)) for j in range(columns)] for i in range(rows)])

    def _made_up(self, symbol: Term, sort: Sort, phase: float) -> Any:
        """A value that varies smoothly with the phase, so that rounding in an argument does no harm."""
        if isinstance(sort, Function):
            return lambda x: self._made_up(symbol, sort.result, 1.37 * phase + 2.11 * x + math.sin(phase + x))
        if isinstance(sort, Array):
            return self._array(sort, lambda i, j: math.sin(phase * (1.3 + i) + (2.9 + i) * j * j + phase * j))
        wave = math.sin(phase)
        if sort == PROPOSITION:
            return wave > 0
        if sort == INTEGER:
            return round(3.4 + 1.4 * wave)
        return 0.5 + 0.45 * wave if symbol in self.positive else 2 * wave

    def _digest(self, value: Any, sort: Sort) -> Iterator[float]:
        """Numbers that stand for an array or a function, as the argument of an unknown function."""
        if isinstance(sort, Array):
            yield from (float(each) * (1 + place / 3) for place, each in enumerate(value.entries()))
        elif isinstance(sort, Function) and not _is_compound(sort.argument):
            for x in (1, 2) if sort.argument == INTEGER else (0.3, 0.7):
                yield from (x * each for each in self._digest(value(x), sort.result))
        elif isinstance(sort, Function):
            raise Unsure
        else:
            yield value


def _is_compound(sort: Sort) -> bool:
    return isinstance(sort, Array | Function)
