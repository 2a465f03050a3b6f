"""Evidence that some facts can hold together. Without it, a proof from them shows nothing."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from chalkcheck.prove.search import Prover
from chalkcheck.refute.search import find_witness
from chalkcheck.terms import (
    BASE_LAW,
    LAW,
    PROPOSITION,
    REAL,
    SIGMA_ALGEBRA,
    TRIVIAL,
    TRUE,
    Array,
    Function,
    Op,
    Sort,
    SortError,
    Term,
    all_of,
    bind,
    build,
    free_variables,
    number,
    substitute,
    variable,
)
from chalkcheck.terms.sorts import dimensions

_EFFORT = 0.04
_SIMPLEST: dict[Sort, Term] = {PROPOSITION: TRUE, LAW: BASE_LAW, SIGMA_ALGEBRA: TRIVIAL}


@lru_cache(maxsize=256)
def is_satisfiable(facts: tuple[Term, ...]) -> bool:
    """Evaluation seldom shows that a supremum or an integral is finite, but at simple values a proof can."""
    return find_witness(facts) or any(
        Prover((), effort=_EFFORT).establish(case, deepest=2) for case in _simple_cases(facts)
    )


def _simple_cases(facts: Sequence[Term]) -> Iterator[Term]:
    """The facts with simple functions, and with numbers that are all 1, or rise or fall with their names."""
    symbols = free_variables(*facts)
    sizes = {size for each in symbols for length in dimensions(each.sort) for size in length.free}
    symbols = [each for each in symbols if each not in sizes]
    rising = range(1, len(symbols) + 1)
    for numbers, level in (([1] * len(symbols), 1), (rising, 1), (rising[::-1], 1), (rising, 0)):
        with suppress(SortError):
            values = {x: _simple(x.sort, n, level) for x, n in zip(symbols, numbers, strict=True)}
            yield substitute(all_of(facts), values)


def _simple(sort: Sort, value: int, level: int) -> Term:
    """A function is constant at that level, but one of a vector may be ‖x‖²/2, or the gradient of that."""
    if isinstance(sort, Function):
        x = variable("x", sort.argument)
        if level and isinstance(x.sort, Array) and sort.result in (REAL, x.sort):
            return bind(x, x if sort.result == x.sort else build(Op.NORM, x, data="2") ** 2 / 2)
        return bind(x, _simple(sort.result, level, level))
    return build(Op.ZERO, data=sort) if isinstance(sort, Array) else _SIMPLEST.get(sort, number(value))
