"""Vectors and matrices of small size."""

from collections.abc import Iterable, Sequence
from functools import reduce

from flint import fmpq

from chalkcheck.kernel.evaluation.evaluator import Evaluator, Scope, add, meaning, scale
from chalkcheck.kernel.evaluation.functions import absolute, maximum, minimum, power, reciprocal, square
from chalkcheck.kernel.evaluation.logic import compare
from chalkcheck.kernel.evaluation.numbers import (
    HALF,
    NOUGHT,
    UNIT,
    Number,
    Undefined,
    Unsure,
    hull,
    is_integer,
)
from chalkcheck.kernel.evaluation.world import Matrix, Value
from chalkcheck.terms import Array, Op, Term

Rows = Sequence[Sequence[Number]]
_LARGEST = 64


def shape(run: Evaluator, sort: Array) -> tuple[int, int]:
    rows, columns = run.value(sort.rows), run.value(sort.columns)
    if not all(is_integer(length) and 1 <= length <= _LARGEST for length in (rows, columns)):
        raise Unsure(f"the size of an array is not from 1 to {_LARGEST}")
    return int(rows.p), int(columns.p)


def diagonal(run: Evaluator, sort: Array, entry: Number) -> Matrix:
    rows, columns = shape(run, sort)
    return _matrix([entry if i == j else NOUGHT for j in range(columns)] for i in range(rows))


def _matrix(rows: Iterable[Iterable[Number]]) -> Matrix:
    return Matrix(tuple(map(tuple, rows)))


def _transpose(rows: Rows) -> Rows:
    return list(zip(*rows, strict=True))


def _dot(left: Sequence[Number], right: Sequence[Number]) -> Number:
    return reduce(add, (square(x) if x is y else scale(x, y) for x, y in zip(left, right, strict=True)))


def _minor(rows: Rows, i: int, j: int) -> Rows:
    return [[*row[:j], *row[j + 1 :]] for k, row in enumerate(rows) if k != i]


def _cofactor(run: Evaluator, rows: Rows, i: int, j: int) -> Number:
    return fmpq((-1) ** (i + j)) * _determinant(run, _minor(rows, i, j))


def _determinant(run: Evaluator, rows: Rows) -> Number:
    run.spend(len(rows) ** 2)
    return _dot(rows[0], [_cofactor(run, rows, 0, j) for j in range(len(rows))]) if rows else UNIT


def _largest_row_sum(rows: Rows) -> Number:
    return reduce(maximum, (reduce(add, map(absolute, row)) for row in rows))


def _spectral_norm(rows: Rows) -> Number:
    """Exact for up to two rows or columns. Otherwise between the longest row and two upper bounds."""
    rows = min(rows, _transpose(rows), key=len)
    lengths = [_dot(row, row) for row in rows]
    if len(rows) == 2:
        spread = power(square(lengths[0] - lengths[1]) + fmpq(4) * square(_dot(*rows)), HALF)
        return power(HALF * (lengths[0] + lengths[1] + spread), HALF)
    if len(rows) == 1:
        return power(lengths[0], HALF)
    most = minimum(reduce(add, lengths), _largest_row_sum([[_dot(x, y) for x in rows] for y in rows]))
    return power(hull(reduce(maximum, lengths), most), HALF)


@meaning(Op.ZERO, Op.IDENTITY)
def _constant(run: Evaluator, term: Term, _: Scope) -> Value:
    assert isinstance(term.sort, Array)
    return diagonal(run, term.sort, UNIT if term.op is Op.IDENTITY else NOUGHT)


@meaning(Op.MATMUL, Op.INNER)
def _product(run: Evaluator, term: Term, scope: Scope) -> Value:
    left, right = (matrix.rows for matrix in run.values(term, scope))
    run.spend(len(left) * len(right) * len(right[0]))
    left = _transpose(left) if term.op is Op.INNER else left
    result = _matrix([_dot(row, column) for column in _transpose(right)] for row in left)
    return result if isinstance(term.sort, Array) else result.rows[0][0]


@meaning(Op.TRANSPOSE, Op.TRACE, Op.DETERMINANT, Op.INVERTIBLE, Op.INVERSE)
def _of_a_matrix(run: Evaluator, term: Term, scope: Scope) -> Value:
    rows = run.value(term.args[0], scope).rows
    indices = range(len(rows))
    match term.op:
        case Op.TRANSPOSE:
            return _matrix(_transpose(rows))
        case Op.TRACE:
            return reduce(add, (rows[i][i] for i in indices))
        case Op.DETERMINANT:
            return _determinant(run, rows)
        case Op.INVERTIBLE:
            return compare(Op.NE, _determinant(run, rows), NOUGHT)
    factor = reciprocal(_determinant(run, rows))
    return _matrix([scale(factor, _cofactor(run, rows, j, i)) for j in indices] for i in indices)


@meaning(Op.NORM)
def _norm(run: Evaluator, term: Term, scope: Scope) -> Value:
    rows = run.value(term.args[0], scope).rows
    run.spend(len(rows) * len(rows[0]))
    if term.data == "F":
        return power(reduce(add, (_dot(row, row) for row in rows)), HALF)
    if term.data == "2":
        return _spectral_norm(rows)
    if len(rows[0]) > 1:
        raise Unsure("this norm of a matrix has more than one meaning")
    return _largest_row_sum(rows if term.data == "inf" else _transpose(rows))


@meaning(Op.ENTRY)
def _entry(run: Evaluator, term: Term, scope: Scope) -> Value:
    matrix, *indices = run.values(term, scope)
    if not all(map(is_integer, indices)):
        raise Unsure("an index is not known exactly")
    i, j = [*(int(index.p) for index in indices), 1][:2]
    if not (1 <= i <= len(matrix.rows) and 1 <= j <= len(matrix.rows[0])):
        raise Undefined("an index is out of range")
    return matrix.rows[i - 1][j - 1]
