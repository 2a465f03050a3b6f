"""Numbers such as ln 2 and π, and the functions that merely abbreviate others."""

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from math import ceil, floor

from chalkcheck.kernel.evaluation import Undefined, Unsure
from chalkcheck.kernel.functions import abbreviation
from chalkcheck.kernel.numerics import evaluation
from chalkcheck.kernel.theorem import Theorem
from chalkcheck.prove.context import Context, first
from chalkcheck.prove.polynomials import ELEMENTARY, nested_atoms
from chalkcheck.prove.theory import Theory, attempt
from chalkcheck.refute.estimates import enclosure
from chalkcheck.terms import LIMITING, RELATIONS, Op, Term, between, equal

_GRID = 10**9
_ABBREVIATIONS = (Op.TAN, Op.SINH, Op.COSH, Op.TANH, Op.LOG, Op.CEILING)


@lru_cache(maxsize=5000)
def enclosed(atom: Term) -> Theorem | None:
    try:
        low, high = enclosure(atom, {})
    except (Undefined, Unsure):
        return None
    if low == high:
        return attempt(evaluation, equal(atom, low))
    below, above = Fraction(floor(low * _GRID) - 1, _GRID), Fraction(ceil(high * _GRID) + 1, _GRID)
    return attempt(evaluation, between(below, atom, above))


def _exactly(_: Context, atom: Term) -> Theorem | None:
    bounds = None if atom.free else enclosed(atom)
    return bounds if bounds is not None and bounds.conclusion.op is Op.EQ else None


def _bounds(_: Context, atom: Term) -> Iterator[Theorem]:
    if not atom.free and (bounds := enclosed(atom)) is not None:
        yield bounds


def _evaluate(context: Context, goal: Term, depth: int) -> Theorem | None:
    if goal.free or any(atom.op in LIMITING for atom in nested_atoms(goal)):
        return None
    precisions = (64,) if depth == 0 or goal.op is Op.EQ else (64, 512, 4096)
    theorem = first(attempt(evaluation, goal, precision) for precision in precisions)
    return theorem and context.remark(theorem, "Ball arithmetic shows {}.", goal) if depth else theorem


THEORY = Theory(
    simplify={
        **dict.fromkeys((Op.FACTORIAL, Op.BINOMIAL, Op.FLOOR, Op.GAMMA, Op.ERF), _exactly),
        **dict.fromkeys(_ABBREVIATIONS, lambda _, atom: abbreviation(atom)),
    },
    lemmas=dict.fromkeys({*ELEMENTARY, Op.SUM, Op.PRODUCT}, _bounds),
    predicates=dict.fromkeys({*RELATIONS, Op.WHOLE}, _evaluate),
)
