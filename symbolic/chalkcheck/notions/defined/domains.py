"""Integrals that name no ends, and random suprema. The reader counts through their points."""

from collections.abc import Iterator

from chalkcheck.notions.notion import Known, Notion
from chalkcheck.terms import Op, Term, subterms


def _has_some_measure(known: Known, uses: list[Term]) -> Iterator[Term]:
    known.presume(r"\text{each integral is over one fixed domain}")
    integrals = (each for each in subterms(known.claim, *known.assumptions) if each.op is Op.INTEGRAL)
    yield from (each.args[1] > 0 for each in integrals if each.spelling == "members")


def _is_separable(known: Known, uses: list[Term]) -> Iterator[Term]:
    known.presume(r"\text{countably many points give each random supremum}")
    yield from ()


NOTIONS = (
    Notion(
        "integral over a domain",
        "With no ends, or by a measure μ, an integral is linear and monotone. It is never refuted.",
        (r"\int 2 f(x) \, d\mu(x) = 2 \int f(x) \, d\mu(x)",),
        symbols=r"\\int(_\{.*\})? \\, d.*|\\int #1 \\, d#0",
        facts=_has_some_measure,
    ),
    Notion(
        "random supremum",
        "Under a mean, it is taken over countably many points. It is never refuted.",
        (r"\mathbb{E}[\sup_{t \in [0, 1]} 2 f(t, X)] = 2 \mathbb{E}[\sup_{t \in [0, 1]} f(t, X)]",),
        symbols=r"\(\\ldots\)_\{\[#1\]\}",
        facts=_is_separable,
    ),
)
