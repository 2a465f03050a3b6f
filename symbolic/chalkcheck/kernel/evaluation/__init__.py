"""Certain evaluation of terms at a point, in exact or ball arithmetic.

`values` maps variables to the values that `world` describes. A key may also be any closed term, which then
counts as an atom. `weights` are those of a finite probability space; without them, every probability
operator that is not an atom is `Unsure`. `symbolic` keeps irrational numbers exact, which is slower.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction

from flint import arb, fmpq

from chalkcheck.kernel.evaluation import calculus, logic, matrices, probability, quantifiers  # noqa: F401
from chalkcheck.kernel.evaluation.certificate import Counterexample, admits, certify, certify_meaningless
from chalkcheck.kernel.evaluation.evaluator import WORK, Evaluator, Scope, arithmetic
from chalkcheck.kernel.evaluation.numbers import Span, Undefined, Unsure, bounds, enclose, tidy, to_fraction
from chalkcheck.kernel.evaluation.world import (
    OUTCOME,
    Density,
    Iterated,
    Listed,
    Matrix,
    Partition,
    Random,
    Range,
    Root,
    Value,
    World,
)
from chalkcheck.terms import REAL, Term, fits

__all__ = [
    "OUTCOME",
    "Counterexample",
    "Density",
    "Iterated",
    "Listed",
    "Matrix",
    "Partition",
    "Random",
    "Range",
    "Root",
    "Undefined",
    "Unsure",
    "Value",
    "World",
    "admits",
    "certify",
    "certify_meaningless",
    "enclosure",
    "evaluate",
    "holds",
]


def evaluate(
    term: Term,
    values: Mapping[Term, Value],
    precision: int = 64,
    *,
    weights: Sequence[Fraction] | None = None,
    outcome: int | None = None,
    symbolic: bool = False,
    work: int = WORK,
) -> Fraction | arb:
    """The value of a number: exact where possible, else a finite ball. Raises `Undefined` or `Unsure`."""
    with arithmetic(precision, symbolic=symbolic):
        result = _number(Evaluator(values, weights, work), term, outcome)
        if type(result) is fmpq:
            return to_fraction(result)
        ball = result.ball() if type(result) is Span else result
        if not ball.is_finite():
            raise Unsure("no bound was found")
        return ball


def enclosure(
    term: Term,
    values: Mapping[Term, Value],
    precision: int = 64,
    *,
    weights: Sequence[Fraction] | None = None,
    work: int = WORK,
) -> tuple[Fraction, Fraction]:
    """Rationals below and above a number. Over ranges they are tighter than the ball from `evaluate`."""
    with arithmetic(precision):
        low, high = bounds(_number(Evaluator(values, weights, work), term, None))
    if low is None or high is None:
        raise Unsure("no bound of moderate length was found")
    return to_fraction(low), to_fraction(high)


def holds(
    proposition: Term,
    values: Mapping[Term, Value],
    precision: int = 64,
    *,
    weights: Sequence[Fraction] | None = None,
    symbolic: bool = False,
    work: int = WORK,
) -> bool | None:
    """Is it defined and true, or defined and false? With `weights`: is it true at every outcome?"""
    try:
        with arithmetic(precision, symbolic=symbolic):
            return logic.almost_surely(Evaluator(values, weights, work), proposition)
    except (Undefined, Unsure):
        return None


def _number(run: Evaluator, term: Term, outcome: int | None) -> Value:
    if not (term.closed and fits(term.sort, REAL)):
        raise Unsure(f"a {term.sort} is not a number")
    return tidy(enclose(run.value(term, Scope((), outcome))))
