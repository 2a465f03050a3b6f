"""Probability vectors."""

from chalkcheck.notions.notion import Kind, Notion, expect
from chalkcheck.terms import INTEGER, Term, between, equal, forall, fresh, implies, summation


def _sums_to_one(p: Term, *ends: Term) -> Term:
    expect([each.sort for each in ends] == [INTEGER] * 2, "its outcomes are no range of integers")
    i, (low, high) = fresh("i", [p, *ends], INTEGER), ends
    return forall(i, implies(between(low, i, high), p(i) >= 0)) & equal(summation(i, low, high, p(i)), 1)


NOTIONS = (
    Notion(
        "probability vector",
        "Its entries are at least 0, and add up to 1.",
        (r"p_1 \le 1", r"p \text{ is a probability distribution on } \{1, \dots, n\}", r"n \ge 1"),
        takes=(Kind.ENTRIES,),
        wordings={r"probability (distribution|vector|mass function)s? (on|over) \$": _sums_to_one},
    ),
)
