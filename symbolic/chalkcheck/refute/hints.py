"""An author's example as a world. Its tables come as nested conditions, and are slow to evaluate as such."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from chalkcheck.kernel.evaluation import OUTCOME, Listed, Partition, Random, Undefined, Unsure, Value
from chalkcheck.refute.estimates import evaluate
from chalkcheck.terms import (
    BASE_LAW,
    FALSE,
    INTEGER,
    ONE,
    REAL,
    TRUE,
    Function,
    Op,
    Sort,
    Term,
    bind,
    build,
    floor,
    rational,
    unbind,
    variable,
)

Hint = Sequence[tuple[Term, Term]]  # OUTCOME gives the number of outcomes, and BASE_LAW the weight of each
MOST_OUTCOMES = 20_000
_LONGEST_LIST = 200


def result_sort(sort: Sort) -> Sort:
    return result_sort(sort.result) if isinstance(sort, Function) else sort


@lru_cache(maxsize=16)
def given_weights(values: Hint) -> tuple[Fraction, ...] | None:
    hint = dict(values)
    count = rational(hint[OUTCOME]) if OUTCOME in hint else None
    if count is None or not 1 <= count <= MOST_OUTCOMES:
        return None
    k = variable("k", INTEGER)
    formulas = _column(hint[BASE_LAW](k) if BASE_LAW in hint else ONE, k, 1, int(count))
    try:
        masses = [evaluate(formula, {k: outcome}) for outcome, formula in enumerate(formulas, 1)]
    except (Undefined, Unsure):
        return None
    weights = [mass for mass in masses if isinstance(mass, Fraction) and mass > 0]
    total = sum(weights)
    return tuple(weight / total for weight in weights) if len(weights) == count else None


@lru_cache(maxsize=256)
def given_value(x: Term, formula: Term, outcomes: int) -> Value:
    """An author's formula for integers may not look like one, so it is rounded."""
    values = _listed(formula, result_sort(x.sort) == INTEGER, outcomes)
    return values[0] if all(each == values[0] for each in values) else Random(tuple(values))


def _listed(formula: Term, whole: bool, outcomes: int) -> list[Value]:
    """The value at each outcome."""
    match formula:
        case Term(Op.LAMBDA) if isinstance(formula.sort, Function) and formula.sort.argument == INTEGER:
            if found := _entries(formula):
                start, entries = found
                columns = [_listed(entry, whole, outcomes) for entry in entries]
                return [Listed(start, row) for row in zip(*columns, strict=True)]
        case Term(Op.GENERATED, (labels,)) if column := _literals(labels, outcomes):
            return [Partition(tuple(column))] * outcomes
        case Term(Op.EQ, (flags, one)) if one == ONE and (column := _literals(flags, outcomes)):
            return [flag == 1 for flag in column]
        case _ if formula in (TRUE, FALSE):
            return [formula == TRUE] * outcomes
        case _ if column := _literals(formula, outcomes):
            return list(column)
    return [_rounded(formula) if whole and result_sort(formula.sort) == REAL else formula] * outcomes


def _entries(sequence: Term) -> tuple[int, list[Term]] | None:
    """The first index of a table of moderate length, and its entries."""
    index, body = unbind(sequence)
    if index not in body.free:
        return (1, [body]) if OUTCOME in body.free else None
    inner: list[Term] = []  # further indices and arguments
    while body.op is Op.LAMBDA:
        argument, body = unbind(body, [index, *inner])
        inner.append(argument)
    generates = body.op is Op.GENERATED and len(body.args) == 1
    table = body.args[0] if generates else body
    keys = [key for key, _ in _rows(table, index)[0]]
    if not keys or not 0 <= keys[-1] - keys[0] < _LONGEST_LIST:
        return None
    entries = _column(table, index, keys[0], keys[-1] + 1)
    if any(index in entry.free for entry in entries):
        return None
    entries = [build(Op.GENERATED, entry) if generates else entry for entry in entries]
    for argument in reversed(inner):
        entries = [bind(argument, entry) for entry in entries]
    return keys[0], entries


def _literals(table: Term, outcomes: int) -> list[Fraction] | None:
    column = [x for entry in _column(table, OUTCOME, 1, outcomes) if (x := rational(entry)) is not None]
    return column if len(column) == outcomes else None


def _rows(table: Term, index: Term) -> tuple[list[tuple[int, Term]], Term]:
    """The entries of "if index ≤ 1 then … else if index ≤ 2 then …" with their keys, and the last entry."""
    rows = []
    while table.op is Op.IF and table.args[0].op is Op.LE and table.args[0].args[0] == index:
        key = rational(table.args[0].args[1])
        if key is None or key.denominator > 1:
            break
        rows.append((int(key), table.args[1]))
        table = table.args[2]
    return rows, table


def _column(table: Term, index: Term, first: int, last: int) -> list[Term]:
    rows, otherwise = _rows(table, index)
    column: list[Term] = []
    for key, entry in (*rows, (last, otherwise)):
        column += [entry] * (min(key, last) - first + 1 - len(column))
    return column


def _rounded(formula: Term) -> Term:
    if not isinstance(formula.sort, Function):
        return floor(formula)
    index, body = unbind(formula)
    return bind(index, _rounded(body))
