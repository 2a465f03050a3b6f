"""An author's values for the symbols of a step, on a finite probability space if some are random."""

from collections.abc import Mapping, Sequence

from sympy import Lambda, Symbol

from chalkcheck.script.assumptions import variable_of
from chalkcheck.script.convert import formula, unfolded, value_for
from chalkcheck.script.errors import UsageError
from chalkcheck.script.logic import operand
from chalkcheck.script.symbols import Declared, Shape
from chalkcheck.terms import (
    BASE_LAW,
    INTEGER,
    PROPOSITION,
    REAL,
    SIGMA_ALGEBRA,
    Function,
    Op,
    Sort,
    Term,
    bind,
    build,
    equal,
    fits,
    fresh,
    number,
    rational,
    variable,
)

outcome = Declared("omega", Shape(INTEGER, random=True))
"""The number of the outcome, from 1."""

Values = Mapping[Symbol, object]
Weights = Sequence[object] | int | None


def example_of(values: Values, weights: Weights) -> dict[Term, Term]:
    """`weights` are the outcomes' probabilities, or their number if they are equally likely."""
    count = weights if isinstance(weights, int) else len(weights) if weights else _longest_table(values)
    example = {
        variable_of(symbol): _value(variable_of(symbol).sort, value, count)
        for symbol, value in values.items()
    }
    earlier = {outcome.term}
    for x, value in example.items():
        if value.free - earlier or not fits(value.sort, x.sort) or (value.random and not x.random):
            raise UsageError(
                f"the example for {x.name} must be a {x.sort} with no symbol in it but earlier ones"
            )
        earlier.add(x)
        if outcome.term in value.free and not count:
            raise UsageError("say how many outcomes the example has, with `weights`")
    if count:
        example[outcome.term] = number(count)
    if isinstance(weights, Sequence):
        masses, k = [formula(weight).term for weight in weights], variable("k", INTEGER)
        if any((rational(mass) or 0) <= 0 for mass in masses) or sum(map(operand, weights)) != 1:
            raise UsageError("the weights of an example must be positive rationals that add up to 1")
        example[BASE_LAW] = bind(k, _table(k, masses))
    return example


def _longest_table(values: Values) -> int:
    rows = [
        row for value in values.values() for row in (value.values() if isinstance(value, dict) else [value])
    ]
    return max((len(row) for row in rows if isinstance(row, list)), default=0)


def _table(index: Term, entries: Sequence[Term], keys: Sequence[int] = ()) -> Term:
    """An index that is not listed gets the entry of the next one that is, or else the last entry."""
    if isinstance(sort := entries[0].sort, Function):
        inner = fresh("s", [index, *entries], sort.argument)
        return bind(inner, _table(index, [entry(inner) for entry in entries], keys))
    *earlier, (_, table) = zip(keys or range(1, len(entries) + 1), entries, strict=True)
    for key, entry in reversed(earlier):
        table = build(Op.IF, index <= key, entry, table)
    return table


def _value(sort: Sort, value: object, count: int, depth: int = 0) -> Term:
    """A list runs over the outcomes and a dict over an index. Anything else does not depend on the index."""
    if isinstance(sort, Function) and not isinstance(value, Lambda | Declared):
        index = variable("t" + "'" * depth, sort.argument)
        if not isinstance(value, dict):
            return bind(index, _value(sort.result, value, count, depth + 1))
        labels = REAL if sort.result == SIGMA_ALGEBRA else sort.result
        table = _table(
            index, [_value(labels, value[key], count, depth + 1) for key in sorted(value)], sorted(value)
        )
        return bind(index, build(Op.GENERATED, table) if sort.result == SIGMA_ALGEBRA else table)
    if not isinstance(value, list):
        return unfolded(value_for(sort, value))
    if len(value) != count:
        raise UsageError(f"{value} must have one entry for each of the {count} outcomes")
    entries = [formula(int(entry) if isinstance(entry, bool) else entry).term for entry in value]
    table = _table(outcome.term, entries)
    return (
        build(Op.GENERATED, table)
        if sort == SIGMA_ALGEBRA
        else equal(table, 1)
        if sort == PROPOSITION
        else table
    )
