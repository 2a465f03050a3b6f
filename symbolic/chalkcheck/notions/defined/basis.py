"""The standard basis."""

from collections.abc import Iterator

from chalkcheck.notions.notion import Known, Notion
from chalkcheck.terms import (
    INTEGER,
    ONE,
    Array,
    Function,
    Op,
    Term,
    between,
    build,
    equal,
    forall,
    implies,
    in_order,
    indicator,
    variable,
)


def _is_a_basis(symbol: Term) -> bool:
    sort = symbol.sort
    is_named = symbol.op is Op.VARIABLE and symbol.name in ("e", r"\mathbf{e}", r"\vec{e}")
    if not (is_named and isinstance(sort, Function) and isinstance(sort.result, Array)):
        return False
    return sort.result.columns == ONE and sort == Function(INTEGER, sort.result) and not symbol.random


def _coordinates(known: Known, uses: list[Term]) -> Iterator[Term]:
    """An e that the text says anything of is some other sequence, such as that of the errors."""
    for e in filter(_is_a_basis, in_order(known.claim.free)):
        is_described = any(e in each.free for each in known.assumptions)
        if not is_described and known.by_convention(rf"{e.name}_i \text{{ is the standard basis}}"):
            i, j = variable("i", INTEGER), variable("j", INTEGER)
            x, entry = variable("x", sort := e(i).sort), build(Op.ENTRY, e(i), j)
            assert isinstance(sort, Array)
            yield forall([i, x], equal(build(Op.INNER, x, e(i)), build(Op.ENTRY, x, i)))
            yield forall([i, j], implies(between(1, j, sort.rows), equal(entry, indicator(equal(i, j)))))


NOTIONS = (
    Notion(
        "standard basis",
        "Vectors eᵢ of which nothing is said pick out entries, by convention.",
        (r"\langle 2 \mathbf{x}, \mathbf{e}_i \rangle = 2 (\mathbf{x})_i",),
        is_in=lambda term: any(map(_is_a_basis, term.free)),
        facts=_coordinates,
    ),
)
