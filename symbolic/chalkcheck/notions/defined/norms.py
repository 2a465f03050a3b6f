"""Norms with a parameter: the p-norms, and the norm that a matrix gives."""

import re
from collections.abc import Iterator
from itertools import permutations

from chalkcheck.notions.notion import Known, Notion, expect
from chalkcheck.terms import (
    INTEGER,
    ONE,
    REAL,
    Array,
    Function,
    Op,
    Term,
    build,
    equal,
    expectation,
    fits,
    forall,
    fresh,
    in_order,
    sqrt,
    summation,
    variable,
)
from chalkcheck.terms.opaque import template_of, uninterpreted

_ANY = r"\|#1\|"
_NAMED = re.compile(r"\\\|#1\\\|_\{(\*|\\mathcal\{[A-Z]\})\}")  # the dual norm, and that of a space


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
    "‖x‖ₚ of a vector or a random number, and ‖x‖_A, the root of xᵀAx. Cauchy–Schwarz and the "
    "triangle inequality are proved for it, provided that A is symmetric and semidefinite.",
    (
        r"\|2x\|_A^2 = 4 x^\top A x",
        r"A \in \mathbb{R}^{n \times n}",
        r"x \in \mathbb{R}^n",
        r"x^\top A x \ge 0",
    ),
    printed=r"\|#1\|_{ #2}",
    meaning=_of_a_vector,
)


def any_norm(x: Term) -> Term:
    """The bare ‖x‖ of a text that has called it some norm."""
    return uninterpreted(_ANY, REAL, x)


def _axioms(size: Term) -> Iterator[Term]:
    assert isinstance(size.sort, Function)
    x, y, c = variable("x", size.sort.argument), variable("y", size.sort.argument), variable("c")
    yield forall(x, size(x) >= 0)
    yield forall([x, y], size(x + y) <= size(x) + size(y))
    yield forall([c, x], equal(size(c * x), abs(c) * size(x)))


def _of_any_norm(known: Known, uses: list[Term]) -> Iterator[Term]:
    unnamed = [each for each in in_order(known.claim.free) if template_of(each) == _ANY]
    named = [each for each in in_order(known.claim.free) if _NAMED.fullmatch(template_of(each) or "")]
    yield from (law for each in (*unnamed, *named) for law in _axioms(each))
    for a, b in permutations([each for each in uses if each.args[0] in unnamed][:4], 2):
        if a.args[0] == b.args[0]:
            yield from (a <= b + any_norm(a.args[1] + sign * b.args[1]) for sign in (1, -1))
    for size in uses:
        yield size >= 0
        x = size.args[1]
        yield from [equal(size, any_norm(-x))] * (size.args[0] in unnamed and x.op is Op.ADD)
        is_dual = (
            template_of(size.args[0]) == r"\|#1\|_{*}" and isinstance(x.sort, Array) and x.sort.columns == ONE
        )
        if is_dual and known.by_convention(r"\|\cdot\|_* \text{ is the dual of } \|\cdot\|"):
            y = fresh("y", [x], x.sort)
            yield forall(
                y,
                abs(build(Op.INNER, x, y))
                <= size * (any_norm(y) if unnamed else build(Op.NORM, y, data="2")),
            )


NOTIONS = (
    NORM,
    Notion(
        "other norms",
        "With any other subscript, a norm is at least 0. With a star or a calligraphic letter, it is "
        "homogeneous and obeys the triangle inequality. The dual norm has |⟨x, y⟩| ≤ ‖x‖_* ‖y‖. "
        "Once the text calls a bare ‖·‖ some norm, only the axioms of a norm are known of it.",
        (r"\langle x, y \rangle \le \|x\|_* \|y\|", r"x, y \in \mathbb{R}^n"),
        symbols=r"\\\|#1\\\|(_\{[^ ].*\})?",
        facts=_of_any_norm,
    ),
)
