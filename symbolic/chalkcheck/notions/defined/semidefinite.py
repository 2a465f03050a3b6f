"""The order of symmetric matrices, in which A ⪯ B if no quadratic form of B − A is negative."""

from functools import partial

from chalkcheck.notions.notion import Kind, Known, Notion, expect
from chalkcheck.terms import (
    ONE,
    PROPOSITION,
    Array,
    Op,
    Term,
    all_of,
    build,
    equal,
    forall,
    fresh,
    implies,
    unequal,
)


def definite(matrix: Term, *, strictly: bool, symmetric: bool = True) -> Term:
    expect(isinstance(matrix.sort, Array), "only a matrix can be positive definite")
    assert isinstance(matrix.sort, Array)
    column = Array(matrix.sort.rows, ONE)
    x = fresh("x", [matrix], column)
    form = build(Op.TRANSPOSE, x) * matrix * x
    laws = [form >= 0, *[implies(unequal(x, build(Op.ZERO, data=column)), form > 0)] * strictly]
    symmetry = [equal(build(Op.TRANSPOSE, matrix), matrix)] * symmetric
    return all_of([*symmetry, *(forall(x, each) for each in laws)])


def ordered(sign: str, left: Term, right: Term, *, symmetric: bool = True) -> Term:
    small, large = (left, right) if "prec" in sign else (right, left)
    difference = large if small.op is Op.ZERO else large - small
    return definite(difference, strictly=not sign.endswith("eq"), symmetric=symmetric)


def _meaning(sign: str, known: Known, left: Term, right: Term) -> Term:
    expect(isinstance(left.sort, Array) and left.sort.rows == left.sort.columns)
    return ordered(sign, left, right, symmetric=known.by_convention(r"\text{ordered matrices are symmetric}"))


NOTIONS = tuple(
    Notion(
        name,
        f"Of square matrices: the quadratic form of their difference is {what}.",
        (rf"x^\top A x {weak} x^\top B x", rf"A {sign} B", r"A, B \in \mathbb{R}^{n \times n}"),
        printed=f"#1 {sign} #2",
        sort=PROPOSITION,
        takes=(Kind.MATRIX,) * 2,
        meaning=partial(_meaning, sign),
    )
    for name, sign, weak, what in (
        ("semidefinite order", r"\succeq", r"\ge", "never negative"),
        ("definite order", r"\succ", r"\ge", "positive but at 0"),
        ("reversed semidefinite order", r"\preceq", r"\le", "never positive"),
        ("reversed definite order", r"\prec", r"\le", "negative but at 0"),
    )
)
