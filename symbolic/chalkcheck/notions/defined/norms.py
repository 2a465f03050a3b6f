"""Norms with a parameter: the p-norms, and the norm that a matrix gives."""

from collections.abc import Iterator

from chalkcheck.notions.notion import Known, Notion, expect
from chalkcheck.terms import (
    INTEGER,
    ONE,
    REAL,
    Array,
    Op,
    Term,
    build,
    expectation,
    fits,
    forall,
    fresh,
    sqrt,
    summation,
)
from chalkcheck.terms.opaque import template_of


def norm(x: Term, parameter: Term) -> Term:
    """That of a random number is no function of its value, and so is written out at once."""
    if isinstance(x.sort, Array):
        expect(
            x.sort.columns == ONE
            and (fits(parameter.sort, REAL) or parameter.sort == Array(x.sort.rows, x.sort.rows))
        )
        return NORM(x, parameter)
    expect(x.random and fits(x.sort, REAL) and fits(parameter.sort, REAL) and not parameter.random)
    return expectation(abs(x) ** parameter) ** (1 / parameter)


def _of_a_vector(known: Known, x: Term, parameter: Term) -> Term:
    assert isinstance(x.sort, Array)
    if isinstance(parameter.sort, Array):
        return sqrt(build(Op.TRANSPOSE, x) * parameter * x)
    i = fresh("i", [x, parameter], INTEGER)
    return summation(i, 1, x.sort.rows, abs(build(Op.ENTRY, x, i)) ** parameter) ** (1 / parameter)


NORM = Notion(
    "norms",
    "‖x‖ₚ of a vector or a random number, and ‖x‖_A, the root of xᵀAx.",
    (
        r"\|2x\|_A^2 = 4 x^\top A x",
        r"A \in \mathbb{R}^{n \times n}",
        r"x \in \mathbb{R}^n",
        r"x^\top A x \ge 0",
    ),
    printed=r"\|#1\|_{ #2}",
    meaning=_of_a_vector,
)


def _of_any_norm(known: Known, uses: list[Term]) -> Iterator[Term]:
    for size in uses:
        yield size >= 0
        x = size.args[1]
        is_dual = (
            template_of(size.args[0]) == r"\|#1\|_{*}" and isinstance(x.sort, Array) and x.sort.columns == ONE
        )
        if is_dual and known.by_convention(r"\|\cdot\|_* \text{ is the dual of } \|\cdot\|"):
            y = fresh("y", [x], x.sort)
            yield forall(y, abs(build(Op.INNER, x, y)) <= size * build(Op.NORM, y, data="2"))


NOTIONS = (
    NORM,
    Notion(
        "other norms",
        "With any other subscript, a norm is at least 0. The dual norm has |⟨x, y⟩| ≤ ‖x‖_* ‖y‖.",
        (r"\langle x, y \rangle \le \|x\|_* \|y\|", r"x, y \in \mathbb{R}^n"),
        symbols=r"\\\|#1\\\|_\{[^ ].*\}",
        facts=_of_any_norm,
    ),
)
