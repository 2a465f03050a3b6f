"""A linear equation between arrays, solved for one of them, so that it can be put in."""

from __future__ import annotations

from typing import TYPE_CHECKING

from chalkcheck.kernel import logic
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.kernel.vectors import multiply_out
from chalkcheck.kernel.words import combination
from chalkcheck.prove.inference import sides
from chalkcheck.prove.polynomials import constant
from chalkcheck.prove.theory import require
from chalkcheck.terms import Array, Op, subterms

if TYPE_CHECKING:
    from chalkcheck.prove.context import Context


def solved(context: Context, equation: Theorem) -> Theorem:
    """xₜ₊₁ = xₜ − ηg, from xₜ₊₁ − xₜ = −ηg. It is for the largest unknown whose factor is not 0."""
    require(equation.conclusion.op is Op.EQ and isinstance(sides(equation)[0].sort, Array))
    left, right = sides(equation)
    require(left.op in (Op.ADD, Op.SCALE) and right.op not in (Op.VARIABLE, Op.APPLY))
    terms = combination(sides(context.granted(multiply_out(left - right)))[1])
    inside = {x for c, word in terms for x in subterms(c, *(y for each in word for y in each.args))}
    inside.update(x for _, word in terms if word[1:] for x in word)
    lone = [(c, word[0]) for c, word in terms if len(word) == 1 and word[0] not in inside]
    lone = [(c, x) for c, x in lone if x.op in (Op.VARIABLE, Op.APPLY)]
    lone = [each for each in lone if constant(each[0])] or [each for each in lone if context.sign(each[0])]
    require(lone)
    c, unknown = max(lone, key=lambda each: each[1].order)
    padded = unknown - (1 / c) * (left - right)
    cleared = logic.rewrite(padded, [equation])
    bare = logic.transitivity(cleared, context.granted(multiply_out(sides(cleared)[1])))
    require(sides(bare)[1] == unknown)
    return logic.transitivity(logic.symmetry(bare), context.granted(multiply_out(padded)))
