"""Points from z3, for when the assumptions are too tight for sampling. They are only suggestions."""

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from operator import add, and_, eq, ge, gt, le, lt, mul, ne, neg, or_, truediv
from typing import Any

from chalkcheck.refute.plan import is_scalar
from chalkcheck.terms import INTEGER, Op, Term, free_variables, rational

_RESOURCES = 150_000
_HIGHEST_POWER = 8


class _NotAlgebraic(Exception):
    pass


def model(propositions: Sequence[Term]) -> dict[Term, Fraction] | None:
    """Values that meet, or nearly meet, those of the propositions that are algebraic."""
    import z3

    context = z3.Context()  # a fresh one, so that the answer does not depend on earlier questions
    solver = z3.Solver(ctx=context)
    solver.set("rlimit", _RESOURCES)
    unknowns = {
        x: (z3.Int if x.sort == INTEGER else z3.Real)(f"x{i}", context)
        for i, x in enumerate(free_variables(*propositions))
        if is_scalar(x)
    }
    folds = {
        Op.ADD: add,
        Op.MUL: mul,
        Op.DIV: truediv,
        Op.AND: and_,
        Op.OR: or_,
        Op.IMPLIES: z3.Implies,
        Op.EQ: eq,
        Op.NE: ne,
        Op.LT: lt,
        Op.LE: le,
        Op.GT: gt,
        Op.GE: ge,
        Op.MAX: lambda x, y: z3.If(x >= y, x, y),
        Op.MIN: lambda x, y: z3.If(x <= y, x, y),
    }
    unary = {Op.NEG: neg, Op.NOT: z3.Not, Op.ABS: z3.Abs}

    def translate(term: Term) -> Any:
        if term in unknowns:
            return z3.ToReal(unknowns[term]) if term.sort == INTEGER else unknowns[term]
        if term.op is Op.NUMBER and abs(term.value.numerator * term.value.denominator) < 10**100:
            return z3.RealVal(str(term.value), context)
        if (
            term.op is Op.POW
            and (n := rational(term.args[1]))
            and n.denominator == 1
            and 0 < n <= _HIGHEST_POWER
        ):
            return reduce(mul, [translate(term.args[0])] * int(n))
        if not term.args or (term.op not in folds and term.op not in unary):
            raise _NotAlgebraic
        parts = [translate(arg) for arg in term.args]
        if term.op is Op.DIV:
            solver.add(parts[1] != 0)
        return unary[term.op](*parts) if term.op in unary else reduce(folds[term.op], parts)

    for proposition in propositions:
        try:
            solver.add(translate(proposition))
        except _NotAlgebraic:
            continue
    if solver.check() != z3.sat:
        return None
    found, values = solver.model(), {}
    for x, unknown in unknowns.items():
        if (value := found[unknown]) is not None:
            value = value.approx(20) if z3.is_algebraic_value(value) else value
            values[x] = Fraction(value.as_long()) if x.sort == INTEGER else value.as_fraction()
    return values


def is_algebraic(term: Term) -> bool:
    """Is it a small formula of the arithmetic that z3 is quick at?"""
    if term.op is Op.POW:
        return rational(term.args[1]) in (2, 3, 4) and is_algebraic(term.args[0])
    plain = term.op in _PLAIN or (term.op is Op.VARIABLE and is_scalar(term))
    return plain and term.size < 80 and all(map(is_algebraic, term.args))


_PLAIN = {
    *(Op.NUMBER, Op.ADD, Op.NEG, Op.MUL, Op.DIV, Op.ABS, Op.MAX, Op.MIN),
    *(Op.EQ, Op.NE, Op.LT, Op.LE, Op.GT, Op.GE, Op.AND, Op.OR, Op.NOT, Op.IMPLIES),
}
