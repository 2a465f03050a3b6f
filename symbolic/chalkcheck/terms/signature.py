"""Which arguments each operator takes, and the sort of the result."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from chalkcheck.terms.operators import (
    CONNECTIVES,
    LIMITING,
    OVER_A_RANGE,
    QUANTIFIERS,
    REAL_FUNCTIONS,
    RELATIONS,
    Op,
)
from chalkcheck.terms.sorts import (
    INFINITE,
    INTEGER,
    LAW,
    PROPOSITION,
    REAL,
    SIGMA_ALGEBRA,
    Array,
    Function,
    Functional,
    Sort,
    SortError,
    fits,
)

if TYPE_CHECKING:
    from chalkcheck.terms.term import Data, Term

_NUMBERS = frozenset[Sort]({REAL, INTEGER})
_FIXED: dict[Op, tuple[tuple[Sort, ...], Sort]] = {
    **dict.fromkeys(REAL_FUNCTIONS, ((REAL,), REAL)),
    **dict.fromkeys((Op.FLOOR, Op.CEILING, Op.SIGN, Op.FACTORIAL), ((REAL,), INTEGER)),
    **dict.fromkeys((Op.DIV, Op.LOG), ((REAL, REAL), REAL)),
    **dict.fromkeys((Op.NOT, Op.SURELY), ((PROPOSITION,), PROPOSITION)),
    **dict.fromkeys((Op.IMPLIES, Op.IFF), ((PROPOSITION, PROPOSITION), PROPOSITION)),
    **dict.fromkeys((Op.WHOLE, Op.BOUNDED), ((REAL,), PROPOSITION)),
    Op.PI: ((), REAL),
    Op.INFINITY: ((), INFINITE),
    Op.INDICATOR: ((PROPOSITION,), INTEGER),
    Op.BASE_LAW: ((), LAW),
    Op.TILT: ((REAL,), LAW),
    Op.TRIVIAL: ((), SIGMA_ALGEBRA),
    Op.VARIANCE: ((REAL, LAW, SIGMA_ALGEBRA), REAL),
    Op.COVARIANCE: ((REAL, REAL, LAW, SIGMA_ALGEBRA), REAL),
    Op.COARSER: ((SIGMA_ALGEBRA, SIGMA_ALGEBRA), PROPOSITION),
}


def sort_of(op: Op, args: Sequence[Term], data: Data) -> Sort:
    """The sort of `op` applied to `args`, or a SortError."""
    sorts = [arg.sort for arg in args]
    if op not in QUANTIFIERS and Functional in map(type, sorts[op is Op.APPLY :]):
        sort: Sort | None = None
    elif op is Op.CONVERGES:
        sort = PROPOSITION if len(args) == 1 and args[0].op in LIMITING else None
    elif op in _FIXED:
        wanted, result = _FIXED[op]
        sort = result if len(sorts) == len(wanted) and all(map(fits, sorts, wanted)) else None
    elif op in RELATIONS or op in CONNECTIVES:
        sort = _logical(op, sorts)
    else:
        sort = (
            _arithmetic(op, args, sorts)
            or _logical(op, sorts)
            or _binding(op, args)
            or _linear(op, sorts, data)
        )
    if sort is None:
        raise SortError(f"'{op}' does not apply to: {', '.join(map(str, sorts)) or 'nothing'}", op, sorts)
    return sort


def _common(sorts: Sequence[Sort]) -> Sort | None:
    """The sort of a sum of such things."""
    if _NUMBERS.issuperset(sorts):
        return REAL if REAL in sorts else INTEGER
    return sorts[0] if isinstance(sorts[0], Array) and len(set(sorts)) == 1 else None


def _extended(*sorts: Sort) -> bool:
    return all(sort in (REAL, INTEGER, INFINITE) for sort in sorts)


def _arithmetic(op: Op, args: Sequence[Term], sorts: list[Sort]) -> Sort | None:
    numbers = _NUMBERS.issuperset(sorts)
    match op, len(args):
        case Op.ADD, count if count >= 2:
            return _common(sorts)
        case Op.NEG, 1:
            return INFINITE if args[0].op is Op.INFINITY else _common(sorts)
        case Op.MUL | Op.MIN | Op.MAX, count if count >= 2 and numbers:
            return _common(sorts)
        case (Op.ABS, 1) | (Op.BINOMIAL, 2) if numbers:
            return _common(sorts)
        case Op.POW, 2 if numbers:
            return _common(sorts) if args[1].op is Op.NUMBER and args[1].value >= 0 else REAL
        case Op.IF, 3 if sorts[0] == PROPOSITION:
            return _common(sorts[1:])
        case Op.APPLY, 2 if isinstance(sorts[0], Function) and fits(sorts[1], sorts[0].argument):
            return sorts[0].result
        case Op.EXPECTATION, 3 if sorts[1:] == [LAW, SIGMA_ALGEBRA]:
            return REAL if fits(sorts[0], REAL) else _common(sorts[:1])
    return None


def _logical(op: Op, sorts: list[Sort]) -> Sort | None:
    match op, sorts:
        case _, [left, right] if op in RELATIONS:
            accepted = _extended(left, right) or (op in (Op.EQ, Op.NE) and left == right != PROPOSITION)
        case _ if op in CONNECTIVES:
            accepted = all(sort == PROPOSITION for sort in sorts)
        case Op.INDEPENDENT, [_, _, *_]:
            accepted = all(sort == SIGMA_ALGEBRA for sort in sorts)
        case Op.INTEGRABLE, [value, law]:
            accepted = law == LAW and _common([value]) is not None
        case Op.MEASURABLE, [value, algebra]:
            accepted = algebra == SIGMA_ALGEBRA and (value == PROPOSITION or _common([value]) is not None)
        case Op.GENERATED, [_, *_] if all(map(_countable, sorts)):
            return SIGMA_ALGEBRA
        case _:
            accepted = False
    return PROPOSITION if accepted else None


def _countable(sort: Sort) -> bool:
    """Is it one thing, or a family of them that is indexed by integers?"""
    return not isinstance(sort, Function) or (sort.argument == INTEGER and _countable(sort.result))


def _binding(op: Op, args: Sequence[Term]) -> Sort | None:
    """Operators that take a lambda."""
    if any(isinstance(arg.sort, Function) and arg.op is not Op.LAMBDA for arg in args):
        return None
    match op, [arg.sort for arg in args]:
        case Op.FORALL | Op.EXISTS, [Function(_, result)] if result == PROPOSITION:
            return PROPOSITION
        case _, [low, high, Function(index, result)] if low == high == index == INTEGER:
            if op is Op.HISTORY:
                return SIGMA_ALGEBRA
            if op is Op.SUM or (op in OVER_A_RANGE and fits(result, REAL)):
                return _common([result])
        case Op.SERIES, [low, Function(index, result)] if low == index == INTEGER and fits(result, REAL):
            return REAL
        case Op.SUPREMUM | Op.INFIMUM, [Function(first, condition), Function(second, result)]:
            return REAL if first == second and condition == PROPOSITION and fits(result, REAL) else None
        case Op.INTEGRAL, [low, high, Function(argument, result)]:
            return REAL if _extended(low, high) and argument == REAL and fits(result, REAL) else None
        case Op.DERIVATIVE | Op.DIFFERENTIABLE | Op.CONTINUOUS, [Function(argument, result), point]:
            if argument == REAL and fits(result, REAL) and fits(point, REAL):
                return REAL if op is Op.DERIVATIVE else PROPOSITION
        case Op.NEAR, [Function(argument, result), point] if result == PROPOSITION and _extended(point):
            return PROPOSITION if argument == REAL or (argument == INTEGER and point == INFINITE) else None
        case Op.LIMIT | Op.TENDS, [Function(argument, result), point, *value]:
            approachable = argument == REAL or (argument == INTEGER and point == INFINITE)
            complete = len(value) == (op is Op.TENDS)
            if approachable and complete and fits(result, REAL) and _extended(point, *value):
                return REAL if op is Op.LIMIT else PROPOSITION
    return None


def _linear(op: Op, sorts: list[Sort], data: Data) -> Sort | None:
    match op, sorts:
        case Op.ZERO, [] if isinstance(data, Array):
            return data
        case Op.IDENTITY, [] if isinstance(data, Array) and data.rows == data.columns:
            return data
        case Op.SCALE, [factor, Array() as array] if fits(factor, REAL):
            return array
        case Op.MATMUL, [Array(rows, inner), Array(other, columns)] if inner == other:
            return REAL if rows.data == columns.data == 1 else Array(rows, columns)
        case Op.TRANSPOSE, [Array(rows, columns)]:
            return Array(columns, rows)
        case Op.INVERSE, [Array(rows, columns) as array] if rows == columns:
            return array
        case Op.INVERTIBLE | Op.TRACE | Op.DETERMINANT, [Array(rows, columns)] if rows == columns:
            return PROPOSITION if op is Op.INVERTIBLE else REAL
        case Op.INNER, [Array(_, columns) as left, right] if left == right and columns.data == 1:
            return REAL
        case Op.NORM, [Array()] if data in ("1", "2", "inf", "F"):
            return REAL
        case Op.ENTRY, [Array(_, columns), *indices] if set(indices) == {INTEGER}:
            return REAL if len(indices) == (1 if columns.data == 1 else 2) else None
    return None
