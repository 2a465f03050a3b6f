"""Rough values, in floating point, with made-up numbers for all that is unknown. They only guide the search.

The kernel's evaluator certifies what it says, and takes a hundred times as long.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import reduce
from typing import Any, cast

from flint import arb_mat

from chalkcheck.terms import (
    BASE_LAW,
    INTEGER,
    MOMENTS,
    PROPOSITION,
    REAL,
    SIGMA_ALGEBRA,
    TRIVIAL,
    Array,
    Function,
    Op,
    Sort,
    Term,
)

OUTCOMES = 4
_TOLERANCE = 1e-7
_MOST_TERMS, _MOST_ROWS = 40, 8


class Unsure(Exception):
    """The term has no value here, or none that a glance can find."""


def _whole_part(x: float) -> int:
    if x != round(x) and abs(x - round(x)) < _TOLERANCE:
        raise Unsure
    return math.floor(x)


_SIGNS = {Op.EQ: (0,), Op.NE: (-1, 1), Op.LT: (-1,), Op.LE: (-1, 0), Op.GT: (1,), Op.GE: (0, 1)}


def _order(a: Any, b: Any, noise: float) -> int:
    """−1, 0 or 1. Arrays are only equal or not."""
    if isinstance(a, arb_mat):
        return int(
            any(_order(float(x), float(y), noise) for x, y in zip(a.entries(), b.entries(), strict=True))
        )
    if not math.isfinite(a - b):
        raise Unsure
    return 0 if math.isclose(a, b, rel_tol=_TOLERANCE, abs_tol=noise) else 1 if a > b else -1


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
    Op.MUL: lambda *factors: math.prod(factors),
    Op.CEILING: lambda x: -_whole_part(-x),
    Op.FACTORIAL: lambda n: math.gamma(n + 1),
    Op.BINOMIAL: lambda n, k: math.comb(n, k),
    Op.WHOLE: lambda x: x == _whole_part(x),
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
NORMS: dict[object, Callable[[list[float]], float]] = {
    "2": lambda sizes: math.hypot(*sizes),
    "F": lambda sizes: math.hypot(*sizes),
    "1": sum,
    "inf": max,
}


@dataclass
class Model:
    """Some plain numbers have been given values. The rest, and every function, follow from the seed."""

    seed: int
    positive: frozenset[Term]  # the symbols that get positive values only, and below 1 if they vary
    values: dict[Term, float] = field(default_factory=dict)
    definitions: dict[Term, Term] = field(default_factory=dict)
    steps: int = 0
    _largest: float = 0  # of the numbers that were added, which sets the size of the rounding errors
    _known: dict[tuple[Term, int], tuple[Any, float]] = field(init=False, default_factory=dict)

    def give(self, x: Term, value: float) -> None:
        self.values[x] = value
        self._known.clear()

    def holds(self, proposition: Term) -> list[bool] | None:
        """Its truth at each outcome, or None if that cannot be told."""
        self._largest = 1
        try:
            if not proposition.random:
                return [self._value(proposition, (), 0)] * OUTCOMES
            return [self._value(proposition, (), outcome) for outcome in range(OUTCOMES)]
        except (Unsure, ArithmeticError, ValueError, TypeError, AttributeError):  # as 1 × 1 is a float here
            return None

    def _value(self, term: Term, bound: tuple[Any, ...], outcome: int) -> Any:
        self.steps += 1
        if (op := term.op) in _FUNCTIONS:
            return _FUNCTIONS[op](*[self._value(arg, bound, outcome) for arg in term.args])
        if op is Op.BOUND:
            return bound[-1 - cast(int, term.data)]
        if op is Op.ADD:
            numbers = [self._value(arg, bound, outcome) for arg in term.args]
            self._largest = max([self._largest, *[abs(x) for x in numbers if type(x) is float]])
            return reduce(operator.add, numbers)
        if op in _SIGNS:
            left, right = (self._value(arg, bound, outcome) for arg in term.args)
            return _order(left, right, self._largest * _TOLERANCE / 100) in _SIGNS[op]
        if not term.closed:
            return self._afresh(term, bound, outcome)
        if (known := self._known.get(key := (term, outcome * term.random))) is None:
            before, self._largest = self._largest, 0
            known = self._known[key] = self._afresh(term, (), outcome), self._largest
            self._largest = before
        self._largest = max(self._largest, known[1])
        return known[0]

    def _afresh(self, term: Term, bound: tuple[Any, ...], outcome: int) -> Any:
        def at(part: Term) -> Any:
            return self._value(part, bound, outcome)

        match term:
            case Term(Op.APPLY, (f, point)):
                return at(f)(self._number(point, bound, outcome))
            case Term(Op.NUMBER):
                return int(term.value) if term.sort == INTEGER else float(term.value)
            case Term(Op.VARIABLE) if term in self.definitions:
                return self._value(self.definitions[term], (), outcome)
            case Term(Op.VARIABLE):
                # A random variable tells all outcomes apart, or only some, so that it leaves others unknown.
                seen = (outcome, outcome % 2, outcome // 2)[hash((hash(term), self.seed)) % 3] * term.random
                phase = hash((hash(term), self.seed, seen)) % 1009
                return self.values[term] if term in self.values else self._made_up(term, term.sort, phase)
            case Term(Op.LAMBDA, (body,)):
                return lambda x: self._value(body, (*bound, x), outcome)
            case Term(Op.AND | Op.OR, cases):
                return (all if term.op is Op.AND else any)(map(at, cases))
            case Term(Op.IMPLIES, (condition, conclusion)):
                return not at(condition) or at(conclusion)
            case Term(Op.IF, (test, then, otherwise)):
                return at(then if at(test) else otherwise)
            case Term(op, (low, high, f)) if op in _JOINS and at(high) - at(low) < _MOST_TERMS:
                members = list(map(at(f), range(at(low), at(high) + 1)))
                empty = not members and op in (Op.SUM, Op.PRODUCT) and not isinstance(term.sort, Array)
                return int(op is Op.PRODUCT) if empty else reduce(_JOINS[op], members)
            case Term(op, (*values, law, given)) if op in MOMENTS:
                weights = self._weights(law, given, bound, outcome)
                x, *y = ([self._value(each, bound, i) for i in weights] for each in values)
                if op is not Op.EXPECTATION:
                    x, y = (
                        [value - _mean(each, weights) for value in each] for each in (x, y[0] if y else x)
                    )
                    x = list(map(operator.mul, x, y))
                return _mean(x, weights)
            case Term(Op.NORM, (array,)) if term.data == "F" or at(array).ncols() == 1:
                return NORMS[term.data]([abs(float(each)) for each in at(array).entries()])
            case Term(Op.ENTRY, (array, *indices)):
                matrix, (i, j, *_) = at(array), [*map(at, indices), 1]
                return (
                    float(matrix[i - 1, j - 1]) if 0 < i <= matrix.nrows() and 0 < j <= matrix.ncols() else 0
                )
            case Term(Op.ZERO | Op.IDENTITY):
                return self._array(term.sort, lambda i, j: term.op is Op.IDENTITY and i == j)
        raise Unsure

    def _weights(self, law: Term, given: Term, bound: tuple[Any, ...], outcome: int) -> dict[int, float]:
        """The outcomes that the σ-algebra cannot tell from this one, each with its weight under the law."""
        here = self._told(given, bound, outcome)
        cell = [i for i in range(OUTCOMES) if self._told(given, bound, i) == here]
        if law.op is Op.TILT:
            return {i: self._value(law.args[0], bound, i) for i in cell}
        if law.args:
            raise Unsure
        return {i: 1 if law == BASE_LAW else 1 + hash((hash(law), i)) % 7 for i in cell}

    def _told(self, algebra: Term, bound: tuple[Any, ...], outcome: int) -> Any:
        """What the σ-algebra tells of the outcome."""
        if algebra.op is Op.GENERATED:
            return [
                (self._told if x.sort == SIGMA_ALGEBRA else self._number)(x, bound, outcome)
                for x in algebra.args
            ]
        if algebra.op not in (Op.TRIVIAL, Op.VARIABLE, Op.APPLY):
            raise Unsure
        return 0 if algebra == TRIVIAL else outcome % 2

    def _number(self, term: Term, bound: tuple[Any, ...], outcome: int) -> Any:
        """A number that stands for the term, as the argument of an unknown function."""
        if term.op is Op.LAMBDA:
            assert isinstance(term.sort, Function)
            points = (self._made_up(term, term.sort.argument, phase) for phase in (1, 4))
            return sum(self._number(term.args[0], (*bound, x), outcome) for x in points)
        value = self._value(term, bound, outcome)
        while callable(value):
            value = value(0.3)
        if isinstance(value, arb_mat):
            return sum(float(each) * (1 + place / 3) for place, each in enumerate(value.entries()))
        return value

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
        if symbol not in self.positive:
            return 2 * wave
        plain = symbol.sort == REAL and not symbol.random
        return math.exp(1.5 * wave - 0.3) if plain else 0.5 + 0.45 * wave


def _mean(values: list[Any], weights: dict[int, float]) -> Any:
    total = sum(weights.values())
    return reduce(operator.add, (x * (w / total) for x, w in zip(values, weights.values(), strict=True)))
