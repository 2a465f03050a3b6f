"""Certain evaluation of terms at a point, in exact or ball arithmetic.

`values` maps variables to the values that `world` describes. A key may also be any closed term, which then
counts as an atom. `weights` are those of a finite probability space; without them, every probability
operator that is not an atom is `Unsure`. `symbolic` keeps irrational numbers exact, which is slower.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction

# Importing a theory gives its operators their meaning.
from chalkcheck.kernel.evaluation import calculus, logic, matrices, probability, quantifiers
from chalkcheck.kernel.evaluation.certificate import Counterexample, admits, certify, certify_meaningless
from chalkcheck.kernel.evaluation.evaluator import WORK, Evaluator, arithmetic
from chalkcheck.kernel.evaluation.numbers import Undefined, Unsure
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
from chalkcheck.terms import Term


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
