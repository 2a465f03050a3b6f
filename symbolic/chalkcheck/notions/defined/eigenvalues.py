"""The largest and the least eigenvalue of a symmetric matrix."""

from collections.abc import Iterator
from functools import partial

from chalkcheck.notions.notion import Kind, Known, Notion, expect
from chalkcheck.terms import ONE, Array, Op, Term, build, equal, forall, fresh, implies
from chalkcheck.terms.opaque import uninterpreted


def _rayleigh(order: Op, known: Known, uses: list[Term]) -> Iterator[Term]:
    """It bounds xᵀAx / ‖x‖², and some unit vector attains the bound."""
    for value in uses:
        a = value.args[1]
        expect(isinstance(a.sort, Array) and a.sort.rows == a.sort.columns)
        assert isinstance(a.sort, Array)
        x = fresh("x", [a], Array(a.sort.rows, ONE))
        v = uninterpreted(rf"v_{{\{'max' if order is Op.LE else 'min'}}}(#1)", x.sort, a)
        bound = forall(
            x, build(order, build(Op.TRANSPOSE, x) * a * x, value * build(Op.NORM, x, data="2") ** 2)
        )
        attained = equal(build(Op.NORM, v, data="2"), 1) & equal(build(Op.TRANSPOSE, v) * a * v, value)
        symmetric = equal(build(Op.TRANSPOSE, a), a)
        is_said = symmetric in known.assumptions
        yield from (each if is_said else implies(symmetric, each) for each in (bound, attained))


_GIVEN = r"A \in \mathbb{R}^{n \times n}", r"A \text{ is symmetric}", r"x \in \mathbb{R}^n"
NOTIONS = tuple(
    Notion(
        f"{word} eigenvalue",
        f"Of a symmetric matrix: the {word} value of xᵀAx at a unit vector.",
        (rf"x^\top A x {sign} \lambda_{{\{name}}}(A) \|x\|^2", *_GIVEN),
        printed=rf"\lambda_{{\{name}}}(#1)",
        spellings=(rf"\lambda_{name}",),
        takes=(Kind.MATRIX,),
        facts=partial(_rayleigh, order),
    )
    for word, name, sign, order in (("largest", "max", r"\le", Op.LE), ("least", "min", r"\ge", Op.GE))
)
