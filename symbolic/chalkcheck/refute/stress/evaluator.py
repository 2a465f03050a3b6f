"""The meaning of each operator at a point, at one precision."""

from collections.abc import Callable, Iterable, Iterator
from enum import IntEnum
from fractions import Fraction
from functools import reduce
from itertools import product
from math import prod
from typing import Any, TypeAlias

from mpmath import mp

from chalkcheck.refute.stress import analysis
from chalkcheck.refute.stress import arithmetic as real
from chalkcheck.refute.stress.arithmetic import Float, Imprecise, Number, Rounded, Undefined, Unsure
from chalkcheck.refute.stress.functions import SCALAR
from chalkcheck.refute.stress.point import Partition, Point, Random
from chalkcheck.terms import (
    CONNECTIVES,
    INFINITE,
    INTEGER,
    MOMENTS,
    OVER_A_RANGE,
    PROPOSITION,
    QUANTIFIERS,
    REAL,
    RELATIONS,
    SIGMA_ALGEBRA,
    Function,
    Op,
    Term,
    fits,
)

Scope: TypeAlias = tuple[Any, ...]  # the values of the bound variables, innermost first

_REALS = tuple(
    side * Fraction(x) for x in ("0", "1e-6", "0.3", "0.5", "1", "2", "17", "1e6") for side in (1, -1)
)
_LONGEST_RANGE = 2000
_MOST_WORK = 100_000  # operators evaluated at one point
_TIE = mp.mpf("1e-20")

_SIGNS = {Op.EQ: (0,), Op.NE: (-1, 1), Op.LT: (-1,), Op.LE: (-1, 0), Op.GT: (1,), Op.GE: (0, 1)}
_FOLDS = {Op.SUM: real.add, Op.PRODUCT: real.multiply, Op.MAXIMUM: real.larger, Op.MINIMUM: real.smaller}


class Unsupported(Unsure):
    """The harness has no meaning for an operator, at any point."""


class Truth(IntEnum):
    """The middle two rest on a tie, or on a quantifier that was only sampled. "And" is the minimum."""

    FALSE = 0
    UNLIKELY = 1
    LIKELY = 2
    TRUE = 3

    @staticmethod
    def of(fact: bool) -> "Truth":
        return Truth.TRUE if fact else Truth.FALSE

    @property
    def opposite(self) -> "Truth":
        return Truth(Truth.TRUE - self)


def _all(truths: Iterable[Truth]) -> Truth:
    """From the left, so that an earlier part can guard the domain of a later one."""
    result = Truth.TRUE
    for truth in truths:
        result = min(result, truth)
        if result is Truth.FALSE:
            break
    return result


def _any(truths: Iterable[Truth]) -> Truth:
    return _all(truth.opposite for truth in truths).opposite


class Evaluator:
    def __init__(self, point: Point) -> None:
        self.point = point
        self.outcomes = range(len(point.weights))
        self.work = 0
        self.cancelled = False  # two sides tied with few digits left, so more digits may part them
        self.tied = False
        self.limited = False  # a numerical method, and not the precision, sets the accuracy
        self._known: dict[tuple[object, ...], Any] = {}

    def value(self, term: Term, outcome: int = 0, scope: Scope = ()) -> Any:
        """A Number, a Truth, a Partition, a law's weights, or a Python function, as the sort says."""
        self.work += 1
        if self.work > _MOST_WORK:
            raise Unsure("the evaluation is too long")
        if term.op is Op.NUMBER:
            return term.data
        if term.op is Op.BOUND:
            assert isinstance(term.data, int)
            return scope[term.data]
        if not term.closed and term.op not in MOMENTS and term.op is not Op.TILT:
            return self._compute(term, outcome, scope)
        key = (term, outcome if term.random else 0, () if term.closed else scope, mp.prec)
        if key not in self._known:
            self._known[key] = self._compute(term, outcome, scope)
        return self._known[key]

    def surely(self, proposition: Term, scope: Scope = ()) -> Truth:
        outcomes = self.outcomes if proposition.random else range(1)
        return _all(self.value(proposition, outcome, scope) for outcome in outcomes)

    def _compute(self, term: Term, outcome: int, scope: Scope) -> Any:
        op = term.op
        args = (self.value(arg, outcome, scope) for arg in term.args)  # evaluated only as they are needed
        if op in SCALAR and term.sort in (REAL, INTEGER):
            return SCALAR[op](*args)
        if op in RELATIONS:
            return self._relation(term, outcome, scope)
        if op in CONNECTIVES:
            return self._connective(op, args)
        if op in MOMENTS and term.sort == REAL:
            return self._moment(term, outcome, scope)
        if op in OVER_A_RANGE and fits(term.sort, REAL):
            return self._over_range(op, *args)
        if op in QUANTIFIERS:
            return self._quantifier(term, next(args))
        match op:
            case Op.VARIABLE:
                return self._given(self.point[term], outcome)
            case Op.LAMBDA:
                return lambda x: self.value(term.args[0], outcome, (x, *scope))
            case Op.APPLY:
                return self._given(next(args)(next(args)), outcome)
            case Op.INDICATOR:
                return Fraction(self._certain(next(args)))
            case Op.IF:
                return self.value(term.args[1 if self._certain(next(args)) else 2], outcome, scope)
            case Op.WHOLE:
                return Truth.of(real.is_whole(next(args)))
            case Op.DERIVATIVE:
                return analysis.derivative(*args)
            case Op.DIFFERENTIABLE | Op.CONTINUOUS:
                return self._regular(op, *args)
            case Op.INTEGRAL | Op.SERIES | Op.LIMIT | Op.TENDS | Op.CONVERGES:
                self.limited = True
                return self._limiting(term, outcome, scope)
        return self._probabilistic(term, scope)

    def _given(self, value: Any, outcome: int) -> Any:
        """One of the forms that a Point allows, as a value."""
        if isinstance(value, Random):
            value = value.values[outcome]
        if isinstance(value, Term):
            return self.value(value, outcome)
        if isinstance(value, bool):
            return Truth.of(value)
        return Fraction(value) if type(value) is int else value

    @staticmethod
    def _certain(truth: Truth) -> bool:
        if truth not in (Truth.TRUE, Truth.FALSE):
            raise Imprecise("a condition is too close to call")
        return truth is Truth.TRUE

    def _relation(self, term: Term, outcome: int, scope: Scope) -> Truth:
        sorts, signs = [arg.sort for arg in term.args], _SIGNS[term.op]
        if INFINITE in sorts:
            left, right = (self._extended(arg, outcome, scope) for arg in term.args)
            return Truth.of((left > right) - (left < right) in signs)
        left, right = (self.value(arg, outcome, scope) for arg in term.args)
        if sorts[0] == SIGMA_ALGEBRA:
            return Truth.of(int(left != right) in signs)
        if not fits(sorts[0], REAL):
            raise Unsupported(f"it cannot compare one {sorts[0]} with another")
        return self._compare(left, right, signs)

    def _compare(self, left: Number, right: Number, signs: tuple[int, ...]) -> Truth:
        gap = Fraction(0) if left is right else real.subtract(left, right)
        try:
            return Truth.of(real.sign(gap) in signs)
        except Imprecise:
            error, size = real.rounded(gap).error, abs(real.rounded(left).value)
            if error > _TIE * max(1, size):
                raise
            self.tied = True
            self.cancelled |= error > size * _TIE**4
            return Truth.LIKELY if 0 in signs else Truth.UNLIKELY

    def _extended(self, term: Term, outcome: int, scope: Scope) -> Float:
        if term.sort == INFINITE:
            return mp.inf if term.op is Op.INFINITY else -mp.inf
        return real.rounded(self.value(term, outcome, scope)).value

    @staticmethod
    def _connective(op: Op, parts: Iterator[Truth]) -> Truth:
        if op in (Op.AND, Op.OR):
            return _all(parts) if op is Op.AND else _any(parts)
        first = next(parts)
        if op is Op.NOT:
            return first.opposite
        if op is Op.IMPLIES:
            return Truth.TRUE if first is Truth.FALSE else max(first.opposite, next(parts))
        second = next(parts)
        return min(max(first.opposite, second), max(second.opposite, first))

    def _quantifier(self, term: Term, body: Callable[[Number], Truth]) -> Truth:
        function = term.args[0]
        assert isinstance(function.sort, Function)
        if function.data or not fits(function.sort.argument, REAL):
            raise Unsupported("it quantifies over numbers only")
        truths = map(body, self.point.indices if function.sort.argument == INTEGER else _REALS)
        return min(_all(truths), Truth.LIKELY) if term.op is Op.FORALL else max(_any(truths), Truth.UNLIKELY)

    @staticmethod
    def _indices(low: Number, high: Number) -> list[Fraction]:
        if isinstance(low, Rounded) or isinstance(high, Rounded) or high - low > _LONGEST_RANGE:
            raise Unsure("a range is too long")
        return [low + k for k in range(int(high - low) + 1)]

    def _over_range(self, op: Op, low: Number, high: Number, body: analysis.RealFunction) -> Number:
        if indices := self._indices(low, high):
            return reduce(_FOLDS[op], map(body, indices))
        if op in (Op.MAXIMUM, Op.MINIMUM):
            raise Undefined("an extremum over an empty range")
        return Fraction(op is Op.PRODUCT)

    @staticmethod
    def _regular(op: Op, function: analysis.RealFunction, point: Number) -> Truth:
        try:
            if op is Op.DIFFERENTIABLE:
                analysis.derivative(function, point)
            else:
                analysis.limit(function, lambda n: [real.add(point, Fraction(k, n)) for k in (-1, 0, 1)])
        except Undefined:
            return Truth.UNLIKELY
        return Truth.LIKELY

    def _limiting(self, term: Term, outcome: int, scope: Scope) -> Number | Truth:
        def at(index: int) -> Any:
            return self.value(term.args[index], outcome, scope)

        def approach(n: int) -> list[Number]:
            if term.args[1].sort == INFINITE:
                return [Fraction(n if term.args[1].op is Op.INFINITY else -n)]
            return [real.add(at(1), Fraction(side, n)) for side in (-1, 1) if term.data in (0, side)]

        match term.op:
            case Op.INTEGRAL:
                low, high = (self._extended(end, outcome, scope) for end in term.args[:2])
                return analysis.integral(at(2), low, high)
            case Op.SERIES:
                return analysis.series(at(1), int(real.floor(at(0))))
            case Op.LIMIT:
                return analysis.limit(at(0), approach)
            case Op.TENDS if term.args[2].sort == INFINITE:
                raise Unsupported("it cannot tell an infinite limit")
            case Op.TENDS:
                return self._compare(analysis.limit(at(0), approach), at(2), (0,))
        at(0)
        return Truth.LIKELY

    def _moment(self, term: Term, outcome: int, scope: Scope) -> Number:
        *variables, law, algebra = term.args
        weights, block = self.value(law, 0, scope), self.value(algebra, 0, scope).block(outcome)
        if block[0] != outcome:
            return self.value(term, block[0], scope)  # type: ignore[no-any-return]
        support = [each for each in block if weights[each] != 0]
        if not support:
            raise Unsure("a conditional expectation on a null event")
        mass = real.total(weights[each] for each in support)

        def mean(values: Iterable[Number]) -> Number:
            return real.divide(real.total(map(real.multiply, (weights[i] for i in support), values)), mass)

        columns = [[self.value(x, each, scope) for each in support] for x in variables]
        if term.op is Op.EXPECTATION:
            return mean(columns[0])
        means = list(map(mean, columns))
        centred = [[real.subtract(x, m) for x in column] for column, m in zip(columns, means, strict=True)]
        return mean(map(real.multiply, centred[0], centred[-1]))

    def _probabilistic(self, term: Term, scope: Scope) -> Any:
        def fixed(part: Term) -> Any:
            return self.value(part, 0, scope)

        trivial = Partition.by(0 for _ in self.outcomes)
        match term:
            case Term(Op.BASE_LAW):
                return self.point.weights
            case Term(Op.TILT, (weight,)):
                return self._tilted([self.value(weight, each, scope) for each in self.outcomes])
            case Term(Op.TRIVIAL):
                return trivial
            case Term(Op.GENERATED, parts):
                return trivial.join(*(self._generated(part, scope) for part in parts))
            case Term(Op.HISTORY, (low, high, function)):
                indices = self._indices(fixed(low), fixed(high))
                return trivial.join(*(self._generated(function.args[0], (t, *scope)) for t in indices))
            case Term(Op.SURELY, (proposition,)):
                return self.surely(proposition, scope)
            case Term(Op.BOUNDED | Op.INTEGRABLE, (x, *law)):
                weights = fixed(law[0]) if law else self.point.weights
                for outcome in self.outcomes:  # on a finite space it is enough to have a value
                    if weights[outcome] != 0:
                        self.value(x, outcome, scope)
                return Truth.TRUE
            case Term(Op.MEASURABLE, (x, algebra)):
                return self._measurable(x, fixed(algebra), scope)
            case Term(Op.COARSER, (coarse, fine)):
                return Truth.of(fixed(coarse).within(fixed(fine)))
            case Term(Op.INDEPENDENT, algebras):
                return Truth.of(self._independent(list(map(fixed, algebras))))
        raise Unsupported(f"it does not evaluate '{term.op}' giving a {term.sort}")

    def _tilted(self, density: list[Number]) -> tuple[Number, ...]:
        signs = set(map(real.sign, density))
        if -1 in signs or 1 not in signs:
            raise Undefined("a law whose weight is negative somewhere, or 0 everywhere")
        return tuple(map(real.multiply, density, self.point.weights))

    def _same(self, x: Term, first: int, second: int, scope: Scope) -> Truth:
        left, right = (self.value(x, outcome, scope) for outcome in (first, second))
        if x.sort == PROPOSITION:
            return Truth.of(self._certain(left) == self._certain(right))
        if not fits(x.sort, REAL):
            raise Unsupported(f"it does not take the σ-algebra of a {x.sort}")
        return self._compare(left, right, (0,))

    def _measurable(self, x: Term, algebra: Partition, scope: Scope) -> Truth:
        pairs = ((first, other) for first, *others in algebra.blocks for other in others)
        return _all(self._same(x, first, other, scope) for first, other in pairs)

    def _generated(self, x: Term, scope: Scope) -> Partition:
        if x.sort == SIGMA_ALGEBRA:
            return self.value(x, 0, scope)  # type: ignore[no-any-return]
        return Partition.by(
            next((i for i in range(outcome) if self._certain(self._same(x, i, outcome, scope))), outcome)
            for outcome in self.outcomes
        )

    def _independent(self, algebras: list[Partition]) -> bool:
        def chance(event: Iterable[int]) -> Fraction:
            return sum((self.point.weights[outcome] for outcome in event), Fraction(0))

        return all(
            chance(set(self.outcomes).intersection(*blocks)) == prod(map(chance, blocks))
            for blocks in product(*(algebra.blocks for algebra in algebras))
        )
