"""Powers of a square matrix, with an exponent that is no small numeral."""

from collections.abc import Iterator
from functools import reduce

from chalkcheck.notions.notion import Known, Notion, expect
from chalkcheck.terms import Array, Op, Term, add, equal, rational
from chalkcheck.terms.opaque import uninterpreted

_FURTHEST = 4


def _split(exponent: Term) -> tuple[Term, int]:
    """k + 1 as k and 1."""
    *rest, last = exponent.args if exponent.op is Op.ADD else (exponent,)
    shift = rational(last) if rest else None
    return (add(rest), int(shift)) if shift is not None and shift.denominator == 1 else (exponent, 0)


def _is_a_power(known: Known, a: Term) -> bool:
    is_square = isinstance(a.sort, Array) and a.sort.rows == a.sort.columns
    return is_square and known.by_convention(r"\text{the superscript on a matrix is a power}")


def _from_the_lowest(known: Known, a: Term, exponent: Term) -> Term:
    """Aᵏ⁺² is AᵏAA in a step that has Aᵏ."""
    count, shift = _split(exponent)
    others = (x.args[1] for x in POWER.uses(known.claim, *known.assumptions) if x.args[0].args[1] == a)
    lowest = min((x for x in others if _split(x)[0] == count), key=lambda x: _split(x)[1], default=exponent)
    steps = shift - _split(lowest)[1]
    expect(0 < steps <= _FURTHEST and _is_a_power(known, a))
    return reduce(Term.__mul__, [a] * steps, uninterpreted(POWER.printed, a.sort, a, lowest))


def _commuting(known: Known, uses: list[Term]) -> Iterator[Term]:
    for power in (each for each in uses if _is_a_power(known, each.args[0].args[1])):
        yield equal(power * power.args[0].args[1], power.args[0].args[1] * power)


POWER = Notion(
    "power of a matrix",
    "Each is A times the one before, on either side.",
    (r"A^{k+1} = A A^k", r"A \in \mathbb{R}^{n \times n}", r"k \in \mathbb{N}"),
    printed="#(1)^{#2}",
    meaning=_from_the_lowest,
    facts=_commuting,
)
NOTIONS = (POWER,)
